"""A compiled entry in a process of its own, seen as an agent."""

import os
import resource
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wordguess.agents import AgentError, State
from wordguess.envs import Dictionary
from wordguess.envs.marks import BLANK
from wordguess.envs.words import WORD_LENGTH

MEMORY_BYTES = 2**30
_LOG_TAIL = 4096


class EntryFailure(AgentError):
    """The entry crashed or ran out of time."""


class Entry:
    """Only the time spent waiting for the entry counts against its `seconds`."""

    def __init__(
        self, process: subprocess.Popen[bytes], line: socket.socket, log: Path, seconds: float
    ) -> None:
        self._process, self._line, self._log = process, line, log
        self._limit = self._left = seconds
        self._game = 0

    def init(self, dictionary: Dictionary) -> None:
        self._call(f"{len(dictionary)} {''.join(dictionary.words)}")

    def guess(self, state: State) -> str:
        self._game += state.turn == 0
        marks = state.marks[-1] if state.marks else BLANK * WORD_LENGTH
        answer = self._call(f"{self._game} {state.guesses_left} {state.initial} {marks}")
        return "(null)" if answer == "null" else bytes.fromhex(answer).decode("latin-1")

    def _call(self, request: str) -> str:
        deadline = time.monotonic() + self._left
        answer = b""
        try:
            self._line.settimeout(max(self._left, 1e-6))
            with suppress(ConnectionError):
                self._line.sendall(f"{request}\n".encode())
                while not answer.endswith(b"\n") and (more := self._line.recv(256)):
                    answer += more
            self._left = deadline - time.monotonic()
            if not answer.endswith(b"\n"):
                raise EntryFailure(self._cause(self._process.wait(max(self._left, 0))))
        except (TimeoutError, subprocess.TimeoutExpired):
            self._left = 0
        if self._left <= 0:
            raise EntryFailure(f"ran past the time limit of {self._limit:g} s")
        return answer.decode("latin-1").strip()

    def _cause(self, status: int) -> str:
        if status >= 0:
            return f"crashed: it exited with status {status}"
        with self._log.open("rb") as log:
            log.seek(max(self._log.stat().st_size - _LOG_TAIL, 0))
            if b"bad_alloc" in log.read():
                return "ran past the memory limit of 1 GiB"
        cause = f"crashed: {signal.strsignal(-status)}"
        if -status == signal.SIGSEGV:
            cause += " (a bad address, or memory past the limit of 1 GiB)"
        return cause


def _limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    # An entry that logs without end must not fill the disk, nor be stopped for it.
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**26, 2**26))
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    # Deep recursion counts against the memory limit, not a smaller one for the stack.
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    if hard == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_STACK, (hard, hard))


@contextmanager
def running(program: Path, seconds: float) -> Iterator[Entry]:
    """Run `program` in its own folder, and end it and its children afterwards."""
    ours, theirs = socket.socketpair()
    log = program.with_suffix(".log")
    with theirs, log.open("wb") as errors:
        process = subprocess.Popen(
            [program, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            cwd=program.parent,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
            preexec_fn=_limit_resources,
        )
    try:
        with ours:
            yield Entry(process, ours, log, seconds)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
