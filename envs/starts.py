"""Where a game begins: at an opening, or in a state that a user gives."""

from typing import NamedTuple

import numpy as np

from wordguess.envs.game.board import Board
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.loading import load_puzzle
from wordguess.envs.game.odds import Urn
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.state import State, parse_board

StateSource = State | str | None


class Start(NamedTuple):
    state: State | None
    """The state in which the game begins, or `None` for its target's opening."""
    targets: Urn
    """The words that the target is drawn from."""

    @property
    def guesses(self) -> list[int]:
        """The dictionary indices of the guesses that lead to the state."""
        state = self.state
        return [state.dictionary.index[guess] for guess in state.guesses] if state else []


def checked_start(
    puzzle: Puzzle, pool: Urn, state: StateSource, target: str | None = None
) -> Start:
    """The start of a game whose target is `target`, or else a word of `pool` that fits the state.

    Raises `InputError` if no game can begin so.
    """
    if target is not None:
        pool = puzzle.urn(np.array([puzzle.find_target(target)]))
    if state is None:
        return Start(None, pool)
    state = playable_state(state, puzzle)
    fitting = np.intersect1d(pool.words, state.indices, assume_unique=True)
    if not len(fitting):
        lacking = "none of the chosen targets is" if target is None else f"{quoted(target)} is not"
        raise InputError(f"{lacking} a candidate at '{state.describe()}'")
    return Start(state, puzzle.urn(fitting))


def playable_state(source: State | str, puzzle: Puzzle) -> State:
    """The state that `source` describes, if legal guesses lead to it and the game goes on."""
    if not isinstance(source, State | str):
        raise InputError(
            f"a state is a State or a text such as 'c tares -ss--', not {quoted(source)}"
        )
    if isinstance(source, State) and source.puzzle != puzzle:
        raise InputError(f"the state '{source.describe()}' has other rules or word lists")
    board = source.board if isinstance(source, State) else parse_board(source, puzzle)
    state = State.start(board.initial, puzzle)
    for number, (guess, row) in enumerate(zip(board.guesses, board.marks, strict=True), 1):
        try:
            state = state.after(guess, row)
            state.require_unfinished()
        except InputError as error:
            raise InputError(f"guess {number} of the state, {quoted(guess)}: {error}") from None
    return state


def widened_state(board: Board, puzzle: Puzzle) -> State:
    """The state of a game that was played elsewhere, whose answers may not be the puzzle's.

    The candidates are the puzzle's answers if any fits the board. If none does, they are all the
    dictionary words that fit, and the state gets a wider puzzle in which every word is an answer
    and all are equally likely.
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
