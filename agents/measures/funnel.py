"""Kernels that choose guesses: the funnel that narrows them down to a few, and classic rules."""

import numpy as np

from wordguess.agents.measures.arrays import descending, first_rows, taken
from wordguess.agents.measures.counting import BLOCK, marks_table, zero_codes
from wordguess.agents.measures.heads import all_heads
from wordguess.agents.measures.measures import (
    DEEP_ESTIMATE,
    ESTIMATE,
    MEASURES,
    measure_follow_ups,
    measure_split,
)
from wordguess.agents.measures.pool import (
    MEASURED_PROBES,
    Pool,
    build_pool,
    measure_in_parallel,
    promising_first,
)
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_int, code_tally, inner, kernel, lean, shared

SHORTLIST = 24
"""The usual rows of a shortlist. For more rows, every step keeps more guesses in proportion."""
_MEASURED_CANDIDATES = 32
_FOLLOWED_UP = 32
_TWINS_FOLLOWED_UP = 24
_BITS_FOR_A_WIN = 2
"""A win saves a guess, and a guess near the end of a game is worth about this many bits."""
_MOST_WEIGHT = 2**20
"""The entropy rule has a table of logarithms, so it scales down odds that add up to more."""


@shared
def widened(count: int, rows: int) -> int:
    """How many guesses a step keeps for a shortlist of `rows`, if it usually keeps `count`."""
    return count * max(rows, SHORTLIST) // SHORTLIST


def funnel(
    spec: Spec, candidates: Array, turn: int, allowed: Array, lookahead: bool, rows: int = SHORTLIST
) -> tuple[Array, Array]:
    """The shortlist, best first: up to `rows` dictionary indices, and their measures."""
    pool = build_pool(spec, candidates, allowed)
    return _funnel(pool, pool.guesses, turn, lookahead, rows)


def deep_best(pool: Pool, turn: int, rows: int) -> Array:
    """The guesses that `funnel` keeps, as columns of the pool."""
    return _funnel(pool, np.arange(len(pool.guesses), dtype=np.int32), turn, True, rows)[0]


def _funnel(pool: Pool, words: Array, turn: int, lookahead: bool, rows: int) -> tuple[Array, Array]:
    guesses, measures = _measure_splits(pool, turn, lookahead, rows)
    if lookahead:
        measure_in_parallel(measure_follow_ups, pool, guesses, turn, measures)
    column = DEEP_ESTIMATE if lookahead else ESTIMATE
    return distinct_best(words, guesses, measures, column, rows)


def best_by_estimate(spec: Spec, candidates: Array, turn: int, allowed: Array) -> int:
    """The dictionary index of the guess with the highest `ESTIMATE`."""
    pool = build_pool(spec, candidates, allowed)
    return int(pool.guesses[_measure_splits(pool, turn, True, SHORTLIST)[0][0]])


@kernel
def _measure_splits(pool: Pool, turn: int, lookahead: bool, width: int) -> tuple[Array, Array]:
    """Measure the guesses with the most heads, and return those to follow up, best first."""
    probes = min(len(pool.guesses) - pool.candidate_count, widened(MEASURED_PROBES, width))
    most = widened(_MEASURED_CANDIDATES + MEASURED_PROBES, width)
    count = min(pool.candidate_count + probes, most)
    guesses, rows, columns = first_rows(count), first_rows(len(pool.table)), promising_first(pool)
    measures, groupings = np.empty((count, MEASURES), np.int64), np.empty(count, np.int64)
    for i in range(count):
        guesses[i] = columns[i if i < count - probes else pool.candidate_count + i - count + probes]
        groupings[i] = measure_split(pool, rows, guesses[i], turn, lookahead, measures[i])
    order = _worth_following_up(measures, groupings, _best_first(measures, as_int(ESTIMATE)), width)
    return taken(guesses, order), _taken_rows(measures, order)


@inner
def _best_first(measures: Array, column: int) -> Array:
    keys = np.empty(len(measures), np.int64)
    for i in range(len(measures)):
        keys[i] = measures[i, column]
    return descending(keys)


@inner
def _taken_rows(measures: Array, order: Array) -> Array:
    rows = np.empty((len(order), MEASURES), np.int64)
    for i in range(len(order)):
        for column in range(MEASURES):
            rows[i, column] = measures[order[i], column]
    return rows


