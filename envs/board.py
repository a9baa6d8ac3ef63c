"""The observation: one game as int16 (52,)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import MultiDiscrete

from wordguess.envs.jit import Array
from wordguess.envs.rules import (
    ALPHABET,
    MAX_GUESSES,
    SYMBOLS,
    WORD_LENGTH,
)

INITIAL, LEFT, LETTERS = 0, 1, 2
CELLS = MAX_GUESSES * WORD_LENGTH
SIZE = LETTERS + 2 * CELLS
DTYPE: Any = np.int16
"""Not int8, in which SB3 would overflow as it adds up the space's sizes."""


def board_space() -> MultiDiscrete:
    cells = [len(ALPHABET) + 1] * CELLS + [len(SYMBOLS) + 1] * CELLS
    return MultiDiscrete([len(ALPHABET), MAX_GUESSES + 1, *cells], DTYPE)


def read_board(board: Array) -> tuple[str, list[str], list[str]]:
    """The initial letter, the guesses and their marks."""
    cells = board.tolist()
    played = MAX_GUESSES - cells[LEFT]

    def rows(first: int, symbols: Sequence[str]) -> list[str]:
        text = "".join(symbols[cell - 1] for cell in cells[first : first + played * WORD_LENGTH])
        return [text[i : i + WORD_LENGTH] for i in range(0, len(text), WORD_LENGTH)]

    return ALPHABET[cells[INITIAL]], rows(LETTERS, ALPHABET), rows(LETTERS + CELLS, SYMBOLS)


def write_board(initial: str, guesses: Sequence[str], marks: Sequence[str]) -> Array:
    """The inverse of `read_board`."""
    board = np.zeros(SIZE, DTYPE)
    board[INITIAL], board[LEFT] = ALPHABET.index(initial), MAX_GUESSES - len(guesses)
    for cell, (letter, mark) in enumerate(zip("".join(guesses), "".join(marks), strict=True)):
        board[LETTERS + cell] = ALPHABET.index(letter) + 1
        board[LETTERS + CELLS + cell] = SYMBOLS.index(mark) + 1
    return board
