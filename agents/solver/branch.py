"""The branch-and-bound recursion."""

import numpy as np

from wordguess.agents.measures.arrays import descending
from wordguess.agents.measures.counting import hinted_letters
from wordguess.agents.solver.bounds import (
    BOUND,
    EXACT,
    FIELDS,
    UNKNOWN,
    Problem,
    halted,
    one_guess_bound,
    ranked_guesses,
    recall_parts,
    remember,
)
from wordguess.agents.solver.bulk import GUESSES_TOGETHER, tighten
from wordguess.envs.kernels.jit import Array, inlined, kernel

_TRIED_ALONE = 8
"""This many guesses are searched first, because pruning in bulk needs a good total to beat."""
_SHARE_FROM = 32
"""In a smaller state, the largest part alone drops a guess soonest."""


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
            tighten(problem, problem.numbered, rows, turn, some, their_bounds, best)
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
    """Give each part that has only a bound a weight for its share, and return their sum.

    A larger part has more to give. In hard mode, a part that has to keep more letters is both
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
