"""One game as arrays, and the kernels that move it, for the single and vector environments alike.

A *board* is the observation, int64 (52,). Its *alive* row, int8, has a flag for each word with
the target's initial, set while the word is a candidate.
"""

from collections.abc import Sequence

import numpy as np
from gymnasium.spaces import MultiDiscrete

from wordguess.envs.jit import Array, inlined, kernel
from wordguess.envs.rules import (
    ALPHABET,
    MAX_GUESSES,
    SYMBOLS,
    WIN,
    WORD_LENGTH,
    mark_code,
    points,
    word_at,
)

INITIAL, LEFT, LETTERS = 0, 1, 2
CELLS = MAX_GUESSES * WORD_LENGTH
SIZE = LETTERS + 2 * CELLS
_BASE = len(SYMBOLS)


def board_space() -> MultiDiscrete:
    cells = [len(ALPHABET) + 1] * CELLS + [len(SYMBOLS) + 1] * CELLS
    return MultiDiscrete([len(ALPHABET), MAX_GUESSES + 1, *cells])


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
    board = np.zeros(SIZE, np.int64)
    board[INITIAL], board[LEFT] = ALPHABET.index(initial), MAX_GUESSES - len(guesses)
    for cell, (letter, mark) in enumerate(zip("".join(guesses), "".join(marks), strict=True)):
        board[LETTERS + cell] = ALPHABET.index(letter) + 1
        board[LETTERS + CELLS + cell] = SYMBOLS.index(mark) + 1
    return board


def new_games(starts: Array, count: int) -> tuple[Array, Array]:
    """Room for the boards and alive rows of `count` games."""
    return np.zeros((count, SIZE), np.int64), np.zeros((count, np.diff(starts).max()), np.int8)


@inlined
def begin(columns: Array, starts: Array, target: int, board: Array, alive: Array) -> None:
    initial = columns[0, target]
    board[:] = 0
    board[INITIAL] = initial
    board[LEFT] = MAX_GUESSES
    alive[: starts[initial + 1] - starts[initial]] = 1


@inlined
def play(
    columns: Array, starts: Array, target: int, guess: int, board: Array, alive: Array
) -> tuple[int, bool]:
    """Play a guess; return the points and whether the game is over."""
    letters = word_at(columns, guess)
    code = mark_code(letters, word_at(columns, target))
    first = starts[board[INITIAL]]
    for i in range(starts[board[INITIAL] + 1] - first):
        alive[i] &= np.int8(mark_code(letters, word_at(columns, first + i)) == code)

    turn = MAX_GUESSES - board[LEFT]
    digits = np.int64(code)
    for position in range(WORD_LENGTH):
        cell = LETTERS + turn * WORD_LENGTH + position
        board[cell] = columns[position, guess] + 1
        board[cell + CELLS] = digits % _BASE + 1
        digits //= _BASE
    board[LEFT] -= 1
    return (points(turn), True) if code == WIN else (0, board[LEFT] == 0)


@inlined
def write_candidates(starts: Array, board: Array, alive: Array, mask: Array) -> None:
    """Copy the candidates' flags into a mask that is all zeros."""
    block = mask[starts[board[INITIAL]] : starts[board[INITIAL] + 1]]
    for i in range(len(block)):
        block[i] = alive[i]


@kernel
def advance_all(
    columns: Array,
    starts: Array,
    targets: Array,
    guesses: Array,
    over: Array,
    boards: Array,
    alive: Array,
) -> Array:
    """Begin each game that is over and play a guess in the others; return the points."""
    rewards = np.zeros(len(targets))
    for i in range(len(targets)):
        if over[i]:
            begin(columns, starts, targets[i], boards[i], alive[i])
            over[i] = False
        else:
            rewards[i], over[i] = play(columns, starts, targets[i], guesses[i], boards[i], alive[i])
    return rewards


@kernel
def write_all_candidates(starts: Array, boards: Array, alive: Array, masks: Array) -> None:
    for i in range(len(boards)):
        write_candidates(starts, boards[i], alive[i], masks[i])
