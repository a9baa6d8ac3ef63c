"""The types and helpers that the readers of text, tables and JSON share."""

from collections.abc import Iterable
from contextvars import ContextVar

from wordguess.envs.game.words import normal_word

LENGTH = ContextVar[int]("LENGTH")
"""The length of the words in the file that is being read. Nearly every step has to know it."""

Entry = tuple[int, str]
"""A line or item number, and the text there that should be a word."""
Row = tuple[int, list[str]]
"""A table row's line or item number, and its cells."""

_QUOTES = ('""', "''", "\u201c\u201d", "\u2018\u2019")


class ListError(Exception):
    """A problem in a word list, which `read_words` turns into an `InputError`.

    `number` is the line or item. Without it, `cause` completes a sentence that begins with the
    file's name.
    """

    def __init__(self, cause: str, number: int = 0) -> None:
        self.cause, self.number = cause, number


def is_word(text: object) -> bool:
    """Whether `text` has the right length. Any alphabet counts, so rules never affect parsing."""
    return normal_word(text, LENGTH.get(), any_letters=True) is not None


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def tokens(line: str) -> list[str]:
    """Split a line at white space, commas, semicolons and bars, and unquote the pieces."""
    parts = line.replace(",", " ").replace(";", " ").replace("|", " ").split()
    return [text for part in parts if (text := unquoted(part))]


def most(truths: Iterable[bool]) -> bool:
    """Whether more are true than false."""
    return sum(1 if truth else -1 for truth in truths) > 0
