"""`WordGuessVectorEnv`, which steps many games at once."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled, InvalidAction, ResetNeeded
from gymnasium.spaces import Discrete, Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from wordguess.envs import render
from wordguess.envs.env import Info, JsonSpec, WordGuessEnv, check_options, checked_action
from wordguess.envs.game.errors import InputError, one_of, quoted, whole_number
from wordguess.envs.game.loading import PuzzleSource
from wordguess.envs.game.puzzle import allows_probes
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.referee import ILLEGAL, Referee, all_legal
from wordguess.envs.kernels.streams import TargetStreams
from wordguess.envs.starts import Start, checked_start

_MODES = [mode.value for mode in AutoresetMode]
_LARGE_BLOCK = 31 * 2**20


class WordGuessVectorEnv(JsonSpec, VectorEnv[Array, Array, Array]):
    """`num_envs` games of `WordGuessEnv`, all stepped by one call of compiled code.

    It returns what a `SyncVectorEnv` of single environments would. Each game has a *slot*, which
    is its row in every array.

    ## Arguments
    - `num_envs`: the number of slots.
    - `autoreset_mode`: when a finished slot begins its next game. `NEXT_STEP`: in the next step,
      which ignores its action. `SAME_STEP`: at once, leaving the end in `info["final_obs"]` and
      `info["final_info"]`. `DISABLED`: on `reset(options={"reset_mask": flags})`.
    - `max_episode_steps`: a game is truncated after this many steps.
    - All the arguments of `WordGuessEnv`.

    Example:
        >>> envs = WordGuessVectorEnv(2, ["bills", "bolls", "cobra"])
        >>> observations, info = envs.reset(options={"target": ["bills", "cobra"]})
        >>> observations, rewards, terminated, truncated, info = envs.step([1, 2])
        >>> rewards.tolist(), terminated.tolist()
        ([0.0, 150.0], [False, True])
    """

    metadata = WordGuessEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    shortlister: Any = None
    """The `Shortlister` of a features environment, and `None` in any other."""

    def __init__(
        self,
        num_envs: int = 1,
        dictionary: PuzzleSource = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **arguments: Any,
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1)
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self.autoreset_mode = AutoresetMode(one_of("autoreset_mode", mode, _MODES))
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        single = WordGuessEnv(dictionary, **arguments)
        self.puzzle, self.dictionary, self.words = single.puzzle, single.dictionary, single.words
        self.mask, self.render_mode = single.mask, single.render_mode
        self._set_spaces(single.observation_space, len(self.words))
        self._limit = None
        if max_episode_steps not in (None, -1):  # Both mean no limit in `gymnasium.make`.
            self._limit = whole_number("max_episode_steps", max_episode_steps, 1)
        self._steps = np.zeros(self.num_envs, np.int64)
        """The steps of each slot's game, which are counted only under a limit."""
        self._pool = single.start_of(None).targets
        self._streams = TargetStreams(self._pool, self.num_envs)
        self._names = np.array([*self.words, None], object).view(Objects)
        self._referee = Referee(self.puzzle, self.num_envs, allows_probes(self.mask))
        self._targets = np.full(self.num_envs, -1)
        self._finished = np.zeros(self.num_envs, np.bool_)
        self._every = ~self._finished
        # Freeing a block this large raises glibc's mmap threshold, so that the masks reuse their
        # memory from step to step instead of mapping new pages.
        np.empty(_LARGE_BLOCK, np.uint8)

    @property  # type: ignore[misc]
    def np_random(self) -> Any:
        """Each slot's generator."""
        return tuple(self._streams.stream(slot)[0] for slot in range(self.num_envs))

    @property
    def np_random_seed(self) -> Any:
        """Each slot's seed, even in an unseeded run. Pass the tuple to `reset` to replay it."""
        return tuple(self._streams.stream(slot)[1] for slot in range(self.num_envs))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """Begin every game, or those flagged in `options["reset_mask"]`.

        Slot `i` is seeded with `seed + i`, or with `seed[i]` if `seed` is a sequence.
        The options `"target"` and `"state"` take one value for all slots, or one for each.
        """
        options = check_options(options, "target", "state", "reset_mask")
        flags = self._checked_flags(options.get("reset_mask", self._every))
        slots = np.flatnonzero(flags)
        if isinstance(seed, int | np.integer):
            seed = range(seed, seed + self.num_envs)
        given = zip(slots.tolist(), self._for_slots(slots, seed, "seeds"), strict=True)
        seeds = {slot: whole_number("a seed", one, 0) for slot, one in given if one is not None}
        chosen, starts = self._starts(slots, options.get("state"), options.get("target"))
        for slot, slot_seed in seeds.items():
            self._streams.seed(slot, slot_seed)
        plain = flags.copy()
        if chosen:
            self._targets[[*chosen]], plain[[*chosen]] = [*chosen.values()], False
        for at, start in starts.items():
            self._targets[at], plain[at] = self._streams.draw_from(start.targets, at), False
        self._streams.draw(plain, self._targets)
        self._begin(flags)
        self._enter(starts)
        self._finished[flags] = False
        return self._observe(), self._info(None if flags.all() else flags)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        self._require_reset()
        if self.autoreset_mode is AutoresetMode.DISABLED and self._finished.any():
            slot = self._finished.argmax()
            raise ResetNeeded(f"slot {slot} has finished: call reset() with a reset_mask")
        guesses = self._checked_actions(actions)
        self._streams.draw(self._finished, self._targets)
        rewards, terminated = self._advance(guesses)
        truncated = self._count_step()
        finished, observations = terminated | truncated, self._observe()
        ending = self._targets_info(terminated)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and finished.any():
            last, info = at_slots(finished, observations[finished]), self._info(finished) | ending
            ending = flagged({"final_obs": last, "final_info": info}, finished)
            self._streams.draw(finished, self._targets)
            self._begin(finished)
            observations = self._observe()
        else:
            self._finished = finished
        return observations, rewards, terminated, truncated, self._info() | ending

    def action_masks(self) -> Array:
        """A fresh copy of the masks: bool (num_envs, N)."""
        self._require_reset()
        masks: Array = self._info()["action_mask"]
        return masks.view(np.bool_)

    def render(self) -> Any:
        self._require_reset()
        boards = self._referee.boards
        return tuple(render.render(game, self.puzzle, self.render_mode) for game in boards)

    def _set_spaces(self, observations: Space[Any], actions: int) -> None:
        self._actions = actions
        self.single_observation_space, self.single_action_space = observations, Discrete(actions)
        self.observation_space = batch_space(observations, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _starts(
        self, slots: Array, states: Any, words: Any
    ) -> tuple[dict[int, int], dict[int, Start]]:
        """The target of each slot that is given only that, and the start of each given a state."""
        chosen, starts, known = dict[int, int](), dict[int, Start](), dict[tuple[int, int], Start]()
        if states is None and words is None:
            return chosen, starts
        given = self._for_slots(slots, states, "states"), self._for_slots(slots, words, "targets")
        for slot, state, word in zip(slots.tolist(), *given, strict=True):
            if state is not None:
                key = id(state), id(word)  # One value for all slots is checked once.
                if key not in known:
                    known[key] = checked_start(self.puzzle, self._pool, state, word)
                starts[slot] = known[key]
            elif word is not None:
                chosen[slot] = self.puzzle.find_target(word)
        return chosen, starts

    def _begin(self, flags: Array) -> None:
        self._referee.advance(flags, self._targets, np.full(self.num_envs, ILLEGAL))
        self._steps[flags] = 0

    def _enter(self, starts: dict[int, Start]) -> None:
        """Play the guesses that lead from each slot's opening to its given state."""
        for slot, start in starts.items():
            for guess in start.guesses:
                self._referee.play(int(self._targets[slot]), guess, slot)

    def _advance(self, actions: Array) -> tuple[Array, Array]:
        """Restart finished slots and play in the others. Returns the rewards and `terminated`."""
        return self._referee.advance(self._finished, self._targets, actions)

    def _require_reset(self) -> None:
        if self._targets[0] < 0:
            raise ResetNeeded("no game has begun: call reset()")

    def _checked_flags(self, flags: Any) -> Array:
        shape = (self.num_envs,)
        if not isinstance(flags, np.ndarray) or flags.dtype != np.bool_:
            raise InputError(f"the reset_mask must be a NumPy array of bool, not {quoted(flags)}")
        if flags.shape != shape:
            raise InputError(f"the reset_mask must have shape {shape}, not {flags.shape}")
        if not flags.any():
            raise InputError("the reset_mask must flag at least one slot")
        if not flags.all():
            self._require_reset()
        return flags.copy()

    def _for_slots(self, slots: Array, values: Any, name: str) -> list[Any]:
        """The value for each of `slots`. `values` is one value for all, or `num_envs` of them."""
        if isinstance(values, str) or not hasattr(values, "__len__"):
            return [values] * len(slots)
        if len(values) != self.num_envs:
            raise InputError(f"expected {self.num_envs} {name}, not {len(values)}")
        return [values[slot] for slot in slots.tolist()]

    def _checked_actions(self, actions: Any) -> Array:
        """The actions as int64 (num_envs,). A finished slot's action may be anything."""
        given = np.asarray(actions, object if isinstance(actions, list) else None)
        if given.shape != (shape := (self.num_envs,)):
            raise InvalidAction(f"the actions must have shape {shape}, not {given.shape}")
        words = self._actions
        if given.dtype.kind in "iu":
            guesses = given.astype(np.int64)
            if all_legal(guesses, words):
                return guesses
        guesses = np.zeros(self.num_envs, np.int64)
        guesses[~self._finished] = [checked_action(each, words) for each in given[~self._finished]]
        return guesses

    def _count_step(self) -> Array:
        """Count a step in each slot that played, and return `truncated`."""
        if self._limit is None:
            return np.zeros(self.num_envs, np.bool_)
        self._steps = np.where(self._finished, 0, self._steps + 1)
        return self._steps >= self._limit

    def _observe(self) -> Array:
        if self.render_mode == "human":
            self.render()
        return self._referee.boards.copy()

    def _info(self, flags: Array | None = None) -> Info:
        """The `info` with the action masks. Given `flags`, the other slots' masks are zeros."""
        given = self._every if flags is None else flags
        return {"action_mask": self._referee.masks(flags), "_action_mask": given.copy()}

    def _targets_info(self, over: Array) -> Info:
        if not np.count_nonzero(over):
            return {}
        names = self._names.take(np.where(over, self._targets, -1))
        return {"target": names, "_target": over.copy()}


class Objects(np.ndarray[Any, Any]):
    """An object array with a word, a tuple of words, an observation or `None` for each slot.

    `NumpyToTorch` and similar wrappers raise on a plain object array. With this subclass they
    convert the observations and leave the words as they are.
    """


def flagged(info: Info, flags: Array) -> Info:
    """`info` with a twin `_key` for each key, which flags the slots that have a value."""
    return info | {f"_{key}": flags.copy() for key in info}


def at_slots(flags: Array, values: Any) -> Objects:
    """An object array with `values` in the flagged slots, and `None` in the others."""
    objects = np.empty(len(flags), object)
    objects[flags] = np.fromiter(values, object)
    return objects.view(Objects)


# If this import fails, Gymnasium's conversion wrappers are unavailable too, so nothing is lost.
with contextlib.suppress(ImportError, DependencyNotInstalled):
    from gymnasium.wrappers.array_conversion import array_conversion

    @array_conversion.register(Objects)
    def _convert(objects: Objects, *args: Any, **kwargs: Any) -> Objects:
        converted = objects.copy()
        for slot, value in enumerate(objects):
            if not isinstance(value, str | tuple | None):
                converted[slot] = array_conversion(value, *args, **kwargs)
        return converted
