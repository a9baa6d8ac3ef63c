"""Messages for users, and the one exception for input that they can correct."""

import logging
import math
from collections.abc import Collection, Iterable, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any

log = logging.getLogger("wordguess")
"""The library's logger. Commands print its messages on standard error."""


class InputError(ValueError):
    """A `ValueError` for input that the user can correct. Its one-line message names the cause.

    Commands print the message without a traceback, and exit with status 1.

    Example:
        >>> try:
        ...     wordguess.envs.load_dictionary(["cobra", "bills", "cobras"])
        ... except InputError as error:
        ...     print(error)
        'cobras' is not five letters a-z; `skip_invalid=True` leaves such entries out
    """


class NoWordFits(InputError):
    """No word of the lists has the first letter or gets the marks that were given."""


class UnknownOption(InputError, TypeError):
    """A keyword that a call does not take. Python itself would raise a `TypeError`."""

    @classmethod
    def refuse_any(cls, options: Iterable[str]) -> None:
        if name := min(options, default=None):
            raise cls(f"there is no option `{name}=` here; help() lists those that there are")


def require_between(name: str, value: float | None, low: float, high: float = math.inf) -> None:
    if not isinstance(value, Real | None):
        raise InputError(f"{name} must be a number, not {quoted(value)}")
    if value is not None and not (low <= value <= high and value != math.inf):
        span = f"at least {low}" if high == math.inf else f"from {low} to {high:,}"
        raise InputError(f"{name} must be {span}, not {value}")


def whole_number(name: str, value: object, low: int, high: float = math.inf) -> int:
    """`value` as an `int`. Raises `InputError` if it is of another type or out of range."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {quoted(value)}")
    require_between(name, int(value), low, high)
    return int(value)


def require_whole(name: str, value: object, low: int, high: float = math.inf) -> None:
    """Like `whole_number`, for an argument that may also be `None`."""
    if value is not None:
        whole_number(name, value, low, high)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    """`value`, unless it is none of the `choices`."""
    if not isinstance(value, str) or value not in choices:
        listed = " or ".join(choices) if len(choices) == 2 else f"one of {', '.join(choices)}"
        raise InputError(f"{name} must be {listed}, not {quoted(value)}")
    return value


def printable(text: str) -> str:
    """`text` with line breaks and terminal escapes spelled out."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(text: object) -> str:
    """A user's text, made short and printable for a message."""
    shown = repr(text)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def first_few(texts: Sequence[object]) -> str:
    """The first five of a user's texts, quoted for a message."""
    return ", ".join([*map(quoted, texts[:5]), *["..."] * (len(texts) > 5)])


def shown_path(path: Path) -> str:
    """A path for a message: relative to the working folder if it lies inside it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as `1 game` or `1,000 games`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
