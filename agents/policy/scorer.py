"""The network as a torch module; `network.py` is the same function in NumPy."""

from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor, nn

from wordguess.agents.features.encoding import FEATURES
from wordguess.agents.policy.network import HIDDEN, LAYERS, Weights, hidden_of


class Scorer(nn.Module):
    """Scores each guess of a shortlist: (..., guesses, FEATURES) in, (..., guesses) out."""

    def __init__(self, hidden: Sequence[int]) -> None:
        super().__init__()
        for name, inputs, size in zip(LAYERS, (FEATURES, *hidden), hidden, strict=False):
            self.add_module(name, nn.Linear(inputs, size))
        self.score = nn.Linear(hidden[-1], 1, bias=False)

    @classmethod
    def of(cls, weights: Weights) -> Self:
        """A module with a copy of these weights. Torch's random generator is left as it was."""
        with torch.random.fork_rng(devices=[]):
            scorer = cls(hidden_of(weights))
        load_arrays(scorer, weights)
        return scorer

    def forward(self, features: Tensor) -> Tensor:
        *layers, score = self.children()
        for layer in layers:
            features = layer(features).relu()
        scores: Tensor = score(features)
        return scores.squeeze(-1)


def arrays_of(module: nn.Module) -> Weights:
    return {name: tensor.numpy().copy() for name, tensor in module.state_dict().items()}


def load_arrays(module: nn.Module, arrays: Weights) -> None:
    module.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})


def random_weights(seed: int, hidden: Sequence[int] = HIDDEN) -> Weights:
    torch.default_generator.manual_seed(seed)
    return arrays_of(Scorer(hidden))
