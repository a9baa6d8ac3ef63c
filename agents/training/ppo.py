"""Stage 1: MaskablePPO on `WordGuessFeatures-v0`."""

from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv

from wordguess.agents.features.env import FeaturesEnv
from wordguess.agents.policy.network import Weights
from wordguess.agents.policy.scorer import arrays_of, load_arrays
from wordguess.agents.training.saved_state import Saved
from wordguess.agents.training.sb3_internals import ShortlistPolicy, continue_games
from wordguess.agents.training.settings import Settings
from wordguess.agents.training.updates import Update
from wordguess.envs.env import Info
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.jit import Array

_LOGGED = ("loss", "policy_gradient_loss", "value_loss", "entropy_loss", "approx_kl")


class _TrainingGame(FeaturesEnv):
    """A game whose reward is scaled for PPO, so that the info has its `points`.

    It keeps a `record` to resume from: its random generator's state and its actions.
    """

    def __init__(self, settings: Settings, puzzle: Puzzle, generator: np.random.Generator) -> None:
        baseline, options = puzzle.rules.typical_points, asdict(settings.shortlister)
        super().__init__(puzzle=puzzle, reward=settings.reward, baseline=baseline, **options)
        self.np_random, self._scale = generator, puzzle.rules.typical_step

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        self.record: Saved = {"generator": self.np_random.bit_generator.state, "actions": []}
        return super().reset(seed=seed, options=options)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        self.record["actions"].append(int(action))
        features, reward, over, truncated, info = super().step(action)
        info |= {"points": self.game.points} if over else {}
        return features, reward / self._scale, over, truncated, info

    def replay(self, record: Saved) -> Array:
        self.np_random.bit_generator.state = record["generator"]
        observation = self.reset()[0]
        for action in record["actions"]:
            observation, _, over, _, _ = self.step(action)
            # A run from release 0.2 may mark final letter forms differently; see
            # `envs/game/earlier.py`.
            if over:
                return self.reset()[0]
        return observation


class PPOStage:
    name = "PPO"

    def __init__(self, settings: Settings, puzzle: Puzzle, weights: Weights) -> None:
        self._settings = settings
        generators = np.random.default_rng(settings.seed).spawn(settings.envs)
        self._games = [_TrainingGame(settings, puzzle, rng) for rng in generators]
        self._rate = settings.learning_rate
        # Seeded here and not by SB3, whose seeds for neighbouring runs' games would overlap.
        torch.default_generator.manual_seed(settings.seed)
        np.random.seed(settings.seed)
        games = iter(self._games)
        self._model = MaskablePPO(
            ShortlistPolicy,
            DummyVecEnv([lambda: next(games)] * settings.envs),
            learning_rate=lambda _: self._rate,
            n_steps=settings.rollout_steps,
            batch_size=settings.batch_size,
            n_epochs=settings.epochs,
            gamma=1,
            gae_lambda=settings.gae_lambda,
            policy_kwargs={"hidden": settings.hidden},
            device="cpu",
        )
        self._model.set_logger(Logger(None, []))
        assert isinstance(self._model.policy, ShortlistPolicy)
        self._policy = self._model.policy
        load_arrays(self._policy.scorer, weights)

    def update(self, number: int) -> Update:
        settings = self._settings
        self._rate = settings.learning_rate * (1 - number / settings.ppo_updates)
        returns: list[float | None] = []

        def note_returns(step: dict[str, Any], _: object) -> bool:
            ended = [info["points"] for info in step["infos"] if "points" in info]
            returns.append(float(np.mean(ended)) if ended else None)
            return True

        self._model.learn(settings.rollout, note_returns, reset_num_timesteps=False)
        logged = self._model.logger.name_to_value
        scalars = {f"ppo/{name}": float(logged[f"train/{name}"]) for name in _LOGGED}
        return Update(
            arrays_of(self._policy.scorer), settings.rollout, scalars, {"train/return": returns}
        )

    def snapshot(self) -> Saved:
        moments = self._policy.optimizer.state_dict()["state"].values()
        return {
            "network": arrays_of(self._policy),
            "optimizer": [{name: value.numpy() for name, value in m.items()} for m in moments],
            "torch_generator": torch.get_rng_state().numpy(),
            "numpy_generator": np.random.get_state(legacy=False),
            "games": [game.record for game in self._games],
        }

    def restore(self, snapshot: Saved) -> None:
        load_arrays(self._policy, snapshot["network"])
        optimizer = self._policy.optimizer.state_dict()
        for i, moments in enumerate(snapshot["optimizer"]):
            optimizer["state"][i] = {name: torch.tensor(value) for name, value in moments.items()}
        self._policy.optimizer.load_state_dict(optimizer)
        torch.set_rng_state(torch.tensor(snapshot["torch_generator"]))
        np.random.set_state(snapshot["numpy_generator"])
        games = list(zip(self._games, snapshot["games"], strict=True))
        observations = np.stack([game.replay(record) for game, record in games])
        just_begun = np.array([not record["actions"] for _, record in games])
        continue_games(self._model, observations, just_begun)
