"""A player's record with its prices, and the figures that are estimated from them."""

from dataclasses import dataclass, fields
from typing import Self

from wordguess.agents.evaluation.records import GameRecord
from wordguess.agents.evaluation.statistics import chance_of_cap, interval
from wordguess.agents.games import Record
from wordguess.envs.game.errors import InputError


@dataclass(frozen=True)
class Scores(GameRecord):
    """A player's record, and the figures that are estimated from it."""

    regret: Record | None = None
    regrets: tuple[float, ...] = ()
    estimated: bool = False

    @classmethod
    def of(cls, record: GameRecord) -> Self:
        return cls(*(getattr(record, field.name) for field in fields(GameRecord)))

    @property
    def ci95(self) -> tuple[float, float]:
        return interval(self.points, (0, max(self.rules.points)))

    @property
    def contest_score(self) -> float:
        """The mean, capped if the rules have a cap."""
        return min(self.mean, float(self.rules.cap or self.mean))

    @property
    def chance_of_100(self) -> float | None:
        """The chance that a contest run drawn from these games reaches the cap, if there is one."""
        cap = self.rules.cap
        return chance_of_cap(self.points, cap) if cap and not self.match.state else None

    def difference(self, other: "Scores") -> tuple[float, tuple[float, float]]:
        """How far this mean is above the other's on the same targets, with a 95% interval."""
        if (self.match.targets, self.match.given) != (other.match.targets, other.match.given):
            raise InputError("a paired difference needs the same targets, from the same state")
        gaps = self.points - other.points
        return float(gaps.mean()), interval(gaps, (-max(self.rules.points), max(self.rules.points)))
