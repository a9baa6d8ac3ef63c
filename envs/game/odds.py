"""How likely each answer is, and drawing targets by that.

Each answer's *odds* are a whole number, so that totals and ties stay exact. By default all are 1.
"""

import hashlib
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wordguess.envs.kernels.jit import Array

MOST_ODDS = 1000
PAST_FACTOR = 20
"""A past answer is this many times less likely than it would otherwise be."""

OddsSource = Mapping[str, float] | str | os.PathLike[str] | None


@dataclass(frozen=True)
class GivenOdds:
    """The numbers and the past answers that a user gave, from which the odds are worked out."""

    numbers: tuple[tuple[str, float], ...] = ()
    """Pairs of an answer and its number. An answer that is not among them has the number 1."""
    past: tuple[str, ...] = ()
    """The answers that have been used, in the order in which they were given."""
    files: tuple[Path | None, Path | None] = None, None
    """The paths of the numbers and of the past answers; `None` for those that had no file."""

    def numbers_of(self, answers: Sequence[str]) -> dict[str, float]:
        """Each answer's number, whether or not it is a past one."""
        numbers = dict(self.numbers)
        return {word: numbers.get(word, 1) for word in answers}

    def unscaled(self, answers: Sequence[str]) -> Array:
        """The answers' numbers as floats, where a past answer is already less likely."""
        if not (self.numbers or self.past):
            return np.ones(len(answers))
        past = set(self.past).intersection(answers)
        factors = [1 if word in past or not past else PAST_FACTOR for word in answers]
        return np.multiply([*self.numbers_of(answers).values()], factors, dtype=float)

    def of(self, answers: Sequence[str]) -> Array:
        """The answers' odds, int64 from 1 to `MOST_ODDS`. They are all 1 if they are all equal."""
        numbers = self.unscaled(answers)
        if numbers.min() < numbers.max() <= MOST_ODDS and not (numbers % 1).any():
            return numbers.astype(np.int64)
        odds = np.rint(numbers / numbers.max() * MOST_ODDS).clip(1).astype(np.int64)
        return np.asarray(odds // np.gcd.reduce(odds))


def hash_of_odds(odds: Array) -> str:
    """The SHA-256 of the answers' odds as text, or `""` if they are all 1."""
    text = " ".join(map(str, odds.tolist())) if odds.max() > 1 else ""
    return text and hashlib.sha256(text.encode()).hexdigest()


def is_positive(number: Any) -> bool:
    """Whether a value is a number above 0 that can be multiplied without becoming infinite."""
    try:
        return not isinstance(number, bool | str) and 0 < float(number) * MOST_ODDS < math.inf
    except (TypeError, ValueError, OverflowError):
        return False


class Urn:
    """Some answers to draw targets from. All callers draw through it, so that their seeds agree.

    Args:
        words: the answers' dictionary indices.
        odds: the odds of every dictionary word, or `None` if all are equally likely.
    """

    def __init__(self, words: Array, odds: Array | None) -> None:
        self.words, self._tickets, self._ends = words, len(words), None
        if odds is not None:
            self._ends = (odds[words] // np.gcd.reduce(odds[words])).cumsum()
            self._tickets = int(self._ends[-1])

    def __len__(self) -> int:
        return len(self.words)

    def draw(self, generator: np.random.Generator, size: int | None = None) -> Any:
        """Draw one target, or `size` of them. A lone word takes nothing from the generator."""
        # A lone word is drawn without the generator, which is quicker and gives the same result.
        if self._tickets == 1 and size is None:
            return self.words[0]
        drawn = generator.integers(self._tickets, size=size)
        return self.words[drawn if self._ends is None else self._ends.searchsorted(drawn, "right")]
