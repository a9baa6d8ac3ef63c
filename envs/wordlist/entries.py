"""Decoding a word list's file, and what the readers of plain text, tables and JSON share."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextvars import ContextVar
from pathlib import Path

from wordguess.envs.game.errors import InputError
from wordguess.envs.game.words import DEFAULT_LENGTH, normal_word

LENGTH = ContextVar[int]("LENGTH")
"""The length of the words in the file that is being read, which nearly every parser step needs."""

Entry = tuple[int, str]
"""A line or item number, and the text there that should be a word."""
Row = tuple[int, list[str]]
"""A table row's line or item number, and its cells."""

_QUOTES = ('""', "''", "\u201c\u201d", "\u2018\u2019")
MAX_BYTES = 32_000_000

_NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
_LETTERS = re.compile(r"\b[^\W\d_]{3,8}\b")
_PIECE = re.compile(r".{1,1000000}\w*", re.DOTALL)
_COMMENT = re.compile(
    r"""^[ \t]*+\#.*                                           # A whole line, or
    | ^((?:[^"\#\n]++|"[^"\n]*+")*+) (?<=[ \t]) \#(?!\S).*     # its end, outside quotes.""",
    re.MULTILINE | re.VERBOSE,
)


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


def read_text(path: Path) -> str:
    """A UTF-8 file's text, with line feeds as line ends and no byte-order marks or comments."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise ListError(f"is over the limit of {MAX_BYTES // 10**6} MB")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        text = data.decode().replace("\ufeff", " ")
    except UnicodeDecodeError as error:
        raise ListError(_NOT_UTF8, data.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:
        raise ListError(_NOT_UTF8, text.count("\n", 0, text.index("\0")) + 1)
    return _COMMENT.sub(r"\1", text) if "#" in text else text


def count_by_length(text: str, length: int | None, limit: int) -> Counter[int]:
    """How many different words of each playable length stand anywhere in `text`.

    It is cheaper than parsing, and stops once `length`, by default five, has over `limit` words.
    """
    seen, watched = set[str](), 0
    for piece in _PIECE.finditer(text):
        new = set(_LETTERS.findall(unicodedata.normalize("NFC", piece[0].lower()))) - seen
        seen |= new
        watched += sum(len(word) == (length or DEFAULT_LENGTH) for word in new)
        if watched > limit:
            break
    return Counter(map(len, seen))
