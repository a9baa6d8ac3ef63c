"""What the reward wrappers share: which steps are moves, and where the points go in `info`."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv, VectorWrapper

from wordguess.envs.env import Info
from wordguess.envs.game.errors import InputError
from wordguess.envs.kernels.jit import Array
from wordguess.envs.vector import flagged


class _Placed:
    """Checks that a reward wrapper is put around an environment that it can read."""

    WHERE: ClassVar[str]
    """The message for a wrapper that is put around anything else."""
    NO_MOVE: ClassVar[Info] = {"points": 0.0}
    """The keys of `info` that describe a move, with their values where none was made."""

    def _unchanged_game(self, env: Any, kinds: Any) -> Any:
        """The environment inside all wrappers. It has to be one of `kinds`, with its own spaces."""
        game, spaces = env.unwrapped, (env.observation_space, env.action_space)
        if not isinstance(game, kinds) or spaces != (game.observation_space, game.action_space):
            raise InputError(self.WHERE)
        return game

    def _require_plain(self, observation: object) -> None:
        """Refuse to go around a wrapper such as `NumpyToTorch`, which keeps the spaces."""
        if not isinstance(observation, str | np.ndarray):
            raise InputError(f"{self.WHERE}, but its observation is a {type(observation).__name__}")


class MoveReward(_Placed, gymnasium.Wrapper[Any, Any, Any, Any], ABC):
    """Pays each move of a single environment by `_pay`."""

    def __init__(self, env: Any, kinds: Any) -> None:
        self._game = self._unchanged_game(env, kinds)
        super().__init__(env)

    @abstractmethod
    def _follow(self, observation: Any, info: Info) -> None:
        """Take note of the state that the game has reached."""

    @abstractmethod
    def _pay(self, action: Any, over: bool, info: Info) -> tuple[float, Info]:
        """The reward for the move that was made in the noted state, and more keys for `info`."""

    def _labels(self, over: bool) -> Info:
        """The keys of `info` that describe the noted state."""
        return {}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._require_plain(observation)
        self._follow(observation, info)
        return observation, info | self.NO_MOVE | self._labels(False)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        games = self._game.games_begun
        observation, points, over, truncated, info = self.env.step(action)
        # Gymnasium's `Autoreset` spends the step after a game's end on beginning the next game.
        is_move = self._game.games_begun == games
        reward, added = self._pay(action, over, info) if is_move else (0.0, self.NO_MOVE)
        self._follow(observation, info)
        info = info | {"points": points} | added | self._labels(over)
        return observation, reward, over, truncated, info


class VectorMoveReward(_Placed, VectorWrapper, ABC):
    """The vector form, which equals a `SyncVectorEnv` of single environments in the wrapper."""

    def __init__(self, env: VectorEnv[Any, Any, Any], kinds: Any) -> None:
        self._game = self._unchanged_game(env, kinds)
        super().__init__(env)
        self._every = np.ones(self.num_envs, np.bool_)
        self._finished = ~self._every
        """The slots whose game has ended, and whose next step therefore is no move."""

    @abstractmethod
    def _follow(self, observations: Array) -> None:
        """Take note of the states that the games have reached."""

    @abstractmethod
    def _pay(self, actions: Any) -> tuple[Array, Info]:
        """The rewards for the moves that were made in the noted states, and keys for `info`."""

    def _labels(self, going: Array, final_obs: Array | None = None) -> Info:
        """The keys of `info` that describe the noted states, or else those of `final_obs`.

        Only the games that are `going` have not ended.
        """
        return {}

    def action_masks(self) -> Array:
        masks: Array = self._game.action_masks()
        return masks

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Array, Info]:
        observations, info = self.env.reset(seed=seed, options=options)
        self._require_plain(observations)
        begun = info["_action_mask"]  # This flags the slots that were reset.
        self._follow(observations)
        self._finished &= ~begun
        return observations, info | _for_slots(begun, self.NO_MOVE | self._labels(begun))

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        observations, points, over, truncated, info = self.env.step(actions)
        rewards, added = self._pay(actions)
        moves, begun = {"points": points} | added, info.get("_final_info")
        self._follow(observations)
        if begun is None:
            self._finished = over | truncated
            info |= flagged(moves | self._labels(~over), self._every)
        else:  # The finished games' moves go in `final_info`, as their slots have begun new ones.
            last = self._labels(begun & ~over, info["final_obs"])
            info["final_info"] |= _for_slots(begun, moves | last)
            moves = {key: np.where(begun, self.NO_MOVE[key], moves[key]) for key in moves}
            info |= flagged(moves | self._labels(self._every), self._every)
        return observations, rewards, over, truncated, info


def _for_slots(given: Array, info: Info) -> Info:
    """The keys for the `given` slots, with zeros in the others."""
    return flagged({key: value * given for key, value in info.items()}, given)
