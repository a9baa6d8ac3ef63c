"""`QuickReward`, a wrapper that pays each guess its expected gain by a table of values."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorEnv

from wordguess.agents.measures.quick_values import QuickValues
from wordguess.agents.wrappers.move_rewards import MoveReward, VectorMoveReward
from wordguess.envs.env import Info, WordGuessEnv
from wordguess.envs.game.errors import InputError
from wordguess.envs.kernels.jit import Array
from wordguess.envs.vector import WordGuessVectorEnv

_WHERE = (
    "QuickReward goes around a raw wordguess environment or its native vector form, "
    "inside any wrapper that changes the observations or actions"
)


class QuickReward(MoveReward, RecordConstructorArgs):
    """Pay each guess its quick value, less that of the state in which it was made.

    A state's *quick value* comes from a table, by its turn and its number of candidates. A guess's
    is the mean of those of all the states that it can lead to, where a win counts its points. So it
    needs no search. Over all targets, the rewards add up to the games' points less a constant, and
    the best policy is therefore the same.

    ## Info
    - `points`: the environment's own reward.

    Args:
        env: a raw environment, single or from `make_vec`, whose spaces no other wrapper has
            changed. The table is that of quick greedy play under its mask.

    Example:
        >>> words = ["bills", "bolls", "cobra"]
        >>> env = QuickReward(gymnasium.make("wordguess:WordGuess-v0", dictionary=words))
        >>> _ = env.reset(options={"target": "bolls"})
        >>> env.guess_values([0, 1, 2]).tolist()
        [135.0, 135.0, 120.0]
        >>> env.step(words.index("cobra"))[1]
        -15.0
    """

    WHERE = _WHERE

    def __new__(cls, env: Any = None) -> Any:
        return _VectorQuickReward(env) if isinstance(env, VectorEnv) else super().__new__(cls)

    def __init__(self, env: Any) -> None:
        RecordConstructorArgs.__init__(self)
        MoveReward.__init__(self, env, WordGuessEnv)
        self._values = _values_for(self._game)
        self._over = np.zeros(1, np.bool_)

    def guess_values(self, guesses: Any) -> Array:
        """The quick value of each of several guesses in the present state, in points.

        It maps the words' indices, int (guesses,), to float64 (guesses,). For a vector environment
        both are (slots, guesses). A guess is worth 0 if it breaks hard mode's hint, or if the game
        has ended.
        """
        values: Array = _checked_values(self._values, np.asarray(guesses)[None], self._over)[0]
        return values

    def _follow(self, observation: Any, info: Info) -> None:
        self._values.follow(observation[None])
        self._over[0] = "target" in info

    def _pay(self, action: Any, over: bool, info: Info) -> tuple[float, Info]:
        return float(self._values.gains(np.array([int(action)]))[0]), {}


class _VectorQuickReward(VectorMoveReward):
    WHERE = _WHERE

    def __init__(self, env: VectorEnv[Any, Any, Any]) -> None:
        super().__init__(env, WordGuessVectorEnv)
        self._values = _values_for(self._game)

    def guess_values(self, guesses: Any) -> Array:
        """As for a single environment, from int (slots, guesses) to float64 (slots, guesses)."""
        return _checked_values(self._values, np.asarray(guesses), self._finished)

    def _follow(self, observations: Array) -> None:
        self._values.follow(observations)

    def _pay(self, actions: Any) -> tuple[Array, Info]:
        given = np.asarray(actions, object if isinstance(actions, list) else None)
        # The actions of slots that make no move may be any number.
        guesses = np.where(self._finished, 0, given).astype(np.int64)
        return np.where(self._finished, 0.0, self._values.gains(guesses)), {}


def _values_for(game: Any) -> QuickValues:
    if game.shortlister:
        raise InputError(_WHERE)
    return QuickValues(game.puzzle, game.mask)


def _checked_values(values: QuickValues, guesses: Array, over: Array) -> Array:
    if not len(values.boards):
        raise ResetNeeded("no game has begun: call reset()")
    if guesses.dtype.kind not in "iu" or guesses.shape[:-1] != over.shape:
        raise InputError(
            "guess_values takes a row of whole numbers for each game, "
            f"not {guesses.dtype} of shape {guesses.shape} for {len(over):,}"
        )
    words = len(values.puzzle.dictionary)
    if guesses.size and not 0 <= guesses.min() <= guesses.max() < words:
        raise InputError(f"a guess is a word's index, from 0 to {words - 1:,}")
    return np.where(over[:, None], 0.0, values.of_guesses(guesses))
