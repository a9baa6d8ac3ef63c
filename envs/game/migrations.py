"""Reading what release 0.2 stored for Greek and Hebrew lists.

That release marked a final form and its usual shape as two different letters. Its dataset rows and
saved games have those marks, and its puzzles have other fingerprints than today's.
"""

import functools

from wordguess.envs.game.dictionary import Dictionary
from wordguess.envs.game.puzzle import Puzzle


class _FinalsApart(Dictionary):
    _usual = staticmethod(lambda text: text)


def stored_forms(puzzle: Puzzle) -> tuple[Puzzle, ...]:
    """The forms in which a puzzle may be stored: today's, then release 0.2's if that differs."""
    return (puzzle, _with_finals_apart(puzzle)) if puzzle.dictionary.joins_finals else (puzzle,)


@functools.lru_cache(4)
def _with_finals_apart(puzzle: Puzzle) -> Puzzle:
    words = _FinalsApart(puzzle.dictionary.words, any_letters=True)
    return Puzzle(puzzle.rules, words, puzzle.answer_list)
