"""Hard mode: which words may follow a row. This is the only place that decides it.

A *hint* is all of a row that binds the next guess, as one number. Its five low bytes are the
marked letters, counted from 1: each green in its place, and the yellows sorted into the other
places. Five bits above them flag the greens. The hint 0 allows every word.
"""

from typing import Any

import numpy as np

from wordguess.envs.game.words import WORD_LENGTH
from wordguess.envs.kernels.feedback import Five
from wordguess.envs.kernels.jit import Array, as_int, inlined, kernel, trailing_zeros

_GREENS = 8 * WORD_LENGTH
_YELLOW, _GREEN = 1, 2


@kernel
def hint_after(guess: Five, code: int) -> int:
    hint = yellows = 0
    for place in range(WORD_LENGTH):
        letter, mark, code = as_int(guess[place]) + 1, code % 3, code // 3
        if mark == _GREEN:
            hint |= letter << 8 * place | 1 << _GREENS + place
        elif mark == _YELLOW:
            at = 0
            while yellows >> at & 255 > letter:
                at += 8
            yellows = yellows & (1 << at) - 1 | letter << at | yellows >> at << at + 8
    for place in range(WORD_LENGTH):
        if not hint >> _GREENS + place & 1:
            hint, yellows = hint | (yellows & 255) << 8 * place, yellows >> 8
    return hint


@kernel
def letter_places(columns: Array) -> Array:
    """int64 (letters, 5, blocks): which of each 64 words have the letter at the place."""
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
    """Which words are in so many of five bit sets."""
    two, one = a & b, a | b
    three, two, one = two & c, two | one & c, one | c
    four, three, two, one = three & d, three | two & d, two | one & d, one | d
    if copies <= 2:
        return one | e if copies == 1 else two | one & e
    return three | two & e if copies == 3 else four | three & e if copies == 4 else four & e


@kernel
def legal_blocks(places: Array, hint: int, first: int, legal: Array) -> None:
    """Fill `legal` with the bit sets of the words that keep the hint, from the block `first` on."""
    legal[:] = -1
    for place in range(WORD_LENGTH):
        letter, copies = (hint >> 8 * place & 255) - 1, 0
        if letter < 0:
            continue
        for earlier in range(place + 1):
            copies += hint >> 8 * earlier & 255 == letter + 1
        green = hint >> _GREENS + place & 1
        for i in range(len(legal) * green):
            legal[i] &= places[letter, place, np.uint64(first + i)]
        for i in range(len(legal) * (copies > green)):
            at = np.uint64(first + i)
            a, b, c = places[letter, 0, at], places[letter, 1, at], places[letter, 2, at]
            legal[i] &= _at_least(copies, a, b, c, places[letter, 3, at], places[letter, 4, at])


@kernel
def legal_words(places: Array, hint: int, first: int, last: int) -> Array:
    """int32: those of the words `first:last` that keep the hint."""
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
