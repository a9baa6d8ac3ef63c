"""What `evaluate` and `compare` return."""

from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter
from typing import Any, Self

from wordguess.agents.evaluation.records import NO, PARTLY, YES
from wordguess.agents.evaluation.report.page import tables_html
from wordguess.agents.evaluation.report.tables import sections
from wordguess.agents.evaluation.scores import Scores
from wordguess.agents.evaluation.standings import over_seeds, places, ranked
from wordguess.agents.games import Record
from wordguess.envs.game.naming import name_of
from wordguess.version import __version__

_FIGURES = """mask lists length dictionary_hash answers_hash fingerprint version seed games total
mean ci95 expected expected_ci95 exact place contest_score wins losses forfeits total_guesses
mean_guesses"""


class Evaluation(Scores):
    """One agent's games and their figures, as `evaluate` returns them.

    The games are in `played`. The figures are attributes, such as `expected`, `mean`, `ci95`,
    `wins` and `mean_guesses`, and `summary()` has them all.

    Example:
        >>> result = wordguess.evaluate("entropy", ["bills", "bolls"], all_targets=True)
        >>> result.mean, result.wins
        (135.0, [1, 1, 0, 0, 0])
    """

    seed = property(attrgetter("match.seed"))
    split = property(attrgetter("match.split"))
    state = property(attrgetter("match.state"))
    all_targets = property(attrgetter("match.all_targets"))
    length = property(attrgetter("puzzle.length"))
    dictionary = property(attrgetter("puzzle.dictionary"))
    dictionary_hash = property(attrgetter("puzzle.dictionary.hash"))
    answers_hash = property(attrgetter("puzzle.answer_list.hash"))
    odds_hash = property(attrgetter("puzzle.odds_hash"))
    fingerprint = property(attrgetter("puzzle.fingerprint"))
    version = __version__

    @property
    def lists(self) -> str | None:
        """The word lists' name: `"built-in"`, a published name, or `None` for a user's own."""
        return name_of(self.puzzle)

    @property
    def trained_on_targets(self) -> bool | None:
        """Whether a checkpoint was trained on any of the targets; `None` if that is not known."""
        return {YES: True, PARTLY: True, NO: False}.get(self.trained)

    def summary(self) -> Record:
        found: Record = {"agent": self.agent, "rules": self.rules.to_json()}
        found |= {figure: getattr(self, figure) for figure in _FIGURES.split()}
        if self.puzzle.has_odds:
            found |= {"odds_hash": self.odds_hash, "weight": self.weight}
        found |= {"chance_of_100": self.chance_of_100} if self.all_targets else {}
        found |= {"split": self.split, "trained_on_targets": self.trained_on_targets}
        found |= {"state": self.state.describe()} if self.state else {}
        found |= {"regret": self.regret} if self.regret else {}
        return found | self.reply_figures() if self.replies else found

    def _repr_html_(self) -> str:
        return tables_html(sections([self]))

    def __repr__(self) -> str:
        mean, games = self.rules.show_mean(self.mean).removesuffix(" points"), f"{self.games:,}"
        return f"<Evaluation of {self.agent}: mean {mean} over {games} games, mask {self.mask}>"


class Comparison(tuple[Evaluation, ...]):
    """What `compare` returns: a tuple with an `Evaluation` for each agent, on the same targets.

    Print it for the tables of `wordguess eval`, or call `summary()` for their JSON.

    Example:
        >>> results = wordguess.compare(["entropy", "parts"], ["bills", "bolls"], games=10)
        >>> [(row["agent"], row["place"]) for row in results.summary()]
        [('entropy', 1), ('parts', 1)]
    """

    def __new__(cls, results: Iterable[Evaluation]) -> Self:
        results = list(results)
        placed = zip(results, places(results), strict=True)
        return super().__new__(cls, (replace(result, place=place) for result, place in placed))

    def summary(self) -> list[dict[str, Any]]:
        """What `--json` prints."""
        found, first, best = [result.summary() for result in self], self[0], ranked(self)[0]
        by, groups = "expected" if best.without_luck else "points", over_seeds(self)
        for summary, result in zip(found, self, strict=True):
            summary |= {"seeds": groups[result.group]} if result.group in groups else {}
            if result is not first:
                mean, span = result.difference(first)
                summary["difference"] = {"from": first.agent, "mean": mean, "ci95": span}
            if result is not best:
                mean, span = best.lead(result)
                summary["behind"] = {"best": best.agent, "by": by, "mean": mean, "ci95": span}
        return found

    def __str__(self) -> str:
        return "\n\n".join(map(str, sections(self)))

    def _repr_html_(self) -> str:
        return tables_html(sections(self))
