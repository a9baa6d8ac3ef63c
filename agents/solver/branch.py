"""The branch-and-bound recursion, and its pass that tightens many bounds together."""

import math

import numpy as np

from wordguess.agents.measures.arrays import descending
from wordguess.agents.measures.counting import Spelling, hinted_letters
from wordguess.agents.measures.subsets import (
    SUBSETS,
    Numbered,
    add_to_subset,
    most_parts,
    no_subsets,
)
from wordguess.agents.solver.bounds import (
    FIELDS,
    bound_from_parts,
    one_guess_bound,
    ranked_guesses,
    recall_parts,
)
from wordguess.agents.solver.memo import BOUND, EXACT, UNKNOWN, recall, remember
from wordguess.agents.solver.problem import Problem, halted
from wordguess.envs.kernels.hints import legal_words
from wordguess.envs.kernels.jit import Array, as_int, inlined, inner, kernel

_TRIED_ALONE = 8
"""This many guesses are searched first, because pruning in bulk needs a good total to beat."""
_SHARE_FROM = 32
"""A state of this size shares a guess's margin among its parts. Smaller ones gain nothing by it."""
GUESSES_TOGETHER = 512
_FEWEST_ROWS = 48
"""In a state with fewer candidates, the parts are cheaper to bound one at a time than in bulk."""
_SMALLEST_PART = 12
_PASS_OVERHEAD = 400
"""A pass costs about as much as single parts whose sizes add up to this, plus the state's size."""
_HINT_KEYS = 2**56
_GUESS, _START, _SIZE, _HINT, _BOUND, _RANK = range(6)
"""The fields of a waiting part: its guess, its span in `grouped`, its hint, bound and priority."""


@kernel
def best_total(
    problem: Problem, rows: Array, turn: int, guesses: Array, bounds: Array, floor: int, top: Array
) -> tuple[int, int]:
    """The best total of these guesses and the first to reach it; `(floor, -1)` if none beats it.

    To rank the guesses instead, pass a non-empty `top` that is filled with `floor`. It keeps the
    best totals so far, and a guess has to beat only the last of them. Each entry of `bounds` is
    then overwritten with the guess's total, or with -1 if the guess fell short.

    The bounds on a guess's parts are tightened in passes, and the guess is dropped as soon as their
    sum no longer beats the best so far. There must be two turns left. A search that is `halted`
    returns the best of the guesses that it has finished.
    """
    best, choice, no_top = floor, -1, top[:0]
    tightened = 0 if len(top) else _TRIED_ALONE
    grouped, per_part = np.empty(len(rows), np.int32), np.empty((FIELDS, len(rows) + 1), np.int64)
    offsets, values, kinds, hints = per_part[0], per_part[1], per_part[2], per_part[3]
    weights = per_part[4]
    for i in range(len(guesses)):
        if i >= tightened and bounds[i] > best >= 0:
            tightened = i + GUESSES_TOGETHER
            some, their_bounds = guesses[i:tightened], bounds[i:tightened]
            _tighten(problem, problem.numbered, rows, turn, some, their_bounds, best)
        guess, bound = guesses[i], bounds[i]
        if len(top):
            bounds[i] = -1
        if bound <= best or halted(problem):
            continue
        parts, total = recall_parts(problem, rows, turn, guess, best, grouped, per_part)
        if total <= best:
            continue

        for p in range(parts):
            weights[p] = offsets[p + 1] - offsets[p]
        order = descending(weights[:parts])
        for p in order:
            if total > best and kinds[p] == UNKNOWN and not halted(problem):
                part = grouped[offsets[p] : offsets[p + 1]]
                value, kinds[p] = one_guess_bound(problem, part, turn + 1, hints[p])
                remember(problem, part, turn + 1, hints[p], value, kinds[p])
                total, values[p] = total + value - values[p], value

        # The guess falls once its parts' bounds have fallen by its margin over the best. Asking a
        # part for a small share of that is far cheaper than finding its value, so each is asked
        # for one, from the smallest up. Without probes the first bounds are far too high, and the
        # small parts give most of the margin if each is asked for all of it.
        shares = problem.probes and len(rows) >= _SHARE_FROM
        largest_first = problem.probes and not shares
        while total > best:
            weight = _weigh(problem, turn, per_part, parts)
            if not weight:
                break
            for j in range(parts):
                p = order[j if largest_first else parts - 1 - j]
                if total <= best or not weights[p]:
                    continue
                share = -((best - total) * weights[p] // weight) if shares else total - best
                part, needed = grouped[offsets[p] : offsets[p + 1]], max(values[p] - share, -1)
                follow_ups, limits = ranked_guesses(problem, part, turn + 1, hints[p], needed)
                value, found = best_total(
                    problem, part, turn + 1, follow_ups, limits, needed, no_top
                )
                if halted(problem):
                    total = -1
                    break
                kinds[p], weight = EXACT if found >= 0 else BOUND, weight - weights[p]
                remember(problem, part, turn + 1, hints[p], value, kinds[p])
                total, values[p] = total + value - values[p], value
        if total > best and not halted(problem):
            best, choice = total, guess
            if len(top):
                place = len(top) - 1
                while place and top[place - 1] < total:
                    top[place], place = top[place - 1], place - 1
                top[place] = bounds[i] = total
                best = top[-1]
    return best, choice


@inlined
def _weigh(problem: Problem, turn: int, per_part: Array, parts: int) -> int:
    """Weigh the parts that are not yet exact, to share the margin. Returns the sum of the weights.

    A larger part's bound can fall further. In hard mode, a part that must keep more letters is
    cheaper to search and further below its bound, and at the opening that matters more than size.
    """
    offsets, kinds, hints, weights = per_part[0], per_part[2], per_part[3], per_part[4]
    power, total = 0.5 if turn == 0 and problem.spelling is not None else 1.25, 0
    for p in range(parts):
        weights[p] = 0
        if kinds[p] == BOUND:
            weight = int(4 * (offsets[p + 1] - offsets[p]) ** power)
            weights[p] = weight << hinted_letters(problem.spelling, hints[p])
        total += weights[p]
    return total


@inner
def _tighten(
    problem: Problem,
    numbered: Numbered | None,
    rows: Array,
    turn: int,
    guesses: Array,
    bounds: Array,
    floor: int,
) -> None:
    """Lower the guesses' `bounds` through their large parts, until they fall to `floor`.

    Most of a proof goes into `one_guess_bound` for the large parts of poor guesses. This finds the
    same bounds for 256 parts at the cost of about ten, and remembers them for the search.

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
                rank = size
                if problem.spelling is not None:
                    rank = int(math.log2(size)) << 56 | hints[p] % _HINT_KEYS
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
        value, kind = bound_from_parts(problem, part, turn, by_member[subset], by_any[subset])
        remember(problem, part, turn, waiting[_HINT, p], value, kind)
        bounds[waiting[_GUESS, p]] += value - waiting[_BOUND, p]


@inner
def _legal(spelling: Spelling, hints: Array, batch: Array, guesses: int) -> Array:
    """For each guess, a bit set of the batch's parts in which hard mode allows that guess."""
    legal = no_subsets(guesses)
    if spelling is None:
        legal[:] = -1
        return legal
    _, sets = spelling
    for subset, p in enumerate(batch):
        add_to_subset(legal, legal_words(sets, hints[p], as_int(0), guesses), subset)
    return legal
