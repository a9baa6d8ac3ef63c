"""Upper bounds on what a set of candidates is worth."""

import numpy as np

from wordguess.agents.measures.arrays import descending, first_rows, largest, taken
from wordguess.agents.measures.counting import (
    BLOCK,
    a_candidate_tells_apart,
    count_candidate_parts,
    count_crowded,
    count_legal_parts,
    count_pairs,
    crowded_by,
    hint_of,
    most_candidate_parts,
    partition,
)
from wordguess.agents.measures.heads import (
    count_heads,
    count_likeliest,
    heads_made,
    is_even,
    odds_at,
    odds_of,
    weight_of,
    weight_of_first,
)
from wordguess.agents.solver.memo import BOUND, EXACT, UNKNOWN, look_up, memo_key
from wordguess.agents.solver.problem import SMALL_PART, Problem, probe_work, spend
from wordguess.envs.kernels.jit import Array, as_int, code_tally, inlined, inner, kernel, lean
from wordguess.envs.kernels.points import is_settled, settled_points, split_points

FIELDS = 6
_TIES_COMPARED = 256
_MOST_CROWDED = 256
"""`_charge_crowded` counts in bytes, so it is used only for fewer candidates than this."""


@lean
def recall_parts(
    problem: Problem, rows: Array, turn: int, guess: int, floor: int, grouped: Array, out: Array
) -> tuple[int, int]:
    """`partition` the rows by a guess. Returns the number of parts and the sum of their bounds.

    `out`, int64 (FIELDS, rows + 1), gets each part's offset in `grouped`, its bound, the kind of
    that bound, and its hint. The bounds are those that need no search, and they stop improving
    once their sum has fallen to `floor`.
    """
    offsets, values, kinds, hints, lows, highs = out[0], out[1], out[2], out[3], out[4], out[5]
    table, odds, points = problem.table, problem.odds, problem.points
    parts, total = partition(table, rows, guess, grouped, offsets), 0
    spend(problem, 8 * len(rows))
    for p in range(parts):
        part = grouped[offsets[p] : offsets[p + 1]]
        size, weight, head = len(part), weight_of(odds, part), odds_at(odds, part, 0)
        kinds[p] = EXACT
        if table[part[0], guess] == problem.win:
            values[p] = head * points[turn]
        elif is_settled(points, turn + 1, size):
            values[p] = settled_points(points, turn + 1, weight, head)
        else:
            heads = weight_of_first(odds, part, min(size, as_int(problem.ceilings[0])))
            values[p], kinds[p] = split_points(points, turn + 1, weight, heads, head), UNKNOWN
        total += values[p]
    # The bounds above assume that a part's likeliest word tells the others apart. Now test that.
    seen_by = code_tally(table)
    for p in range(parts):
        if total > floor and kinds[p] == UNKNOWN:
            part = grouped[offsets[p] : offsets[p + 1]]
            if len(part) > problem.ceilings[0]:
                continue
            likeliest = count_likeliest(odds, part)
            if a_candidate_tells_apart(table, part, likeliest, seen_by):
                kinds[p] = EXACT
            else:
                value = _bound_if_not_apart(problem, part, turn + 1, likeliest)
                total, values[p] = total + value - values[p], value
    if total <= floor:
        return parts, total
    for p in range(parts):
        if kinds[p] == UNKNOWN:
            part = grouped[offsets[p] : offsets[p + 1]]
            hints[p] = hint_of(table, problem.spelling, part[0], guess)
            lows[p], highs[p] = memo_key(problem, part, turn + 1, hints[p])
    # The memo is read in a loop of its own, so that the waits for main memory overlap.
    for p in range(parts):
        if kinds[p] == UNKNOWN:
            value, kinds[p] = look_up(problem, lows[p], highs[p])
            change = (value - values[p]) * (kinds[p] != UNKNOWN)
            total, values[p] = total + change, values[p] + change
    return parts, total


@inlined
def _bound_if_not_apart(problem: Problem, rows: Array, turn: int, likeliest: int) -> int:
    """A state's bound if none of its first rows, which are the `likeliest`, tells all apart."""
    odds, size = problem.odds, len(rows)
    weight, head = weight_of(odds, rows), odds_at(odds, rows, 0)
    bound = split_points(problem.points, turn, weight, weight - odds_at(odds, rows, size - 1), head)
    if likeliest == size and not problem.probes:
        return bound
    won = odds_at(odds, rows, likeliest) if likeliest < size else 0
    return max(bound, settled_points(problem.points, turn, weight, won))


