"""The guesses worth a look in one state, with their marks against every candidate."""

from typing import NamedTuple

import numpy as np

from wordguess.agents.splits import count_all_parts, marks_table
from wordguess.envs.jit import Array, as_int, kernel
from wordguess.envs.rules import CODE_COUNT

# These bound the work on very large lists. A contest-sized list reaches none of them.
_MAX_CANDIDATES = 2048
_MAX_PROBES = 12_000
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
def build_pool(columns: Array, candidates: Array, probes: bool) -> Pool:
    """Only one guess is kept if it is a candidate that tells all the others apart."""
    size = len(candidates)
    parts = count_all_parts(columns, candidates, candidates)
    order = _most_parts_first(parts, as_int(1))
    rows, parts = candidates[order], parts[order]
    own = 1 if parts[0] == size else min(size, _MAX_CANDIDATES)
    guesses, parts = rows[:own], parts[:own]
    if probes and own > 1:
        counts = count_all_parts(columns, candidates, np.arange(columns.shape[1]).astype(np.int32))
        for candidate in candidates:
            counts[candidate] = 0
        best = _most_parts_first(counts, as_int(2))[: min(_MAX_PROBES, _MAX_PROBE_CELLS // size)]
        guesses, parts = np.concatenate((guesses, best)), np.concatenate((parts, counts[best]))
    return Pool(guesses, parts, marks_table(columns, rows, guesses), own)
