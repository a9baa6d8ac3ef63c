"""Where an agent gets its `State`, and a cache of what it works out for each."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from wordguess.envs.game.board import DTYPE, Board, read_board
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.puzzle import Puzzle, load_puzzle
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State as State
from wordguess.envs.state import StateKey

Result = TypeVar("Result")


def widened_state(board: Board, puzzle: Puzzle) -> State:
    """The state of a game that was played elsewhere, whose answers may not be the puzzle's.

    The candidates are the puzzle's answers if any fits the board. If none does, they are all the
    dictionary words that fit, and the state gets a wider puzzle in which every word is an answer.
    """
    try:
        return State.start(board.initial, puzzle).replay(board.guesses, board.marks)[-1]
    except InputError:
        wider = load_puzzle(puzzle.dictionary, puzzle.rules, puzzle.dictionary)
        return State.start(board.initial, wider).replay(board.guesses, board.marks)[-1]


def openings(puzzle: Puzzle) -> list[State]:
    """The states in which a game can begin."""
    return [State.start(initial, puzzle) for initial in puzzle.initials]


def state_from_observation(observation: Array, puzzle: Puzzle) -> State:
    """The `State` that an observation of `WordGuess-v0` or `Wordle-v0` shows.

    Args:
        observation: one observation, under either mask.
        puzzle: the environment's puzzle, `env.unwrapped.puzzle`.

    Example:
        >>> env = gymnasium.make("wordguess:WordGuess-v0", dictionary=["bills", "bolls", "cobra"])
        >>> observation, info = env.reset(options={"target": "bolls"})
        >>> state_from_observation(observation, env.unwrapped.puzzle).candidates
        ('bills', 'bolls')
    """
    puzzle = load_puzzle(puzzle)
    initial, guesses, marks = read_board(np.asarray(observation, DTYPE), puzzle)
    return State.start(initial, puzzle).replay(guesses, marks)[-1]


class StateCache:
    """Results by a state and an extra key. It keeps the latest `capacity`, and holds no puzzle."""

    def __init__(self, capacity: int) -> None:
        # Each entry is a box that is filled later, so that the standard cache can do the rest.
        self._box = lru_cache(capacity)(lambda *name: [None])

    def find(self, key: StateKey, extra: Hashable) -> Any:
        return self._box(key.puzzle.fingerprint, *key[1:], extra)[0]

    def put(self, key: StateKey, extra: Hashable, value: Result) -> Result:
        self._box(key.puzzle.fingerprint, *key[1:], extra)[0] = value
        return value
