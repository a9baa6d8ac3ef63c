"""Kernels that measure how guesses split candidates into parts.

A *table* is uint8 (targets, guesses) and holds the code of each guess's marks for each target.
"""

import numpy as np

from wordguess.envs.game.marks import CODE_COUNT
from wordguess.envs.kernels.feedback import Spec, code_sharing, code_using_up, word_at
from wordguess.envs.kernels.hints import hint_after, legal_words, letter_places
from wordguess.envs.kernels.jit import Array, as_int, inlined, kernel

BLOCK = 128
"""How many guesses are counted together; their scratch space fits the first-level cache."""
_PAIRWISE_UP_TO = 48
_GATHER_COST = 128
"""Copying a cell costs about as much as comparing it with so many others."""

Spelling = tuple[Array, Array] | None
"""The letters of a table's guesses, as columns and as bit sets. Only hard mode needs them."""


@kernel
def letters_of(spec: Spec, words: Array) -> Array:
    """uint8 (5, words)."""
    chosen = np.empty((spec.columns.shape[0], len(words)), np.uint8)
    for position in range(len(chosen)):
        for i in range(len(words)):
            chosen[position, i] = spec.columns[position, words[i]]
    return chosen


@kernel
def marks_table(spec: Spec, targets: Array, guesses: Array) -> Array:
    columns, chosen = spec.columns, letters_of(spec, guesses)
    table = np.empty((len(targets), len(guesses)), np.uint8)
    for row in range(len(targets)):
        target, codes = word_at(columns, targets[row]), table[row]
        if spec.uses_up:
            for i in range(len(guesses)):
                codes[i] = code_using_up(word_at(chosen, i), target)
        else:
            for i in range(len(guesses)):
                codes[i] = code_sharing(word_at(chosen, i), target)
    return table


@kernel
def count_parts(table: Array, rows: Array, first: int, last: int) -> Array:
    """How many parts each of the guesses `first:last` splits `rows` into: uint8."""
    counts = np.zeros(last - first, np.uint8)
    if len(rows) <= _PAIRWISE_UP_TO:
        _count_by_pairs(table, rows, first, counts)
    else:
        _count_by_flags(table, rows, first, counts)
    return counts


