"""The kernels that move games, for the single and vector environments alike.

Each game has a *slot*: a row of `boards`, its observation, and a row of `alive`, its candidates.
Those are bit sets, one for each block of 64 words from the first block that has its initial.
Slots are indexed and never sliced, as a slice costs more than the filter itself.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from wordguess.envs.board import CELLS, DTYPE, INITIAL, LEFT, LETTERS, SIZE
from wordguess.envs.dictionary import Dictionary
from wordguess.envs.jit import Array, as_int, inlined, kernel
from wordguess.envs.rules import (
    MAX_GUESSES,
    SYMBOLS,
    WIN,
    WORD_LENGTH,
    mark_code,
    marked_alike,
    points,
    word_at,
)

_BASE = len(SYMBOLS)


def new_games(starts: Array, count: int) -> tuple[Array, Array]:
    """`boards` and `alive` for `count` slots."""
    blocks = np.diff(starts).max() // 64 + 2
    return np.zeros((count, SIZE), DTYPE), np.zeros((count, blocks), np.int64)


@inlined
def _blocks(starts: Array, initial: int) -> tuple[int, int]:
    """The first block with this initial, and how many there are."""
    first = starts[initial] >> 6
    return first, (starts[initial + 1] + 63 >> 6) - first


@inlined
def begin(
    columns: Array, bits: Array, starts: Array, boards: Array, alive: Array, slot: int, target: int
) -> None:
    initial = columns[0, target]
    for cell in range(SIZE):
        boards[slot, cell] = 0
    boards[slot, INITIAL], boards[slot, LEFT] = initial, MAX_GUESSES
    first, count = _blocks(starts, initial)
    for i in range(count):
        alive[slot, i] = bits[first + i, initial, 0]


@inlined
def play(
    columns: Array,
    bits: Array,
    starts: Array,
    boards: Array,
    alive: Array,
    slot: int,
    target: int,
    guess: int,
) -> tuple[int, bool]:
    """Play a guess; return the points and whether the game is over."""
    guessed, hidden = word_at(columns, guess), word_at(columns, target)
    first, count = _blocks(starts, hidden[0])
    for i in range(count):
        if alive[slot, i]:
            alive[slot, i] &= marked_alike(bits, first + i, guessed, hidden)

    turn = MAX_GUESSES - boards[slot, LEFT]
    digits = code = as_int(mark_code(guessed, hidden))
    for position in range(WORD_LENGTH):
        cell = LETTERS + turn * WORD_LENGTH + position
        boards[slot, cell] = guessed[position] + 1
        boards[slot, cell + CELLS] = digits % _BASE + 1
        digits //= _BASE
    boards[slot, LEFT] -= 1
    return (points(turn), True) if code == WIN else (0, turn == MAX_GUESSES - 1)


@kernel
def advance_all(
    columns: Array,
    bits: Array,
    starts: Array,
    boards: Array,
    alive: Array,
    over: Array,
    targets: Array,
    guesses: Array,
) -> Array:
    """Begin each game that is over and play a guess in the others; return the points."""
    rewards = np.zeros(len(targets))
    for i in range(len(targets)):
        if over[i]:
            begin(columns, bits, starts, boards, alive, i, targets[i])
            over[i] = False
        else:
            outcome = play(columns, bits, starts, boards, alive, i, targets[i], guesses[i])
            rewards[i], over[i] = outcome
    return rewards


@kernel
def _flag_candidates(starts: Array, boards: Array, alive: Array, masks: Array) -> None:
    """Set the candidates' flags in masks that are all zeros."""
    for slot in range(len(boards)):
        initial = boards[slot, INITIAL]
        if boards[slot, LEFT] == MAX_GUESSES:
            for word in range(starts[initial], starts[initial + 1]):
                masks[slot, np.uint64(word)] = 1
            continue
        first, count = _blocks(starts, initial)
        for i in range(count):
            left = alive[slot, i]
            while left:
                masks[slot, np.uint64(64 * (first + i) + trailing_zeros(left))] = 1
                left &= left - 1


def new_masks(dictionary: Dictionary, boards: Array, alive: Array, probes: bool) -> Array:
    """int8 (slots, words)."""
    if probes:
        return np.ones((len(boards), len(dictionary.words)), np.int8)
    masks = np.zeros((len(boards), len(dictionary.words)), np.int8)
    _flag_candidates(dictionary.starts, boards, alive, masks)
    return masks
