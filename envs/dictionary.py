"""A sorted, immutable word list."""

import functools
import hashlib
import os
import string
from collections.abc import Iterable
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from wordguess.envs.errors import InputError, quoted
from wordguess.envs.wordlist import MAX_WORDS, read_words
from wordguess.envs.words import WORD_LENGTH, normal_word

MAX_LETTERS = 250
_FOREIGN = 254
"""The number of every letter that the alphabet lacks."""


class Dictionary:
    """The legal guesses. With `any_letters`, they may have letters beyond a-z.

    Attributes:
        words: the words in lower case, sorted, each once.
        index: each word's position in `words`.
        alphabet: a to z, then the other letters that occur, in the order of their code points.
        hash: the SHA-256 of the words in UTF-8, each followed by a line feed.
        columns: uint8 (5, words), each letter's position in `alphabet`.
    """

    def __init__(self, words: Iterable[str], any_letters: bool = False) -> None:
        distinct = set()
        for word in words:
            distinct.add(checked_word(word, any_letters))
            if len(distinct) > MAX_WORDS:
                raise InputError(f"the word list is over the limit of {MAX_WORDS:,} words")
        if not distinct:
            raise InputError("the word list is empty")
        self.words = tuple(sorted(distinct))
        self.index = MappingProxyType({word: i for i, word in enumerate(self.words)})
        self.hash = hashlib.sha256(self.text().encode()).hexdigest()
        letters = "".join(self.words)
        self.alphabet = "".join(sorted({*string.ascii_lowercase, *letters}))
        if len(self.alphabet) > MAX_LETTERS:
            raise InputError(f"the word list is over the limit of {MAX_LETTERS} different letters")
        self._numbers = {ord(letter): number for number, letter in enumerate(self.alphabet)}
        numbers = letters.translate(self._numbers).encode("latin-1")
        rows = np.frombuffer(numbers, np.uint8).reshape(-1, WORD_LENGTH)
        self.columns = rows.T.copy()
        self.columns.flags.writeable = False

    def text(self) -> str:
        """One word a line."""
        return "\n".join(self.words) + "\n"

    def numbers(self, letters: str) -> bytes:
        """Lower-case letters as their positions in `alphabet`."""
        return bytes([self._numbers.get(ord(letter), _FOREIGN) for letter in letters])

    def find(self, word: str) -> int:
        """The index of a word that has to be in the dictionary, in any letter case."""
        index = self.index.get(normal_word(word, any_letters=True) or "")
        if index is None:
            raise InputError(f"{quoted(word)} is not in the dictionary")
        return index

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word in self.index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dictionary) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def __repr__(self) -> str:
        return f"<Dictionary of {len(self):,} words, {self.hash[:12]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, (self.words, True)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def checked_word(text: object, any_letters: bool) -> str:
    """The word that `text` has to spell."""
    word = normal_word(text, any_letters)
    if word is None:
        raise InputError(f"{quoted(text)} is not five letters{'' if any_letters else ' a-z'}")
    return word


WordSource = Dictionary | str | os.PathLike[str] | Iterable[str] | None


def load_dictionary(source: WordSource = None, any_letters: bool = False) -> Dictionary:
    """A dictionary from a path or a sequence of words; the built-in one for `None`."""
    if source is None:
        return built_in("words")
    if isinstance(source, str | os.PathLike):
        source = read_words(Path(source), any_letters=any_letters).words
    if not isinstance(source, Dictionary):
        return Dictionary(source, any_letters)
    return source if any_letters or source.alphabet.isascii() else Dictionary(source.words)


@functools.cache
def built_in(name: str) -> Dictionary:
    """`"words"`, the dictionary, or `"answers"`, its common words."""
    return Dictionary((Path(__file__).parent / "data" / f"{name}.txt").read_text().split())