@lean
def _is_new(measures: Array, order: Array, place: int) -> bool:
    """Whether the row at a place in `order` differs from every row before it."""
    for earlier in range(place - 1, -1, -1):  # Backwards, as equal rows sort close together.
        column, one, other = 0, order[place], order[earlier]
        while column < MEASURES and measures[one, column] == measures[other, column]:
            column += 1
        if column == MEASURES:
            return False
    return True


@inner
def _worth_following_up(measures: Array, groupings: Array, order: Array, width: int) -> Array:
    """The first `_FOLLOWED_UP` rows of `order` that have distinct measures, and some twins.

    A twin has the measures of an earlier guess but groups the candidates differently. Twins have a
    quota of their own, or they would crowd out every other kind of guess.
    """
    kept, distinct, twins = np.empty(len(order), np.int32), 0, 0
    for place in range(len(order)):
        if distinct == widened(_FOLLOWED_UP, width):
            break
        kept[distinct + twins] = row = order[place]
        if _is_new(measures, order, place):
            distinct += 1
        elif twins < widened(_TWINS_FOLLOWED_UP, width):
            earlier = 0
            while groupings[order[earlier]] != groupings[row]:
                earlier += 1
            twins += earlier == place
    return kept[: distinct + twins]


@kernel
def distinct_best(
    words: Array, guesses: Array, measures: Array, column: int, rows: int
) -> tuple[Array, Array]:
    """Keep the best `rows` guesses by `column` whose measures differ.

    Returns their dictionary indices, looked up in `words`, and their measures.
    """
    order, kept, count = _best_first(measures, column), first_rows(len(guesses)), 0
    for place in range(len(order)):
        if count < rows and _is_new(measures, order, place):
            kept[count], count = order[place], count + 1
    return taken(words, taken(guesses, kept[:count])), _taken_rows(measures, kept[:count])


@kernel
def _extra_odds(spec: Spec, candidates: Array) -> Array:
    """For each dictionary word, how far its odds are above those of the least likely candidate.

    The classic rules prefer a candidate only on a tie, and uneven odds leave few ties. So they
    credit a guess with this extra chance of winning at once.
    """
    extra, least = np.zeros(len(spec.odds), np.int64), taken(spec.odds, candidates).min()
    for index in candidates:
        extra[index] = spec.odds[index] - least
    return extra


def most_parts(spec: Spec, candidates: Array, guesses: Array) -> int:
    """The guess with the most heads and `_extra_odds`; on ties a candidate, then the most even."""
    counts = all_heads(spec, candidates, guesses) + _extra_odds(spec, candidates)[guesses]
    tied = guesses[counts == counts.max()]
    tied_candidates = tied[np.isin(tied, candidates)]
    return most_information(spec, candidates, tied_candidates if len(tied_candidates) else tied)


@kernel
def most_information(spec: Spec, candidates: Array, guesses: Array) -> int:
    """The first of `guesses` with the most entropy in its marks, plus bits for `_extra_odds`."""
    odds = taken(spec.odds, candidates)
    scale = 1 + odds.sum() // _MOST_WEIGHT
    credit = _extra_odds(spec, candidates)
    least_cost = -((odds.max() - odds.min()) // scale) * _BITS_FOR_A_WIN * 2**24
    odds = np.maximum(odds // scale, 1)
    # Each part costs its weight * log(weight), less what its words would cost alone. In integers,
    # ties are exact.
    weights = np.arange(odds.sum() + 1)
    cost = np.rint(weights * np.log2(np.maximum(weights, 1)) * 2**24).astype(np.int64)
    alone = taken(cost, odds)
    rows, best, lowest = first_rows(len(candidates)), 0, cost[-1] + 1
    for start in range(0, len(guesses), 2 * BLOCK):
        table = marks_table(spec, candidates, guesses[start : start + 2 * BLOCK])
        for i in range(table.shape[1]):
            counts = code_tally(table)
            total = -(credit[guesses[start + i]] // scale) * _BITS_FOR_A_WIN * 2**24
            zero_codes(table, rows, as_int(i), counts)
            for row in range(len(table)):
                before = np.uint64(counts[table[row, i]])
                after = before + np.uint64(odds[row])
                total += cost[after] - cost[before] - alone[row]
                counts[table[row, i]] = after
                if total >= lowest:
                    break
            if total < lowest:
                best, lowest = guesses[start + i], total
        if lowest == least_cost:
            break
    return best
