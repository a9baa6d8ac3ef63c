"""The network as torch trains it; `policy.network` is the same function in NumPy."""

import torch
from torch import Tensor, nn

from wordguess.agents.features.encoding import FEATURES
from wordguess.agents.policy.network import HIDDEN, Weights


class Scorer(nn.Module):
    """Scores each guess of a shortlist: (..., guesses, FEATURES) in, (..., guesses) out."""

    def __init__(self, weights: Weights | None = None) -> None:
        super().__init__()
        self.first = nn.Linear(FEATURES, HIDDEN)
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.score = nn.Linear(HIDDEN, 1, bias=False)
        if weights is not None:
            load_arrays(self, weights)

    def forward(self, features: Tensor) -> Tensor:
        scores: Tensor = self.score(self.second(self.first(features).relu()).relu())
        return scores.squeeze(-1)


def arrays_of(module: nn.Module) -> Weights:
    return {name: tensor.numpy().copy() for name, tensor in module.state_dict().items()}


def load_arrays(module: nn.Module, arrays: Weights) -> None:
    module.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})


def random_weights(seed: int) -> Weights:
    torch.default_generator.manual_seed(seed)
    return arrays_of(Scorer())
