"""The candidates of many games at once, worked out from their observations alone."""

import numpy as np

from wordguess.envs.game.board import INITIAL, LEFT, LETTERS
from wordguess.envs.game.marks import DIGITS
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.words import WORD_LENGTH
from wordguess.envs.kernels.feedback import mark_code, word_at
from wordguess.envs.kernels.jit import Array, kernel


class CandidateFlags:
    """Turns boards, int16 (games, cells), into their candidates' flags, int8 (games, words)."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._columns = np.ascontiguousarray(puzzle.dictionary.columns[:, puzzle.answers])

    def __call__(self, boards: Array) -> Array:
        puzzle, turns = self._puzzle, self._puzzle.rules.max_guesses
        cells = boards[:, LETTERS:].reshape(len(boards), 2, turns, WORD_LENGTH) - 1
        guesses, codes = cells[:, 0].astype(np.uint8), (cells[:, 1] @ DIGITS).astype(np.uint8)
        games = puzzle.starts[boards[:, INITIAL, None] + [0, 1]], turns - boards[:, LEFT]
        flags = np.zeros((len(boards), len(puzzle.dictionary)), np.int8)
        _flag(self._columns, puzzle.spec.uses_up, puzzle.answers, *games, guesses, codes, flags)
        return flags


@kernel
def _flag(
    columns: Array,
    uses_up: bool,
    answers: Array,
    spans: Array,
    played: Array,
    guesses: Array,
    codes: Array,
    flags: Array,
) -> None:
    """Flag the answers in each game's span that would have marked its guesses as they were."""
    fits = np.empty(len(answers), np.bool_)
    for game in range(len(flags)):
        first, end = spans[game]
        fits[first:end] = True
        for turn in range(played[game]):
            guess, code = word_at(guesses[game].T, turn), codes[game, turn]
            for i in range(first, end):
                fits[np.uint64(i)] &= mark_code(guess, word_at(columns, i), uses_up) == code
        for i in range(first, end):
            flags[game, answers[i]] = fits[i]
