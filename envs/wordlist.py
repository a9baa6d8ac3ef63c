"""Reading word lists as people save them."""

import re
from pathlib import Path
from typing import NamedTuple

from wordguess.envs.errors import InputError, quoted
from wordguess.envs.words import WORD_LENGTH, normal_word

MAX_WORDS = 100_000
MAX_BYTES = 32_000_000

_SEPARATORS = str.maketrans(",;\ufeff", "   ")
_QUOTES = ('""', "''", "\u201c\u201d", "\u2018\u2019")


class WordList(NamedTuple):
    words: tuple[str, ...]
    """In lower case and in the file's order, each once."""
    skipped: tuple[str, ...]
    """The entries that `skip_invalid` left out, each once."""


def read_words(path: Path, skip_invalid: bool = False, any_letters: bool = False) -> WordList:
    """The words of a file. `any_letters` allows other letters than a-z."""
    text = _read_text(path).translate(_SEPARATORS)
    entries = text.split()
    if len(entries) == 1 and _is_run_together(_unquoted(entries[0])):
        return WordList(tuple(_cut(path, _unquoted(entries[0]))), ())

    words: dict[str, None] = {}
    skipped: dict[str, None] = {}
    for entry in entries:
        if entry in words:
            continue
        word = _unquoted(entry)
        if normal := normal_word(word, any_letters):
            words[normal] = None
            _check_count(path, words)
        elif word and skip_invalid:
            skipped[word] = None
        elif word:
            line = _line_after(text[: _position(entry, text)])
            raise InputError(f"{path}, line {line}: {quoted(word)} is not five letters a-z")
    if not words:
        raise InputError(f"{path} holds no five-letter words")
    return WordList(tuple(words), tuple(skipped))


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        before = data[: error.start].decode()
        start = len(before[-20:].translate(_SEPARATORS).replace("\n", " ").split(" ")[-1].encode())
        entry = re.split(rb"[\s,;]", data[error.start - start : error.end + 20])[0]
        raise InputError(
            f"{path}, line {_line_after(before)}: {quoted(entry)[1:]} is not UTF-8; "
            "save the file as UTF-8"
        ) from None


def _unquoted(entry: str) -> str:
    return entry[1:-1] if len(entry) > 1 and entry[0] + entry[-1] in _QUOTES else entry


def _is_run_together(entry: str) -> bool:
    """Whether a file's only entry is the contest's form without separators.

    Ten letters are more likely one long word than a dictionary of two, so they do not count.
    """
    return len(entry) > 2 * WORD_LENGTH and len(entry) % WORD_LENGTH == 0


def _cut(path: Path, entry: str) -> dict[str, None]:
    words: dict[str, None] = {}
    for start in range(0, len(entry), WORD_LENGTH):
        word = entry[start : start + WORD_LENGTH]
        if not normal_word(word):
            raise InputError(
                f"{path}, word {start // WORD_LENGTH + 1} of its only line: "
                f"{quoted(word)} is not five letters a-z"
            )
        words[word.lower()] = None
        _check_count(path, words)
    return words


def _check_count(path: Path, words: dict[str, None]) -> None:
    if len(words) > MAX_WORDS:
        raise InputError(f"{path} is over the limit of {MAX_WORDS:,} five-letter words")


def _position(entry: str, text: str) -> int:
    return re.sub(r"\s", " ", f" {text} ").index(f" {entry} ")


def _line_after(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n") + 1
