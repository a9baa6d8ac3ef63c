"""The network at play time: one small MLP that scores each guess of a shortlist."""

from collections.abc import Sequence

import numpy as np

from wordguess.agents.features.encoding import FEATURES
from wordguess.envs.kernels.jit import Array

_BATCH_SIZE = 64
"""This many shortlists are scored at once, which keeps them in the processor's cache."""
HIDDEN = (64, 64)
"""The default sizes of the hidden layers."""
LAYERS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
"""The names of the hidden layers, as far as a network has them. The output layer is `score`."""

Weights = dict[str, Array]


def shapes(hidden: Sequence[int]) -> dict[str, tuple[int, ...]]:
    """The shape of each tensor of a network with these hidden layers."""
    found: dict[str, tuple[int, ...]] = {}
    for name, inputs, size in zip(LAYERS, (FEATURES, *hidden), hidden, strict=False):
        found |= {f"{name}.weight": (size, inputs), f"{name}.bias": (size,)}
    return found | {"score.weight": (1, hidden[-1])}


def hidden_of(weights: Weights) -> tuple[int, ...]:
    """The sizes of a network's hidden layers."""
    return tuple(weights[f"{name}.bias"].size for name in LAYERS if f"{name}.bias" in weights)


def scores(weights: Weights, features: Array) -> Array:
    """The network's score for each guess: (guesses, FEATURES) in, (guesses,) out."""
    values = features
    for name in LAYERS[: len(weights) // 2]:
        values = values @ weights[f"{name}.weight"].T
        values += weights[f"{name}.bias"]
        np.maximum(values, 0, out=values)
    result: Array = values @ weights["score.weight"][0]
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
