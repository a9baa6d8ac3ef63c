"""The figures that are estimated from a player's games and their prices."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from wordguess.agents.evaluation.records import GameRecord
from wordguess.agents.evaluation.regret import Prices, regret_sums
from wordguess.agents.evaluation.statistics import Interval, chance_of_cap, interval
from wordguess.agents.games import Record
from wordguess.envs.game.errors import InputError
from wordguess.envs.kernels.jit import Array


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
        return tuple(map(self.prices.regrets.__getitem__, self.played)) if self.prices else ()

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
        return bool(self.prices and self.prices.estimated)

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
