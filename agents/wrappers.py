"""Wrappers that follow a game's state: `RegretReward`, and `WordGuessFeatures-v0`."""

from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import RecordConstructorArgs

from wordguess.agents.features_game import MASKS, SAMPLED, FeaturesGame
from wordguess.agents.measures.funnel import SHORTLIST
from wordguess.agents.policy.features import FEATURES, LIMIT
from wordguess.agents.policy.shortlist import Shortlister
from wordguess.agents.state import State, state_from_observation
from wordguess.envs.env import WordGuessEnv, checked_action
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.masks import DICTIONARY, allows_probes
from wordguess.envs.game.puzzle import PuzzleSource
from wordguess.envs.game.rules import RulesSource
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.rows import last_codes
from wordguess.envs.text.env import WordGuessTextEnv

Env = gymnasium.Env[Array, Any]
Step = tuple[Array, SupportsFloat, bool, bool, dict[str, Any]]


class RegretReward(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Pays each move minus its regret, around a single raw or text environment.

    A reply that forfeits the game gives away all that its state was worth, and one that is tried
    again nothing. `info["points"]` keeps the game's own reward.

    The best play keeps to `mask`: by default a raw environment's own, and any word for a text one.
    Moves are priced as in a review: the `beam` is for states of over 250 candidates with any word
    allowed, and all other prices are exact.
    """

    def __init__(self, env: Any, beam: int | None = 20, mask: str | None = None) -> None:
        from wordguess.agents.solver.search import require_searchable  # Never in our training.

        game = env.unwrapped
        if not isinstance(game, WordGuessEnv | WordGuessTextEnv) or (
            env.observation_space,
            env.action_space,
        ) != (game.observation_space, game.action_space):
            raise InputError("RegretReward goes directly around a single raw or text environment")
        RecordConstructorArgs.__init__(self, beam=beam, mask=mask)
        super().__init__(env)
        require_searchable(game.puzzle.rules, beam)
        self._puzzle, self._mask = game.puzzle, mask or getattr(game, "mask", DICTIONARY)
        self._beam = beam if allows_probes(str(self._mask)) else None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._state = self._read(observation, info)
        return observation, info | {"points": 0.0}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        from wordguess.agents.evaluation.prices import price
        from wordguess.agents.solver.values import move_values

        observation, points, over, truncated, info = self.env.step(action)
        before, self._state = self._state, self._read(observation, info)
        guess, regret = next(iter(self._state.guesses[before.turn :]), None), 0.0
        if guess or over:
            values = move_values(self._mask, self._beam)
            regret = price(values, before, [guess], threads=not before.turn)[0].regret
            regret = max(regret, 0)  # A probe is never paid for leaving the mask.
        return observation, 0 - regret, over, truncated, info | {"points": points}

    def _read(self, observation: Any, info: dict[str, Any]) -> State:
        if isinstance(observation, str):
            return State.parse(info["state"], self._puzzle)
        return state_from_observation(observation, self._puzzle)


class ShortlistFeatures(gymnasium.Wrapper[Array, Any, Array, Any], RecordConstructorArgs):
    """Shows a shortlist's features and takes a position in it.

    ## Actions
    `Discrete(24)`. A position past the shortlist's end wraps around.

    ## Observations
    float32 (24, features), a row for each guess, then rows of zeros. All zeros at the end.

    ## Steps
    A step goes on through every state whose shortlist is one guess, and sums the rewards.
    It stops where the inner environment is truncated, and passes that on.

    ## Info
    `action_mask`, int8 (24,); `words`, each row's guess or `""`; `target` once the game is over.
    """

    def __init__(
        self, env: Env, reward: str = SAMPLED, baseline: float = 0, **shortlist: Any
    ) -> None:
        """`shortlist` has the fields of `Shortlister`."""
        RecordConstructorArgs.__init__(self, reward=reward, baseline=baseline, **shortlist)
        super().__init__(env)
        self._puzzle = env.get_wrapper_attr("puzzle")
        self.shortlister = Shortlister(**shortlist)
        self._game = FeaturesGame(self.shortlister, reward, baseline)
        self.action_space = Discrete(SHORTLIST)
        self.observation_space = Box(-LIMIT, LIMIT, (SHORTLIST, FEATURES), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        board, info = self.env.reset(seed=seed, options=options)
        self._game.state = state_from_observation(board, self._puzzle)
        self._game.offer()
        return self._observe(info)

    def step(self, action: Any) -> Step:
        game, total = self._game, 0.0
        if not len(game.shortlist.guesses):
            raise ResetNeeded("no game is in progress: call reset()")
        guess: int | None = game.guess_at(checked_action(action, SHORTLIST))
        while guess is not None:
            board, points, over, truncated, info = self.env.step(guess)
            total += game.hear(guess, last_codes(board[None])[0], float(points), over)
            guess = None if over or truncated else game.forced()
        if truncated and not over:
            game.offer()
        observation, info = self._observe(info)
        return observation, total, over, truncated, info

    def action_masks(self) -> Array:
        """bool (24,). Once the game is over, only the first is set."""
        return np.array(MASKS[len(self._game.shortlist.guesses)], np.bool_)

    def _observe(self, info: dict[str, Any]) -> tuple[Array, dict[str, Any]]:
        observation = np.zeros((SHORTLIST, FEATURES), np.float32)
        words = self._game.show(observation)
        return observation, info | {
            "action_mask": self.action_masks().view(np.int8),
            "words": words,
        }


def make_features_env(
    dictionary: PuzzleSource = None,
    targets: WordSource = None,
    mask: str = DICTIONARY,
    render_mode: str | None = None,
    reward: str = SAMPLED,
    baseline: float = 0,
    fallback: int = 2,
    lookahead: bool = True,
    rules: RulesSource = None,
    answers: WordSource = None,
    split: str | None = None,
    playout: bool = True,
    lists: str | None = None,
) -> Env:
    """`WordGuessFeatures-v0`."""
    game = WordGuessEnv(dictionary, targets, mask, render_mode, rules, answers, split, lists)
    return ShortlistFeatures(
        game, reward, baseline, mask=mask, fallback=fallback, lookahead=lookahead, playout=playout
    )


make_features_env.metadata = WordGuessEnv.metadata  # type: ignore[attr-defined]  # For `make`.
