"""The quick values of guesses in many games at once. Each takes one pass over the candidates.

With uneven odds, a state counts as so many words of its head's odds as its weight would make.
"""

import numpy as np

from wordguess.agents.measures.quick_table import UNITS, quick_table
from wordguess.envs.game.board import DTYPE, INITIAL, board_size
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.candidates import (
    BoardFollower,
    candidate_count,
    gather_letters,
    gather_odds,
)
from wordguess.envs.kernels.feedback import Word, code_type, mark_columns, word_at
from wordguess.envs.kernels.jit import Array, as_int, code_tally, inlined, kernel
from wordguess.envs.kernels.referee import break_hints
from wordguess.envs.kernels.rows import guesses_made


class QuickValues:
    """Follows the boards of some games, and values guesses in them by the `quick_table`."""

    def __init__(self, puzzle: Puzzle, mask: str) -> None:
        self.puzzle, self.boards = puzzle, np.empty((0, board_size(puzzle)), DTYPE)
        self._follower, self._table = BoardFollower(puzzle), quick_table(puzzle, mask).copy()
        self._answers = np.ascontiguousarray(puzzle.dictionary.columns[:, puzzle.answers])
        self._odds = puzzle.spec.odds[puzzle.answers[: None if puzzle.has_odds else 0]]
        self._openings = np.zeros((len(puzzle.starts), len(puzzle.dictionary)), np.int64)
        """One more than each first guess's total, by the first letter; 0 until it is needed."""

    def follow(self, boards: Array) -> None:
        self.boards = np.array(boards, DTYPE, order="C")

    def of_guesses(self, guesses: Array) -> Array:
        """The values of words, int (games, guesses), in points. An illegal one is worth 0."""
        return self._values(np.ascontiguousarray(guesses, np.int64), False)

    def gains(self, guesses: Array) -> Array:
        """The value of one guess in each game, int64 (games,), less that of the game's state."""
        return self._values(guesses.reshape(-1, 1), True)[:, 0]

    def _values(self, guesses: Array, less_state: bool) -> Array:
        spec, alive = self.puzzle.spec, self._follower.alive(self.boards)
        if spec.hard:
            columns = [break_hints(self.puzzle, self.boards, column) for column in guesses.T]
            guesses = np.where(np.array(columns, np.bool_).T.reshape(guesses.shape), -1, guesses)
        rules = spec.columns, spec.blank, spec.uses_up, spec.points, spec.win
        tables = self._answers, self._odds, self._table, self._openings
        return _values(*rules, *tables, self.boards, alive, guesses.copy(), less_state)


@kernel
def _values(
    columns: Array,
    blank: Word,
    uses_up: bool,
    points: Array,
    win: int,
    answers: Array,
    odds: Array,
    table: Array,
    openings: Array,
    boards: Array,
    alive: Array,
    guesses: Array,
    less_state: bool,
) -> Array:
    """Each guess's value, where -1 is an illegal guess.

    `answers` are the answers' columns, and `odds` are theirs too, or empty if all are 1.
    """
    values, most = np.empty(guesses.shape), table.shape[1]
    letters, codes = np.empty((len(blank), most), np.uint8), np.empty(most, code_type(blank))
    own, sizes, heads = np.empty(most, np.int64), code_tally(codes), np.zeros(win + 1, np.int64)
    for code in range(win + 1):
        sizes[code] = 0
    for slot in range(len(boards)):
        turn, size = guesses_made(boards, slot, blank), candidate_count(alive, slot)
        initial, gathered = boards[slot, INITIAL], False
        weight, head = gather_odds(odds, alive, slot, own) if len(odds) else (size, 1)
        state_total = _total(table, turn, weight, head) * less_state
        for k in range(guesses.shape[1]):
            guess, total = guesses[slot, k], 0
            if guess >= 0 and turn == 0 and openings[initial, guess]:
                total = openings[initial, guess] - 1
            elif guess >= 0 and turn + 1 < len(table):
                if not gathered:
                    gather_letters(answers, alive, slot, letters, blank)
                    gathered = True
                mark_columns(word_at(columns, guess, blank), letters, size, uses_up, codes)
                if len(odds):
                    won, total = _weigh_parts(table, turn + 1, codes[:size], own, sizes, heads)
                else:
                    won, total = _count_parts(table, turn + 1, codes[:size], sizes, win)
                total += won * points[turn] * UNITS
                if turn == 0:
                    openings[initial, guess] = total + 1
            values[slot, k] = (total - state_total) / (weight * UNITS)
    return values


@inlined
def _total(table: Array, turn: int, weight: int, head: int) -> int:
    """A state's total, on the straight line between two of the table's sizes."""
    size, rest = weight // head, weight % head
    above = table[turn, size + 1] * rest if rest else 0
    return as_int(table[turn, size] * (head - rest) + above)


@inlined
def _weigh_parts(
    table: Array, turn: int, codes: Array, odds: Array, weights: Array, heads: Array
) -> tuple[int, int]:
    """The odds that a guess wins, and the total of its other parts.

    `weights` and `heads` have a zero for each code up to the win's, and are left so.
    """
    win, total = len(heads) - 1, 0
    for i, code in enumerate(codes):
        weights[code], heads[code] = weights[code] + odds[i], max(heads[code], odds[i])
    won, weights[win], heads[win] = weights[win], 0, 0
    for code in codes:
        if heads[code]:
            total += _total(table, turn, weights[code], heads[code])
            weights[code] = heads[code] = 0
    return won, total


@inlined
def _count_parts(table: Array, turn: int, codes: Array, sizes: Array, win: int) -> tuple[int, int]:
    """A quicker `_weigh_parts` for odds that are all 1."""
    size, total = len(codes), 0
    for i in range(size):
        sizes[codes[i]] += 1
    won, sizes[win] = sizes[win], 0
    # Each part is counted at its first word. It is then emptied, and so adds nothing.
    for i in range(size if size <= win else 0):
        total, sizes[codes[i]] = total + table[turn, sizes[codes[i]]], 0
    for code in range(win if size > win else 0):
        total, sizes[code] = total + table[turn, sizes[code]], 0
    return won, total
