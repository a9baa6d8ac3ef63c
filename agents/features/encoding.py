"""The network's input: a shortlist's measures, scaled. No letter or word is in it."""

import math

import numpy as np

from wordguess.agents.measures.measures import (
    BIT,
    BITS_LEFT,
    CAN_WIN,
    DEEP_ESTIMATE,
    ESTIMATE,
    MEASURE_NAMES,
    MEASURES,
)
from wordguess.envs.kernels.jit import Array, kernel

FEATURE_VERSION = 5
"""Stored in checkpoints. A change to the shortlist or the features needs a new one, and a setting
that keeps the old way for the files of earlier versions."""

PRESENT, _SIZE, _GAP, _DEEP_GAP, _TURN = range(2 * MEASURES, 2 * MEASURES + 5)
_TURNS = 4
"""The number of one-hot turn flags. Later turns share the last flag."""
FEATURE_NAMES = (
    *MEASURE_NAMES,
    *(f"relative_{name}" for name in MEASURE_NAMES),
    *("present", "log_candidates", "estimate_gap", "deep_estimate_gap"),
    *("turn_1", "turn_2", "turn_3", "turn_4_or_later"),
)
"""A name for each column of the features."""
FEATURES = len(FEATURE_NAMES)
LIMIT = 16.0
"""The largest absolute value of any feature."""


@kernel
def typical_odds(odds: Array) -> float:
    """The mean odds of the target, among candidates that have these odds."""
    weight = squares = 0
    for one in odds:
        weight, squares = weight + one, squares + one * one
    return squares / weight


@kernel
def encode(measures: Array, odds: Array, turn: int, score: int, mistake: int) -> Array:
    """The features, float32 (guesses, FEATURES), of a shortlist whose candidates have these `odds`.

    Each measure appears per candidate, and as its distance from the shortlist's mean. Distances
    grow about as the root of the size, and are divided by that. Points are scaled by a typical
    `score` and `mistake` of the rules. Odds are counted in `typical_odds`, so that a state looks
    like an even one of about its difficulty.
    """
    rows, unit, weight, head = len(measures), typical_odds(odds), 0, 0
    for one in odds:
        weight, head = weight + one, max(head, one)
    size = weight / unit
    features = np.empty((rows, FEATURES), np.float32)
    for column in range(MEASURES):
        total, best = 0, measures[0, column]
        for i in range(rows):  # NumPy's `sum` and `max` take half a second to compile.
            total, best = total + measures[i, column], max(best, measures[i, column])
        whole, step = float(weight), math.sqrt(size) * unit
        if column == CAN_WIN:
            whole = step = float(head)
        elif column == BITS_LEFT:
            whole, step = whole * 4 * BIT, step * 2 * BIT
        elif column in (ESTIMATE, DEEP_ESTIMATE):
            whole, step = whole * score, step * mistake
            gap = _GAP if column == ESTIMATE else _DEEP_GAP
            for i in range(rows):
                features[i, gap] = math.asinh((measures[i, column] - best) / (mistake * unit))
        for i in range(rows):
            value = measures[i, column]
            features[i, column] = value / whole if value / whole < LIMIT else LIMIT
            features[i, MEASURES + column] = math.asinh((value - total / rows) / step)
    for i in range(rows):
        features[i, PRESENT], features[i, _SIZE] = 1, math.log(size) / 4
        for flag in range(_TURNS):
            features[i, _TURN + flag] = flag == min(turn, _TURNS - 1)
    return features