@kernel
def first_bounds(points: Array, turn: int, odds: Array, size: int, heads: Array) -> Array:
    """Each guess's `split_points` at the root, from its `heads`. The first `size` can win."""
    bounds, weight = np.empty(len(heads), np.int64), weight_of(odds, first_rows(size))
    for i in range(len(heads)):
        won = odds_of(odds, i) if i < size else 0
        bounds[i] = split_points(points, turn, weight, heads[i], won)
    return bounds


@inlined
def _bound_of_count(problem: Problem, rows: Array, turn: int, parts: int, can_win: bool) -> int:
    """The highest `split_points` that a guess with so many parts can have."""
    odds = problem.odds
    heads, won = weight_of_first(odds, rows, parts), odds_at(odds, rows, 0) * can_win
    return split_points(problem.points, turn, weight_of(odds, rows), heads, won)


@inlined
def bound_from_parts(
    problem: Problem, rows: Array, turn: int, by_candidate: int, by_probe: int
) -> tuple[int, int]:
    """A state's bound and its kind, given the most parts that any candidate and any probe make."""
    own = _bound_of_count(problem, rows, turn, by_candidate, True)
    other = _bound_of_count(problem, rows, turn, by_probe, False)
    bound, size = max(own, other), len(rows)
    # These guesses leave parts of at most two words, for which `split_points` is exact.
    reached = max(own * (by_candidate >= size - 1), other * (by_probe >= size - 1))
    is_reached = reached == bound or problem.points[turn + 2] == 0
    # With uneven odds, a count does not say which words the guess tells apart.
    return bound, EXACT if is_reached and is_even(problem.odds, rows) else BOUND


@inner
def one_guess_bound(problem: Problem, rows: Array, turn: int, hint: int) -> tuple[int, int]:
    """The best `split_points` of any guess, and whether that is EXACT or only a BOUND."""
    size, guesses = len(rows), problem.table.shape[1]
    by_candidate, by_probe, first = most_candidate_parts(problem.table, rows, size), as_int(1), 0
    spend(problem, 2 * size * size)
    while True:
        bound, kind = bound_from_parts(problem, rows, turn, by_candidate, by_probe)
        if not problem.probes or first == guesses:
            return bound, kind
        ceiling = min(size, as_int(problem.ceilings[first]))
        if _bound_of_count(problem, rows, turn, ceiling, False) <= bound:
            return bound, kind
        last = min(first + (32 if hint else 4) * BLOCK, guesses)
        counts = np.empty(last - first, problem.table.dtype)
        count_legal_parts(problem.table, problem.spelling, hint, rows, as_int(first), counts)
        spend(problem, probe_work(size, last - first, hint))
        by_probe, first = max(by_probe, largest(counts)), last


@kernel
def ranked_guesses(
    problem: Problem, rows: Array, turn: int, hint: int, floor: int
) -> tuple[Array, Array]:
    """The guesses whose bound is above `floor`, best first, and their bounds."""
    size, points, odds = len(rows), problem.points, problem.odds
    weight, least = weight_of(odds, rows), odds_at(odds, rows, size - 1)
    fewest, heads = 2, weight_of_first(odds, rows, min(size, 2))  # One part would be no split.
    while fewest <= size and split_points(points, turn, weight, heads, 0) <= floor:
        fewest, heads = fewest + 1, heads + odds_at(odds, rows, min(fewest, size - 1))
    by_candidate, by_probe = _count_parts(problem, rows, hint, fewest)
    guesses, kept = np.empty(size + len(by_probe), np.int64), 0
    bounds = np.empty_like(guesses)
    # At first, each word that shares a part with a likelier one is charged the least odds.
    for i in range(size):
        heads = weight - least * (size - by_candidate[i])
        guesses[kept] = rows[i]
        bounds[kept] = split_points(points, turn, weight, heads, odds_at(odds, rows, i))
        kept += bounds[kept] > floor
    candidates = kept
    for guess in range(len(by_probe)):
        if by_probe[guess] >= fewest:
            heads = weight - least * (size - by_probe[guess])
            guesses[kept], bounds[kept] = guess, split_points(points, turn, weight, heads, 0)
            kept += 1
    most = max(largest(by_candidate), largest(by_probe), (fewest - 1) * problem.probes)
    spend(problem, 8 * kept)
    if not is_even(odds, rows):
        kept = _charge_odds(
            problem, rows, turn, floor, by_probe, guesses[:kept], candidates, bounds
        )
    if kept > problem.beam:  # A beam chooses by these plain bounds, which guide it best.
        order = descending(bounds[:kept])
        kept = min(_most_even_first(problem, rows, guesses, bounds, order), 2 * problem.beam)
        guesses, bounds = taken(guesses, order[:kept]), taken(bounds, order[:kept])
    if kept and 3 * most < 2 * size < 2 * _MOST_CROWDED:
        kept = _charge_crowded(problem, rows, turn, most, floor, guesses[:kept], bounds)
    order = descending(bounds[:kept])
    return taken(guesses, order), taken(bounds, order)


