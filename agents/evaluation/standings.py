"""Who is best: the agents in order, and how far each is behind the first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordguess.agents.evaluation.scores import Scores
from wordguess.agents.evaluation.statistics import interval
from wordguess.envs.game.errors import printable


class Standing(NamedTuple):
    """An agent's place. Its gap is in points a game, which under Wordle's rules are guesses."""

    result: Scores
    behind: float
    ci95: tuple[float, float]
    exact: bool
    """Whether the gap has no sampling error, as both agents played every target."""
    estimated: bool
    """Whether the gap rests on estimated prices."""

    @property
    def is_clear(self) -> bool:
        """Whether the games show that the agent is behind the best."""
        return round(self.behind if self.exact else self.ci95[0], 9) > 0

    @property
    def span(self) -> str:
        if self.exact:
            return "estimated prices" if self.estimated else "exact"
        return " to ".join(f"{end:.{self.result.rules.digits}f}" for end in self.ci95)


def by_regret(results: Sequence[Scores]) -> bool:
    """Whether regret ranks the agents. Under two masks it has two yardsticks, and so cannot."""
    return all(result.regrets and result.mask == results[0].mask for result in results)


def standings(results: Sequence[Scores]) -> list[Standing]:
    """The agents, the best first: by regret, which has no luck in it, or else by their points."""
    priced, rules = by_regret(results), results[0].rules
    costs = [np.array(result.regrets) if priced else -result.points for result in results]
    order = sorted(range(len(results)), key=lambda i: round(costs[i].mean(), 9))
    most, best = max(rules.points) * (rules.max_guesses if priced else 1), order[0]
    gaps = {i: costs[i] - costs[best] for i in order}
    return [
        Standing(
            results[i],
            max(0.0, float(gap.mean())),
            interval(gap, (-most, most)),
            results[i].exact and results[best].exact,
            priced and (results[i].estimated or results[best].estimated),
        )
        for i, gap in gaps.items()
    ]


def verdict(results: Sequence[Scores]) -> str:
    """One sentence on who is best, or on why the games do not say."""
    (best, *_), *others = standings(results)
    rules = best.rules
    if not others:
        return printable(f"{best.agent} averages {rules.show_mean(best.mean)} a game.")
    if unclear := [other for other in others if not other.is_clear]:
        *names, last = [best.agent, *(other.result.agent for other in unclear)]
        both = f"{', '.join(names)} and {last}"
        if all(other.exact for other in unclear):
            return printable(f"No agent is best alone: {both} are level.")
        games = f"{best.games:,} game{'s' * (best.games > 1)}"
        return printable(f"No agent is clearly best: {games} cannot tell {both} apart.")
    second = others[0]
    gap = f"{'about ' * second.estimated}{second.behind:.{rules.digits}f}"
    lead = f"takes {gap} fewer guesses" if rules.unit == "guesses" else f"scores {gap} more points"
    if by_regret(results):
        lead = f"gives away {gap} fewer {rules.unit}"
    certainty = "" if second.exact else f" (95% interval {second.span})"
    return printable(
        f"{best.agent} plays best: it {lead} a game than {second.result.agent}{certainty}."
    )
