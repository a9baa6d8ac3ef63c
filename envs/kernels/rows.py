"""How kernels read and write guesses and marks in `boards`, int16 (slots, cells)."""

import numpy as np

from wordguess.envs.game.board import DTYPE, LEFT, LETTERS
from wordguess.envs.game.marks import DIGITS, MARKS, SYMBOLS
from wordguess.envs.game.words import WORD_LENGTH
from wordguess.envs.kernels.feedback import Five
from wordguess.envs.kernels.jit import Array, as_int, inlined, kernel

_CELLS = np.array([[SYMBOLS.index(mark) + 1 for mark in marks] for marks in MARKS], DTYPE)
"""The five mark cells of the board for each code: 1 blank, 2 silver, 3 gold."""


@inlined
def turns_of(boards: Array) -> int:
    """The number of guesses that a game allows, worked out from the boards' width."""
    return as_int(boards.shape[1] - LETTERS) // (2 * WORD_LENGTH)


@inlined
def guesses_made(boards: Array, slot: int) -> int:
    return turns_of(boards) - as_int(boards[slot, LEFT])


@inlined
def row_at(boards: Array, slot: int, turn: int) -> tuple[Five, int]:
    """The letter numbers of a slot's guess at `turn`, and the code of its marks."""
    at, code = LETTERS + turn * WORD_LENGTH, 0
    for place in range(WORD_LENGTH):
        cell = np.uint64(at + turns_of(boards) * WORD_LENGTH + place)
        code += (as_int(boards[slot, cell]) - 1) * DIGITS[place]
    a, b, c = boards[slot, at] - 1, boards[slot, at + 1] - 1, boards[slot, at + 2] - 1
    return (a, b, c, boards[slot, at + 3] - 1, boards[slot, at + 4] - 1), code


@inlined
def add_row(boards: Array, slot: int, guess: Five, code: int) -> int:
    """Write a guess and its marks, and return its turn."""
    turn = guesses_made(boards, slot)
    for place in range(WORD_LENGTH):
        cell = np.uint64(LETTERS + turn * WORD_LENGTH + place)
        boards[slot, cell] = guess[place] + 1
        boards[slot, cell + np.uint64(turns_of(boards) * WORD_LENGTH)] = _CELLS[code, place]
    boards[slot, LEFT] -= 1
    return turn


@kernel
def last_codes(boards: Array) -> Array:
    """The code of each slot's latest marks, or 0 before its first guess."""
    codes = np.empty(len(boards), np.int64)
    for slot in range(len(boards)):
        made = guesses_made(boards, slot)
        codes[slot] = row_at(boards, slot, made - 1)[1] if made else 0
    return codes
