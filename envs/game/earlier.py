"""The puzzles of earlier releases, for opening the files that those stored.

Release 0.2 marked a letter's final form, such as the Greek ς or the Hebrew ם, as a letter of its
own. Later releases mark it as its usual letter, which gives such a list another fingerprint. So a
stored fingerprint is compared with both forms of a puzzle, and the one that matches is played.
"""

import functools

from wordguess.envs.game.dictionary import Dictionary
from wordguess.envs.game.puzzle import Puzzle


class _FinalsApart(Dictionary):
    """A Greek or Hebrew list as release 0.2 marked it, with each final form a letter of its own."""

    _usual = staticmethod(lambda text: text)


def stored_forms(puzzle: Puzzle) -> tuple[Puzzle, ...]:
    """The forms in which a puzzle may be stored: today's, then release 0.2's if that differs."""
    return (puzzle, _with_finals_apart(puzzle)) if puzzle.dictionary.joins_finals else (puzzle,)


@functools.lru_cache(4)
def _with_finals_apart(puzzle: Puzzle) -> Puzzle:
    words = _FinalsApart(puzzle.dictionary.words, any_letters=True)
    return Puzzle(puzzle.rules, words, puzzle.answer_list, given_odds=puzzle.given_odds)
