"""Kernels that narrow every allowed guess down to a few, measuring more as fewer are left."""

import numpy as np

from wordguess.agents.measures.counting import descending
from wordguess.agents.measures.measures import (
    DEEP_ESTIMATE,
    ESTIMATE,
    MEASURES,
    measure_follow_ups,
    measure_split,
)
from wordguess.agents.measures.pool import Pool, build_pool
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_bool, kernel

SHORTLIST = 24
MEASURED_PROBES = 128
MEASURED_CANDIDATES = 32
_FOLLOWED_UP = 32
_TWINS_FOLLOWED_UP = 24


@kernel
def _measure_best(pool: Pool, turn: int, lookahead: bool) -> tuple[Array, Array, Array]:
    """The guesses with the most parts, their measures and groupings, best estimate first."""
    probes = min(len(pool.guesses) - pool.own, MEASURED_PROBES)
    own = min(pool.own, MEASURED_CANDIDATES + MEASURED_PROBES - probes)
    guesses = np.concatenate((np.arange(own), np.arange(pool.own, pool.own + probes)))
    rows = np.arange(len(pool.table)).astype(np.int32)
    measures = np.zeros((len(guesses), MEASURES), np.int64)
    groupings = np.empty_like(guesses)
    for i, guess in enumerate(guesses):
        groupings[i] = measure_split(pool, rows, guess, turn, lookahead, measures[i])
    order = descending(measures[:, ESTIMATE].copy())
    return guesses[order], measures[order], groupings[order]


@kernel
def _is_new(measures: Array, i: int) -> bool:
    """Whether row `i` differs from every row before it."""
    for earlier in range(i):
        column = 0
        while column < MEASURES and measures[earlier, column] == measures[i, column]:
            column += 1
        if column == MEASURES:
            return False
    return True


@kernel
def _follow_up_best(
    pool: Pool, turn: int, guesses: Array, measures: Array, groupings: Array
) -> tuple[Array, Array]:
    """The best guesses with their follow-ups measured, best deep estimate first.

    Twins have the measures of an earlier guess but group other words. They have a quota of their
    own, or they would crowd out every other kind of guess.
    """
    kept = np.zeros(len(guesses), np.bool_)
    distinct = twins = 0
    for i in range(len(guesses)):
        if distinct == _FOLLOWED_UP:
            break
        if _is_new(measures, i):
            kept[i], distinct = True, distinct + 1
        elif twins < _TWINS_FOLLOWED_UP and groupings[i] not in groupings[:i]:
            kept[i], twins = True, twins + 1
    guesses, measures = guesses[kept], measures[kept]
    rows = np.arange(len(pool.table)).astype(np.int32)
    for i, guess in enumerate(guesses):
        measure_follow_ups(pool, rows, guess, turn, measures[i])
    order = descending(measures[:, DEEP_ESTIMATE].copy())
    return guesses[order], measures[order]


@kernel
def best_by_estimate(spec: Spec, candidates: Array, turn: int, allowed: Array) -> int:
    """The dictionary index of the guess that the own-word look-ahead prices highest."""
    pool = build_pool(spec, candidates, allowed)
    return int(pool.guesses[_measure_best(pool, turn, as_bool(True))[0][0]])


@kernel
def funnel(
    spec: Spec, candidates: Array, turn: int, allowed: Array, lookahead: bool
) -> tuple[Array, Array]:
    """Up to `SHORTLIST` dictionary indices with distinct measures, and those, the best first."""
    pool = build_pool(spec, candidates, allowed)
    guesses, measures, groupings = _measure_best(pool, turn, lookahead)
    if lookahead:
        guesses, measures = _follow_up_best(pool, turn, guesses, measures, groupings)
    return distinct_best(pool, guesses, measures)


@kernel
def distinct_best(pool: Pool, guesses: Array, measures: Array) -> tuple[Array, Array]:
    """The first `SHORTLIST` guesses with distinct measures, as dictionary indices."""
    kept = np.zeros(len(guesses), np.bool_)
    count = 0
    for i in range(len(guesses)):
        kept[i] = count < SHORTLIST and _is_new(measures, i)
        count += kept[i]
    return pool.guesses[guesses[kept]], measures[kept]
