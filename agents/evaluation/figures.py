"""Games that were played, and their figures."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordguess.agents.evaluation.statistics import chance_of_cap, interval
from wordguess.agents.games import Game, Record, served_names
from wordguess.envs.game.dictionary import Dictionary
from wordguess.envs.game.errors import InputError
from wordguess.envs.game.identity import name_of
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Rules, Score
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State
from wordguess.envs.text.prompts import FAULTS

TOKENS = ("prompt_tokens", "completion_tokens", "reasoning_tokens")


@dataclass(frozen=True)
class Figures:
    """The games of one agent, and their figures."""

    agent: str
    mask: str
    """The mask asked for, or `"dictionary"` if the agent played outside it."""
    puzzle: Puzzle
    seed: int | None
    played: tuple[Game, ...]
    all_targets: bool = False
    split: str | None = None
    state: State | None = None
    """The state in which every game began, or `None` if each began at its opening."""
    trained: str = ""
    """For a checkpoint on a split or on chosen targets, whether it was trained on them: `"yes"`,
    `"partly"`, `"no"` or `"unknown"`."""
    exact: bool = False
    """Whether the mean is exact, as a deterministic agent played every target once."""
    regret: Record | None = None
    regrets: tuple[float, ...] = ()
    """Each game's regret, if the moves were priced."""
    estimated: bool = False
    """Whether any of those prices is an estimate."""
    replies: tuple[list[Record], ...] = ()
    """A language model's replies in each game. It is empty for other agents."""
    conditions: Record | None = None
    """The settings that a language model's games depend on, or `None` for other agents."""

    @property
    def dictionary(self) -> Dictionary:
        return self.puzzle.dictionary

    @property
    def rules(self) -> Rules:
        return self.puzzle.rules

    @property
    def length(self) -> int:
        return self.puzzle.length

    @property
    def dictionary_hash(self) -> str:
        return self.dictionary.hash

    @property
    def answers_hash(self) -> str:
        return self.puzzle.answer_list.hash

    @property
    def lists(self) -> str | None:
        """The word lists' name: `"built-in"`, a published name, or `None` for a user's own."""
        return name_of(self.puzzle)

    @cached_property
    def points(self) -> Array:
        return np.array([game.points for game in self.played])

    @property
    def games(self) -> int:
        return len(self.played)

    @property
    def total(self) -> int:
        return int(self.points.sum())

    @property
    def mean(self) -> float:
        return self.total / self.games

    @property
    def ci95(self) -> tuple[float, float]:
        return interval(self.points, (0, max(self.rules.points)))

    @property
    def contest_score(self) -> float:
        """The mean, capped if the rules have a cap."""
        return min(self.mean, float(self.rules.cap or self.mean))

    @property
    def wins(self) -> list[int]:
        return [self._wins[turn + 1] for turn in range(self.rules.max_guesses)]

    @cached_property
    def _wins(self) -> Counter[int]:
        return Counter([len(game.guesses) for game in self.played if game.points])

    @property
    def losses(self) -> int:
        return self.games - sum(self.wins)

    @property
    def total_guesses(self) -> int:
        return Score(self.rules, self.wins, self.losses).total_guesses

    @property
    def mean_guesses(self) -> float:
        return self.total_guesses / self.games

    @property
    def chance_of_100(self) -> float | None:
        """The chance that a contest run drawn from these games reaches the cap, if there is one."""
        return (
            chance_of_cap(self.points, self.rules.cap)
            if self.rules.cap and not self.state
            else None
        )

    @property
    def trained_on_targets(self) -> bool | None:
        """Whether a checkpoint was trained on any of the targets; `None` if that is not known."""
        return {"yes": True, "partly": True, "no": False}.get(self.trained)

    def difference(self, other: "Figures") -> tuple[float, tuple[float, float]]:
        """How far this mean is above the other's on the same targets, with a 95% interval."""
        mine, theirs = ([game.target for game in result.played] for result in (self, other))
        # All the games of one result begin with the same given guesses.
        if mine != theirs or self.played[0].given_rows != other.played[0].given_rows:
            raise InputError("a paired difference needs the same targets, from the same state")
        gaps = self.points - other.points
        return float(gaps.mean()), interval(gaps, (-max(self.rules.points), max(self.rules.points)))

    def reply_figures(self) -> Record:
        """Counts of a model's replies, faults and tokens. Unreported token counts are `None`."""
        replies = [reply for game in self.replies for reply in game]
        limit = (self.conditions or {}).get("max_tokens") or math.inf
        counts = Counter(reply["invalid"] for reply in replies)
        return {
            "served_as": served_names(self.replies),
            "replies": len(replies),
            "invalid_share": (len(replies) - counts[""]) / max(len(replies), 1),
            "invalid": {fault: counts[fault] for fault in FAULTS},
            **{name: sum(reply.get(name) or 0 for reply in replies) or None for name in TOKENS},
            "over_limit": sum(reply["completion_tokens"] > limit for reply in replies),
        }
