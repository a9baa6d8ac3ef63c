"""The referee: it marks, scores and ends every game, in the environments and in evaluation.

Each game has a *slot*: a row of `boards`, its observation, and a row of `alive`, its candidates.
Those are bit sets, one for each block of 64 answers from the first block that has its initial.
Slots are indexed and never sliced, as a slice costs more than the filter itself.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from wordguess.envs.board import DTYPE, INITIAL, LEFT, LETTERS, board_size
from wordguess.envs.feedback import mark_code, marked_alike, word_at
from wordguess.envs.jit import Array, as_int, inlined, kernel
from wordguess.envs.marks import SYMBOLS, WIN
from wordguess.envs.puzzle import Puzzle
from wordguess.envs.words import WORD_LENGTH

_BASE = len(SYMBOLS)


class Referee:
    """`slots` games of one puzzle. Targets and guesses are positions in its dictionary."""

    def __init__(self, puzzle: Puzzle, slots: int = 1) -> None:
        self.puzzle = puzzle
        self.boards = np.zeros((slots, board_size(puzzle)), DTYPE)
        self.alive = np.zeros((slots, np.diff(puzzle.starts).max() // 64 + 2), np.int64)

    def begin(self, target: int) -> None:
        """Begin a game in the first slot."""
        _begin(self.puzzle.spec.columns, self.puzzle.starts, self.boards, self.alive, 0, target)

    def play(self, target: int, guess: int) -> tuple[int, bool, int]:
        """Play in the first slot: the points, whether the game is over, and the marks' code."""
        puzzle = self.puzzle
        columns, points, uses_up, _ = puzzle.spec
        bits, starts, boards, alive = puzzle.bits, puzzle.starts, self.boards, self.alive
        return _play(columns, points, uses_up, bits, starts, boards, alive, 0, target, guess)

    def advance(self, over: Array, targets: Array, guesses: Array) -> Array:
        """Begin each game that is `over` and play in the others; update it, return the points."""
        columns, points, uses_up, _ = self.puzzle.spec
        tables = columns, points, uses_up, self.puzzle.bits, self.puzzle.starts
        return _advance_all(*tables, self.boards, self.alive, over, targets, guesses)

    def masks(self, probes: bool) -> Array:
        """int8 (slots, words): every word if `probes` are allowed, otherwise the candidates."""
        puzzle = self.puzzle
        shape = len(self.boards), len(puzzle.dictionary.words)
        if probes:
            return np.ones(shape, np.int8)
        masks = np.zeros(shape, np.int8)
        _flag_candidates(puzzle.answers, puzzle.starts, self.boards, self.alive, masks)
        return masks


@inlined
def _turns(boards: Array) -> int:
    return int(boards.shape[1] - LETTERS) // (2 * WORD_LENGTH)


@inlined
def _blocks(starts: Array, initial: int) -> tuple[int, int]:
    """The first block with this initial, and how many there are."""
    first = starts[initial] >> 6
    return first, (starts[initial + 1] + 63 >> 6) - first


@inlined
def _begin(
    columns: Array, starts: Array, boards: Array, alive: Array, slot: int, target: int
) -> None:
    for cell in range(boards.shape[1]):
        boards[slot, cell] = 0
    if len(starts) > 2:
        boards[slot, INITIAL] = columns[0, target]
    boards[slot, LEFT] = _turns(boards)
    initial = boards[slot, INITIAL]
    count = _blocks(starts, initial)[1]
    for i in range(count):
        alive[slot, i] = -1
    alive[slot, 0] <<= starts[initial] & 63
    alive[slot, count - 1] &= ~(-2 << (starts[initial + 1] - 1 & 63))


@inlined
def _play(
    columns: Array,
    points: Array,
    uses_up: bool,
    bits: Array,
    starts: Array,
    boards: Array,
    alive: Array,
    slot: int,
    target: int,
    guess: int,
) -> tuple[int, bool, int]:
    guessed, hidden = word_at(columns, guess), word_at(columns, target)
    first, count = _blocks(starts, boards[slot, INITIAL])
    for i in range(count):
        if alive[slot, i]:
            alive[slot, i] &= marked_alike(bits, first + i, guessed, hidden, uses_up)

    turn = _turns(boards) - boards[slot, LEFT]
    digits = code = as_int(mark_code(guessed, hidden, uses_up))
    for position in range(WORD_LENGTH):
        cell = LETTERS + turn * WORD_LENGTH + position
        boards[slot, cell] = guessed[position] + 1
        boards[slot, cell + _turns(boards) * WORD_LENGTH] = digits % _BASE + 1
        digits //= _BASE
    boards[slot, LEFT] -= 1
    return points[turn] * (code == WIN), code == WIN or boards[slot, LEFT] == 0, code


@kernel
def _advance_all(
    columns: Array,
    points: Array,
    uses_up: bool,
    bits: Array,
    starts: Array,
    boards: Array,
    alive: Array,
    over: Array,
    targets: Array,
    guesses: Array,
) -> Array:
    rewards = np.zeros(len(targets))
    for i in range(len(targets)):
        if over[i]:
            _begin(columns, starts, boards, alive, i, targets[i])
            over[i] = False
        else:
            rewards[i], over[i], _ = _play(
                columns, points, uses_up, bits, starts, boards, alive, i, targets[i], guesses[i]
            )
    return rewards


@kernel
def _flag_candidates(
    answers: Array, starts: Array, boards: Array, alive: Array, masks: Array
) -> None:
    """Set the candidates' flags in masks that are all zeros."""
    for slot in range(len(boards)):
        initial = boards[slot, INITIAL]
        if boards[slot, LEFT] == _turns(boards) and len(answers) == masks.shape[1]:
            for word in range(starts[initial], starts[initial + 1]):
                masks[slot, np.uint64(word)] = 1
            continue
        first, count = _blocks(starts, initial)
        for i in range(count):
            left = alive[slot, i]
            while left:
                answer = np.uint64(64 * (first + i) + trailing_zeros(left))
                masks[slot, np.uint64(answers[answer])] = 1
                left &= left - 1
