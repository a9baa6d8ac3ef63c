"""The network's input: a shortlist's measures, scaled. No letter or word is in it."""

import numpy as np

from wordguess.agents.measures.measures import (
    BIT,
    BITS_LEFT,
    CAN_WIN,
    DEEP_ESTIMATE,
    ESTIMATE,
    MEASURES,
)
from wordguess.envs.kernels.jit import Array, kernel

FEATURE_VERSION = 2
"""Stored in checkpoints. A change to the shortlist or the features needs a new one, and a setting
that keeps the old way for the files of earlier versions."""

PRESENT, _SIZE, _GAP, _DEEP_GAP, _TURN = range(2 * MEASURES, 2 * MEASURES + 5)
_TURNS = 4
"""Each has a flag; later turns share the last."""
FEATURES = _TURN + _TURNS
LIMIT = 16.0
"""No feature is further from 0."""


@kernel
def encode(measures: Array, size: int, turn: int, score: int, mistake: int) -> Array:
    """float32 (guesses, FEATURES) for a state with `size` candidates.

    Each measure appears per candidate, and as its distance from the shortlist's mean. Distances
    grow about as the root of the size, and are divided by that. Points are scaled by a typical
    `score` and `mistake` of the rules.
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
            whole, step = whole * score, step * mistake
            gap, best = _GAP if column == ESTIMATE else _DEEP_GAP, values.max()
            for i, value in enumerate(values):
                features[i, gap] = np.arcsinh((value - best) / mistake)
        for i, value in enumerate(values):
            features[i, column] = min(value / whole, LIMIT)
            features[i, MEASURES + column] = np.arcsinh((value - mean) / step)
    features[:, PRESENT] = 1
    features[:, _SIZE] = np.log(size) / 4
    features[:, _TURN + min(turn, _TURNS - 1)] = 1
    return features
