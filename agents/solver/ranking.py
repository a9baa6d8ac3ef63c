"""`rank`: all that `wordguess rank` does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from wordguess.agents.solver.values import Valued, shared_values
from wordguess.agents.state import State, parse_board, widening
from wordguess.agents.support.progress import Progress
from wordguess.agents.support.tables import Table
from wordguess.envs.game.errors import InputError, printable, require_between
from wordguess.envs.game.identity import describe
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import Puzzle, PuzzleOptions, PuzzleSource, load_puzzle


@dataclass(frozen=True, repr=False)
class Ranking:
    """Print it for the table."""

    puzzle: Puzzle
    """The one that was named. The state has another if none of its answers fits."""
    state: State
    mask: str
    beam: int | None
    top: list[Valued]
    """The best guesses, each after its total."""
    others: list[Valued]
    """The words that were asked about, and are not among those."""

    def summary(self) -> list[dict[str, Any]]:
        """What `--json` prints. Guesses that tie share a `rank`; past the top it is unknown."""
        size, rules, totals = len(self.state.indices), self.state.rules, [t for t, _ in self.top]
        return [
            {"rank": 1 + sum(t > total for t in totals) if total >= totals[-1] else None}
            | {"guess": guess, "value": total / size, "total": total}
            | {
                "total_guesses": size * (rules.max_guesses + 1) - total
                if rules.unit == "guesses"
                else None
            }
            | {"regret": max(totals[0] - total, 0) / size, "exact": self.beam is None}
            | {"widened": self.state.puzzle != self.puzzle}
            for total, guess in [*self.top, *self.others]
        ]

    def __repr__(self) -> str:
        state, rules = self.state, self.state.rules
        rows = [
            {"rank": row["rank"] or f"> {len(self.top)}", "guess": row["guess"]}
            | {f"mean {rules.unit}": f"{rules.in_unit(row['value']):.{rules.digits}f}"}
            | {"total": row["total_guesses"] or row["total"]}
            | {"given away": f"{row['regret']:.{rules.digits}f}"}
            for row in self.summary()
        ]
        size = len(state.indices)
        where = f"{state.describe() or 'the opening'}: {size:,} candidate{'s' * (size > 1)}"
        heading = f"{where}, {describe(self.puzzle)}, mask {self.mask}"
        verdict = "The values are exact."
        if self.beam:
            verdict = (
                f"By a beam of {self.beam}: real play reaches each value, but it may be beaten."
            )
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
    """The best guesses in a state such as `"c tares -ss--"`, and where `guesses` stand."""
    require_between("`top=`", top, 1)
    if isinstance(state, str):
        puzzle = load_puzzle(dictionary, **lists)
        state = widening(parse_board(state, puzzle), puzzle)
    else:
        puzzle = state.puzzle
        for name, value in {"dictionary": dictionary, **lists}.items():
            if value is not None and value is not puzzle:
                raise InputError(f"a State has its own puzzle, so rank takes no {name}= beside it")
    words, values = state.dictionary, shared_values(mask, beam)
    asked = dict.fromkeys(words.words[words.find(guess)] for guess in guesses)
    for word in asked:
        state.require_hints_kept(word)
    best = values.top(state, top, progress=progress)
    others = [word for word in asked if word not in {guess for _, guess in best}]
    totals = map(Valued, values.after(state, others, progress=progress), others)
    return Ranking(
        puzzle,
        state,
        mask,
        values.beam_at(state),
        best,
        sorted(totals, key=lambda valued: -valued.total),
    )
