"""Where an agent gets its `State`."""

import numpy as np

from wordguess.envs.game.board import DTYPE, Board, read_board
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.puzzle import Puzzle, load_puzzle
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State as State


def widened_state(board: Board, puzzle: Puzzle) -> State:
    """The state of a game that was played elsewhere, whose answers may not be the puzzle's.

    The candidates are the puzzle's answers if any fits the board. If none does, they are all the
    dictionary words that fit, and the state gets a wider puzzle in which every word is an answer.
    """
    try:
        return State.on_board(board, puzzle)
    except InputError:
        return State.on_board(
            board, load_puzzle(puzzle.dictionary, puzzle.rules, puzzle.dictionary)
        )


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
    return State.on_board(read_board(np.asarray(observation, DTYPE), puzzle), puzzle)
