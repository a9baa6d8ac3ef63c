"""`rank` and its result: all that `wordguess rank` does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from wordguess.agents.solver.moves import Valued
from wordguess.agents.solver.prices import pricer
from wordguess.agents.solver.values import legal_indices
from wordguess.agents.support.display import Progress, Table
from wordguess.envs.game.errors import InputError, counted, printable, require_whole
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.naming import describe, provenance
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.starts import widened_state
from wordguess.envs.state import State, parse_board


@dataclass(frozen=True, repr=False)
class Ranking:
    """The best guesses in one state, as `rank` returns them. Print it for the table."""

    puzzle: Puzzle
    """The puzzle that the caller named. If none of its answers fits, `state` has a wider one."""
    state: State
    mask: str
    beam: int | None
    top: list[Valued]
    """The best guesses as (total, guess), the best first."""
    others: list[Valued]
    """The guesses that the caller asked about and that are not in `top`."""

    def summary(self) -> list[dict[str, Any]]:
        """What `--json` prints. Guesses that tie share a `rank`; past the top it is unknown."""
        size, rules, totals = self.state.weight, self.state.rules, [t for t, _ in self.top]
        return [
            {"rank": 1 + sum(t > total for t in totals) if total >= totals[-1] else None}
            | {"guess": guess, "value": total / size, "total": total}
            | {"total_guesses": rules.in_unit(total, size) if rules.unit == "guesses" else None}
            | {"regret": max(totals[0] - total, 0) / size, "exact": self.beam is None}
            | {"widened": self.state.puzzle != self.puzzle}
            | provenance(self.puzzle)
            for total, guess in [*self.top, *self.others]
        ]

    def __repr__(self) -> str:
        state, rules = self.state, self.state.rules
        rows = [
            {"rank": row["rank"] or f"> {len(self.top)}", "guess": row["guess"]}
            | {f"mean {rules.unit}": rules.mean_figure(row["value"])}
            | {"total": row["total_guesses"] or row["total"]}
            | {"given away": rules.figure(row["regret"])}
            for row in self.summary()
        ]
        where = f"{state.describe() or 'the opening'}: {counted(len(state.indices), 'candidate')}"
        heading = f"{where}, {describe(self.puzzle)}, mask {self.mask}"
        by_beam = f"By a beam of {self.beam}: real play reaches each value, but it may be beaten."
        verdict = by_beam if self.beam else "The values are exact."
        if state.puzzle != self.puzzle:
            verdict += "\nNo listed answer fits, so every dictionary word that fits is a candidate."
        return f"{printable(heading)}\n\n{Table(rows, left=2)}\n\n{verdict}"


def rank(
    state: State | str = "",
    dictionary: PuzzleSource = None,
    *,
    top: int = 10,
    guesses: Sequence[str] = (),
    mask: str = DICTIONARY,
    beam: int | None = None,
    progress: Progress = False,
    **lists: Unpack[PuzzleOptions],
) -> Ranking:
    """Find the best guesses in a state, and compare other guesses with them.

    Args:
        state: a `State`, or a text such as `"c tares -ss--"`; see `State.parse`.
        dictionary, **lists: the puzzle, as for `load_puzzle`. A `State` brings its own.
        top: how many of the best guesses to find.
        guesses: more words to value, which need not be among the best.
        mask, beam: as for `optimal_value`.
        progress: as for `compare`.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> ranking = wordguess.rank("b", words, top=1, guesses=["balls"])
        >>> [(row["guess"], row["regret"]) for row in ranking.summary()]
        [('audio', 0.0), ('balls', 10.0)]
    """
    require_whole("`top=`", top, 1)
    if isinstance(state, str):
        puzzle = load_puzzle(dictionary, **lists)
        state = widened_state(parse_board(state, puzzle), puzzle)
    else:
        puzzle = state.puzzle
        for name, value in {"dictionary": dictionary, **lists}.items():
            if all(value is not same for same in (None, False, puzzle)):
                raise InputError(f"a State has its own puzzle, so rank takes no {name}= beside it")
    prices, words = pricer(mask, beam), state.dictionary.words
    asked = dict.fromkeys(legal_indices(state, guesses).tolist())
    best, exact = prices.ranking(state, top, progress)
    best = prices.answers_first(state, best)
    others = [word for word in asked if words[word] not in {guess for _, guess in best}]
    totals = prices.totals(state, np.array(others), progress).tolist() if others else []
    valued = sorted(map(Valued, totals, [words[i] for i in others]), key=lambda each: -each.total)
    return Ranking(puzzle, state, mask, None if exact else beam, best, valued)
