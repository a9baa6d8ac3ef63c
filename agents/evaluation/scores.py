"""The figures that are estimated from a player's games and their prices."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from wordguess.agents.evaluation.intervals import (
    Interval,
    mean_interval,
    within,
)
from wordguess.agents.evaluation.records import GameRecord
from wordguess.agents.evaluation.regret import Prices, regret_sums
from wordguess.agents.games import Record
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.rules import CONTEST_GAMES
from wordguess.envs.kernels.jit import Array


@dataclass(frozen=True)
class Scores(GameRecord):
    """A player's record with any prices, and the figures that are estimated from them."""

    prices: Prices | None = None
    place: int = 1
    """1 for the best of a comparison. Those not clearly behind a player share its place."""

    @classmethod
    def of(cls, record: GameRecord) -> Self:
        return cls(*(getattr(record, field.name) for field in fields(GameRecord)))

    @property
    def without_luck(self) -> bool:
        """Whether luck is taken out of `expected`, which needs prices and a fair draw."""
        return bool(self.prices) and self.match.fair

    @cached_property
    def luck(self) -> Array:
        """The points that each game owes to luck, or zeros if luck is not taken out."""
        if self.prices and self.without_luck:
            return np.array([self.prices.luck[game] for game in self.played])
        return np.zeros(self.games)

    @cached_property
    def expected(self) -> float:
        """The mean less luck, by which players are ranked, kept within what a game can score."""
        return min(max(self.mean - round(self.mean_of(self.luck), 9), 0.0), float(self._most))

    @cached_property
    def expected_ci95(self) -> Interval:
        if self.exact:
            return self.expected, self.expected
        return within(self._interval(self.without_luck), self.expected, 0, self._most)

    @cached_property
    def ci95(self) -> Interval:
        """The 95% interval for the mean of this many random games."""
        return within(self._interval(False), self.mean, 0, self._most)

    @cached_property
    def regrets(self) -> tuple[float, ...]:
        """Each game's regret, if the moves were priced."""
        if not self.prices:
            return ()
        moves = self.prices.moves
        sums = {game: sum(move.regret for move in moves[game]) for game in set(self.played)}
        return tuple(map(sums.__getitem__, self.played))

    @property
    def regret_ci95(self) -> Interval:
        regrets = np.array(self.regrets)
        mean = self.mean_of(regrets)
        if self.exact:
            return mean, mean
        # A forfeit gives away all that the best play would have scored.
        extremes = (0, self._extremes(self.without_luck)[1]) if self._may_forfeit else None
        found = self._mean_interval(regrets, True, extremes)
        return within(found, mean, min(mean, 0), max(mean, self._most))

    @cached_property
    def regret(self) -> Record | None:
        """The points that the decisions gave away, if they were priced."""
        if not self.prices:
            return None
        mean = {"mean": self.mean_of(self.regrets), "ci95": self.regret_ci95}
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
        if not cap or self.match.state:
            return None
        return chance_of_cap(self.points, cap, weights=self.weights)

    def difference(self, other: "Scores") -> tuple[float, Interval]:
        """How far this mean is above the other's on the same targets, with a 95% interval."""
        if (self.match.targets, self.match.given) != (other.match.targets, other.match.given):
            raise InputError("a paired difference needs the same targets, from the same state")
        return self._gap(other, self.mean - other.mean, False)

    def lead(self, other: "Scores") -> tuple[float, Interval]:
        """How far `expected` is above that of another player of the match, with a 95% interval."""
        return self._gap(other, self.expected - other.expected, self.without_luck)

    @property
    def _most(self) -> int:
        return max(self.rules.points)

    @property
    def _may_forfeit(self) -> bool:
        """Whether the intervals need room for forfeits, which these games may have missed."""
        return (self.can_forfeit or bool(self.forfeits)) and not self.exact

    def _values(self, without_luck: bool) -> Array:
        return self.points - self.luck if without_luck else self.points

    def _extremes(self, without_luck: bool) -> Interval:
        """The scores of a forfeit, and of a game that gives nothing away.

        A player that never forfeits needs no room for one, and gets its mean in that place.
        """
        best = self.prices.par if self.prices and without_luck else self._most
        if self._may_forfeit:
            return 0, best
        return self.expected if without_luck else self.mean, best

    def _mean_interval(self, values: Array, priced: bool, extremes: Interval | None) -> Interval:
        """The 95% interval for the mean of one value for each game.

        In a weighted match, each game's distance from the mean is multiplied by its weight first.
        """
        if self.match.weighted:
            mean, stretch = self.mean_of(values), self.weights * self.games / self.weight
            values = mean + stretch * (values - mean)
            if extremes:
                low, high = (mean + stretch.max() * (end - mean) for end in extremes)
                extremes = low, high
        return mean_interval(values, self.rules, priced, extremes)

    def _interval(self, without_luck: bool) -> Interval:
        extremes = self._extremes(without_luck) if self._may_forfeit else None
        return self._mean_interval(self._values(without_luck), without_luck, extremes)

    def _gap(self, other: "Scores", gap: float, without_luck: bool) -> tuple[float, Interval]:
        gap = round(gap, 9) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
        if self.exact and other.exact:
            return gap, (gap, gap)
        gaps = self._values(without_luck) - other._values(without_luck)
        extremes = None
        if self._may_forfeit or other._may_forfeit:
            worst, best = self._extremes(without_luck)
            their_worst, their_best = other._extremes(without_luck)
            extremes = worst - their_best, best - their_worst
        found = self._mean_interval(gaps, without_luck, extremes)
        return gap, within(found, gap, -self._most, self._most)


def chance_of_cap(
    points: Array, cap: int, games: int = CONTEST_GAMES, weights: Array | None = None
) -> float:
    """The chance that `games` draws from `points` average the cap or more, by convolution."""
    counts = np.bincount(points, weights)
    one_game = counts / counts.sum()
    length = games * (len(one_game) - 1) + 1
    totals = np.fft.irfft(np.fft.rfft(one_game, length) ** games, length)
    return round(float(np.clip(totals[games * cap :].sum(), 0, 1)), 9)
