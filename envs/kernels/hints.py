"""Hard mode: which words may follow a guess and its marks. No other code decides this.

A *hint* packs the constraint on the next guess into one integer, with a field for each position.
A field holds a marked letter (a = 1, none = 0) and then a bit that flags a green. Each green stands
at its own position, and the yellows are sorted into the others. The hint 0 allows every word.
"""

from typing import Any

import numpy as np

from wordguess.envs.kernels.feedback import GOLD, SILVER, letter_sets
from wordguess.envs.kernels.jit import (
    Array,
    as_int,
    inlined,
    inlined_kernel,
    kernel,
    shared,
    trailing_zeros,
)


@shared
def field_bits(length: int) -> int:
    """The width of a hint's fields. With eight letters, it limits the size of the alphabet."""
    return 8 if length == 8 else 9


@shared
def most_letters(length: int) -> int:
    """How many letters a field tells apart. It holds a letter's number modulo this."""
    return (1 << field_bits(length) - 1) - 1


@kernel
def hint_sets(columns: Array) -> Array:
    """The `letter_sets` of some words, by the numbers that their letters have in a hint."""
    most, numbers, letters = most_letters(len(columns)), np.empty(columns.shape, np.uint8), 0
    for place in range(len(columns)):
        for word in range(columns.shape[1]):
            numbers[place, word] = columns[place, word] % most
            letters = max(letters, as_int(numbers[place, word]) + 1)
    return letter_sets(numbers, letters)


@inlined_kernel
def hint_after(guess: Any, code: int) -> int:
    """The hint after `guess`, a tuple or an array of letter numbers, got the marks `code`."""
    bits, hint, yellows = field_bits(len(guess)), as_int(0), as_int(0)
    for place in range(len(guess)):
        letter = as_int(guess[place]) % most_letters(len(guess)) + 1
        mark, code = code % 3, code // 3
        if mark == GOLD:
            hint |= (2 * letter + 1) << bits * place
        elif mark == SILVER:  # Insert the letter among the bytes of `yellows`, largest first.
            at = 0
            while yellows >> at & 255 > letter:
                at += 8
            yellows = yellows & (1 << at) - 1 | (yellows >> at << 8 | letter) << at
    for place in range(len(guess)):
        if not hint >> bits * place & 1:
            hint, yellows = hint | 2 * (yellows & 255) << bits * place, yellows >> 8
    return hint


@inlined
def _field(hint: int, place: int, length: int) -> int:
    return hint >> field_bits(length) * place & (1 << field_bits(length)) - 1


@inlined
def letters_in(hint: int, length: int) -> int:
    count = 0
    for place in range(length):
        count += _field(hint, place, length) != 0
    return count


@kernel
def legal_blocks(sets: Array, hint: int, first: int, legal: Array) -> None:
    """Fill `legal` with bit sets of the words that obey the hint, starting at block `first`.

    `sets` are the words' `hint_sets`.
    """
    legal[:], length = -1, sets.shape[1] // 2
    for place in range(length):
        field = _field(hint, place, length)
        if not field:
            continue
        letter, green, earlier = (field >> 1) - 1, field & 1, 0
        for other in range(place):
            earlier += _field(hint, other, length) >> 1 == field >> 1
        at_place = place if green else length
        for i in range(len(legal)):
            block = np.uint64(first + i)
            legal[i] &= sets[letter, at_place, block] & sets[letter, length + earlier, block]


@kernel
def legal_words(sets: Array, hint: int, first: int, last: int) -> Array:
    """The int32 indices in `range(first, last)` of the words that obey the hint."""
    legal = np.empty(((last + 63) >> 6) - (first >> 6), np.int64)
    legal_blocks(sets, hint, first >> 6, legal)
    words, count = np.empty(64 * len(legal), np.int32), 0
    for i in range(len(legal)):
        left = legal[i]
        while left:
            bit = trailing_zeros(left)
            words[count] = word = ((first >> 6) + i) * 64 + bit
            count += first <= word < last
            left ^= as_int(1) << bit
    return words[:count]
