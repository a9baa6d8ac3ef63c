"""How commands exit: with at most one line of error, and never a traceback for bad input."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn, cast

from wordguess.cli.interrupts import Interrupts
from wordguess.envs.game.errors import InputError, printable

_notes: list[str] = []
_NO_MEMORY = re.compile(
    r"failed to map|can't start new thread|can(no|')t allocate memory|not enough memory|bad_alloc",
    re.IGNORECASE,
)
"""How the loader, Python, torch and C++ say that memory has run out."""


def say(message: str) -> None:
    """Print one line on standard error."""
    print(printable(message), file=sys.stderr, flush=True)


def fail(message: str, status: int = 1) -> NoReturn:
    say(f"wordguess: {message}")
    sys.exit(status)


@contextmanager
def parting_note(note: str) -> Iterator[None]:
    """Append `note` to the exit message if this block fails, unless the cause is bad input."""
    _notes.append(note)
    try:
        yield
    except BaseException as error:
        if not isinstance(error, InputError):
            error.add_note(note)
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
    interrupts = Interrupts(lambda: _print_exit_message("interrupted", _notes))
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
