"""`MaskInObservation`, for the libraries that look for the mask in the observation."""

from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiDiscrete, flatten, flatten_space
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space

from wordguess.envs.env import Info
from wordguess.envs.game.board import board_space
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.kernels.candidates import BoardFollower
from wordguess.envs.kernels.jit import Array, kernel
from wordguess.envs.vector import at_slots

CANDIDATES = "candidates"

Packed = dict[str, Array]


class MaskInObservation(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Makes the observation a `Dict` that holds the action mask too.

    A single environment's `info["target"]` is `""` until the game is over, because Tianshou and
    Minari need the same keys at every step.

    Args:
        env: a single or a vector environment. Give the other arguments by keyword.
        observation_key: the key of the original observation; `"observation"` by default.
        mask_key: the key of the mask; `"action_mask"` by default.
        flat: make the observation a float32 vector. The board becomes one-hot.
        candidates: add the candidates' flags under `"candidates"`, whatever the mask is.
        mask_dtype: the dtype of the mask and the flags; int8 by default, or float32 if `flat`.

    Example:
        >>> env = gymnasium.make("wordguess:WordGuess-v0", dictionary=["bills", "cobra"])
        >>> env = MaskInObservation(env, mask_key="mask")
        >>> observation, info = env.reset(options={"target": "cobra"})
        >>> observation["observation"].shape, observation["mask"].tolist()
        ((52,), [0, 1])
    """

    def __new__(cls, env: Any = None, **options: Any) -> Any:
        if isinstance(env, VectorEnv):
            return _VectorMaskInObservation(env, **options)
        return super().__new__(cls)

    def __init__(self, env: Any, **options: Any) -> None:
        if options.get("mask_dtype") is not None:  # A JSON spec can hold only the dtype's name.
            options["mask_dtype"] = np.dtype(options["mask_dtype"]).name
        RecordConstructorArgs.__init__(self, **options)
        super().__init__(env)
        self._packer = _Packer(env, **options)
        self.observation_space = self._packer.space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Packed, Info]:
        return self._observe(*self.env.reset(seed=seed, options=options))

    def step(self, action: Any) -> tuple[Packed, SupportsFloat, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        packed, info = self._observe(observation, info)
        return packed, reward, terminated, truncated, info

    def _observe(self, observation: Array, info: Info) -> tuple[Packed, Info]:
        return self._packer.one(observation, info["action_mask"]), {"target": ""} | info


class _VectorMaskInObservation(VectorWrapper):
    def __init__(self, env: VectorEnv[Any, Any, Any], **options: Any) -> None:
        super().__init__(env)
        self._packer, self._final_packer = _Packer(env, **options), _Packer(env, **options)
        self.single_observation_space = self._packer.space
        self.observation_space = batch_space(self._packer.space, self.num_envs)
        self._masks = np.empty(0)

    def action_masks(self) -> Array:
        return self._masks.astype(np.bool_)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Packed, Info]:
        observations, info = self.env.reset(seed=seed, options=options)
        masks, given = info["action_mask"], info["_action_mask"]
        # After a `reset_mask`, the info has masks only for the slots that were reset.
        self._masks = masks if given.all() else np.where(given[:, None], masks, self._masks)
        return self._packer.many(observations, self._masks), info

    def step(self, actions: Any) -> tuple[Packed, Any, Any, Any, Info]:
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        self._masks = info["action_mask"]
        if "final_obs" in info:
            ended = info["_final_obs"]
            boards = np.stack(list(info["final_obs"][ended]))
            finals = self._final_packer.many(boards, info["final_info"]["action_mask"][ended])
            rows = zip(*finals.values(), strict=True)
            info["final_obs"] = at_slots(ended, [dict(zip(finals, r, strict=True)) for r in rows])
        return self._packer.many(observations, self._masks), rewards, terminated, truncated, info


class _Packer:
    """Packs observations with their masks, as the wrapper's arguments ask."""

    def __init__(
        self,
        env: Any,
        observation_key: str = "observation",
        mask_key: str = "action_mask",
        flat: bool = False,
        candidates: bool = False,
        mask_dtype: Any = None,
    ) -> None:
        puzzle, single = attribute_of(env, "puzzle"), "single_" * isinstance(env, VectorEnv)
        observations = getattr(env, f"{single}observation_space")
        actions = getattr(env, f"{single}action_space")
        if not isinstance(actions, Discrete):
            raise InputError(f"a mask needs Discrete actions, not {type(actions).__name__}")
        if candidates and observations != board_space(puzzle):
            raise InputError("the candidates' flags need the raw environment's own observations")
        self._keys = [observation_key, mask_key, *[CANDIDATES] * bool(candidates)]
        if len(set(self._keys)) < len(self._keys):
            raise InputError(f"the keys must differ, unlike {quoted(self._keys)}")
        self._inner, self._flat = observations, flat
        self._one_hot_offsets, self._width = None, 0
        if isinstance(observations, MultiDiscrete):
            sizes = observations.nvec.ravel()
            self._one_hot_offsets = np.cumsum(sizes) - sizes - observations.start.ravel()
            self._width = sizes.sum(dtype=np.int64)
        self._candidates = BoardFollower(puzzle) if candidates else None
        self._dtype = mask_dtype or (np.float32 if flat else np.int8)
        if flat:
            box: Any = flatten_space(observations)
            observations = Box(box.low.astype(np.float32), box.high.astype(np.float32))
        flags = [Box(0, 1, (int(actions.n),), self._dtype) for _ in self._keys[1:]]
        self.space: Any = Dict(dict(zip(self._keys, [observations, *flags], strict=True)))

    def one(self, observation: Array, mask: Array) -> Packed:
        return {key: rows[0] for key, rows in self.many(observation[None], mask[None]).items()}

    def many(self, observations: Array, masks: Array) -> Packed:
        flags = [masks, self._candidates.flags(observations)] if self._candidates else [masks]
        if self._flat:
            observations = self._flattened(observations)
        values = [observations, *(each.astype(self._dtype, copy=False) for each in flags)]
        return dict(zip(self._keys, values, strict=True))

    def _flattened(self, observations: Array) -> Array:
        """Gymnasium's `flatten`, for all the rows at once."""
        if isinstance(self._inner, Box):
            return observations.reshape(len(observations), -1).astype(np.float32)
        if self._one_hot_offsets is None:
            return np.array([flatten(self._inner, row) for row in observations], np.float32)
        flat = np.zeros((len(observations), self._width), np.float32)
        _write_one_hot(observations.reshape(len(flat), -1), self._one_hot_offsets, flat)
        return flat


@kernel
def _write_one_hot(cells: Array, offsets: Array, flat: Array) -> None:
    for row in range(len(cells)):
        for i in range(len(offsets)):
            # Unsigned and capped, so that a value outside its space cannot write outside the row.
            flat[row, min(np.uint64(offsets[i] + cells[row, i]), np.uint64(flat.shape[1] - 1))] = 1


def attribute_of(env: Any, name: str) -> Any:
    """An attribute of the game inside any environment: single, vector or wrapped."""
    if isinstance(env, gymnasium.Env):
        return env.get_wrapper_attr(name)
    vector = getattr(env, "unwrapped", env)  # Gymnasium's own, and SB3's, have `get_attr`.
    return vector.get_attr(name)[0] if hasattr(vector, "get_attr") else getattr(vector, name)
