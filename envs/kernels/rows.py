"""How kernels read and write guesses and marks in `boards`, int16 (slots, cells).

Each function takes a word of the puzzle's length, from which it knows the boards' layout.
"""

import numpy as np

from wordguess.envs.game.board import LEFT, LETTERS
from wordguess.envs.kernels.feedback import Word, marks_of
from wordguess.envs.kernels.jit import Array, as_int, inlined
from wordguess.envs.kernels.numba_internals import with_item


@inlined
def turns_of(boards: Array, word: Word) -> int:
    """The number of guesses that a game allows, worked out from the boards' width."""
    return as_int(boards.shape[1] - LETTERS) // (2 * len(word))


@inlined
def guesses_made(boards: Array, slot: int, word: Word) -> int:
    return turns_of(boards, word) - as_int(boards[slot, LEFT])


@inlined
def row_at(boards: Array, slot: int, turn: int, blank: Word) -> tuple[Word, int]:
    """The letter numbers of a slot's guess at `turn`, and the code of its marks."""
    guess, code, to_marks = blank, 0, turns_of(boards, blank) * len(blank)
    for place in range(len(blank) - 1, -1, -1):
        cell = LETTERS + turn * len(blank) + place
        guess = with_item(guess, place, np.uint8(boards[slot, np.uint64(cell)] - 1))
        code = 3 * code + as_int(boards[slot, np.uint64(cell + to_marks)]) - 1
    return guess, code


@inlined
def add_row(boards: Array, slot: int, guess: Word, code: int) -> int:
    """Write a guess and its marks, and return its turn."""
    turn, to_marks = guesses_made(boards, slot, guess), turns_of(boards, guess) * len(guess)
    marks = marks_of(code, guess)
    for place in range(len(guess)):
        cell = LETTERS + turn * len(guess) + place
        boards[slot, np.uint64(cell)] = guess[place] + 1
        boards[slot, np.uint64(cell + to_marks)] = marks[place] + 1
    boards[slot, LEFT] -= 1
    return turn
