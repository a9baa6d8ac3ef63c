"""`Review`: one reviewed game, as data and as text."""

from dataclasses import dataclass
from typing import Any

from wordguess.agents.evaluation.report.page import REVIEW_DIGITS, slight_regret, with_chances
from wordguess.agents.games import Game, Record
from wordguess.agents.solver.moves import Move, lucks
from wordguess.agents.support.display import Table
from wordguess.envs.game.errors import printable
from wordguess.envs.game.naming import describe, name_of, provenance
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.state import State

_LISTED_LETTERS = 70
"""The text cuts the list of the words that were left before a guess at about this width."""


def _unpriced(guess: str | None, marks: str | None) -> Record:
    """A turn's row in a summary, before any price is entered."""
    prices: Record = {"best": None, "better": [], "regret": None, "luck": None, "exact": False}
    return {"guess": guess, "marks": marks, "candidates": 0, "words_left": []} | prices


@dataclass(frozen=True, repr=False)
class Review:
    """The skill and the luck in one game, as `review` returns them. Print it for the table.

    Its figures are in points.
    """

    puzzle: Puzzle
    """The rules and lists that were named."""
    game: Game
    moves: list[Move]
    """The priced decisions: all of them, until no dictionary word fits the marks."""
    notes: list[str]
    best_game: Game | None
    """How the best play would have gone against the same target, unless the lists cannot say."""

    def summary(self) -> dict[str, Any]:
        """What `--json` prints. `points` is `expected`, less the regrets, plus the luck."""
        rows = [_unpriced(*turn) for turn in zip(self.game.guesses, self.game.marks, strict=True)]
        if self.game.illegal:
            rows.append(_unpriced(None, None))
        for move, luck in zip(self.moves, lucks(self.moves, self.game.points), strict=True):
            rows[move.state.turn] |= move.summary() | {"luck": luck}
            rows[move.state.turn]["words_left"] = _words_left(move.state)
        best = self.best_game
        best_game = best and {"guesses": best.guesses, "marks": best.marks, "points": best.points}
        return {
            "rules": self.puzzle.rules.to_json(),
            "lists": name_of(self.puzzle),
            "target": self.game.target,
            "points": self.game.points,
            "expected": self.moves[0].worth if self.moves else None,
            "moves": rows,
            "best_game": best_game,
            "notes": self.notes,
        } | provenance(self.puzzle)

    @property
    def sentence(self) -> str:
        """The costliest move, the game's result, and what skill and luck each had to do with it."""
        rules, points = self.puzzle.rules, self.game.points
        result = f"The game {rules.wording.scored} {rules.show_game(points)}."
        if not points and (counted_as := rules.in_unit(0)):
            result = f"The game was lost, which counts as {counted_as} {rules.unit}."
        if not self.moves:
            return result
        first, exact = self.moves[0], all(move.exact for move in self.moves)
        regret = sum(move.regret for move in self.moves)
        luck = sum(lucks(self.moves, points))
        best = f"{_figure(rules.in_unit(first.worth), first.exact)} {rules.unit}"
        skill = "gave away" if regret >= 0 else "beat it by"
        fortune = "cost" if luck < 0 else rules.wording.gained
        return (
            f"{self._costliest()} {result} The best play averages {best}; the guesses {skill} "
            f"{_figure(abs(regret), exact)}, and luck {fortune} {_figure(abs(luck), exact)}."
        )

    @property
    def best_sentence(self) -> str:
        """How the best play would have gone, or `""` if that is not known."""
        if not (best := self.best_game):
            return ""
        if best.guesses == self.game.guesses:
            return "The best play would have gone the same way."
        ending = self.puzzle.rules.show_game(best.points)
        told = f"Against {best.target}, the best play goes {', '.join(best.guesses)}: {ending}."
        if best.points < self.game.points:
            return f"{told} It is the best on average, not against every word."
        return told

    def _costliest(self) -> str:
        rules, move = self.puzzle.rules, max(self.moves, key=lambda move: move.regret)
        if move.regret < slight_regret(rules):
            return "No guess gave much away." if move.regret > 0 else "No guess gave anything away."
        played = f"guess {move.state.turn + 1}, {move.guess}," if move.guess else "giving up,"
        cost = f"{_figure(move.regret, move.exact)} {rules.unit}"
        return f"The costliest move was {played} where {move.best} was better by {cost}."

    def __repr__(self) -> str:
        found, rules = self.summary(), self.puzzle.rules
        given_away, rows = f"{rules.unit} given away", []
        for move in found["moves"]:
            row = {"guess": move["guess"] or "(gave up)", "marks": move["marks"] or ""}
            row |= {"better guesses": " ".join(move["better"]), "candidates": move["candidates"]}
            row |= {given_away: "unpriced", "luck": ""}
            if move["regret"] is not None:
                row[given_away] = _figure(move["regret"], move["exact"])
                row["luck"] = _figure(move["luck"], move["exact"], "+")
            rows.append(row)
        lines = [self.sentence, *filter(None, [self.best_sentence])]
        if not all(move.exact for move in self.moves):
            lines.append("~ is an estimate: better play may exist.")
        notes = "\n".join(map(printable, [*lines, *self.notes]))
        tables = [Table(rows, left=3)]
        if priced := [move for move in found["moves"] if move["words_left"]]:
            tables.append(Table([_row_of_words(move) for move in priced], left=2))
        return "\n\n".join(map(str, [printable(describe(self.puzzle)), *tables, notes]))


def _words_left(state: State) -> list[Record]:
    chances = dict(zip(state.candidates, state.odds, strict=True))
    return [{"word": word, "chance": chances[word]} for word in state.likeliest_first]


def _row_of_words(move: Record) -> Record:
    """The words that were left before a move, with their chances if those differ."""
    words = with_chances(move["words_left"])
    shown = words[: max(_LISTED_LETTERS // (len(words[0]) + 2), 1)]
    rest = f" and {len(words) - len(shown):,} more" if len(words) > len(shown) else ""
    return {"before": move["guess"] or "giving up", "the words left": ", ".join(shown) + rest}


def _figure(value: float, exact: bool, sign: str = "") -> str:
    return f"{'' if exact else '~'}{value:{sign}z.{REVIEW_DIGITS}f}"
