"""`WordGuessEnv`, the Gymnasium environment for one game at a time, and what the others share."""

import copy
import os
from enum import Enum
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.spaces import Discrete

from wordguess.envs import render
from wordguess.envs.game import board
from wordguess.envs.game.dictionary import WordSource
from wordguess.envs.game.errors import InputError, one_of, quoted
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.naming import arguments_for
from wordguess.envs.game.puzzle import CONSISTENT, Puzzle, allows_probes
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.referee import Referee
from wordguess.envs.starts import Start, checked_start

_PUZZLE_ARGUMENTS = ("dictionary", "answers", "odds", "past", "rules", "lists", "puzzle")
Info = dict[str, Any]


class JsonSpec:
    """Keeps an environment's spec as JSON values, so that Minari and others can rebuild it."""

    puzzle: Puzzle
    _spec: Any = None

    @property
    def spec(self) -> Any:
        return self._spec

    @spec.setter
    def spec(self, spec: Any) -> None:
        self._spec = copy.copy(spec)
        if spec is not None:
            self._spec.kwargs = self._as_json(spec.kwargs)

    def _as_json(self, arguments: dict[str, Any]) -> dict[str, Any]:
        plain = {name: _plain(value) for name, value in arguments.items()}
        if not isinstance(targets := plain.get("targets"), str | None):
            words = self.puzzle.read_targets(targets, plain.get("skip_invalid", False))
            plain["targets"] = words and words.words
        if all(isinstance(plain.get(name), str | None) for name in _PUZZLE_ARGUMENTS):
            return plain
        others = {name: value for name, value in plain.items() if name not in _PUZZLE_ARGUMENTS}
        return others | arguments_for(self.puzzle)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.integer):
        return int(value)
    return value.value if isinstance(value, Enum) else value


def check_options(options: Info | None, *known: str) -> Info:
    """The `options` of `reset` as a dict. Raises `InputError` for a key that is not `known`."""
    for key in options or ():
        if key not in known:
            raise InputError(f"unknown option {quoted(key)}; reset takes {', '.join(known)}")
    return options or {}


def checked_action(action: Any, words: int) -> int:
    try:
        return range(words).index(action.__index__())
    except (AttributeError, TypeError, ValueError):
        raise InvalidAction(f"{quoted(action)} is not in {Discrete(words)}") from None


class WordGuessEnv(JsonSpec, gymnasium.Env[Array, Any]):
    """Find a five-letter word in five guesses, given its first letter.

    The figures below are for the contest's game. `Wordle-v0` is this class with Wordle's rules.

    ## Actions
    `Discrete(N)`: an index into `words`. A masked-out word is still a legal guess. In hard mode,
    a guess that breaks a hint ends the game with 0 points.

    ## Observations
    `MultiDiscrete`, int16 (52,): the first letter (a = 0), the guesses left, 25 letters
    (0 unplayed, a = 1) and 25 marks (0 unplayed, 1 blank, 2 silver, 3 gold), guess by guess.

    ## Start
    The target is drawn from `targets` by its odds, or set by `options={"target": word}`.
    `options={"state": "c tares -ss--"}` begins in that state, with one of its candidates.

    ## Rewards
    150, 120, 100, 90 or 85 on a win at that guess; otherwise 0.

    ## End
    Terminated on a win or after the fifth guess; never truncated.

    ## Info
    `action_mask`, int8 (N,), always; `target` once the game is over.

    ## Arguments
    - `puzzle`: a `Puzzle`, which has the rules and the word lists. In its place you can give the
      arguments of `load_puzzle`, such as `dictionary`, `answers`, `odds`, `rules` and `length`.
    - `targets`: the answers that targets are drawn from, as a path or a sequence. Masks ignore it.
    - `split`: `"train"` or `"test"`, to draw from a fixed nine tenths of the targets or the rest.
    - `mask`: `"consistent"` (the default) allows the words that can still be the target, and
      `"dictionary"` allows every legal word.
    - `render_mode`: `"ansi"`, `"human"` or `"rgb_array"`.

    Example:
        >>> env = WordGuessEnv(["bills", "bolls", "cobra"])
        >>> observation, info = env.reset(options={"target": "bolls"})
        >>> info["action_mask"].tolist()
        [1, 1, 0]
        >>> observation, reward, terminated, _, info = env.step(env.words.index("bolls"))
        >>> reward, terminated, info["target"]
        (150.0, True, 'bolls')
    """

    metadata = {"render_modes": list(render.MODES), "render_fps": 2}  # noqa: RUF012
    shortlister: Any = None
    """The `Shortlister` of a features environment, and `None` in any other."""
    games_begun = 0
    """The number of resets, by which a wrapper sees that one inside it has begun a new game."""

    def __init__(
        self,
        dictionary: PuzzleSource = None,
        *,
        targets: WordSource = None,
        split: str | None = None,
        mask: str = CONSISTENT,
        render_mode: str | None = None,
        **lists: Unpack[PuzzleOptions],
    ) -> None:
        self.puzzle = load_puzzle(dictionary, **lists)
        self.dictionary = self.puzzle.dictionary
        self.words = self.dictionary.words
        self.mask, self.render_mode = mask, render_mode
        if render_mode is not None:
            one_of("the render mode", render_mode, render.MODES)
        self.action_space = Discrete(len(self.words))
        self.observation_space = board.board_space(self.puzzle)
        chosen = self.puzzle.read_targets(targets, lists.get("skip_invalid", False))
        self._usual_start = Start(None, self.puzzle.urn(self.puzzle.select(chosen, split)))
        self._referee = Referee(self.puzzle, probes=allows_probes(mask))
        self._target = -1
        self._over = True

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        start = self.start_of(options) if options else self._usual_start
        super().reset(seed=seed)
        self.games_begun += 1
        self._target, self._over = int(start.targets.draw(self.np_random)), False
        self._referee.begin(self._target)
        for guess in start.guesses if start.state else ():
            self._referee.play(self._target, guess)
        return self._observe()

    def start_of(self, options: Info | None) -> Start:
        """Check the options of `reset`, and return where they would begin a game."""
        options = check_options(options, "target", "state")
        for name, value in options.items():
            if isinstance(value, list | tuple | np.ndarray):
                raise InputError(
                    f"one game takes one {name}, not {len(value)}; only the native vector "
                    'environment takes one for each slot, so leave out `vectorization_mode="sync"`'
                )
        return checked_start(
            self.puzzle, self._usual_start.targets, options.get("state"), options.get("target")
        )

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        if self._over:
            raise ResetNeeded("no game is in progress: call reset()")
        guess = checked_action(action, len(self.words))
        reward, self._over, _ = self._referee.play(self._target, guess)
        observation, info = self._observe()
        return observation, float(reward), self._over, False, info

    def forfeit(self) -> Info:
        """End the game as an illegal guess does, and return the final info."""
        self._require_reset()
        self._over = True
        return self._observe()[1]

    def action_masks(self) -> Array:
        """A fresh copy of the mask: bool (N,)."""
        self._require_reset()
        return self._referee.mask().view(np.bool_)

    def render(self) -> Any:
        self._require_reset()
        return render.render(self._referee.boards[0], self.puzzle, self.render_mode)

    def _require_reset(self) -> None:
        if self._target < 0:
            raise ResetNeeded("no game has begun: call reset()")

    def _observe(self) -> tuple[Array, Info]:
        info: Info = {"action_mask": self._referee.mask()}
        if self._over:
            info["target"] = self.words[self._target]
        if self.render_mode == "human":
            self.render()
        return self._referee.boards[0].copy(), info
