"""A finished game, and the two forms of text that hold games: JSON Lines and paths."""

import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from wordguess.envs.game.words import LENGTHS, normal_word

Record = dict[str, Any]
"""A JSON object, such as one line of a file of games."""
AS_DATA = (
    "Python takes a log of any form as data: "
    'wordguess.compare({"name": [{"target": g["word"], "guesses": g["tries"]} for g in log]})'
)
"""The advice for a log whose form is not known."""


@dataclass(frozen=True, slots=True)
class Game:
    """One finished game, as `Evaluation.played` holds it.

    Attributes:
        target: the word that was to be found.
        guesses: the legal guesses, in order.
        marks: the marks of each guess, such as `"g-s--"`.
        points: what the game scored, which is 0 unless it was won.
        illegal: the `repr` of the illegal guess that ended the game, or `None`.
        given: how many of the guesses came with the state in which the game began.

    Example:
        >>> wordguess.evaluate("entropy", ["cobra"], games=1).played[0]
        Game(target='cobra', guesses=('cobra',), marks=('ggggg',), points=150, illegal=None)
    """

    target: str
    guesses: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    points: int = 0
    illegal: str | None = None
    given: int = field(default=0, repr=False)


def as_lines(records: Iterable[Record]) -> bytes:
    text = io.BytesIO()  # Joining the lines would hold a long file in memory twice.
    text.writelines(f"{json.dumps(record)}\n".encode() for record in records)
    return text.getvalue()


def words_of_path(line: str) -> list[str]:
    """The words of a path, such as `salet,crash,abase`: a game's guesses, with the answer last.

    A spreadsheet may have quoted the words, padded the line, or put semicolons for the commas.
    """
    return re.findall(r'[^\s,;"]+', line)


def are_paths(lines: Iterable[str]) -> bool:
    """Whether a file that begins with these lines holds paths, and not a table or a word list."""
    rows = list(filter(None, map(words_of_path, lines)))
    first = rows[0] if rows else [""]
    if not any(all(normal_word(word, n, any_letters=True) for word in first) for n in LENGTHS):
        return False
    # Two targets with one first letter cannot both be found by the first guess.
    return any(row[1:] for row in rows) or len({row[0][0] for row in rows}) == len(rows)
