"""The observation: one game as a row of int16.

It holds the first letter, the guesses left, the letters of all guesses, and then their marks.
`INITIAL`, `LEFT` and `LETTERS` are the offsets of the first three.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import MultiDiscrete

from wordguess.envs.game.dictionary import MAX_LETTERS
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.marks import SYMBOLS
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.jit import Array

INITIAL, LEFT, LETTERS = 0, 1, 2
DTYPE: Any = np.int16
"""Not int8, in which SB3 would overflow as it adds up the space's sizes."""
_LETTER_CELLS = bytes(range(1, MAX_LETTERS + 1)).ljust(256, b"\0")
_MARK_CELLS = bytes.maketrans(f" {''.join(SYMBOLS)}".encode(), bytes(range(4)))


class Board(NamedTuple):
    """An observation decoded into strings."""

    initial: str
    """The target's first letter, or `""` if the rules do not tell it."""
    guesses: Sequence[str]
    marks: Sequence[str]

    def describe(self) -> str:
        rows = zip(self.guesses, self.marks, strict=True)
        return " ".join([self.initial, *(f"{guess} {marks}" for guess, marks in rows)]).lstrip()


def board_size(puzzle: Puzzle) -> int:
    return LETTERS + 2 * _cells(puzzle)


def board_space(puzzle: Puzzle) -> MultiDiscrete:
    letters, cells = len(puzzle.dictionary.alphabet), _cells(puzzle)
    head = [letters if puzzle.rules.tells_initial else 1, puzzle.rules.max_guesses + 1]
    return MultiDiscrete(head + [letters + 1] * cells + [len(SYMBOLS) + 1] * cells, DTYPE)


def read_board(board: Array, puzzle: Puzzle) -> Board:
    if len(board) != board_size(puzzle):
        raise InputError(
            f"an observation under the {puzzle.rules.name} rules has {board_size(puzzle)} "
            f"numbers, not {len(board)}"
        )
    cells, alphabet = board.tolist(), puzzle.dictionary.alphabet
    played = puzzle.rules.max_guesses - cells[LEFT]

    def rows(first: int, symbols: Sequence[str]) -> list[str]:
        text = "".join(symbols[cell - 1] for cell in cells[first : first + played * puzzle.length])
        return [text[i : i + puzzle.length] for i in range(0, len(text), puzzle.length)]

    initial = puzzle.initial_of(alphabet[cells[INITIAL]])
    guesses = rows(LETTERS, alphabet)
    if puzzle.dictionary.joins_finals:  # The board stores a final form as its usual shape.
        guesses = [puzzle.dictionary.spelled(guess) or guess for guess in guesses]
    return Board(initial, guesses, rows(LETTERS + _cells(puzzle), SYMBOLS))


def write_boards(games: Sequence[Board], puzzle: Puzzle) -> Array:
    """The inverse of `read_board`, for many games: int16 (games, cells)."""
    cells, words = _cells(puzzle), puzzle.dictionary
    alphabet, turns, rows = words.alphabet, puzzle.rules.max_guesses, list[bytes]()
    for initial, guesses, marks in games:
        rows += (
            bytes((alphabet.index(initial), turns - len(guesses))),
            words.numbers("".join(guesses)).translate(_LETTER_CELLS).ljust(cells, b"\0"),
            "".join(marks).encode().translate(_MARK_CELLS).ljust(cells, b"\0"),
        )
    return np.frombuffer(b"".join(rows), np.uint8).astype(DTYPE).reshape(len(games), -1)


def _cells(puzzle: Puzzle) -> int:
    return puzzle.rules.max_guesses * puzzle.length
