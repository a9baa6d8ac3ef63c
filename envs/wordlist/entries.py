"""What the readers of each structure have in common."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from wordguess.envs.words import normal_word

Item = TypeVar("Item")

_QUOTES = ('""', "''", "\u201c\u201d", "\u2018\u2019")
_SEPARATORS = str.maketrans(",;", "  ")
_SAMPLE = 2000


class Entry(NamedTuple):
    """Text that stands where a word should."""

    text: str
    number: int
    unit: str = "line {}"
    on_top: bool = False
    """Whether it stands where a heading could."""

    @property
    def place(self) -> str:
        return self.unit.format(self.number)


class ListError(Exception):
    """Without a `place`, the `cause` reads on from the file's name."""

    def __init__(self, cause: str, place: str = "") -> None:
        self.cause, self.place = cause, place


def is_word(text: object) -> bool:
    """In any alphabet, so that a file has one structure under all rules."""
    return normal_word(text, any_letters=True) is not None


def is_figure(text: str) -> bool:
    """Whether `text` is a number, a date, a bullet or the like."""
    return bool(re.search(r"\d", text)) or not any(map(str.isalpha, text))


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def tokens(text: str) -> list[str]:
    """What stands between commas, semicolons and white space."""
    return text.translate(_SEPARATORS).split()


def mostly(test: Callable[[Item], object], items: Sequence[Item], share: float = 0.5) -> bool:
    return sum(bool(test(item)) for item in items) > share * len(items)


def sample(items: Sequence[Item]) -> Sequence[Item]:
    """Enough to tell a structure by, spread evenly."""
    return items[:: len(items) // _SAMPLE | 1]  # An odd step, as every other line may be blank.
