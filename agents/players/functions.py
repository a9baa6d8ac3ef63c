"""`as_function`, which turns an agent into a function of a raw environment's observations."""

from typing import Any

import numpy as np

from wordguess.agents.players.adapters import settings_of
from wordguess.agents.players.loading import NAMES, AgentSource, prepare
from wordguess.agents.protocol import Player
from wordguess.envs.game.board import board_space, read_board
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.candidates import BoardFollower
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State


class AgentFunction:
    """What `as_function` returns."""

    def __init__(self, player: Player, puzzle: Puzzle) -> None:
        self._player, self._puzzle = player, puzzle
        self._sizes, self._follower = board_space(puzzle).nvec, BoardFollower(puzzle)

    def __call__(self, observations: Any, masks: Any = None) -> Any:
        boards = self._checked(observations, masks)
        states = self._states(boards.reshape(-1, len(self._sizes)))
        going = [i for i, state in enumerate(states) if not state.over]
        guesses = self._player.ask_all_legal([states[i] for i in going]) if going else []
        actions = np.zeros(len(states), np.int64)
        actions[going] = [self._puzzle.dictionary.index[guess] for guess in guesses]
        return actions if boards.ndim == 2 else int(actions[0])

    def _checked(self, observations: Any, masks: Any) -> Array:
        boards, sizes = np.asarray(observations), self._sizes
        is_shaped = boards.dtype.kind in "iu" and boards.shape[-1:] == sizes.shape
        if not (is_shaped and boards.ndim <= 2 and ((boards >= 0) & (boards < sizes)).all()):
            raise InputError(
                f"the function takes the raw environment's observations, each {len(sizes)} whole "
                f"numbers within its space, not {boards.dtype} of shape {boards.shape}"
            )
        if masks is not None and np.shape(masks)[:-1] != boards.shape[:-1]:
            raise InputError("the function takes one mask for each observation, or none")
        return boards

    def _states(self, boards: Array) -> list[State]:
        """The state on each board. Equal boards share one, which a built-in agent plays once."""
        puzzle, known = self._puzzle, dict[bytes, State]()
        for board, flags in zip(boards, self._follower.flags(boards), strict=True):
            if board.tobytes() not in known:
                initial, guesses, marks = read_board(board, puzzle)
                packed = np.flatnonzero(flags.view(np.bool_)).astype(np.int32).tobytes()
                if not packed:
                    raise InputError("no answer fits one of the boards, so it is of another puzzle")
                known[board.tobytes()] = State(puzzle, initial, (*guesses,), (*marks,), packed)
        return [known[board.tobytes()] for board in boards]


def as_function(agent: AgentSource, *, env: Any) -> AgentFunction:
    """Any agent as a function from a raw environment's observations to its actions.

    It is the inverse of `FunctionAgent`, and serves as a teacher. The function takes one
    observation and returns an `int`, or an array of them and returns int64 (games,). A finished
    game gets 0. It may be given the masks too, so that it fits wherever a learner's function does,
    but the agent plays from the boards alone.

    Args:
        agent: an agent or its name; see `load`. A built-in name plays under the environment's mask.
        env: the raw environment, single or vector, whose puzzle the observations are of.

    Example:
        >>> env = gymnasium.make("wordguess:WordGuess-v0", dictionary=["bills", "bolls", "cobra"])
        >>> observation, info = env.reset(options={"target": "cobra"})
        >>> as_function("entropy", env=env)(observation)
        2
    """
    shortlister, mask, puzzle = settings_of(env)
    if shortlister:
        raise InputError("`env=` must be a raw environment, as its actions are the words")
    return AgentFunction(*prepare(agent, puzzle, mask if agent in NAMES else None))
