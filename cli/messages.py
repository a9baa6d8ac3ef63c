"""How commands report: flags in place of argument names, and one line for any bad input."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn, cast

from wordguess.cli.interrupts import Interrupts
from wordguess.envs.game.errors import InputError, printable

_notes: list[Callable[[], str]] = []
_NO_MEMORY = re.compile(
    r"failed to map|can't start new thread|can(no|')t allocate memory|not enough memory|bad_alloc",
    re.IGNORECASE,
)
"""How the loader, Python, torch and C++ say that memory has run out."""
_RENAMED_ARGUMENTS = {"all_targets": "all", "seconds": "time_limit"}
_ARGUMENT = re.compile(r"""`(\w+)=(?:True|"?([\w.-]*)"?)`""")


def say(message: str) -> None:
    """Print one line on standard error."""
    print(printable(message), file=sys.stderr, flush=True)


def fail(message: str, status: int = 1) -> NoReturn:
    say(f"wordguess: {message}")
    sys.exit(status)


@contextmanager
def parting_note(note: Callable[[], str]) -> Iterator[None]:
    """Append a `note()` to the exit message if this block fails, unless the cause is bad input."""
    _notes.append(note)
    try:
        yield
    except BaseException as error:
        if not isinstance(error, InputError):
            error.add_note(note())
        raise
    finally:
        _notes.remove(note)


@contextmanager
def clean_exits() -> Iterator[None]:
    # Python has `None` for a standard stream that is closed.
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    if not sys.stdout:
        fail("standard output is closed")
    for stream in (sys.stdout, sys.stderr):  # On Windows, a pipe is not UTF-8 by default.
        cast(io.TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    interrupts = Interrupts(lambda: _print_exit_message("interrupted", [note() for note in _notes]))
    try:
        try:
            interrupts.watch()
            yield
        finally:
            sys.stdout.flush()
    except BaseException as error:
        # An interrupt inside compiled code or an import can surface as any exception.
        if interrupts.status:
            _exit_now(interrupts.status, "interrupted", error)
        if isinstance(error, Exception):
            _explain(error)
        raise


def _explain(error: BaseException) -> None:
    match error:
        case _ if _is_out_of_memory(error):
            _exit_now(1, "out of memory", error)
        case BrokenPipeError():
            os._exit(141)
        case InputError():
            _exit_now(1, str(error), error)
        case OSError(strerror=str(cause), filename=name):
            _exit_now(1, f"{name}: {cause}" if name else cause, error)


def _is_out_of_memory(error: BaseException | None) -> bool:
    if error is None:
        return False
    said = isinstance(error, ImportError | OSError | RuntimeError) and _NO_MEMORY.search(str(error))
    return isinstance(error, MemoryError) or bool(said) or _is_out_of_memory(error.__context__)


def _exit_now(status: int, message: str, error: BaseException) -> NoReturn:
    """Exit without waiting for worker threads, which a kernel can hold for long."""
    _print_exit_message(message, getattr(error, "__notes__", []))
    os._exit(status)


def _print_exit_message(message: str, notes: list[str]) -> None:
    with suppress(OSError):
        say("; ".join([f"wordguess: {message}", *notes]))


def flag(argument: str) -> str:
    return "--" + _RENAMED_ARGUMENTS.get(argument, argument).replace("_", "-")


def with_flags(message: str, usage: str) -> str:
    """Rewrite `force=True` as --force, and `lists="wc2022"` as --lists wc2022.

    The library's messages put arguments in backticks. One with no flag in `usage` is left as it is.
    """

    def rewritten(found: re.Match[str]) -> str:
        name = flag(found[1])
        is_flag = re.search(rf"{name}(?![\w-])", usage)
        return f"{name} {found[2] or ''}".strip() if is_flag else found[0]

    return _ARGUMENT.sub(rewritten, message)


@contextmanager
def naming_flags(usage: str) -> Iterator[None]:
    """Apply `with_flags` to the message and the notes of an error."""
    try:
        yield
    except BaseException as error:
        error.args = tuple(with_flags(a, usage) if isinstance(a, str) else a for a in error.args)
        if notes := getattr(error, "__notes__", None):
            error.__notes__ = [with_flags(note, usage) for note in notes]
        raise
