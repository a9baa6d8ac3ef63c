"""The natively batched environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from wordguess.envs import board, games, render
from wordguess.envs.dictionary import WordSource
from wordguess.envs.env import WordGuessEnv, target_option
from wordguess.envs.errors import InputError
from wordguess.envs.jit import Array
from wordguess.envs.masks import CONSISTENT, allows_probes
from wordguess.envs.puzzle import PuzzleSource, load_puzzle
from wordguess.envs.rules import RulesSource

_DRAWN_AHEAD = 256


class TargetStreams:
    """A stream of targets for each slot: those that a single environment draws from its seed."""

    def __init__(self, targets: Array, count: int) -> None:
        self._targets = targets
        self._generators = np.random.default_rng().spawn(count)
        self._drawn = np.zeros((count, _DRAWN_AHEAD), np.int32)
        self._used = np.full(count, _DRAWN_AHEAD)

    def seed(self, slot: int, seed: int) -> None:
        self._generators[slot] = np.random.default_rng(seed)
        self._used[slot] = _DRAWN_AHEAD

    def draw(self, slots: Array) -> Array:
        for slot in slots[self._used[slots] == _DRAWN_AHEAD]:
            picks = self._generators[slot].integers(len(self._targets), size=_DRAWN_AHEAD)
            self._drawn[slot], self._used[slot] = self._targets[picks], 0
        targets: Array = self._drawn[slots, self._used[slots]]
        self._used[slots] += 1
        return targets


class WordGuessVectorEnv(VectorEnv[Array, Array, Array]):
    """`num_envs` games of `WordGuessEnv`, whose arguments it takes, moved by one kernel call.

    The step after a game's end ignores that slot's action and begins its next game.
    """

    metadata = WordGuessEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        dictionary: PuzzleSource = None,
        targets: WordSource = None,
        mask: str = CONSISTENT,
        render_mode: str | None = None,
        rules: RulesSource = None,
        answers: WordSource = None,
        split: str | None = None,
    ) -> None:
        if num_envs < 1:
            raise InputError(f"num_envs must be at least 1, not {num_envs}")
        self.num_envs = num_envs
        self.puzzle = load_puzzle(dictionary, rules, answers)
        self.dictionary = self.puzzle.dictionary
        self.words = self.dictionary.words
        self.mask = mask
        self.render_mode = render.checked_mode(render_mode)
        self.single_action_space = Discrete(len(self.words))
        self.single_observation_space = board.board_space(self.puzzle)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._probes = allows_probes(mask)
        self._streams = TargetStreams(self.puzzle.select(targets, split), num_envs)
        self._names = np.array([*self.words, None], object)
        self._referee = games.Referee(self.puzzle, num_envs)
        self._targets = np.full(num_envs, -1)
        self._over = np.ones(num_envs, np.bool_)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Begin every game. Slot `i` gets `seed + i`; a target is one word or one a slot."""
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        if seed is not None:
            for slot, own in enumerate(self._one_a_slot(seed, "seeds")):
                if own is not None:
                    self._streams.seed(slot, own)
        words = target_option(options)
        if words is None:
            self._targets[:] = self._streams.draw(np.arange(self.num_envs))
        elif isinstance(words, str):
            self._targets[:] = self.puzzle.find_target(words)
        else:
            self._targets[:] = [
                self.puzzle.find_target(w) for w in self._one_a_slot(words, "targets")
            ]
        self._over[:] = True
        self._advance(np.zeros(self.num_envs, np.int64))
        return self._observe()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        self._require_reset()
        guesses = np.asarray(actions)
        if (
            guesses.shape != (self.num_envs,)
            or guesses.dtype.kind not in "iu"
            or guesses.min() < 0
            or guesses.max() >= len(self.words)
        ):
            raise InvalidAction(f"expected {self.num_envs} actions in {self.single_action_space}")
        ended = np.flatnonzero(self._over)
        if len(ended):
            self._targets[ended] = self._streams.draw(ended)
        rewards = self._advance(guesses.astype(np.int64))
        observations, info = self._observe()
        return observations, rewards, self._over.copy(), np.zeros_like(self._over), info

    def action_masks(self) -> Array:
        """A fresh copy of the masks: bool (num_envs, N)."""
        self._require_reset()
        return self._action_masks().view(np.bool_)

    def render(self) -> Any:
        self._require_reset()
        return tuple(
            render.render(game, self.puzzle, self.render_mode) for game in self._referee.boards
        )

    def _one_a_slot(self, values: Sequence[Any], name: str) -> Sequence[Any]:
        if len(values) != self.num_envs:
            raise InputError(f"expected {self.num_envs} {name}, not {len(values)}")
        return values

    def _require_reset(self) -> None:
        if self._targets[0] < 0:
            raise ResetNeeded("no game has begun: call reset()")

    def _advance(self, guesses: Array) -> Array:
        return self._referee.advance(self._over, self._targets, guesses)

    def _action_masks(self) -> Array:
        return self._referee.masks(self._probes)

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        info = {"action_mask": self._action_masks(), "_action_mask": np.ones_like(self._over)}
        if self._over.any():
            info["target"] = self._names[np.where(self._over, self._targets, -1)]
            info["_target"] = self._over.copy()
        if self.render_mode == "human":
            self.render()
        return self._referee.boards.copy(), info
