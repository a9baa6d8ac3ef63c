"""Hard mode: which words may follow a guess and its marks. No other code decides this.

A *hint* packs the constraint on the next guess into one integer. Its five low bytes are the marked
letters (a = 1, none = 0): each green at its own position, and the yellows sorted into the other
positions. The five bits above them flag the greens. The hint 0 allows every word.
"""

from typing import Any

import numpy as np

from wordguess.envs.game.words import WORD_LENGTH
from wordguess.envs.kernels.feedback import Five
from wordguess.envs.kernels.jit import Array, as_int, inlined, kernel, trailing_zeros

_GREEN_FLAGS_SHIFT = 8 * WORD_LENGTH
_YELLOW, _GREEN = 1, 2


@kernel
def hint_after(guess: Five, code: int) -> int:
    hint = yellows = 0
    for place in range(WORD_LENGTH):
        letter, mark, code = as_int(guess[place]) + 1, code % 3, code // 3
        if mark == _GREEN:
            hint |= letter << 8 * place | 1 << _GREEN_FLAGS_SHIFT + place
        elif mark == _YELLOW:
            at = 0
            while yellows >> at & 255 > letter:
                at += 8
            yellows = yellows & (1 << at) - 1 | letter << at | yellows >> at << at + 8
    for place in range(WORD_LENGTH):
        if not hint >> _GREEN_FLAGS_SHIFT + place & 1:
            hint, yellows = hint | (yellows & 255) << 8 * place, yellows >> 8
    return hint


@kernel
def letter_places(columns: Array) -> Array:
    """Bit sets of the words with each letter at each position: int64 (letters, 5, blocks of 64)."""
    words, letters = columns.shape[1], 0
    for place in range(WORD_LENGTH):
        for word in range(words):
            letters = max(letters, columns[place, word] + 1)
    places = np.zeros((letters, WORD_LENGTH, (words + 63) // 64), np.int64)
    for place in range(WORD_LENGTH):
        for word in range(words):
            places[columns[place, word], place, word >> 6] |= as_int(1) << (word & 63)
    return places


@inlined
def _at_least(copies: int, a: Any, b: Any, c: Any, d: Any, e: Any) -> Any:
    """The bits that are set in at least `copies` of the five bit sets."""
    two, one = a & b, a | b
    three, two, one = two & c, two | one & c, one | c
    four, three, two, one = three & d, three | two & d, two | one & d, one | d
    if copies <= 2:
        return one | e if copies == 1 else two | one & e
    return three | two & e if copies == 3 else four | three & e if copies == 4 else four & e


@kernel
def legal_blocks(places: Array, hint: int, first: int, legal: Array) -> None:
    """Fill `legal` with bit sets of the words that obey the hint, starting at block `first`."""
    legal[:] = -1
    for place in range(WORD_LENGTH):
        letter, copies = (hint >> 8 * place & 255) - 1, 0
        if letter < 0:
            continue
        for earlier in range(place + 1):
            copies += hint >> 8 * earlier & 255 == letter + 1
        green = hint >> _GREEN_FLAGS_SHIFT + place & 1
        for i in range(len(legal) * green):
            legal[i] &= places[letter, place, np.uint64(first + i)]
        for i in range(len(legal) * (copies > green)):
            at = np.uint64(first + i)
            a, b, c = places[letter, 0, at], places[letter, 1, at], places[letter, 2, at]
            legal[i] &= _at_least(copies, a, b, c, places[letter, 3, at], places[letter, 4, at])


@kernel
def legal_words(places: Array, hint: int, first: int, last: int) -> Array:
    """The int32 indices in `range(first, last)` of the words that obey the hint."""
    legal = np.empty(((last + 63) >> 6) - (first >> 6), np.int64)
    legal_blocks(places, hint, first >> 6, legal)
    words, count = np.empty(64 * len(legal), np.int32), 0
    for i in range(len(legal)):
        left = legal[i]
        while left:
            bit = trailing_zeros(left)
            words[count] = word = ((first >> 6) + i) * 64 + bit
            count += first <= word < last
            left ^= as_int(1) << bit
    return words[:count]
