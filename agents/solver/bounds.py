"""Upper bounds on what a set of candidates is worth, and the table that remembers them."""

import functools
from typing import NamedTuple

import numpy as np

from wordguess.agents.measures.arrays import descending, largest, taken
from wordguess.agents.measures.counting import (
    BLOCK,
    Spelling,
    count_candidate_parts,
    count_legal_parts,
    count_pairs,
    hint_of,
    most_candidate_parts,
    partition,
)
from wordguess.agents.measures.subsets import Numbered
from wordguess.envs.kernels.jit import Array, as_int, inlined, inner, kernel, lean
from wordguess.envs.kernels.points import is_settled, settled_points, split_points

UNKNOWN, BOUND, EXACT = 0, 1, 2
_TIES_COMPARED = 256
_HINT_MIXER = 0x5851F42D4C957F2D
NO_LIMIT = 2**62
_SMALL_PART, _WORK_PER_CALL = 48, 300


class Problem(NamedTuple):
    """The tables of one search, as kernels see them. Row `i` and guess `i` are the same word."""

    table: Array
    """(candidates, guesses): the candidates first, then the probes, most parts first."""
    numbered: Numbered | None
    """The table's `part_numbers`, if the search bounds parts in bulk."""
    ceilings: Array
    """(guesses,): an upper bound on the parts of any subset, for this and later guesses."""
    points: Array
    win: int
    """The code of all gold marks."""
    spelling: Spelling
    """The guesses' letters, for hints. It is `None` except in hard mode with probes."""
    keys: Array
    """int64 (candidates + turns or more, 2): Zobrist keys, whose XOR hashes a subset and a turn."""
    memo: Array
    """int64 (a power of two, 3): the threads' shared hash table. New entries replace old ones."""
    stop: Array
    """bool (1,), the cancel flag. Once it is set, searches return at once, unfinished."""
    work: Array
    """int64 (1,): the work that is left, or `NO_LIMIT`. Below 0 it acts as `stop` does."""
    probes: bool
    beam: int
    """How many guesses to try in a state. As many again may tie with the last of them."""


def zobrist_keys(count: int) -> Array:
    """At least `count` keys, which are the same on every call."""
    return _random_keys(1 << count.bit_length())


@functools.cache
def _random_keys(count: int) -> Array:
    return np.random.default_rng(0).integers(-(2**63), 2**63, (count, 2))


@inlined
def halted(problem: Problem) -> bool:
    return bool(problem.stop[0] or problem.work[0] < 0)


@inlined
def spend(problem: Problem, work: int) -> None:
    """Count some work, in units of about a nanosecond. Splitting one row by one guess takes two."""
    if problem.work[0] != NO_LIMIT:  # The threads of a proof would fight over the counter.
        problem.work[0] -= _WORK_PER_CALL + work


