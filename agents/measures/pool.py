"""The guesses worth a look in one state, with their marks against every candidate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordguess.agents.measures.arrays import descending, first_rows, largest, taken
from wordguess.agents.measures.counting import Spelling, count_all_parts, marks_table, spelling_of
from wordguess.agents.measures.heads import count_heads, is_even, odds_for, odds_of, weight_of
from wordguess.agents.support.threads import thread_list
from wordguess.envs.kernels.feedback import Spec, code_type
from wordguess.envs.kernels.jit import Array, as_bool, as_int, code_tally, inlined, kernel, lean

MEASURED_PROBES = 128
TIES = 16
"""Of the follow-up guesses that tie, at most this many are compared for the most even split."""

# The most (candidates, probes) in a pool, which bounds the work on very large lists. The contest's
# list and Wordle's stay below these. With no first letter told, one state has all the answers.
_MOST_WITH_INITIAL = 2048, 12_000
_MOST_WITHOUT_INITIAL = 4096, 16_000
_MAX_PROBE_CELLS = 2**27
_MIN_CANDIDATES_FOR_THREADS = 300
"""A state with at least this many candidates is worth starting threads for."""
_TASKS = 32
"""The guesses are shared out in so many tasks, as each task has to clear a memo of its own."""


class Pool(NamedTuple):
    """The guesses of one state: the candidates, the likeliest first, and then the probes.

    Guesses that this leaves unordered have the most parts first.
    """

    guesses: Array
    """int32 (guesses,), indices into the dictionary."""
    parts: Array
    """(guesses,), how many parts each makes."""
    table: Array
    """(candidates, guesses), the marks' codes. A candidate's row is also its column."""
    odds: Array
    """The odds of the table's rows, from `odds_for`."""
    candidate_count: int
    """How many of the guesses are candidates."""
    points: Array
    win: int
    """The code of all gold marks."""
    spelling: Spelling
    buffer: Array
    """int32 (turns, 3, candidates + 1), scratch space: grouped rows, offsets and part counts."""
    counts: Array
    """(turns, guesses), scratch space for the probes' part counts."""
    memo: Array
    """int64 (a power of two, 5), where play-outs remember their parts. Others leave it empty."""
    cautious: bool
    """Whether play-outs try only the guesses with the least `crowding`."""


@lean
def _most_parts_first(
    words: Array, counts: Array, fewest: int, guesses: Array, parts: Array
) -> int:
    """Sort `words` by their `counts` into `guesses` and `parts`, and return how many are kept.

    It is a stable counting sort. Words with fewer than `fewest` parts are dropped, and so are those
    that do not fit.
    """
    slots, kept, most = code_tally(counts), 0, largest(counts)
    for count in range(most + 1):
        slots[count] = 0
    for i in range(len(counts)):
        slots[counts[i]] += 1
    for count in range(most, fewest - 1, -1):
        slots[count], kept = kept, kept + slots[count]
    for i in range(len(counts)):
        count = counts[i]
        at = np.uint64(slots[count])
        if count >= fewest and at < np.uint64(len(guesses)):
            guesses[at], parts[at], slots[count] = words[i], count, at + np.uint64(1)
    return min(kept, len(guesses))


@kernel
def build_pool(spec: Spec, candidates: Array, allowed: Array) -> Pool:
    """Build a state's pool. `allowed` has its probes, and is empty or includes the candidates.

    If a likeliest candidate tells all the others apart, it is the only guess that is kept. If
    `TIES` probes do so, they can follow up every part, so outside hard mode only `MEASURED_PROBES`
    are kept.
    """
    candidates = candidates.copy()  # A read-only array would compile each kernel once more.
    size = len(candidates)
    most_candidates, most_probes = (
        _MOST_WITH_INITIAL if spec.tells_initial else _MOST_WITHOUT_INITIAL
    )
    most_probes = min(most_probes, _MAX_PROBE_CELLS // size)
    guesses = np.empty(size + most_probes, np.int32)
    parts = np.empty(size + most_probes, code_type(spec.blank))
    counts = count_all_parts(spec, candidates, candidates, size + 1)
    _most_parts_first(candidates, counts, as_int(1), guesses, parts)
    order = descending(taken(spec.odds, guesses[:size]))
    rows, their_parts = taken(guesses, order), taken(parts, order)
    for i in range(size):
        guesses[i], parts[i] = rows[i], their_parts[i]
    candidate_count = kept = 1 if parts[0] == size else min(size, most_candidates)
    if len(allowed) and candidate_count > 1:
        enough = MEASURED_PROBES if spec.hard is None else len(allowed)
        counts, found, perfect = count_all_parts(spec, candidates, allowed, enough), 0, 0
        for i in range(len(counts)):
            perfect += counts[i] == size
            if found < size and allowed[i] == candidates[found]:  # Both ascend.
                counts[i], found = 0, found + 1
        end = candidate_count + (enough if perfect >= TIES and spec.hard is None else most_probes)
        kept += _most_parts_first(
            allowed, counts, as_int(2), guesses[candidate_count:end], parts[candidate_count:end]
        )
    guesses, parts = guesses[:kept], parts[:kept]
    table = marks_table(spec, rows, guesses)
    spelling, turns = spelling_of(spec, guesses, spec.hard), len(spec.points)
    buffer, counts = np.empty((turns, 3, size + 1), np.int32), np.empty((turns, kept), table.dtype)
    scratch = buffer, counts, np.empty((0, 5), np.int64)
    odds, rules = odds_for(spec, rows), (spec.points, spec.win, spelling)
    return Pool(guesses, parts, table, odds, candidate_count, *rules, *scratch, as_bool(False))


@kernel
def promising_first(pool: Pool) -> Array:
    """The pool's columns: the candidates and then the probes, each with the most heads first.

    A candidate's own odds count once more, as it can win at once.
    """
    rows, count = first_rows(len(pool.table)), pool.candidate_count
    if is_even(pool.odds, rows):
        return first_rows(len(pool.guesses))
    keys = count_heads(pool.table, pool.odds, rows, as_int(0), pool.parts)
    weight = weight_of(pool.odds, rows)
    for i in range(count):
        # No probe has more than the weight, so the candidates stay in front.
        keys[i] += odds_of(pool.odds, i) + weight
    return descending(keys)


@inlined
def count_guessable(part: Array, candidate_count: int) -> int:
    """How many of a part's words are also guesses of the pool. They come first in the part."""
    count = len(part)
    while count and part[count - 1] >= candidate_count:
        count -= 1
    return count


def measure_in_parallel(
    measure: Callable[[Pool, Array, int, Array], None],
    pool: Pool,
    guesses: Array,
    turn: int,
    out: Array,
) -> None:
    """Have the kernel `measure` fill a row of `out` for each guess, on threads if that pays."""
    if len(pool.table) < _MIN_CANDIDATES_FOR_THREADS:
        measure(pool, guesses, turn, out)
        return

    def measure_some(some: slice) -> None:
        buffer, counts = np.empty_like(pool.buffer), np.empty_like(pool.counts)
        private = pool._replace(buffer=buffer, counts=counts, memo=np.zeros_like(pool.memo))
        measure(private, guesses[some], turn, out[some])

    size = -(-len(guesses) // _TASKS)
    thread_list(measure_some, [slice(i, i + size) for i in range(0, len(guesses), size)])
