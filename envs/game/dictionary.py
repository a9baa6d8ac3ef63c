"""A sorted, immutable word list."""

import functools
import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import ascii_lowercase
from types import MappingProxyType
from typing import Any, Self, cast

import numpy as np

from wordguess.envs.game.errors import InputError, first_few, log, quoted
from wordguess.envs.game.words import (
    DEFAULT_LENGTH,
    LENGTHS,
    checked_length,
    is_turkish,
    normal_word,
    usual_shapes,
)
from wordguess.envs.wordlist import WordList, read_words

MAX_LETTERS = 250
_FOREIGN = 254
"""The letter number that `Dictionary.numbers` gives to any letter outside the alphabet."""


class Dictionary:
    """A sorted, immutable list of words of one length. `load_dictionary` reads one from a file.

    A final form, such as the Greek final sigma, counts as the same letter as its usual shape.

    Args:
        words: words of 3 to 8 letters, in any order and letter case. Repeats are dropped.
        any_letters: allow letters beyond a-z.
        path: the file that the words came from, if any. Equality ignores it.

    Attributes:
        words: the words in lower case, sorted, each once.
        in_order: the words in the order in which they were given.
        had_counts: whether they came with counts or repeats, which have no effect.
        index: each word's position in `words`.
        length: the number of letters in each word.
        alphabet: a to z, then the other letters that occur, in the order of their code points.
        hash: the SHA-256 of the words in UTF-8, each followed by a line feed.
        columns: uint8 (length, words), each letter's position in `alphabet`.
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
        words: Iterable[str] | WordList,
        any_letters: bool = False,
        path: Path | None = None,
    ) -> None:
        self.path, self.files = path, (path,)
        checked = words if isinstance(words, WordList) else read_words(words, False, any_letters)
        self.in_order, self.had_counts = checked.words, checked.had_counts
        self.length = len(self.in_order[0])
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
            counts = Counter(letters)
            rarest = sorted(self.words, key=lambda word: sum(map(counts.__getitem__, word)))
            strays = [word for word in rarest if not word.isascii()]
            raise InputError(
                f"the word list has {len(self.alphabet):,} different letters, over the limit of "
                f"{MAX_LETTERS}; remove the words with the rarest letters: {first_few(strays)}"
            )
        self.turkish = not letters.isascii() and is_turkish(self.words)
        self._numbers: dict[int, int] = defaultdict(lambda: _FOREIGN)
        self._numbers.update((ord(c), self.alphabet.index(self._usual(c))) for c in self.alphabet)
        rows = np.frombuffer(self.numbers(letters), np.uint8).reshape(-1, self.length)
        self.columns = rows.T.copy()
        self.columns.flags.writeable = False

    def numbers(self, letters: str) -> bytes:
        """Encode lower-case letters as their positions in `alphabet`, one byte each."""
        usual = letters if letters.isascii() else self._usual(letters)
        return usual.translate(self._numbers).encode("latin-1")

    def spelled(self, text: object) -> str | None:
        """`text` in lower case and with this list's final forms; `None` if it cannot be a word."""
        word = normal_word(text, self.length, any_letters=True, turkish=self.turkish)
        if word is None or word in self.index:
            return word
        usual = self._usual(word)
        return self._spellings.get(usual, usual if usual in self.index else word)

    def capitals(self, text: str) -> str:
        """`text` in upper case. A letter such as ß, whose capital is two letters, is kept."""
        text = text.replace("i", "\u0130") if self.turkish else text
        return "".join(c.upper() if len(c.upper()) == 1 else c for c in text)

    def find(self, word: str) -> int:
        """The index of a word in any letter case. Raises `InputError` if it is not listed."""
        index = self.index.get(word if word in self else self.spelled(word) or "")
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


def text_of_words(words: Iterable[str]) -> str:
    """The sorted words, each followed by a line feed."""
    return "\n".join([*sorted(words), ""])


def hash_of_words(words: Iterable[str]) -> str:
    return hashlib.sha256(text_of_words(words).encode()).hexdigest()


WordSource = Dictionary | str | os.PathLike[str] | Iterable[str] | None


def load_dictionary(
    source: WordSource = None,
    any_letters: bool = False,
    *,
    skip_invalid: bool = False,
    turkish: bool = False,
    length: int | None = None,
) -> Dictionary:
    """Read a `Dictionary` from a file or a sequence of words.

    Args:
        source: a path, a sequence of words or a `Dictionary`. `None` gives the built-in list.
            A file may be plain text, a table or JSON.
        any_letters: allow letters beyond a-z.
        skip_invalid: leave out the entries that are not words, instead of refusing the list.
        turkish: read capitals as Turkish does, even if no letter in the list shows its language.
        length: the number of letters in a word. By default it is that of the list's words, or five
            for the built-in list and for one that mixes lengths.

    Example:
        >>> load_dictionary(["cobra", "BILLS"]).words
        ('bills', 'cobra')
        >>> len(load_dictionary())
        8869
    """
    length = None if length is None else checked_length(length)
    if source is None:
        return built_in("words", length or DEFAULT_LENGTH)
    if isinstance(source, Mapping):
        raise InputError(
            "a word list takes no weights: give the words alone, and a mapping as `odds=`"
        )
    if isinstance(source, Dictionary):
        if length in (None, source.length) and (any_letters or source.alphabet.isascii()):
            return source
        source = source.in_order
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    found = read_words(path or cast(Any, source), skip_invalid, any_letters, turkish, length)
    return dictionary_of(found, path, any_letters, skip_invalid)


def dictionary_of(
    found: WordList, path: Path | None, any_letters: bool, skip_invalid: bool
) -> Dictionary:
    """The words that were read as a `Dictionary`. With `skip_invalid`, say what was left out."""
    if skip_invalid:
        words, skipped = found.words, found.skipped
        noun = "entries" if skipped[1:] else "entry"
        left = f"{len(skipped):,} other {noun}: {first_few(skipped)}" if skipped else "nothing"
        log.info(f"{path or 'the word list'}: kept {len(words):,} words, left out {left}")
    return Dictionary(found, any_letters, path and path.absolute())


@functools.cache
def built_in(name: str, length: int) -> Dictionary:
    """A built-in list: `"words"` is the whole dictionary, and `"answers"` its common words."""
    return Dictionary(_built_in_file(name, length).read_text().split())


def built_in_path(wanted_hash: str) -> Path | None:
    """The file of the built-in list with this hash, if there is one."""
    paths = (
        _built_in_file(name, n) for n in (DEFAULT_LENGTH, *LENGTHS) for name in ("words", "answers")
    )
    return next((path for path in paths if _file_hash(path) == wanted_hash), None)


def _built_in_file(name: str, length: int) -> Path:
    stem = name if length == DEFAULT_LENGTH else f"{name}-{length}"
    return Path(__file__).parent.with_name("data") / f"{stem}.txt"


@functools.cache
def _file_hash(path: Path) -> str:
    return hash_of_words(path.read_text().split())
