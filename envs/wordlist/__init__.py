"""Reading word lists in the forms that people save them in: plain lists, tables and JSON.

The file's structure is parsed first, into *entries*, and only then is each entry checked. So
`skip_invalid` can drop entries, but never turns other text in the file into a word.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.words import (
    DEFAULT_LENGTH,
    IN_WORDS,
    commonest_length,
    is_turkish,
    lower_case,
    normal_word,
    usual_length,
    why_no_word,
    why_refused,
)
from wordguess.envs.wordlist.entries import LENGTH, Entry, ListError, count_by_length, read_text
from wordguess.envs.wordlist.from_json import json_entries
from wordguess.envs.wordlist.from_lines import text_entries
from wordguess.envs.wordlist.headings import LABELS
from wordguess.envs.wordlist.numbers import numbers_of, plain_object
from wordguess.envs.wordlist.table import FLAGS

MAX_WORDS = 100_000
_NOT_WORDS = LABELS.union(FLAGS)
_FIGURE = re.compile(r"\d+")
_TOO_MANY = f"is over the limit of {MAX_WORDS:,} words"


class WordList(NamedTuple):
    words: tuple[str, ...]
    """The words in lower case and in the order given, each once."""
    skipped: tuple[str, ...]
    """The entries that are not words, each once."""
    had_counts: bool
    """Whether the words came with figures, or some came more than once."""
    numbers: tuple[tuple[str, Any], ...] = ()
    """If they were asked for, each entry of a file as it is spelled there, with its number."""


def read_words(
    source: Path | Iterable[str],
    skip_invalid: bool = False,
    any_letters: bool = False,
    turkish: bool = False,
    length: int | None = None,
    with_numbers: bool = False,
) -> WordList:
    """Read the words of a file or a sequence. The options are those of `load_dictionary`.

    `with_numbers` requires a number above 0 beside each word of a file, and returns those too.
    """
    text, entries, numbers = "", list[Entry](), dict[str, float]()
    try:
        if isinstance(source, Path):
            text = read_text(source)
            if with_numbers and (members := plain_object(text)):
                found = read_words(members, skip_invalid, any_letters, turkish, length)
                return found._replace(numbers=tuple(members.items()))
            counts = count_by_length(text, length, 2 * MAX_WORDS)
            length = length or _own_length(text, counts)
            entries = _entries(text, length, counts)
            texts = Counter(entry for _, entry in entries)
        else:
            texts = _counted(source, length or DEFAULT_LENGTH, any_letters)
            lengths = Counter(
                map(len, texts if "".join(texts).isascii() else map(lower_case, texts))
            )
            length = length or (usual_length if skip_invalid else commonest_length)(lengths)
        words, skipped = _sorted_out(texts, length, any_letters, turkish)
        why = why_refused(skipped, len(words), length, any_letters) if skipped else ""
        if skipped and not skip_invalid:
            if not entries:
                raise InputError(why)
            raise ListError(why, next(number for number, entry in entries if entry == skipped[0]))
        if not words:
            raise ListError(f"holds no {IN_WORDS[length]}-letter words{': ' * bool(why)}{why}")
        if with_numbers:
            left_out = set(skipped)
            numbers = _with_numbers(text, [e for e in entries if e[1] not in left_out])
    except ListError as error:
        name = source if isinstance(source, Path) else "the word list"
        where = f", {'item' if _is_json(text) else 'line'} {error.number}:" if error.number else ""
        raise InputError(f"{name}{where} {error.cause}") from None
    had_counts = texts.total() > len(texts) or len(_FIGURE.findall(text)) >= len(words)
    return WordList(words, skipped, had_counts, tuple(numbers.items()))


def _with_numbers(text: str, entries: list[Entry]) -> dict[str, float]:
    numbers, firsts = numbers_of(text, entries, _is_json(text)), dict[str, float]()
    for (line, word), number in zip(entries, numbers, strict=True):
        if firsts.setdefault(lower_case(word), number) != number:
            raise ListError(f"{quoted(word)} comes again with another number", line)
    return {word: number for (_, word), number in zip(entries, numbers, strict=True)}


def _is_json(text: str) -> bool:
    return text.lstrip().startswith(("[", "{"))


def _entries(text: str, length: int, counts: Counter[int]) -> list[Entry]:
    """A file's entries, if its words have this length. `counts` comes from `count_by_length`."""
    LENGTH.set(length)
    if counts[length] > 2 * MAX_WORDS:  # Doubled to allow for a table's other columns.
        raise ListError(_TOO_MANY)
    entries = json_entries(text) if _is_json(text) else text_entries(text, MAX_WORDS)
    return [entry for entry in entries if entry[1]]


def _counted(texts: Iterable[str], length: int, any_letters: bool) -> Counter[str]:
    """Count a sequence's entries. An endless or huge one is refused without reading all of it."""
    counts = Counter[str]()
    for text in texts:
        if not isinstance(text, str):
            raise InputError(why_no_word(text, length, any_letters))
        counts[text] += 1
        if len(counts) > 10 * MAX_WORDS:  # A general list holds many words of other lengths.
            raise ListError(_TOO_MANY)
    return counts


def _sorted_out(
    texts: Collection[str], length: int, any_letters: bool, turkish: bool = False
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The distinct words that `texts` spell, and the texts that spell none."""
    if any_letters and not turkish and not all(map(str.isascii, texts)):
        turkish = is_turkish([text for text in texts if normal_word(text, length, True)])
    spelled = [normal_word(text, length, any_letters, turkish) for text in texts]
    words = tuple(dict.fromkeys(filter(None, spelled)))
    if len(words) > MAX_WORDS:
        raise ListError(_TOO_MANY)
    return words, tuple(text for text, word in zip(texts, spelled, strict=True) if not word)


def _own_length(text: str, counts: Counter[int]) -> int:
    """The length of a file's words: the one at which parsing the file yields the most words.

    `counts` covers all that looks like a word, so it includes titles, keys and other columns. It
    settles the length only if nine tenths agree.
    """
    commonest = commonest_length(counts)
    if counts[commonest] >= 0.9 * counts.total():
        return commonest
    sizes, found = {DEFAULT_LENGTH: 0.0}, dict[int, Counter[int]]()
    for length in dict.fromkeys([DEFAULT_LENGTH, *dict(counts.most_common())]):
        if counts[length] < max(sizes.values()):
            break
        try:
            entries = {entry.lower() for _, entry in _entries(text, length, counts)}
        except ListError as error:  # If this length wins, the caller reports why it is unclear.
            sizes[length] = 0 if error.cause.startswith("holds no") else counts[length] * 2 / 3
            continue
        words, skipped = _sorted_out(entries, length, any_letters=True)
        found[length] = Counter(len(lower_case(entry)) for entry in entries if entry.isalpha())
        # Keys and flags alone are no list. On a tie, a reading with no invalid entry wins.
        sizes[length] = 0 if _NOT_WORDS.issuperset(words) else len(words) - bool(skipped) / 2
    best = commonest_length(sizes)
    if best != DEFAULT_LENGTH and [*sizes.values()].count(sizes[best]) > 1:
        raise ListError("has words of several lengths; choose one with `length=`")
    return usual_length(found[best]) if found.get(best) else best
