"""The kernels that mark guesses.

They take a word as a tuple of uint8 letter numbers (a = 0), and a word list as `columns`, uint8
(length, words). A tuple's length is part of its type, so numba compiles a kernel for each length
and unrolls its loops over a word. Functions that make a word start from the puzzle's `blank` one.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from wordguess.envs.kernels.jit import Array, as_bool, as_int, inlined, inner, kernel
from wordguess.envs.kernels.numba_internals import with_item

Word = tuple[Any, ...]
"""A uint8 for each position of a word: its letter numbers, or its marks."""
BLANK, SILVER, GOLD = range(3)
"""The marks as the digits of a code."""
_NO_LETTER = 255


class Spec(NamedTuple):
    """A puzzle as kernels take it. They compile anew for each length, and for hard mode."""

    columns: Array
    blank: Word
    """A word of zeros, which tells a kernel the length."""
    points: Array
    """The int64 points for a win at each turn, counted from 0, padded with zeros."""
    odds: Array
    """The int64 odds of each dictionary word, which are 0 unless it is an answer."""
    win: int
    """The code of all gold marks."""
    uses_up: bool
    """The puzzle's `Rules.silver_uses_up`."""
    tells_initial: bool
    hard: bool | None
    """`None` in place of `False`, so that kernels are compiled without hard mode's code."""


def code_type(word: Word) -> Any:
    """The dtype of a code, and of a count of parts. A byte is enough for up to five letters."""
    return np.uint8 if len(word) <= 5 else np.uint16


@overload(code_type, inline="always", strict=False)  # type: ignore[untyped-decorator]
def _code_type(word: Any) -> Any:
    dtype = code_type(word)
    return lambda word: dtype


@inlined
def word_at(columns: Array, index: Any, blank: Word) -> Word:
    word, at = blank, np.uint64(index)  # A signed index is checked for wrapping, which bars SIMD.
    for place in range(len(word)):
        word = with_item(word, place, columns[place, at])
    return word


@inner
def letters_of(columns: Array, words: Array, blank: Word) -> Array:
    """Copy these words' letters into new columns, so that a loop over them vectorises."""
    chosen = np.empty((len(blank), len(words)), np.uint8)
    for i in range(len(words)):
        for place in range(len(blank)):
            chosen[place, i] = columns[place, np.uint64(words[i])]
    return chosen


@inlined
def without_golds(word: Word, other: Word) -> Word:
    """`word` with no letter wherever `other` has the same one."""
    for place in range(len(word)):
        letter = _NO_LETTER if word[place] == other[place] else word[place]
        word = with_item(word, place, np.uint8(letter))
    return word


@inlined
def copies(letter: Any, word: Word, end: int, skipped: int) -> Any:
    """How often `letter` stands in `word[:end]`, other than at the position `skipped`."""
    count = np.uint8(0)
    for place in range(len(word)):
        count = np.uint8(count + ((word[place] == letter) & (place < end) & (place != skipped)))
    return count


@inlined
def copies_taken(letter: Any, unmatched: Word, place: int, uses_up: bool) -> Any:
    """How many of the target's copies of `letter` a guess has used up before `place`.

    `unmatched` is the guess without its golds. This is where the two feedback rules differ: under
    the contest's, nothing is used up.
    """
    return copies(letter, unmatched, place * uses_up, place)


@inlined
def mark_code(guess: Word, target: Word, uses_up: bool) -> Any:
    """The code of a guess's marks.

    A letter that is not gold is silver if the target has more copies of it outside the golds than
    the guess has used up. Pass `uses_up` as a constant in a loop that should vectorise.
    """
    spare, unmatched, code = without_golds(target, guess), without_golds(guess, target), 0
    for place in range(len(guess) - 1, -1, -1):
        letter = guess[place]
        taken = copies_taken(letter, unmatched, place, uses_up)
        silver = copies(letter, spare, len(spare), place) > taken
        code = 3 * code + (GOLD if letter == target[place] else int(silver))
    return code_type(guess)(code)


@inlined
def marks_of(code: int, blank: Word) -> Word:
    """The digits of a code."""
    marks, rest = blank, np.uint32(code)
    for place in range(len(marks)):
        marks = with_item(marks, place, np.uint8(rest % np.uint32(3)))
        rest = np.uint32(rest // np.uint32(3))
    return marks


@inlined
def mark_columns(guess: Word, columns: Array, count: int, uses_up: bool, codes: Array) -> None:
    """Fill `codes` with the marks that a guess gets from the first `count` words of `columns`."""
    if uses_up:
        for i in range(count):
            codes[i] = mark_code(guess, word_at(columns, i, guess), as_bool(True))
    else:
        for i in range(count):
            codes[i] = mark_code(guess, word_at(columns, i, guess), as_bool(False))


@kernel
def mark_targets(
    columns: Array, blank: Word, uses_up: bool, letters: bytes, targets: Array
) -> Array:
    """The code that a guess with these letter numbers gets from each target."""
    codes, chosen = np.empty(len(targets), code_type(blank)), letters_of(columns, targets, blank)
    guess = blank
    for place in range(len(guess)):
        guess = with_item(guess, place, np.uint8(letters[place]))
    mark_columns(guess, chosen, len(targets), uses_up, codes)
    return codes


@kernel
def marked_so(
    columns: Array, blank: Word, uses_up: bool, guess: int, code: int, targets: Array
) -> Array:
    """The `targets` that give the marks `code` to the word with the index `guess`."""
    kept, count, word = np.empty_like(targets), 0, word_at(columns, guess, blank)
    for target in targets:
        kept[count] = target
        count += mark_code(word, word_at(columns, target, blank), uses_up) == code
    return kept[:count]


@kernel
def letter_sets(columns: Array, letters: int) -> Array:
    """Bit sets of words, in blocks of 64: int64 (letters, 2 * length, blocks).

    `[letter, place]` holds the words with that letter there, and `[letter, length + n]` those with
    more than `n` copies of it.
    """
    length, words = columns.shape
    sets = np.zeros((letters, 2 * length, (words + 63) // 64), np.int64)
    for word in range(words):
        block, bit = word >> 6, as_int(1) << (word & 63)
        for place in range(length):
            letter, row = columns[place, word], length
            while sets[letter, row, block] & bit:
                row += 1
            sets[letter, place, block] |= bit
            sets[letter, row, block] |= bit
    return sets
