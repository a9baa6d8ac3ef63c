"""An entry in a process of its own, seen as an agent. `cpp/keeper.cpp` holds it to its limits."""

import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from wordguess.agents import AgentError, State
from wordguess.contest.compiler import build
from wordguess.envs.game.marks import BLANK
from wordguess.envs.game.words import WORD_LENGTH

MEMORY_BYTES = 2**30
CLOCK_FACTOR = 3
"""The limit on the clock, as a multiple of that on CPU time."""
_LOG_TAIL = 4096


class EntryFailure(AgentError):
    """The entry crashed or ran out of time."""


class Usage(NamedTuple):
    cpu_seconds: float
    """Of all the entry's threads and children."""
    clock_seconds: float
    """Spent waiting for its answers."""
    peak_mib: float
    """Resident memory."""


class Entry:
    """`usage` is known once `finish` has been called, or an `EntryFailure` raised."""

    usage: Usage

    def __init__(
        self, keeper: subprocess.Popen[bytes], line: socket.socket, log: IO[bytes], seconds: float
    ) -> None:
        self._keeper, self._line, self._log, self._seconds = keeper, line, log, seconds
        self._waited = 0.0
        self._game = 0

    def init(self, words: Sequence[str]) -> None:
        self._call(f"{len(words)} {''.join(words)}")

    def guess(self, state: State) -> str:
        self._game += state.turn == 0
        marks = state.marks[-1] if state.marks else BLANK * WORD_LENGTH
        answer = self._call(f"{self._game} {state.guesses_left} {state.initial} {marks}")
        return "(null)" if answer == "null" else bytes.fromhex(answer).decode("latin-1")

    def finish(self) -> int:
        """End the entry, refuse it if it has overrun, and return its exit status."""
        report, _ = self._keeper.communicate()
        if not report:
            raise AgentError(f"could not be run: {self._log_tail().strip() or 'killed'}")
        status, cpu, peak = report.split()
        self.usage = Usage(float(cpu), self._waited, int(peak) / 1024)
        if self.usage.cpu_seconds > self._seconds:
            raise EntryFailure(f"ran past the time limit of {self._seconds:g} s of CPU")
        if self._waited >= (clock := CLOCK_FACTOR * self._seconds):
            raise EntryFailure(f"ran past the time limit of {clock:g} s on the clock")
        return int(status)

    def _call(self, request: str) -> str:
        began, answer = time.monotonic(), b""
        left = CLOCK_FACTOR * self._seconds - self._waited
        self._line.settimeout(left)
        with suppress(ConnectionError, TimeoutError):
            self._line.sendall(f"{request}\n".encode())
            while not answer.endswith(b"\n") and (more := self._line.recv(256)):
                answer += more
        self._waited += time.monotonic() - began
        if not answer.endswith(b"\n") or self._waited >= CLOCK_FACTOR * self._seconds:
            raise EntryFailure(self._cause(self.finish()))
        return answer.decode("latin-1").strip()

    def _cause(self, status: int) -> str:
        if status >= 0:
            return f"crashed: it exited with status {status}"
        if "bad_alloc" in self._log_tail():
            return "ran past the memory limit of 1 GiB"
        cause = f"crashed: {signal.strsignal(-status)}"
        if -status == signal.SIGSEGV:
            cause += " (a bad address, or no memory or stack left)"
        return cause

    def _log_tail(self) -> str:
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - _LOG_TAIL, 0))
        return self._log.read().decode(errors="replace")


def shortfalls(seconds: float) -> Iterator[str]:
    """A line for each inherited limit that leaves an entry less than the contest gives it."""
    import resource  # Windows has none, and must still import this module.

    for kind, flag, wanted, scale, unit in [
        (resource.RLIMIT_STACK, "-s", MEMORY_BYTES, 2**20, "MiB of stack"),
        (resource.RLIMIT_AS, "-v", MEMORY_BYTES, 2**20, "MiB of memory"),
        (resource.RLIMIT_DATA, "-d", MEMORY_BYTES, 2**20, "MiB of data"),
        (resource.RLIMIT_CPU, "-t", seconds, 1, "s of CPU time"),
    ]:
        hard = resource.getrlimit(kind)[1]
        if hard != resource.RLIM_INFINITY and hard < wanted:
            yield (
                f"ulimit {flag} leaves the entry {hard / scale:,g} {unit}, "
                f"less than the contest's {wanted / scale:,g}"
            )


@contextmanager
def running(source: Path, seconds: float) -> Iterator[Entry]:
    """Build and run an entry in a folder of its own; leave neither that nor a process behind."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="wordguess-")))
        build(source, folder)
        log = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        ours, theirs = map(stack.enter_context, socket.socketpair())
        keeper = subprocess.Popen(
            [folder / "keeper", *map(str, [folder, theirs.fileno(), seconds, MEMORY_BYTES])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        stack.callback(keeper.communicate)
        theirs.close()
        yield Entry(keeper, ours, log, seconds)
