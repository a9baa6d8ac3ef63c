"""A finished game."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]
"""A JSON object, such as one line of a file of games."""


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
    return "".join(json.dumps(record) + "\n" for record in records).encode()
