"""Compiling an entry and running it as an agent. `cpp/keeper.cpp` enforces its limits."""

import os
import shutil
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
from wordguess.contest.protocol import LENGTH
from wordguess.envs import InputError
from wordguess.envs.game.marks import BLANK

SOURCES = Path(__file__).with_name("cpp")
_COMPILE_SECONDS = 120
MEMORY_BYTES = 2**30
CLOCK_FACTOR = 3
"""The wall-clock limit, as a multiple of the CPU time limit."""
_LOG_TAIL = 4096


class CompileError(InputError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


def _build(source: Path, folder: Path) -> None:
    """Make the programs `keeper` and `entry` in `folder`."""
    if not source.is_file():
        raise InputError(f"there is no file {source}")
    if shutil.which("g++") is None:
        raise InputError("g++ is missing: install it (on Debian or Ubuntu: apt install g++)")
    # Compile our own code first, so that a broken compiler is not blamed on the entry.
    _compile("the judge's own code", folder / "keeper", SOURCES / "keeper.cpp")
    # An absolute path cannot be taken for an option.
    _compile(str(source), folder / "entry.o", "-c", "-x", "c++", source.absolute())
    parts = folder / "entry.o", SOURCES / "grader.cpp"
    try:
        _compile(str(source), folder / "entry", '-DLINKAGE="C"', *parts)
    except CompileError as error:
        try:
            _compile(str(source), folder / "entry", '-DLINKAGE="C++"', *parts)
        except CompileError as other:
            # Report the shorter output: the wrong linkage only adds false undefined references.
            raise min(error, other, key=lambda failure: failure.output.count("\n")) from None


def _compile(name: str, program: Path, *arguments: str | Path) -> None:
    """Run g++. Even if interrupted, it leaves no process and no file outside `program`'s folder."""
    with subprocess.Popen(
        ["g++", "-O2", "-I", SOURCES, "-o", program, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        env=os.environ | {"TMPDIR": str(program.parent)},
        start_new_session=True,
    ) as compiler:
        try:
            output, _ = compiler.communicate(timeout=_COMPILE_SECONDS)
        except subprocess.TimeoutExpired:
            raise InputError(f"{name} took over {_COMPILE_SECONDS} s to compile") from None
        finally:
            if compiler.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(compiler.pid, signal.SIGKILL)
                compiler.communicate()
    if compiler.returncode:
        raise CompileError(f"{name} does not compile", output)


class EntryFailure(AgentError):
    """The entry crashed or ran out of time."""


class Usage(NamedTuple):
    cpu_seconds: float
    """The CPU time of all the entry's threads and child processes."""
    clock_seconds: float
    """The wall-clock time spent waiting for the entry's answers."""
    peak_mib: float
    """The peak resident memory of the entry's largest process."""


class Entry:
    """A running entry, as an agent. `usage` is set by `finish`, or before an `EntryFailure`."""

    usage: Usage

    def __init__(
        self, keeper: subprocess.Popen[bytes], sock: socket.socket, log: IO[bytes], seconds: float
    ) -> None:
        self._keeper, self._socket, self._log, self._seconds = keeper, sock, log, seconds
        self._waited = 0.0
        self._game = 0

    def init(self, words: Sequence[str]) -> None:
        self._call(f"{len(words)} {''.join(words)}")

    def guess(self, state: State) -> str:
        self._game += state.turn == 0
        marks = state.marks[-1] if state.marks else BLANK * LENGTH
        answer = self._call(f"{self._game} {state.guesses_left} {state.initial} {marks}")
        return "(null)" if answer == "null" else bytes.fromhex(answer).decode("latin-1")

    def finish(self) -> int:
        """Stop the entry and return its exit status. Raises `EntryFailure` if it ran too long."""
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
        self._socket.settimeout(left)
        with suppress(ConnectionError, TimeoutError):
            self._socket.sendall(f"{request}\n".encode())
            while not answer.endswith(b"\n") and (more := self._socket.recv(256)):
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
    """Yield a warning for each inherited ulimit that is below what the contest gives an entry."""
    import resource  # Imported here because Windows lacks it.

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
    """Build and run an entry in a temporary folder. On exit, its processes and folder are gone."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="wordguess-")))
        _build(source, folder)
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
