"""The network's input: a shortlist's measures, scaled. No letter or word is in it."""

import numpy as np

from wordguess.agents.policy.measures import (
    BIT,
    BITS_LEFT,
    CAN_WIN,
    DEEP_ESTIMATE,
    ESTIMATE,
    MEASURES,
)
from wordguess.envs.jit import Array, kernel
from wordguess.envs.rules import MAX_GUESSES

FEATURE_VERSION = 1
"""Stored in checkpoints. Any change to the shortlist or the features needs a new one."""

PRESENT, _SIZE, _GAP, _DEEP_GAP, _TURN = range(2 * MEASURES, 2 * MEASURES + 5)
FEATURES = _TURN + MAX_GUESSES - 1
LIMIT = 16.0
"""No feature is further from 0."""


@kernel
def encode(measures: Array, size: int, turn: int) -> Array:
    """float32 (guesses, FEATURES) for a state with `size` candidates.

    Each measure appears per candidate, and as its distance from the shortlist's mean. Distances
    grow about as the root of the size, and are divided by that.
    """
    features = np.zeros((len(measures), FEATURES), np.float32)
    for column in range(MEASURES):
        values = measures[:, column]
        mean = values.sum() / len(values)
        whole, step = float(size), np.sqrt(size)
        if column == CAN_WIN:
            whole = step = 1.0
        elif column == BITS_LEFT:
            whole, step = whole * 4 * BIT, step * 2 * BIT
        elif column in (ESTIMATE, DEEP_ESTIMATE):
            whole, step = whole * 100, step * 10
            gap, best = _GAP if column == ESTIMATE else _DEEP_GAP, values.max()
            for i, value in enumerate(values):
                features[i, gap] = np.arcsinh((value - best) / 10)
        for i, value in enumerate(values):
            features[i, column] = value / whole
            features[i, MEASURES + column] = np.arcsinh((value - mean) / step)
    features[:, PRESENT] = 1
    features[:, _SIZE] = np.log(size) / 4
    features[:, _TURN + min(turn, MAX_GUESSES - 2)] = 1
    return features
