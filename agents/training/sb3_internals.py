"""The network as MaskablePPO trains it, and every other use of SB3's private names.

`pyproject.toml` caps SB3 at the versions that have these names.
"""

from typing import Any

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from wordguess.agents.features.encoding import FEATURES
from wordguess.agents.policy.scorer import Scorer
from wordguess.envs.kernels.jit import Array

_CRITIC_WIDTH = 64


class _Heads(nn.Module):
    """The critic reads the first guess's features, which also describe the state."""

    def __init__(self, hidden: tuple[int, ...]) -> None:
        super().__init__()
        self.scorer = Scorer(hidden)
        self.critic = nn.Sequential(
            nn.Linear(FEATURES, _CRITIC_WIDTH),
            nn.ReLU(),
            nn.Linear(_CRITIC_WIDTH, _CRITIC_WIDTH),
            nn.ReLU(),
        )

    def forward(self, flat: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(flat), self.forward_critic(flat)

    def forward_actor(self, flat: Tensor) -> Tensor:
        scores: Tensor = self.scorer(flat.reshape(len(flat), -1, FEATURES))
        return scores

    def forward_critic(self, flat: Tensor) -> Tensor:
        latent: Tensor = self.critic(flat[:, :FEATURES])
        return latent


class ShortlistPolicy(MaskableActorCriticPolicy):
    def __init__(self, *spaces_and_rate: Any, hidden: tuple[int, ...], **options: Any) -> None:
        self._hidden = hidden
        super().__init__(*spaces_and_rate, **options)

    @property
    def scorer(self) -> Scorer:
        assert isinstance(self.mlp_extractor.scorer, Scorer)
        return self.mlp_extractor.scorer

    def _build(self, lr_schedule: Schedule) -> None:
        self.add_module("mlp_extractor", _Heads(self._hidden))
        self.action_net = nn.Identity()  # The default, a linear layer, would mix the scores.
        self.value_net = nn.Linear(_CRITIC_WIDTH, 1)
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5)


def continue_games(model: MaskablePPO, observations: Array, just_begun: Array) -> None:
    """Make the model's next rollout go on from these observations, instead of resetting."""
    model._last_obs, model._last_episode_starts = observations, just_begun
