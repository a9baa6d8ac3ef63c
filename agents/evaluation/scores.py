"""The figures that are estimated from a player's games and their prices."""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from wordguess.agents.evaluation.records import GameRecord
from wordguess.agents.evaluation.regret import Prices, regret_sums
from wordguess.agents.games import Record
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.rules import CONTEST_GAMES, Rules
from wordguess.envs.kernels.jit import Array

Interval = tuple[float, float]

_STUDENT = (1.4, 1.59, 2.556, 2.823, 2.372, 1.96)
"""The 97.5% quantile of Student's t, within 0.3%, as a polynomial in 1 / degrees of freedom."""


@dataclass(frozen=True)
class Scores(GameRecord):
    """A player's record with any prices, and the figures that are estimated from them."""

    prices: Prices | None = None
    place: int = 1
    """1 for the best of a comparison. Players that the games cannot tell apart share a place."""

    @classmethod
    def of(cls, record: GameRecord) -> Self:
        return cls(*(getattr(record, field.name) for field in fields(GameRecord)))

    @cached_property
    def luck(self) -> Array:
        """The points that each game owes to luck, as far as prices show it."""
        luck = self.prices and [self.prices.luck[game] for game in self.played]
        return np.array(luck) if luck else np.zeros(self.games)

    @cached_property
    def expected(self) -> float:
        """The mean less luck, by which players are ranked. Without prices it is the mean."""
        return self.mean - round(float(self.luck.mean()), 9)

    @property
    def expected_ci95(self) -> Interval:
        if self.exact:
            return self.expected, self.expected
        return interval(self.points - self.luck, self.rules, bool(self.prices))

    @property
    def ci95(self) -> Interval:
        """The 95% interval for the mean of this many random games."""
        return interval(self.points, self.rules)

    @cached_property
    def regrets(self) -> tuple[float, ...]:
        """Each game's regret, if the moves were priced."""
        moves = self.prices.moves if self.prices else {}
        sums = {game: sum(move.regret for move in moves[game]) for game in moves}
        return tuple(map(sums.__getitem__, self.played)) if sums else ()

    @property
    def regret_ci95(self) -> Interval:
        regrets = np.array(self.regrets)
        return (float(regrets.mean()),) * 2 if self.exact else interval(regrets, self.rules, True)

    @cached_property
    def regret(self) -> Record | None:
        """The points that the decisions gave away, if they were priced."""
        if not self.prices:
            return None
        mean = {"mean": float(np.mean(self.regrets)), "ci95": self.regret_ci95}
        return mean | regret_sums(self, self.prices)

    @property
    def estimated(self) -> bool:
        """Whether any price is an estimate."""
        games = self.prices.moves.values() if self.prices else ()
        return not all(move.exact for moves in games for move in moves)

    @property
    def contest_score(self) -> float:
        """The mean, capped if the rules have a cap."""
        return min(self.mean, float(self.rules.cap or self.mean))

    @property
    def chance_of_100(self) -> float | None:
        """The chance that a contest run drawn from these games reaches the cap, if there is one."""
        cap = self.rules.cap
        return chance_of_cap(self.points, cap) if cap and not self.match.state else None

    def difference(self, other: "Scores") -> tuple[float, Interval]:
        """How far this mean is above the other's on the same targets, with a 95% interval."""
        if (self.match.targets, self.match.given) != (other.match.targets, other.match.given):
            raise InputError("a paired difference needs the same targets, from the same state")
        return self._gap(other, self.points - other.points, False)

    def lead(self, other: "Scores") -> tuple[float, Interval]:
        """How far `expected` is above that of another player of the match, with a 95% interval."""
        gaps = self.points - self.luck - (other.points - other.luck)
        return self._gap(other, gaps, bool(self.prices))

    def _gap(self, other: "Scores", gaps: Array, priced: bool) -> tuple[float, Interval]:
        mean = round(float(gaps.mean()), 12) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
        if self.exact and other.exact:
            return mean, (mean, mean)
        return mean, interval(gaps, self.rules, priced, signed=True)


def interval(values: Array, rules: Rules, priced: bool = False, signed: bool = False) -> Interval:
    """The 95% interval for the mean of some games' points, or if `signed` of their differences.

    Losses and bad mistakes are rare, so a sample often has none, and its variance is then far too
    low. Two made-up games are therefore added, one on each side of the mean. In the contest they
    lie 40 points from it. If luck is `priced` out, they lie 2 to 20 points away, as a player whose
    games vary little makes smaller mistakes. `benchmarks/intervals.py` tests these distances.
    """
    games, mean, most = len(values), float(values.mean()), max(rules.points)
    margin, guess = math.inf, most / rules.max_guesses
    if games > 1:
        spread = float(values.std(ddof=1))
        distance = min(max(12 * spread, guess / 15), guess * 2 / 3) if priced else guess * 4 / 3
        variance = spread**2 + 2 * distance**2 / (games - 1)
        margin = float(np.polyval(_STUDENT, 1 / (games - 1))) * math.sqrt(variance / games)
    low, high = max(mean - margin, -most if signed else 0), min(mean + margin, most)
    # A mean less luck, or a mean regret, can lie outside the points that a game can score.
    margin = min(margin, most)
    return (low, high) if low <= mean <= high else (mean - margin, mean + margin)


def chance_of_cap(points: Array, cap: int, games: int = CONTEST_GAMES) -> float:
    """The chance that `games` draws from `points` average the cap or more, by convolution."""
    one_game = np.bincount(points) / len(points)
    length = games * (len(one_game) - 1) + 1
    totals = np.fft.irfft(np.fft.rfft(one_game, length) ** games, length)
    return round(float(np.clip(totals[games * cap :].sum(), 0, 1)), 9)
