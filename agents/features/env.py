"""`WordGuessFeatures-v0`: the game as a choice among a shortlist of guesses."""

from dataclasses import asdict
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import RecordConstructorArgs

from wordguess.agents.features.encoding import FEATURES, LIMIT
from wordguess.agents.features.game import SAMPLED, FeaturesGame, Verdict, action_masks, step_games
from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.state import state_from_observation
from wordguess.envs.env import WordGuessEnv, checked_action
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.rows import last_code

Env = gymnasium.Env[Array, Any]
Step = tuple[Array, SupportsFloat, bool, bool, dict[str, Any]]


class ShortlistFeatures(gymnasium.Wrapper[Array, Any, Array, Any], RecordConstructorArgs):
    """Shows a shortlist's features and takes a position in it.

    ## Actions
    `Discrete(shortlist)`, by default 24. A position past the shortlist's end wraps around.

    ## Observations
    float32 (shortlist, features), a row for each guess, then rows of zeros. All zeros at the end.

    ## Steps
    A step goes on through every state whose shortlist is one guess, and sums the rewards.
    It stops where the inner environment is truncated, and passes that on.

    ## Info
    `action_mask`, int8 (shortlist,); `words`, each row's guess or `""`; `target` at the end.
    """

    def __init__(
        self, env: Env, reward: str = SAMPLED, baseline: float = 0, **options: Any
    ) -> None:
        """`options` holds the keyword arguments of `Shortlister`."""
        RecordConstructorArgs.__init__(self, reward=reward, baseline=baseline, **options)
        super().__init__(env)
        self._puzzle = env.get_wrapper_attr("puzzle")
        self.shortlister = Shortlister(**options)
        self.shortlist_options = asdict(self.shortlister)
        self.game = FeaturesGame(self.shortlister, reward, baseline)
        self._rows = self.shortlister.shortlist
        self.action_space = Discrete(self._rows)
        self.observation_space = Box(-LIMIT, LIMIT, (self._rows, FEATURES), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        board, info = self.env.reset(seed=seed, options=options)
        self.game.state = state_from_observation(board, self._puzzle)
        self.game.offer()
        return self._observe(info)

    def step(self, action: Any) -> Step:
        if not len(self.game.shortlist.guesses):
            raise ResetNeeded("no game is in progress: call reset()")
        steps = []

        def play(_: int, guess: int) -> Verdict:
            steps.append(self.env.step(guess))
            board, points, over, truncated, _info = steps[-1]
            return (
                float(points),
                over,
                last_code(board[None], 0, self._puzzle.spec.blank),
                truncated,
            )

        (reward,) = step_games([self.game], [checked_action(action, self._rows)], play)
        *_, over, truncated, info = steps[-1]
        observation, info = self._observe(info)
        return observation, reward, over, truncated, info

    def action_masks(self) -> Array:
        """The action mask for MaskablePPO, as bools. After the end, only action 0 is set."""
        return np.asarray(action_masks([self.game])[0])

    def _observe(self, info: dict[str, Any]) -> tuple[Array, dict[str, Any]]:
        observation = np.zeros((self._rows, FEATURES), np.float32)
        words = self.game.show(observation)
        return observation, info | {
            "action_mask": self.action_masks().view(np.int8),
            "words": words,
        }


def make_features_env(*, reward: str = SAMPLED, baseline: float = 0, **arguments: Any) -> Env:
    """Make `WordGuessFeatures-v0`. `arguments` are those of `Shortlister` and `WordGuessEnv`."""
    shortlister = Shortlister.taken_from(arguments)
    env = WordGuessEnv(mask=shortlister.mask, **arguments)
    return ShortlistFeatures(env, reward, baseline, **asdict(shortlister))


make_features_env.metadata = WordGuessEnv.metadata  # type: ignore[attr-defined]  # `make` reads it.