@inner
def _count_parts(problem: Problem, rows: Array, hint: int, fewest: int) -> tuple[Array, Array]:
    """Count the parts of each candidate, and of the probes that might make `fewest` or more."""
    table, size = problem.table, len(rows)
    at_root = size == len(table) and not hint
    # In a large state it is quicker to count the candidates along with the probes.
    together = problem.probes and size > SMALL_PART and not at_root
    by_candidate = np.zeros(size, np.int32)
    if not together:
        count_candidate_parts(table, rows, by_candidate)
        spend(problem, 2 * size * size)
    if not problem.probes or largest(by_candidate) == size:
        return by_candidate, np.empty(0, table.dtype)
    last, end = len(table) * together, table.shape[1] * (fewest <= size)
    while last < end:  # A binary search, as the ceilings never rise.
        middle = (last + end) // 2
        last, end = (middle + 1, end) if problem.ceilings[middle] >= fewest else (last, middle)
    by_probe = np.empty(last, table.dtype)
    if at_root:  # At the root, a probe's ceiling is its count of parts.
        for guess in range(last):
            by_probe[guess] = problem.ceilings[guess]
    else:
        count_legal_parts(table, problem.spelling, hint, rows, as_int(0), by_probe)
        spend(problem, probe_work(size, last, hint))
    for i in range(size):
        if together:
            by_candidate[i] = by_probe[rows[i]]
        if rows[i] < last:
            by_probe[rows[i]] = 0
    return by_candidate, by_probe


@inner
def _charge_odds(
    problem: Problem,
    rows: Array,
    turn: int,
    floor: int,
    by_probe: Array,
    guesses: Array,
    candidates: int,
    bounds: Array,
) -> int:
    """Bound the guesses by their heads, and move those still above `floor` to the front.

    The first guesses are `candidates`, and `by_probe` has the parts of the others. Returns how many
    guesses are kept.
    """
    table, odds, kept = problem.table, problem.odds, 0
    weight, seen_by = weight_of(odds, rows), code_tally(table)
    one_by_one, in_simd = 2 * len(rows) * len(guesses), probe_work(len(rows), len(by_probe), 0)
    together = by_probe if in_simd < one_by_one else by_probe[:0]
    counted = count_heads(table, odds, rows, as_int(0), together)
    spend(problem, min(in_simd, one_by_one) + 2 * len(rows) * candidates)
    for i, guess in enumerate(guesses):
        won = odds_of(odds, guess) if i < candidates else 0
        if won or not len(counted):
            heads = heads_made(table, odds, rows, guess, seen_by)
        else:
            heads = counted[guess]
        guesses[kept], bounds[kept] = guess, split_points(problem.points, turn, weight, heads, won)
        kept += bounds[kept] > floor
    return kept


@inner
def _charge_crowded(
    problem: Problem, rows: Array, turn: int, most: int, floor: int, guesses: Array, bounds: Array
) -> int:
    """Lower the bounds for crowded parts, and move those still above `floor` to the front.

    No guess makes more than `most` parts here, and so none does in any part. A part's words beyond
    that number are won a turn later than `split_points` assumes. Returns how many guesses are kept.
    """
    table, size, kept = problem.table, len(rows), 0
    one_by_one, in_simd = 2 * size * len(guesses), size * size * table.shape[1] // 64
    crowded = np.empty(table.shape[1] * (in_simd < one_by_one), table.dtype)
    if len(crowded):
        count_crowded(table, rows, most, crowded)
    spend(problem, min(in_simd, one_by_one))
    delay = problem.points[turn + 2] - problem.points[turn + 3]
    least = odds_at(problem.odds, rows, size - 1)
    for i, guess in enumerate(guesses):
        late = as_int(crowded[guess]) if len(crowded) else crowded_by(table, rows, guess, most)
        guesses[kept] = guess
        bounds[kept] = bounds[i] - late * least * delay
        kept += bounds[kept] > floor
    return kept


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