@inlined
def _probe_work(size: int, probes: int, hint: int) -> int:
    """The work of `count_legal_parts`, which is less in small parts and under a hint."""
    work = probes * (1 + size * min(size, _SMALL_PART) // _SMALL_PART)
    return work // 4 if hint else work


@inlined
def _slot(problem: Problem, rows: Array, turn: int, hint: int) -> tuple[int, int, int]:
    keys = problem.keys
    low, high = keys[-1 - turn, 0], keys[-1 - turn, 1]
    # The hint goes into `high` as it is, so two hints never give one subset the same key.
    low, high = low ^ hint * _HINT_MIXER ^ hint * _HINT_MIXER >> 32, high ^ hint
    for row in rows:
        low ^= keys[row, 0]
        high ^= keys[row, 1]
    return low & (len(problem.memo) - 1), low, high


@lean
def recall(problem: Problem, rows: Array, turn: int, hint: int) -> tuple[int, int]:
    """The best bound that is known without searching, and its kind: UNKNOWN, BOUND or EXACT."""
    size, points = len(rows), problem.points
    if is_settled(points, turn, size):
        return settled_points(points, turn, size), EXACT
    slot, low, high = _slot(problem, rows, turn, hint)
    entry = problem.memo[slot, 2]
    if problem.memo[slot, 0] ^ entry == low and problem.memo[slot, 1] ^ entry == high:
        return entry >> 2, entry & 3
    return split_points(points, turn, size, min(size, problem.ceilings[0]), True), UNKNOWN


@lean
def remember(problem: Problem, rows: Array, turn: int, hint: int, value: int, kind: int) -> None:
    """The key is stored XOR the entry, so that a slot torn by two threads matches nothing."""
    slot, low, high = _slot(problem, rows, turn, hint)
    entry = value << 2 | kind
    problem.memo[slot, 0] = low ^ entry
    problem.memo[slot, 1] = high ^ entry
    problem.memo[slot, 2] = entry


@lean
def recall_parts(
    problem: Problem, rows: Array, turn: int, guess: int, grouped: Array, offsets: Array, out: Array
) -> tuple[int, int]:
    """`partition` the rows by a guess. Returns the number of parts and the sum of their bounds.

    The first three rows of `out` get each part's bound, the kind of that bound, and its hint.
    """
    parts, total = partition(problem.table, rows, guess, grouped, offsets), 0
    spend(problem, 8 * len(rows))
    for p in range(parts):
        part = grouped[offsets[p] : offsets[p + 1]]
        if problem.table[part[0], guess] == problem.win:
            out[0, p], out[1, p] = problem.points[turn], EXACT
        else:
            out[2, p] = hint_of(problem.table, problem.spelling, part[0], guess)
            out[0, p], out[1, p] = recall(problem, part, turn + 1, out[2, p])
        total += out[0, p]
    return parts, total


@kernel
def first_bounds(points: Array, turn: int, size: int, parts: Array) -> Array:
    """Each guess's `split_points`, from its count of `parts`. The first `size` are candidates."""
    bounds = np.empty(len(parts), np.int64)
    for i in range(len(parts)):
        bounds[i] = split_points(points, turn, size, as_int(parts[i]), i < size)
    return bounds


@inlined
def bound_from_parts(
    problem: Problem, turn: int, size: int, by_candidate: int, by_probe: int
) -> tuple[int, int]:
    """The best `split_points`, from the most parts that are made, and whether that is EXACT."""
    points = problem.points
    bound = max(
        split_points(points, turn, size, by_candidate, True),
        split_points(points, turn, size, by_probe, False),
    )
    return bound, EXACT if by_candidate == size or points[turn + 2] == 0 else BOUND


@inner
def one_guess_bound(problem: Problem, rows: Array, turn: int, hint: int) -> tuple[int, int]:
    """The best `split_points` of any guess, and whether that is EXACT or only a BOUND."""
    size, guesses, points = len(rows), problem.table.shape[1], problem.points
    by_candidate, by_probe, first = most_candidate_parts(problem.table, rows, size), as_int(1), 0
    spend(problem, 2 * size * size)
    while True:
        bound, kind = bound_from_parts(problem, turn, size, by_candidate, by_probe)
        if not problem.probes or first == guesses:
            return bound, kind
        if split_points(points, turn, size, min(size, problem.ceilings[first]), False) <= bound:
            return bound, kind
        last = min(first + (32 if hint else 4) * BLOCK, guesses)
        counts = np.empty(last - first, problem.table.dtype)
        count_legal_parts(problem.table, problem.spelling, hint, rows, as_int(first), counts)
        spend(problem, _probe_work(size, last - first, hint))
        by_probe, first = max(by_probe, largest(counts)), last


@kernel
def ranked_guesses(
    problem: Problem, rows: Array, turn: int, hint: int, floor: int
) -> tuple[Array, Array]:
    """The guesses whose bound is above `floor`, best first, and their bounds."""
    size, width, points = len(rows), problem.table.shape[1], problem.points
    guesses = np.empty(size + width * problem.probes, np.int64)
    bounds = np.empty_like(guesses)
    kept = 0
    candidate_parts = np.empty(size, np.int32)
    count_candidate_parts(problem.table, rows, candidate_parts)
    spend(problem, 2 * size * size)
    for i in range(size):
        guesses[kept] = rows[i]
        bounds[kept] = split_points(points, turn, size, as_int(candidate_parts[i]), True)
        kept += bounds[kept] > floor
    if problem.probes and largest(candidate_parts) < size:
        fewest = 2  # A probe that splits nothing only wastes a turn.
        while fewest <= size and split_points(points, turn, size, fewest, False) <= floor:
            fewest += 1
        last = 0
        for guess in range(width * (fewest <= size)):
            last += problem.ceilings[guess] >= fewest
        parts = np.empty(last, problem.table.dtype)
        if size == len(problem.table) and not hint:  # At the root, the ceilings are the counts.
            for guess in range(last):
                parts[guess] = problem.ceilings[guess]
        else:
            count_legal_parts(problem.table, problem.spelling, hint, rows, as_int(0), parts)
            spend(problem, _probe_work(size, last, hint))
        for row in rows:
            if row < last:
                parts[row] = 0
        for guess in range(last):
            if parts[guess] >= fewest:
                guesses[kept] = guess
                bounds[kept] = split_points(points, turn, size, as_int(parts[guess]), False)
                kept += 1
    order = descending(bounds[:kept])
    spend(problem, 8 * kept)
    if kept > problem.beam:
        last = _most_even_first(problem, rows, guesses, bounds, order)
        order = order[: min(last, 2 * problem.beam)]
    return taken(guesses, order), taken(bounds, order)


@inner
def _most_even_first(
    problem: Problem, rows: Array, guesses: Array, bounds: Array, order: Array
) -> int:
    """Sort the ties at the beam's cutoff by evenness, and return where they end in `order`."""
    first = last = problem.beam - 1
    cutoff = bounds[order[first]]
    while first and bounds[order[first - 1]] == cutoff:
        first -= 1
    while last < min(len(order), problem.beam + _TIES_COMPARED) and bounds[order[last]] == cutoff:
        last += 1
    tied = order[first:last].copy()
    evenness = np.empty(len(tied), np.int64)
    spend(problem, 2 * len(rows) * len(tied))
    for i in range(len(tied)):
        evenness[i] = -count_pairs(problem.table, rows, guesses[tied[i]])
    for i, place in enumerate(descending(evenness)):
        order[first + i] = tied[place]
    return last
