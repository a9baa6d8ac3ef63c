"""The guesses worth a look in one state, with their marks against every candidate."""

from typing import NamedTuple

import numpy as np

from wordguess.agents.measures.counting import (
    Spelling,
    count_all_parts,
    marks_table,
    own_parts,
    spelling_of,
)
from wordguess.envs.game.marks import CODE_COUNT
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_int, kernel

# The most candidates and probes that count as guesses, which bound the work on very large lists.
# The contest's list and Wordle's reach none. With no first letter told, one state has all answers.
_MOST_IF_TOLD = 2048, 12_000
_MOST_IF_UNTOLD = 4096, 16_000
_MAX_PROBE_CELLS = 2**27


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


@kernel
def _most_parts_first(parts: Array, fewest: int) -> Array:
    """A stable counting sort that drops the counts below `fewest`."""
    slots = np.zeros(CODE_COUNT + 1, np.int64)
    for count in parts:
        slots[count] += 1
    kept = 0
    for count in range(CODE_COUNT, fewest - 1, -1):
        slots[count], kept = kept, kept + slots[count]
    order = np.empty(kept, np.int32)
    for i, count in enumerate(parts):
        if count >= fewest:
            order[slots[count]] = i
            slots[count] += 1
    return order


@kernel
def build_pool(spec: Spec, candidates: Array, allowed: Array) -> Pool:
    """The probes come from the `allowed` words, which are none or include the candidates.

    Only one guess is kept if it is a candidate that tells all the others apart.
    """
    candidates = candidates.copy()  # A read-only array would compile each kernel once more.
    size = len(candidates)
    most_own, most_probes = _MOST_IF_TOLD if spec.tells_initial else _MOST_IF_UNTOLD
    parts = count_all_parts(spec, candidates, candidates)
    order = _most_parts_first(parts, as_int(1))
    rows, parts = candidates[order], parts[order]
    own = 1 if parts[0] == size else min(size, most_own)
    guesses, parts = rows[:own], parts[:own]
    if len(allowed) and own > 1:
        counts, found = count_all_parts(spec, candidates, allowed), 0
        for i in range(len(allowed)):
            if found < size and allowed[i] == candidates[found]:  # Both ascend.
                counts[i], found = 0, found + 1
        best = _most_parts_first(counts, as_int(2))[: min(most_probes, _MAX_PROBE_CELLS // size)]
        guesses, parts = (
            np.concatenate((guesses, allowed[best])),
            np.concatenate((parts, counts[best])),
        )
    table = marks_table(spec, rows, guesses)
    return Pool(guesses, parts, table, own, spec.points, spelling_of(spec, guesses, spec.hard))


@kernel
def pooled_own_parts(pool: Pool, part: Array) -> Array:
    """`own_parts` for those of the part's words that are guesses of the pool. They come first."""
    tried = len(part)
    while tried and part[tried - 1] >= pool.own:
        tried -= 1
    return own_parts(pool.table, part, tried)
