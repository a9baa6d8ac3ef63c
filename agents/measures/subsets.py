"""The most parts that any guess makes, for 256 subsets of the candidates at once.

Each subset is one bit of a 256-bit value. `members` has such a value for each row of the table,
which says in which subsets that row is. The OR of those values over one part of a guess says which
subsets have that part. Adding these up counts the parts in all subsets together. The counts are
*bit-sliced*: `counts[d]` holds binary digit `d` of all 256 of them.
"""

import numpy as np

from wordguess.agents.measures.arrays import first_rows, largest
from wordguess.agents.measures.counting import zero_codes
from wordguess.envs.kernels.jit import Array, as_int, code_tally, inlined, inner, kernel, lean
from wordguess.envs.kernels.numba_internals import with_item
from wordguess.envs.kernels.simd import WORDS, load, store

SUBSETS = 64 * WORDS
_STRIP = 32
"""How many guesses lie side by side in `part_numbers`, so that they share a cache line."""
_TOGETHER = 8
"""How many guesses are counted in one loop. Interleaving them hides the latency of memory."""
_NO_STARTS = (0,) * _TOGETHER
_GUESSES_PER_CHECK = 512

Numbered = tuple[Array, Array]


@kernel
def part_numbers(table: Array) -> Numbered:
    """The table with each guess's codes numbered from 0, and how many parts each guess makes.

    The numbers have the shape (strips of guesses, rows, guesses in a strip).
    """
    (size, width), rows = table.shape, first_rows(len(table))
    numbers = np.empty((-(-width // _STRIP), size, _STRIP), table.dtype)
    parts = np.empty(width, np.int64)
    for first in range(0, width, _STRIP):
        strip, count = numbers[first // _STRIP], min(_STRIP, width - first)
        for row in range(size):
            for k in range(count):
                strip[row, k] = table[row, np.uint64(first + k)]
        for k in range(count):
            parts[first + k] = _renumber(strip, rows, k)
    return numbers, parts


@lean
def _renumber(strip: Array, rows: Array, guess: int) -> int:
    ranks, parts = code_tally(strip), 0
    zero_codes(strip, rows, guess, ranks)
    for row in range(len(strip)):
        code = strip[row, np.uint64(guess)]
        if not ranks[code]:
            parts += 1
            ranks[code] = parts
        strip[row, np.uint64(guess)] = ranks[code] - 1
    return parts


@inner
def no_subsets(items: int) -> Array:
    """A 256-bit value for each item, with no bit set."""
    return np.zeros((items, WORDS), np.int64)


@inlined
def add_to_subset(members: Array, items: Array, subset: int) -> None:
    for i in range(len(items)):
        members[np.uint64(items[i]), subset >> 6] |= 1 << (subset & 63)


@inlined
def _in_any_subset(members: Array, item: int) -> bool:
    bits = 0
    for word in range(WORDS):
        bits |= members[item, word]
    return bits != 0


@inner
def most_parts(
    numbered: Numbered, members: Array, legal: Array, subsets: int
) -> tuple[Array, Array]:
    """The most parts that one of its own rows splits each subset into, and that any guess does.

    `numbered` comes from `part_numbers`, for a table whose rows are also its first guesses. `legal`
    says for each guess in which of the `subsets` it may be played.
    """
    (numbers, parts), rows, size = numbered, first_rows(len(members)), 0
    for row in range(len(members)):
        rows[size] = row
        size += _in_any_subset(members, row)
    most, digits = largest(parts), 1
    while most >> digits:
        digits += 1
    # An odd size avoids cache conflicts.
    occurs = np.zeros((_TOGETHER, most + 2 | 1, WORDS), np.int64)
    counts, by_member, by_any = no_subsets(digits), no_subsets(digits), no_subsets(digits)
    chosen, upcoming, checked, beaten = np.zeros(_TOGETHER, np.int64), 0, 0, 0
    while upcoming < len(parts):
        count = 0
        while upcoming < len(parts) and count < _TOGETHER:
            chosen[count] = upcoming
            may_gain = upcoming < len(members) or parts[upcoming] > beaten
            count += may_gain and _in_any_subset(legal, upcoming)
            upcoming += 1
        _find_parts(numbers, chosen, rows[:size], members, occurs)
        for k in range(count):
            _add_up(occurs[k], parts[chosen[k]], counts)
            _keep_larger(by_any, counts, load(legal, chosen[k]))
            if chosen[k] < len(members):
                _keep_larger(by_member, counts, load(members, chosen[k]))
        if upcoming > checked + _GUESSES_PER_CHECK:
            checked, beaten = upcoming, most
            for found in _by_subset(by_any, subsets):
                beaten = min(beaten, found)
    return _by_subset(by_member, subsets), _by_subset(by_any, subsets)


@lean
def _find_parts(numbers: Array, guesses: Array, rows: Array, members: Array, occurs: Array) -> None:
    """Set in `occurs[k, part]` the bits of the subsets that have this part of `guesses[k]`."""
    starts = _NO_STARTS
    for k in range(_TOGETHER):
        strip, place = guesses[k] // _STRIP, guesses[k] % _STRIP
        starts = with_item(starts, k, strip * numbers.shape[1] * _STRIP + place)
    for i in range(len(rows)):
        subsets, offset = load(members, as_int(rows[i])), rows[i] * _STRIP
        for k in range(_TOGETHER):
            part = as_int(numbers.flat[np.uint64(starts[k] + offset)])
            store(occurs[k], part, load(occurs[k], part) | subsets)


@inlined
def _add_up(occurs: Array, terms: int, counts: Array) -> None:
    """Add the first `terms` values of `occurs` into bit-sliced `counts`, and leave them zeroed.

    A full adder takes two values at a time. Its carries are the terms for the next digit.
    """
    zero = load(counts, 0) ^ load(counts, 0)
    for digit in range(len(counts)):
        total, terms = zero, (terms + 1) >> 1
        for pair in range(terms):
            a, b = load(occurs, 2 * pair), load(occurs, 2 * pair + 1)
            store(occurs, 2 * pair, zero)
            store(occurs, 2 * pair + 1, zero)
            store(occurs, pair, _select(a ^ b, total, a))
            total = total ^ a ^ b
        store(counts, digit, total)


@inlined
def _keep_larger(best: Array, counts: Array, allowed: Array) -> None:
    """Raise the bit-sliced `best` to `counts`, in the subsets that are `allowed`."""
    larger = allowed ^ allowed
    for digit in range(len(counts)):
        larger = _select(load(counts, digit) ^ load(best, digit), load(counts, digit), larger)
    for digit in range(len(counts)):
        store(best, digit, _select(larger & allowed, load(counts, digit), load(best, digit)))


@inlined
def _select(condition: Array, where_set: Array, elsewhere: Array) -> Array:
    chosen: Array = elsewhere ^ (condition & (where_set ^ elsewhere))
    return chosen


@inner
def _by_subset(counts: Array, subsets: int) -> Array:
    """Bit-sliced counts as one number for each subset."""
    found = np.zeros(subsets, np.int64)
    for subset in range(subsets):
        for digit in range(len(counts)):
            found[subset] |= (counts[digit, subset >> 6] >> (subset & 63) & 1) << digit
    return found
