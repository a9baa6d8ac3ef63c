"""Tightening the bounds of many guesses together, 256 of their parts to a pass.

Most of a proof goes into `one_guess_bound` for the large parts of poor guesses. A pass finds the
same bounds for the cost of about ten, and remembers them for the search that follows.
"""

import math

import numpy as np

from wordguess.agents.measures.arrays import descending
from wordguess.agents.measures.counting import Spelling
from wordguess.agents.measures.subsets import (
    SUBSETS,
    Numbered,
    add_to_subset,
    most_parts,
    no_subsets,
)
from wordguess.agents.solver.bounds import (
    FIELDS,
    UNKNOWN,
    Problem,
    bound_from_parts,
    recall,
    recall_parts,
    remember,
)
from wordguess.envs.kernels.hints import legal_words
from wordguess.envs.kernels.jit import Array, as_int, inner

GUESSES_TOGETHER = 512
_FEWEST_ROWS = 48
"""In a smaller state, the parts are cheaper to bound one at a time."""
_SMALLEST_PART = 12
_PASS_OVERHEAD = 400
"""A pass costs about as much as single parts whose sizes add up to this, plus the state's size."""
_HINT_KEYS = 2**56
_GUESS, _START, _SIZE, _HINT, _BOUND, _RANK = range(6)
"""The fields of a waiting part: whose it is, its place in `grouped`, its bound and its priority."""


@inner
def tighten(
    problem: Problem,
    numbered: Numbered | None,
    rows: Array,
    turn: int,
    guesses: Array,
    bounds: Array,
    floor: int,
) -> None:
    """Lower the guesses' `bounds` through their large parts, until they fall to `floor`.

    `numbered` is the problem's. If it is `None`, numba compiles nothing here, which saves seconds.
    """
    if numbered is None:
        return
    if len(rows) < _FEWEST_ROWS:
        return
    grouped = np.empty(len(guesses) * len(rows), np.int32)
    waiting = np.empty((6, len(grouped) // _SMALLEST_PART), np.int64)
    per_part, count = np.empty((FIELDS, len(rows) + 1), np.int64), 0
    offsets, values, kinds, hints = per_part[0], per_part[1], per_part[2], per_part[3]
    for i in range(len(guesses)):
        if bounds[i] <= floor:
            continue
        own = grouped[i * len(rows) : (i + 1) * len(rows)]
        parts, bounds[i] = recall_parts(problem, rows, turn, guesses[i], floor, own, per_part)
        for p in range(parts):
            start, size = i * len(rows) + offsets[p], as_int(offsets[p + 1] - offsets[p])
            if kinds[p] == UNKNOWN and size >= _SMALLEST_PART:
                # Large parts go first. In hard mode, those of about one size are grouped by hint,
                # as they share their rows and their legal guesses, and a pass skips all others.
                rank = (
                    size
                    if problem.spelling is None
                    else int(math.log2(size)) << 56 | hints[p] % _HINT_KEYS
                )
                for field, value in enumerate((i, start, size, hints[p], values[p], rank)):
                    waiting[field, count] = value
                count += 1

    batch, taken, cells = np.empty(SUBSETS, np.int64), 0, 0
    for done, index in enumerate(descending(waiting[_RANK, :count])):
        p = as_int(index)
        if bounds[waiting[_GUESS, p]] > floor:
            value, kind = recall(problem, _rows(grouped, waiting, p), turn + 1, waiting[_HINT, p])
            if kind == UNKNOWN:
                batch[taken], taken, cells = p, taken + 1, cells + waiting[_SIZE, p]
            else:
                bounds[waiting[_GUESS, p]] += value - waiting[_BOUND, p]
        if taken == SUBSETS or done == count - 1:
            if cells < len(rows) + _PASS_OVERHEAD or problem.stop[0]:
                return
            _bound_batch(problem, numbered, turn + 1, grouped, waiting, batch[:taken], bounds)
            taken = cells = 0


@inner
def _rows(grouped: Array, waiting: Array, p: int) -> Array:
    return grouped[waiting[_START, p] : waiting[_START, p] + waiting[_SIZE, p]]


@inner
def _bound_batch(
    problem: Problem,
    numbered: Numbered,
    turn: int,
    grouped: Array,
    waiting: Array,
    batch: Array,
    bounds: Array,
) -> None:
    """Bound and remember the waiting parts in `batch`, and lower their guesses' `bounds`."""
    members = no_subsets(len(problem.table))
    for subset, p in enumerate(batch):
        add_to_subset(members, _rows(grouped, waiting, p), subset)
    legal = _legal(problem.spelling, waiting[_HINT], batch, problem.table.shape[1])
    by_member, by_any = most_parts(numbered, members, legal, len(batch))
    for subset, p in enumerate(batch):
        part = _rows(grouped, waiting, p)
        value, kind = bound_from_parts(problem, turn, len(part), by_member[subset], by_any[subset])
        remember(problem, part, turn, waiting[_HINT, p], value, kind)
        bounds[waiting[_GUESS, p]] += value - waiting[_BOUND, p]


@inner
def _legal(spelling: Spelling, hints: Array, batch: Array, guesses: int) -> Array:
    """For each guess, the parts of the batch whose hint it keeps."""
    legal = no_subsets(guesses)
    if spelling is None:
        legal[:] = -1
        return legal
    _, sets = spelling
    for subset, p in enumerate(batch):
        add_to_subset(legal, legal_words(sets, hints[p], as_int(0), guesses), subset)
    return legal
