"""The branch-and-bound recursion."""

import numpy as np

from wordguess.agents.measures.arrays import descending
from wordguess.agents.solver.bounds import (
    BOUND,
    EXACT,
    UNKNOWN,
    Problem,
    halted,
    one_guess_bound,
    ranked_guesses,
    recall_parts,
    remember,
)
from wordguess.agents.solver.bulk import GUESSES_TOGETHER, tighten
from wordguess.envs.kernels.jit import Array, kernel

_TRIED_ALONE = 8
"""So many guesses raise the floor before the rest are bounded in bulk, which a low floor wastes."""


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

    With probes the first bounds are close, and the largest part drops a guess soonest. Without them
    nearly every part has to be searched, so the largest goes last: the others' losses then give it
    a high floor, which is far cheaper to refute than its value is to find. The same goes for the
    opening in hard mode.
    """
    best, choice, no_top = floor, -1, top[:0]
    tightened = 0 if len(top) else _TRIED_ALONE
    largest_first = problem.probes and (turn > 0 or problem.spelling is None)
    buffer, per_part = np.empty((2, len(rows) + 1), np.int32), np.empty((4, len(rows)), np.int64)
    grouped, offsets = buffer[0], buffer[1]
    values, kinds, hints, keys = per_part[0], per_part[1], per_part[2], per_part[3]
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
        parts, total = recall_parts(problem, rows, turn, guess, grouped, offsets, per_part)
        if total <= best:
            continue

        for p in range(parts):
            keys[p] = (offsets[p + 1] - offsets[p]) * (1 if largest_first else -1)
        order = descending(keys[:parts])
        for stage in (UNKNOWN, BOUND):
            for p in order:
                if total <= best:
                    break
                if kinds[p] != stage:
                    continue
                part = grouped[offsets[p] : offsets[p + 1]]
                if stage == UNKNOWN:
                    value, kind = one_guess_bound(problem, part, turn + 1, hints[p])
                else:
                    needed = max(best - (total - values[p]), -1)
                    follow_ups, limits = ranked_guesses(problem, part, turn + 1, hints[p], needed)
                    value, found = best_total(
                        problem, part, turn + 1, follow_ups, limits, needed, no_top
                    )
                    kind = EXACT if found >= 0 else BOUND
                if halted(problem):
                    total = -1
                    break
                remember(problem, part, turn + 1, hints[p], value, kind)
                total += value - values[p]
                values[p], kinds[p] = value, kind
        if total > best:
            best, choice = total, guess
            if len(top):
                place = len(top) - 1
                while place and top[place - 1] < total:
                    top[place], place = top[place - 1], place - 1
                top[place] = bounds[i] = total
                best = top[-1]
    return best, choice
