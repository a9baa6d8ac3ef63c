"""How every command ends: with one line at most, and never a traceback for bad input."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn


def printable(text: str) -> str:
    """`text` with line breaks and terminal escapes spelled out."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def say(message: str) -> None:
    """One line on standard error."""
    print(printable(message), file=sys.stderr, flush=True)


def fail(message: str, status: int = 1) -> NoReturn:
    say(f"wordguess: {message}")
    sys.exit(status)


@contextmanager
def clean_exits() -> Iterator[None]:
    received: list[int] = []

    def interrupt(number: int, frame: Any) -> None:
        received.append(number)
        # Callbacks inside the compiler swallow exceptions, so the signal repeats until one lands.
        sys.unraisablehook = lambda _: None
        again = threading.Timer(1, signal.raise_signal, [number])
        again.daemon = True
        again.start()
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BaseException as error:
        # An interrupt inside compiled code or an import can surface as any exception.
        if received:
            signal.signal(received[0], signal.SIG_IGN)
            _leave(128 + received[0], "interrupted", error)
        if isinstance(error, Exception):
            _explain(error)
        raise


def _explain(error: BaseException) -> None:
    from wordguess.envs.errors import InputError  # Not above: it would slow `--help` down.

    match error:
        case BrokenPipeError():
            os._exit(141)
        case InputError():
            _leave(1, str(error), error)
        case OSError(strerror=str(cause), filename=name):
            _leave(1, f"{name}: {cause}" if name else cause, error)
        case MemoryError():
            _leave(1, "out of memory", error)


def _leave(status: int, message: str, error: BaseException) -> NoReturn:
    """Exit without waiting for worker threads, which a kernel can hold for long."""
    with suppress(OSError):
        say("; ".join([f"wordguess: {message}", *getattr(error, "__notes__", [])]))
    os._exit(status)
