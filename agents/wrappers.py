"""`RegretReward`, a wrapper that pays each move minus its regret."""

from typing import Any

import gymnasium
from gymnasium.utils import RecordConstructorArgs

from wordguess.agents.solver.prices import price
from wordguess.agents.solver.search import require_searchable
from wordguess.agents.solver.values import move_values
from wordguess.agents.state import State, state_from_observation
from wordguess.envs.env import WordGuessEnv
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.masks import DICTIONARY, allows_probes
from wordguess.envs.text.env import WordGuessTextEnv


class RegretReward(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Pay each move minus its regret, the expected points that it gives away.

    A best guess gets 0. An invalid reply that forfeits the game gives away the whole value of its
    state, and one that may be retried costs nothing. `info["points"]` keeps the game's own reward.

    Args:
        env: a single raw or text environment, whose spaces no other wrapper has changed.
        beam: the search's width in states of over 250 candidates with any word allowed. All other
            prices are exact, and `None` makes these exact too.
        mask: the words that the best play may use. By default it is a raw environment's own mask,
            and `"dictionary"` for a text environment.

    Example:
        >>> words = ["bills", "bolls", "cobra"]
        >>> env = RegretReward(gymnasium.make("wordguess:WordGuess-v0", dictionary=words))
        >>> _ = env.reset(options={"target": "bolls"})
        >>> [env.step(words.index(word))[1] for word in ("cobra", "bolls")]
        [-15.0, 0.0]
    """

    def __init__(self, env: Any, beam: int | None = 20, mask: str | None = None) -> None:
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