@kernel
def count_legal_parts(
    table: Array, spelling: Spelling, hint: int, rows: Array, first: int, last: int
) -> Array:
    """`count_parts`, with 0 for the guesses that break the hint."""
    if spelling is None:
        return count_parts(table, rows, first, last)
    if not hint:
        return count_parts(table, rows, first, last)
    _, places = spelling
    legal, counts = legal_words(places, hint, first, last), np.zeros(last - first, np.uint8)
    if len(legal) * _GATHER_COST > (last - first) * min(len(rows) + 8, _GATHER_COST // 2):
        every = count_parts(table, rows, first, last)
        for guess in legal:
            counts[guess - first] = every[guess - first]
        return counts
    narrow, own = np.empty((len(rows), len(legal)), np.uint8), np.empty_like(rows)
    for i in range(len(rows)):
        own[i] = i
        for k in range(len(legal)):
            narrow[i, k] = table[np.uint64(rows[i]), np.uint64(legal[k])]
    found = count_parts(narrow, own, as_int(0), len(legal))
    for k in range(len(legal)):
        counts[legal[k] - first] = found[k]
    return counts


@inlined
def spelling_of(spec: Spec, guesses: Array, hard: bool | None) -> Spelling:
    if hard is None:  # Numba drops the rest, but only where the test is on an argument.
        return None
    letters = letters_of(spec, guesses)
    return letters, letter_places(letters)


@inlined
def hint_of(table: Array, spelling: Spelling, row: int, guess: int) -> int:
    """That of the row's part after the guess."""
    if spelling is None:
        return 0
    letters, _ = spelling
    return hint_after(word_at(letters, guess), as_int(table[row, guess]))


@kernel
def _count_by_pairs(table: Array, rows: Array, first: int, counts: Array) -> None:
    """Count the rows whose code no earlier row has: quadratic, but all of it is SIMD."""
    width, start = len(counts), np.uint64(first)
    fresh = np.empty(width, np.uint8)
    counts[:] = 1
    for i in range(1, len(rows)):
        row, last = rows[i], i - 1
        fresh[:] = 1
        for j in range(0, i, 4):
            a, b = rows[j], rows[min(j + 1, last)]
            c, d = rows[min(j + 2, last)], rows[min(j + 3, last)]
            for k in range(width):
                at = start + np.uint64(k)
                code = table[row, at]
                fresh[k] &= np.uint8(
                    (code != table[a, at])
                    & (code != table[b, at])
                    & (code != table[c, at])
                    & (code != table[d, at])
                )
        for k in range(width):
            counts[k] += fresh[k]


@kernel
def _count_by_flags(table: Array, rows: Array, first: int, counts: Array) -> None:
    """Flag each code that occurs. Rows of 272 bytes keep the flags out of each other's sets."""
    seen = np.empty((BLOCK, 272), np.uint8)
    last = len(rows) - 1
    for start in range(0, len(counts), BLOCK):
        width = min(BLOCK, len(counts) - start)
        seen[:] = 0
        for j in range(0, len(rows), 4):
            a, b = rows[j], rows[min(j + 1, last)]
            c, d = rows[min(j + 2, last)], rows[min(j + 3, last)]
            for k in range(width):
                at = np.uint64(first + start + k)
                seen[k, table[a, at]] = 1
                seen[k, table[b, at]] = 1
                seen[k, table[c, at]] = 1
                seen[k, table[d, at]] = 1
        for k in range(width):
            total = np.uint8(0)
            for code in range(256):
                total = np.uint8(total + seen[k, code])
            counts[start + k] = total


@kernel
def count_all_parts(spec: Spec, candidates: Array, guesses: Array) -> Array:
    """`count_parts` straight from the letters, with no more than a strip of the table at once."""
    counts = np.empty(len(guesses), np.uint8)
    rows = np.arange(len(candidates)).astype(np.int32)
    for start in range(0, len(guesses), 8 * BLOCK):
        strip = guesses[start : start + 8 * BLOCK]
        table = marks_table(spec, candidates, strip)
        found = count_parts(table, rows, as_int(0), len(strip))
        for i in range(len(strip)):
            counts[start + i] = found[i]
    return counts


@kernel
def own_parts(table: Array, rows: Array, tried: int) -> Array:
    """How many parts each of the first `tried` rows splits them into; row `i` is guess `i`."""
    counts = np.zeros(tried, np.int64)
    seen_by = np.full(CODE_COUNT, -1, np.int32)
    for i, guess in enumerate(rows[:tried]):
        count = 0
        for row in rows:
            code = table[row, guess]
            count += seen_by[code] != guess
            seen_by[code] = guess
        counts[i] = count
    return counts


@kernel
def count_pairs(table: Array, rows: Array, guess: int) -> int:
    """How many pairs of rows the guess leaves together: the fewer, the more even its split."""
    sizes, pairs = np.zeros(CODE_COUNT, np.int32), 0
    for row in rows:
        pairs += sizes[table[row, guess]]
        sizes[table[row, guess]] += 1
    return pairs


@kernel
def partition(table: Array, rows: Array, guess: int) -> tuple[Array, Array]:
    """The rows grouped by their code for `guess`, and the edges: part `i` is `edges[i:i + 2]`."""
    slots = np.zeros(CODE_COUNT, np.int32)
    codes = np.empty(len(rows), np.uint8)
    parts = 0
    for row in rows:
        code = table[row, guess]
        codes[parts] = code
        parts += slots[code] == 0
        slots[code] += 1
    edges = np.zeros(parts + 1, np.int32)
    for part in range(parts):
        edges[part + 1] = edges[part] + slots[codes[part]]
        slots[codes[part]] = edges[part]
    grouped = np.empty(len(rows), np.int32)
    for row in rows:
        code = table[row, guess]
        grouped[slots[code]] = row
        slots[code] += 1
    return grouped, edges


@kernel
def descending(keys: Array) -> Array:
    """The order of int64 keys, largest first and stable."""
    return np.argsort(-keys, kind="mergesort")
