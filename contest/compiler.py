"""Compiling an entry together with the judge's C++ code."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from wordguess.envs import InputError

SOURCES = Path(__file__).with_name("cpp")
_COMPILE_SECONDS = 120


class CompileError(InputError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


def build(source: Path, folder: Path) -> None:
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
