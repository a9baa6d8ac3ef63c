"""Reading word lists in the forms that people save them in: plain lists, tables and JSON.

The file's structure is parsed first, into *entries*, and only then is each entry checked. So
`skip_invalid` can drop entries, but never turns other text in the file into a word.
"""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wordguess.envs.game.errors import InputError
from wordguess.envs.game.words import (
    DEFAULT_LENGTH,
    IN_WORDS,
    commonest_length,
    is_turkish,
    normal_word,
    usual_length,
    way_forward,
    why_no_word,
)
from wordguess.envs.wordlist.entries import LENGTH, Entry, ListError, is_word
from wordguess.envs.wordlist.from_json import json_entries
from wordguess.envs.wordlist.from_lines import text_entries
from wordguess.envs.wordlist.headings import LABELS
from wordguess.envs.wordlist.text import count_by_length, read_text

MAX_WORDS = 100_000
_TAGS = LABELS | {"false", "items"}
_MOST_TAGS = 8
_FIGURE = re.compile(r"\d+")
_TOO_MANY = f"is over the limit of {MAX_WORDS:,} words"

Words = tuple[str, ...]


class WordList(NamedTuple):
    words: Words
    """The words in lower case and in the file's order, each once."""
    skipped: Words
    """The entries that `skip_invalid` left out, each once."""
    had_counts: bool
    """Whether the words came with figures, or some came more than once."""


def read_words(
    path: Path,
    skip_invalid: bool = False,
    any_letters: bool = False,
    turkish: bool = False,
    length: int | None = None,
) -> WordList:
    """Read a file's words. The options are those of `load_dictionary`."""
    is_json = False

    def read(length: int, skip_invalid: bool) -> WordList:
        LENGTH.set(length)
        if counts[length] > 2 * MAX_WORDS:  # Doubled to allow for a table's other columns.
            raise ListError(_TOO_MANY)
        entries = json_entries(text) if is_json else text_entries(text, MAX_WORDS)
        words, skipped = _check(entries, skip_invalid, any_letters, turkish)
        repeats = sum(bool(text) for _, text in entries) > len(
            {text for _, text in entries if text}
        )
        return WordList(words, skipped, repeats or len(_FIGURE.findall(text)) >= len(words))

    try:
        text = read_text(path)
        is_json = text.lstrip().startswith(("[", "{"))
        counts = count_by_length(text, length, 2 * MAX_WORDS)
        return read(length or _own_length(counts, read), skip_invalid)
    except ListError as error:
        where = f", {'item' if is_json else 'line'} {error.number}:" if error.number else ""
        raise InputError(f"{path}{where} {error.cause}") from None


def _own_length(counts: Counter[int], read: Callable[[int, bool], WordList]) -> int:
    """The length of a file's words, from the `counts` of all that looks like a word in it.

    It is the commonest length if nine tenths have that. Otherwise it is the one that gives the most
    words with no invalid entry, and five on a tie.
    """
    commonest = commonest_length(counts)
    if counts[commonest] >= 0.9 * counts.total():
        return commonest
    readings: dict[int, Words] = {}
    for length in dict.fromkeys([DEFAULT_LENGTH, *(length for length, _ in counts.most_common())]):
        if counts[length] >= max(map(len, readings.values()), default=1):
            with suppress(ListError):
                readings[length] = read(length, False).words
    if not readings:
        return _length_beside_invalid(counts, read)
    length, *others = sorted(readings, key=lambda length: -len(readings[length]))
    words = readings[length]
    # Tags or keys, such as `false` or `easy`, also read as a short list, beside the real words.
    if length == DEFAULT_LENGTH:
        outnumbered = len(words) <= 3 and counts[commonest] > 2 * len(words) + 3
        doubtful = (outnumbered and commonest != length) or (len(words) <= 2 and words[0] in _TAGS)
    else:
        doubtful = len(words) <= _MOST_TAGS and commonest != length
        if doubtful and commonest == DEFAULT_LENGTH and not others:
            return commonest  # Reading at five letters says what is wrong with the file.
        doubtful |= any(len(readings[other]) == len(words) for other in others)
    if doubtful:
        raise ListError("has words of several lengths; choose one with `length=`")
    return length


def _length_beside_invalid(counts: Counter[int], read: Callable[[int, bool], WordList]) -> int:
    """The `usual_length` of a file that has invalid entries at every length."""
    valid = Counter[int]()  # Unlike `counts`, this leaves out headers and other columns.
    for length in dict.fromkeys([DEFAULT_LENGTH, *dict(counts.most_common(2))]):
        try:
            words, skipped, _ = read(length, True)
            valid[length] = len(words) * (length == DEFAULT_LENGTH or len(words) > 2 * len(skipped))
        except ListError as error:
            if length == DEFAULT_LENGTH and error.number:  # The file is unclear at five letters.
                return length
    return usual_length(valid if valid.total() or counts[DEFAULT_LENGTH] else counts)


def _check(
    entries: list[Entry], skip_invalid: bool, any_letters: bool, turkish: bool
) -> tuple[Words, Words]:
    """The words among the entries, and the entries that are skipped."""
    texts, length = dict.fromkeys(text for _, text in entries if text), LENGTH.get()
    if any_letters and not turkish:
        turkish = not all(map(str.isascii, texts)) and is_turkish([*filter(is_word, texts)])
    spelt = [normal_word(text, length, any_letters, turkish) for text in texts]
    words = tuple(dict.fromkeys(filter(None, spelt)))
    skipped = tuple(text for text, word in zip(texts, spelt, strict=True) if not word)
    if len(words) > MAX_WORDS:
        raise ListError(_TOO_MANY)
    why = (
        why_no_word(skipped[0], length, any_letters) + way_forward(skipped, len(words))
        if skipped
        else ""
    )
    if skipped and not skip_invalid:
        raise ListError(why, next(number for number, text in entries if text == skipped[0]))
    if not words:
        raise ListError(f"holds no {IN_WORDS[length]}-letter words{': ' * bool(why)}{why}")
    return words, skipped
