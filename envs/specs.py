"""Keeping an environment's spec serialisable as JSON, so that Minari and others can rebuild it."""

import copy
import os
from enum import Enum
from typing import Any

import numpy as np

from wordguess.envs.game.identity import arguments_for
from wordguess.envs.game.puzzle import Puzzle

_PUZZLE_ARGUMENTS = ("dictionary", "answers", "rules", "lists", "puzzle")


class JsonSpec:
    """A mixin that turns the arguments in the spec from `gymnasium.make` into JSON values."""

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
