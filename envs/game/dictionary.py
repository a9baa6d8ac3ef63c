"""A sorted, immutable word list."""

import functools
import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import ascii_lowercase
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from wordguess.envs.game.errors import InputError, first_few, log, quoted
from wordguess.envs.game.words import (
    WORD_LENGTH,
    capitals,
    is_turkish,
    normal_word,
    usual_shapes,
    why_no_word,
)
from wordguess.envs.wordlist import MAX_WORDS, read_words

MAX_LETTERS = 250
_FOREIGN = 254
"""The letter number that `Dictionary.numbers` gives to any letter outside the alphabet."""


class Dictionary:
    """A sorted, immutable list of five-letter words. `load_dictionary` reads one from a file.

    A final form, such as the Greek final sigma, counts as the same letter as its usual shape.

    Args:
        words: five-letter words in any order and letter case. Repeats are dropped.
        any_letters: allow letters beyond a-z.
        path: the file that the words came from, if any. Equality ignores it.

    Attributes:
        words: the words in lower case, sorted, each once.
        in_order: the words in the order in which they were given.
        index: each word's position in `words`.
        alphabet: a to z, then the other letters that occur, in the order of their code points.
        hash: the SHA-256 of the words in UTF-8, each followed by a line feed.
        columns: uint8 (5, words), each letter's position in `alphabet`.
        turkish: whether capitals are read and written as in Turkish.
        joins_finals: whether any word has a final form that is marked as its usual shape.

    Example:
        >>> dictionary = Dictionary(["Cobra", "bills", "cobra"])
        >>> dictionary.words, dictionary.find("COBRA")
        (('bills', 'cobra'), 1)
    """

    _usual = staticmethod(usual_shapes)

    def __init__(
        self,
        words: Iterable[str],
        any_letters: bool = False,
        path: Path | None = None,
    ) -> None:
        self.path = path
        self.in_order = _distinct_words(words, any_letters)
        self.words = tuple(sorted(self.in_order))
        letters = "".join(self.words)
        self.joins_finals = self._usual(letters) != letters
        self._spellings = {}
        if self.joins_finals:
            self._spellings = {usual_shapes(word): word for word in reversed(self.words)}
            self.words = tuple(sorted(self._spellings.values()))
            letters = "".join(self.words)
        self.index = MappingProxyType({word: i for i, word in enumerate(self.words)})
        self.hash = hash_of_words(self.words)
        occurring = "".join(set(letters))
        self.alphabet = "".join(sorted(set(ascii_lowercase + occurring + self._usual(occurring))))
        if len(self.alphabet) > MAX_LETTERS:
            raise InputError(f"the word list is over the limit of {MAX_LETTERS} different letters")
        self.turkish = is_turkish(self.alphabet)
        self._numbers: dict[int, int] = defaultdict(lambda: _FOREIGN)
        self._numbers.update((ord(c), self.alphabet.index(self._usual(c))) for c in self.alphabet)
        rows = np.frombuffer(self.numbers(letters), np.uint8).reshape(-1, WORD_LENGTH)
        self.columns = rows.T.copy()
        self.columns.flags.writeable = False

    @property
    def files(self) -> tuple[Path | None]:
        return (self.path,)

    def text(self) -> str:
        """The sorted words as a file's text, one a line."""
        return "\n".join(self.words) + "\n"

    def numbers(self, letters: str) -> bytes:
        """Encode lower-case letters as their positions in `alphabet`, one byte each."""
        usual = letters if letters.isascii() else self._usual(letters)
        return usual.translate(self._numbers).encode("latin-1")

    def spelled(self, text: object) -> str | None:
        """`text` in lower case and with this list's final forms; `None` if not five letters."""
        word = normal_word(text, any_letters=True, turkish=self.turkish)
        if word is None or word in self.index:
            return word
        usual = self._usual(word)
        return self._spellings.get(usual, usual if usual in self.index else word)

    def capitals(self, text: str) -> str:
        return capitals(text, self.turkish)

    def find(self, word: str) -> int:
        """The index of a word in any letter case. Raises `InputError` if it is not listed."""
        index = self.index.get(self.spelled(word) or "")
        if index is None:
            raise InputError(f"{quoted(word)} is not in the dictionary")
        return index

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word in self.index

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dictionary):
            return False
        return self.hash == other.hash and self.joins_finals == other.joins_finals

    def __hash__(self) -> int:
        return hash(self.hash)

    def __repr__(self) -> str:
        return f"<Dictionary of {len(self):,} words, {self.hash[:12]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.words, True)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def hash_of_words(words: Iterable[str]) -> str:
    """The SHA-256 of the sorted words in UTF-8, each followed by a line feed."""
    return hashlib.sha256("\n".join([*sorted(words), ""]).encode()).hexdigest()


def _distinct_words(texts: Iterable[str], any_letters: bool) -> tuple[str, ...]:
    read = []
    words: dict[str, None] = {}
    for text in texts:
        words[checked_word(text, any_letters)] = None
        read.append(text)
        if len(words) > MAX_WORDS:
            raise InputError(f"the word list is over the limit of {MAX_WORDS:,} words")
    if not words:
        raise InputError("the word list is empty")
    if is_turkish("".join(read)):
        words = {checked_word(text, any_letters, turkish=True): None for text in read}
    return tuple(words)


def checked_word(text: object, any_letters: bool, turkish: bool = False) -> str:
    """`text` as a lower-case word. Raises `InputError` if it is not five letters."""
    word = normal_word(text, any_letters, turkish)
    if word is None:
        raise InputError(why_no_word(text, any_letters))
    return word


WordSource = Dictionary | str | os.PathLike[str] | Iterable[str] | None


def load_dictionary(
    source: WordSource = None,
    any_letters: bool = False,
    *,
    skip_invalid: bool = False,
    turkish: bool = False,
) -> Dictionary:
    """Read a `Dictionary` from a file or a sequence of words.

    Args:
        source: a path, a sequence of words or a `Dictionary`. `None` gives the built-in list.
            A file may be plain text, a table or JSON.
        any_letters: allow letters beyond a-z.
        skip_invalid: leave out the entries of a file that are not words, instead of refusing it.
        turkish: read capitals as Turkish does, even if no letter in the list shows its language.

    Example:
        >>> load_dictionary(["cobra", "BILLS"]).words
        ('bills', 'cobra')
        >>> len(load_dictionary())
        8869
    """
    if source is None:
        return built_in("words")
    if isinstance(source, str | os.PathLike):
        words, skipped = read_words(Path(source), skip_invalid, any_letters, turkish)
        if skip_invalid:
            noun = "entries" if skipped[1:] else "entry"
            left = f"{len(skipped):,} other {noun}: {first_few(skipped)}" if skipped else "nothing"
            log.info(f"{source}: kept {len(words):,} words, left out {left}")
        return Dictionary(words, any_letters, path=Path(source).absolute())
    if isinstance(source, Mapping):
        raise InputError(
            "a word list takes no weights, as every word is equally likely: "
            "give the words alone, not a mapping"
        )
    if not isinstance(source, Dictionary):
        texts = (checked_word(text, any_letters, turkish) for text in source) if turkish else source
        return Dictionary(texts, any_letters)
    return source if any_letters or source.alphabet.isascii() else Dictionary(source.words)


@functools.cache
def built_in(name: str) -> Dictionary:
    """A built-in list: `"words"` is the whole dictionary, and `"answers"` its common words."""
    return Dictionary(built_in_path(name).read_text().split())


def built_in_path(name: str) -> Path:
    return Path(__file__).parent.with_name("data") / f"{name}.txt"
