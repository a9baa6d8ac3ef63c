"""A sorted, immutable word list in the forms that the kernels need."""

import functools
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from wordguess.envs.errors import InputError, first_few, quoted
from wordguess.envs.jit import Array
from wordguess.envs.rules import ALPHABET, is_word, letter_bits, letter_columns
from wordguess.envs.wordlist import MAX_WORDS, read_words


class Dictionary:
    """The legal guesses, which are also the possible targets.

    Attributes:
        words: the words in lower case, sorted, each once.
        index: each word's position in `words`.
        initials: the first letters that occur, in order.
        hash: the SHA-256 of the words, each followed by a line feed.
        columns: uint8 (5, words), the letters with a = 0.
        bits: the same as bit sets; see `letter_bits`.
        starts: int64 (27,); the words with initial `i` are `starts[i]:starts[i + 1]`.
    """

    def __init__(self, words: Iterable[str]) -> None:
        distinct = set()
        for word in words:
            if not is_word(word):
                raise InputError(f"{quoted(word)} is not five letters a-z")
            distinct.add(word.lower())
            if len(distinct) > MAX_WORDS:
                raise InputError(f"the word list is over the limit of {MAX_WORDS:,} words")
        if not distinct:
            raise InputError("the word list is empty")
        self.words = tuple(sorted(distinct))
        self.index = MappingProxyType({word: i for i, word in enumerate(self.words)})
        self.initials = "".join(sorted({word[0] for word in self.words}))
        self.hash = hashlib.sha256(self.text().encode()).hexdigest()
        self.columns = letter_columns(self.words)
        self.bits = letter_bits(self.columns)
        self.starts = np.searchsorted(self.columns[0], np.arange(len(ALPHABET) + 1))
        self.starts.flags.writeable = False

    def text(self) -> str:
        """One word a line."""
        return "\n".join(self.words) + "\n"

    def find(self, word: str) -> int:
        """The index of a word that has to be in the dictionary."""
        if not is_word(word) or word.lower() not in self.index:
            raise InputError(f"{quoted(word)} is not in the dictionary")
        return self.index[word.lower()]

    def starting_with(self, initial: str) -> Array:
        """The indices of the words with this first letter: int32, ascending."""
        if len(initial) != 1 or initial not in self.initials:
            raise InputError(f"no word in the dictionary starts with {quoted(initial)}")
        letter = ALPHABET.index(initial)
        return np.arange(self.starts[letter], self.starts[letter + 1], dtype=np.int32)

    def select(self, targets: "WordSource") -> Array:
        """The indices of some of the words, or of all for `None`."""
        if targets is None:
            return np.arange(len(self))
        words = load_dictionary(targets).words
        if missing := [word for word in words if word not in self.index]:
            file = f"{targets}: " if isinstance(targets, str | os.PathLike) else ""
            raise InputError(
                f"{file}the dictionary lacks {len(missing):,} of the {len(words):,} targets: "
                f"{first_few(missing)}"
            )
        return np.array([self.index[word] for word in words])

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
        return Dictionary, (self.words,)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


WordSource = Dictionary | str | os.PathLike[str] | Iterable[str] | None


def load_dictionary(source: WordSource = None) -> Dictionary:
    """A dictionary from a path or a sequence of words; the built-in one for `None`."""
    if source is None:
        return _built_in()
    if isinstance(source, Dictionary):
        return source
    if isinstance(source, str | os.PathLike):
        return Dictionary(read_words(Path(source)).words)
    return Dictionary(source)


@functools.cache
def _built_in() -> Dictionary:
    return load_dictionary(Path(__file__).parent / "data" / "words.txt")
