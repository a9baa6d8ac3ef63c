"""The network at play time: one small MLP that scores each guess of a shortlist."""

from collections.abc import Sequence

import numpy as np

from wordguess.agents.features.encoding import FEATURES
from wordguess.envs.kernels.jit import Array

_BATCH_SIZE = 64
"""This many shortlists are scored at once, which keeps them in the processor's cache."""
HIDDEN = 64
SHAPES = {
    "first.weight": (HIDDEN, FEATURES),
    "first.bias": (HIDDEN,),
    "second.weight": (HIDDEN, HIDDEN),
    "second.bias": (HIDDEN,),
    "score.weight": (1, HIDDEN),
}

Weights = dict[str, Array]


def scores(weights: Weights, features: Array) -> Array:
    """The network's score for each guess: (guesses, FEATURES) in, (guesses,) out."""
    hidden = np.maximum(features @ weights["first.weight"].T + weights["first.bias"], 0)
    hidden = np.maximum(hidden @ weights["second.weight"].T + weights["second.bias"], 0)
    result: Array = hidden @ weights["score.weight"][0]
    return result


def choose(weights: Weights, features: Array) -> int:
    """The position in the shortlist of the guess with the highest score."""
    return int(scores(weights, features).argmax()) if len(features) > 1 else 0


def choose_all(weights: Weights, shortlists: Sequence[Array]) -> list[int]:
    """`choose` for the features of many shortlists, at a fraction of the cost."""
    choices: list[int] = []
    for first in range(0, len(shortlists), _BATCH_SIZE):
        batch = shortlists[first : first + _BATCH_SIZE]
        sizes = np.array([len(features) for features in batch])
        padded = np.full((len(batch), sizes.max()), -np.inf, np.float32)
        padded[np.arange(sizes.max()) < sizes[:, None]] = scores(weights, np.concatenate(batch))
        choices += padded.argmax(axis=1).tolist()
    return choices
