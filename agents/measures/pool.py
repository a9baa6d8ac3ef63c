"""The guesses worth a look in one state, with their marks against every candidate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordguess.agents.measures.counting import Spelling, count_all_parts, marks_table, spelling_of
from wordguess.agents.support.threads import thread_list
from wordguess.envs.game.marks import CODE_COUNT
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_int, inlined, kernel, lean, new_tally

MEASURED_PROBES = 128
TIES = 16
"""How many follow-ups that tie are compared."""

# The most candidates and probes that count as guesses, which bound the work on very large lists.
# The contest's list and Wordle's reach none. With no first letter told, one state has all answers.
_MOST_IF_TOLD = 2048, 12_000
_MOST_IF_UNTOLD = 4096, 16_000
_MAX_PROBE_CELLS = 2**27
_SHARED_FROM = 300
"""With so many candidates, a state is worth starting threads for."""


class Pool(NamedTuple):
    """Guesses: first `own` candidates, then probes, each group with the most parts first."""

    guesses: Array
    """int32 (guesses,), indices into the dictionary."""
    parts: Array
    """uint8 (guesses,), how many parts each makes."""
    table: Array
    """uint8 (candidates, guesses). Below `own`, row `i` and guess `i` are the same word."""
    own: int
    points: Array
    spelling: Spelling
    room: Array
    """int32 (turns, 3, candidates + 1): for each turn, a partition and its own words' counts."""
    counts: Array
    """uint8 (turns, guesses): for each turn, room for the probes' counts."""


@lean
def _most_parts_first(
    words: Array, counts: Array, fewest: int, guesses: Array, parts: Array
) -> int:
    """Fill `guesses` and `parts` by a stable counting sort, and return how far.

    The words with fewer parts than `fewest` are dropped, and so are those past the end.
    """
    slots, kept = new_tally(), 0
    for i in range(len(counts)):
        slots[counts[i]] += 1
    for count in range(CODE_COUNT, fewest - 1, -1):
        slots[count], kept = kept, kept + slots[count]
    for i in range(len(counts)):
        count = counts[i]
        at = np.uint64(slots[count])
        if count >= fewest and at < np.uint64(len(guesses)):
            guesses[at], parts[at], slots[count] = words[i], count, at + np.uint64(1)
    return min(kept, len(guesses))


@kernel
def build_pool(spec: Spec, candidates: Array, allowed: Array) -> Pool:
    """The probes come from the `allowed` words, which are none or include the candidates.

    Only one guess is kept if it is a candidate that tells all the others apart. If `TIES` probes
    do so, they can follow up every part, so outside hard mode only the measured probes are kept.
    """
    candidates = candidates.copy()  # A read-only array would compile each kernel once more.
    size = len(candidates)
    most_own, most_probes = _MOST_IF_TOLD if spec.tells_initial else _MOST_IF_UNTOLD
    most_probes = min(most_probes, _MAX_PROBE_CELLS // size)
    guesses, parts = np.empty(size + most_probes, np.int32), np.empty(size + most_probes, np.uint8)
    counts = count_all_parts(spec, candidates, candidates, size + 1)
    _most_parts_first(candidates, counts, as_int(1), guesses, parts)
    rows = guesses[:size].copy()
    own = kept = 1 if parts[0] == size else min(size, most_own)
    if len(allowed) and own > 1:
        enough = MEASURED_PROBES if spec.hard is None else len(allowed)
        counts, found, perfect = count_all_parts(spec, candidates, allowed, enough), 0, 0
        for i in range(len(counts)):
            perfect += counts[i] == size
            if found < size and allowed[i] == candidates[found]:  # Both ascend.
                counts[i], found = 0, found + 1
        end = own + (enough if perfect >= TIES and spec.hard is None else most_probes)
        kept += _most_parts_first(allowed, counts, as_int(2), guesses[own:end], parts[own:end])
    guesses, parts = guesses[:kept], parts[:kept]
    table = marks_table(spec, rows, guesses)
    spelling, turns = spelling_of(spec, guesses, spec.hard), len(spec.points)
    room, counts = np.empty((turns, 3, size + 1), np.int32), np.empty((turns, kept), np.uint8)
    return Pool(guesses, parts, table, own, spec.points, spelling, room, counts)


@inlined
def own_guesses(part: Array, own: int) -> int:
    """How many of a part's words are guesses of the pool. They come first."""
    tried = len(part)
    while tried and part[tried - 1] >= own:
        tried -= 1
    return tried


def share_out(
    measure: Callable[[Pool, Array, int, Array], None],
    pool: Pool,
    guesses: Array,
    turn: int,
    out: Array,
) -> None:
    """Have a kernel fill a row of `out` for each guess; in a large state, on all cores."""
    if len(pool.table) < _SHARED_FROM:
        measure(pool, guesses, turn, out)
        return

    def measure_one(i: int) -> None:
        own = pool._replace(room=np.empty_like(pool.room), counts=np.empty_like(pool.counts))
        measure(own, guesses[i : i + 1], turn, out[i : i + 1])

    thread_list(measure_one, range(len(guesses)))
