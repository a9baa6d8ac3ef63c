"""What states and guesses are worth: their values, `rank`, and the agent that plays the best."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from wordguess.agents.protocol import Player
from wordguess.agents.solver.moves import Valued
from wordguess.agents.solver.prices import pricer
from wordguess.agents.solver.proofs import known_proof, proof
from wordguess.agents.support.display import Progress, Table
from wordguess.envs.game.errors import (
    InputError,
    counted,
    printable,
    require_whole,
)
from wordguess.envs.game.identity import describe
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.kernels.jit import Array
from wordguess.envs.starts import widened_state
from wordguess.envs.state import State, parse_board


def _legal_indices(state: State, guesses: Iterable[str]) -> Array:
    """The guesses' positions in the dictionary. Raises `InputError` for an illegal guess."""
    guesses = guesses.split() if isinstance(guesses, str) else guesses
    words = [state.dictionary.find(guess) for guess in guesses]
    for word in words:
        state.require_hints_kept(state.dictionary.words[word])
    return np.array(words, np.int32)


def best_play(state: State, mask: str = DICTIONARY, beam: int | None = None) -> Valued:
    """The most points that the candidates can total from here, and a guess that gets them.

    Each candidate counts as often as its number in `puzzle.odds` says, which is once by default.

    Args:
        state, mask, beam: as for `optimal_value`.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> state = wordguess.State.start("b", words)
        >>> best_play(state)
        Valued(total=600, guess='audio')
    """
    return pricer(mask, beam).ranking(state, 1)[0][0]


def optimal_value(
    state: State, guess: str | None = None, mask: str = DICTIONARY, beam: int | None = None
) -> float:
    """The expected points of the best play from `state`, after `guess` if one is given.

    Args:
        state: an unfinished game. Each of its candidates is the target with its chance in `odds`.
        guess: any legal word, even one that `mask` does not allow.
        mask: the words that the best play may use: `"dictionary"` for any, or `"consistent"` for
            candidates only.
        beam: estimate a value that takes too much work, with this width, as rewards and reviews do.
            Real play reaches an estimate. By default the value is exact.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> state = wordguess.State.start("b", words)
        >>> optimal_value(state), optimal_value(state, "balls")
        (120.0, 110.0)
    """
    if guess is None:
        return best_play(state, mask, beam).total / state.weight
    (total,) = pricer(mask, beam).totals(state, _legal_indices(state, [guess]))
    return int(total) / state.weight


def action_values(
    state: State,
    mask: str = DICTIONARY,
    beam: int | None = None,
    progress: Progress = False,
    guesses: Iterable[str] | None = None,
) -> Array:
    """The `optimal_value` after each dictionary word: float64 (words,), NaN for an illegal one.

    In a large state this takes far longer than `best_guesses`.

    Args:
        state, mask, beam: as for `optimal_value`.
        progress: as for `compare`.
        guesses: value only these words, and leave NaN for all others.

    Example:
        >>> action_values(wordguess.State.start("b", ["bills", "bolls", "cobra"]))
        array([135., 135., 120.])
    """
    words = state.legal if guesses is None else _legal_indices(state, guesses)
    values = np.full(len(state.dictionary), np.nan)
    values[words] = pricer(mask, beam).totals(state, words, progress) / state.weight
    return values


def best_guesses(
    state: State,
    n: int,
    mask: str = DICTIONARY,
    beam: int | None = None,
    progress: Progress = False,
) -> list[tuple[str, float]]:
    """The best `n` of the guesses that the mask allows, as (word, expected points), best first.

    Args:
        n: how many guesses to find.
        state, mask, beam: as for `optimal_value`.
        progress: as for `compare`.

    Example:
        >>> best_guesses(wordguess.State.start("b", ["bills", "bolls", "cobra"]), 3)
        [('bills', 135.0), ('bolls', 135.0), ('cobra', 120.0)]
    """
    require_whole("the number of guesses", n, 1)
    top, _ = pricer(mask, beam).ranking(state, n, progress)
    return [(word, total / state.weight) for total, word in top]


class OptimalAgent(Player):
    """Plays the proven tree, and searches afresh in a state outside it."""

    deterministic = repeatable = True
    can_forfeit = False

    def __init__(self, mask: str | None = None, progress: Progress = False) -> None:
        super().__init__("optimal", mask)
        self.progress = progress

    def guess(self, state: State) -> str:
        if state.turn:  # Only an opening is worth the wait for a proof.
            solution = known_proof(State.start(state.initial, state.puzzle), self.mask)
        else:
            solution = proof(state, self.mask, self.progress)
        in_tree = solution and solution.tree.get(state.describe())
        return in_tree or best_play(state, self.mask).guess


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
    asked = dict.fromkeys(_legal_indices(state, guesses).tolist())
    best, exact = prices.ranking(state, top, progress)
    best = prices.answers_first(state, best)
    others = [word for word in asked if words[word] not in {guess for _, guess in best}]
    totals = prices.totals(state, np.array(others), progress).tolist() if others else []
    valued = sorted(map(Valued, totals, [words[i] for i in others]), key=lambda each: -each.total)
    return Ranking(puzzle, state, mask, None if exact else beam, best, valued)
