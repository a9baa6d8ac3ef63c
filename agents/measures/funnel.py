"""Kernels that narrow every allowed guess down to a few, measuring more as fewer are left."""

import numpy as np

from wordguess.agents.measures.counting import descending, first_rows, taken
from wordguess.agents.measures.measures import (
    DEEP_ESTIMATE,
    ESTIMATE,
    MEASURES,
    measure_follow_ups,
    measure_split,
)
from wordguess.agents.measures.pool import MEASURED_PROBES, Pool, build_pool
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_int, inner, kernel, lean

SHORTLIST = 24
_MEASURED_CANDIDATES = 32
_FOLLOWED_UP = 32
_TWINS_FOLLOWED_UP = 24


def funnel(
    spec: Spec, candidates: Array, turn: int, allowed: Array, lookahead: bool
) -> tuple[Array, Array]:
    """Up to `SHORTLIST` dictionary indices with distinct measures, and those, the best first."""
    return _narrow(build_pool(spec, candidates, allowed), turn, lookahead, lookahead)


def best_by_estimate(spec: Spec, candidates: Array, turn: int, allowed: Array) -> int:
    """The dictionary index of the guess that the own-word look-ahead prices highest."""
    return int(_narrow(build_pool(spec, candidates, allowed), turn, True, False)[0][0])


@kernel
def _narrow(pool: Pool, turn: int, lookahead: bool, deep: bool) -> tuple[Array, Array]:
    """Measure the guesses with the most parts and, if `deep`, the follow-ups of the best."""
    probes = min(len(pool.guesses) - pool.own, MEASURED_PROBES)
    own = min(pool.own, _MEASURED_CANDIDATES + MEASURED_PROBES - probes)
    guesses, rows = first_guesses(own, pool.own, probes), first_rows(len(pool.table))
    measures, order = np.empty((len(guesses), MEASURES), np.int64), first_rows(len(guesses))
    groupings = np.empty(len(guesses), np.int64)
    for i in range(len(guesses)):
        groupings[i] = measure_split(pool, rows, guesses[i], turn, lookahead, measures[i])
    order = best_first(measures, order, as_int(ESTIMATE))
    if deep:
        order = _worth_following_up(measures, groupings, order)
        for i in order:
            measure_follow_ups(pool, rows, guesses[i], turn, measures[i])
        order = best_first(measures, order, as_int(DEEP_ESTIMATE))
    return distinct_best(pool.guesses, guesses, measures, order)


@inner
def first_guesses(own: int, first_probe: int, probes: int) -> Array:
    """The positions in a pool of its first `own` candidates and its first `probes` probes."""
    guesses = first_rows(own + probes)
    for i in range(probes):
        guesses[own + i] = first_probe + i
    return guesses


@inner
def best_first(measures: Array, order: Array, column: int) -> Array:
    """Some rows of `measures`, sorted by a column. Ties keep their `order`."""
    keys = np.empty(len(order), np.int64)
    for i in range(len(order)):
        keys[i] = measures[order[i], column]
    return taken(order, descending(keys))


@lean
def _is_new(measures: Array, order: Array, place: int) -> bool:
    """Whether the row at a place in `order` differs from every row before it."""
    for earlier in range(place - 1, -1, -1):  # Its twins are near.
        column, one, other = 0, order[place], order[earlier]
        while column < MEASURES and measures[one, column] == measures[other, column]:
            column += 1
        if column == MEASURES:
            return False
    return True


@inner
def _worth_following_up(measures: Array, groupings: Array, order: Array) -> Array:
    """The first rows with distinct measures, and some twins.

    Twins have the measures of an earlier guess but group other words. They have a quota of their
    own, or they would crowd out every other kind of guess.
    """
    kept, distinct, twins = np.empty(len(order), np.int32), 0, 0
    for place in range(len(order)):
        if distinct == _FOLLOWED_UP:
            break
        kept[distinct + twins] = row = order[place]
        if _is_new(measures, order, place):
            distinct += 1
        elif twins < _TWINS_FOLLOWED_UP:
            earlier = 0
            while groupings[order[earlier]] != groupings[row]:
                earlier += 1
            twins += earlier == place
    return kept[: distinct + twins]


@inner
def distinct_best(
    words: Array, guesses: Array, measures: Array, order: Array
) -> tuple[Array, Array]:
    """The first `SHORTLIST` rows with distinct measures: their guesses' `words`, and the rows."""
    best, rows = np.empty(SHORTLIST, np.int32), np.empty((SHORTLIST, MEASURES), np.int64)
    count = 0
    for place in range(len(order)):
        if count < SHORTLIST and _is_new(measures, order, place):
            best[count] = words[guesses[order[place]]]
            for column in range(MEASURES):
                rows[count, column] = measures[order[place], column]
            count += 1
    return best[:count], rows[:count]
