"""Many games of `WordGuessFeatures-v0`, whose shortlists are made on all cores."""

import copy
from collections.abc import Iterable
from dataclasses import asdict
from itertools import compress
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from wordguess.agents.features.encoding import FEATURES, LIMIT
from wordguess.agents.features.game import SAMPLED, FeaturesGame, Verdict, action_masks, step_games
from wordguess.agents.features.shortlist import Shortlister
from wordguess.envs.game.board import INITIAL
from wordguess.envs.kernels.jit import Array
from wordguess.envs.starts import Start
from wordguess.envs.state import State
from wordguess.envs.vector import Info, WordGuessVectorEnv, at_slots


class FeaturesVectorEnv(WordGuessVectorEnv):
    """The vector form of `WordGuessFeatures-v0`.

    It takes the arguments of the single environment and of `WordGuessVectorEnv`.
    `max_episode_steps` counts steps, however many guesses each makes.
    """

    def __init__(
        self, num_envs: int = 1, *, reward: str = SAMPLED, baseline: float = 0, **arguments: Any
    ) -> None:
        self.shortlister = Shortlister.taken_from(arguments)
        super().__init__(num_envs, mask=self.shortlister.mask, **arguments)
        rows = self.shortlister.shortlist
        self._set_spaces(Box(-LIMIT, LIMIT, (rows, FEATURES), np.float32), rows)
        self.shortlist_options = asdict(self.shortlister)
        self.games = [FeaturesGame(self.shortlister, reward, baseline) for _ in range(num_envs)]
        self.ended: dict[int, FeaturesGame] = {}
        """The games that were last replaced by new ones, by their slots."""

    def _begin(self, flags: Array) -> None:
        super()._begin(flags)
        self.ended = {slot: copy.copy(self.games[slot]) for slot in np.flatnonzero(flags).tolist()}
        puzzle = self.puzzle
        letters = self._referee.boards[flags, INITIAL].tolist()
        alphabet = puzzle.dictionary.alphabet
        starts = {i: State.start(puzzle.initial_of(alphabet[i]), puzzle) for i in set(letters)}
        self._offer(compress(self.games, flags), [starts[letter] for letter in letters])

    def _enter(self, starts: dict[int, Start]) -> None:
        super()._enter(starts)
        states = [start.state for start in starts.values() if start.state]
        self._offer([self.games[slot] for slot in starts], states)

    def _offer(self, games: Iterable[FeaturesGame], states: list[State]) -> None:
        for game, state, shortlist in zip(
            games, states, self.shortlister.many(states), strict=True
        ):
            game.state, game.shortlist = state, shortlist

    def _advance(self, actions: Array) -> tuple[Array, Array]:
        slots, targets = np.flatnonzero(~self._finished).tolist(), self._targets.tolist()
        self._begin(self._finished)
        rewards, ended = np.zeros(self.num_envs), np.zeros(self.num_envs, np.bool_)

        def play(i: int, guess: int) -> Verdict:
            points, over, code = self._referee.play(targets[slots[i]], guess, slots[i])
            ended[slots[i]] = over
            return points, over, code, False

        rewards[slots] = step_games([self.games[s] for s in slots], actions[slots].tolist(), play)
        return rewards, ended

    def _observe(self) -> Array:
        super()._observe()
        observations = np.zeros((self.num_envs, self.shortlister.shortlist, FEATURES), np.float32)
        self._shown = list(map(FeaturesGame.show, self.games, observations))
        return observations

    def _info(self, flags: Array | None = None) -> Info:
        given = self._every if flags is None else flags
        masks = (action_masks(self.games) & given[:, None]).view(np.int8)
        words = at_slots(given, [self._shown[slot] for slot in np.flatnonzero(given)])
        return {
            "action_mask": masks,
            "_action_mask": given.copy(),
            "words": words,
            "_words": given.copy(),
        }
