"""`review`: the skill and the luck in one game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

import numpy as np

from wordguess.agents.evaluation.playing import play_again, play_game
from wordguess.agents.evaluation.records import Match
from wordguess.agents.evaluation.regret import Prices
from wordguess.agents.evaluation.report.page import REVIEW_DIGITS, review_page, slight_regret
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.games import Game, Record
from wordguess.agents.outputs import HTML, FilePath, Outputs
from wordguess.agents.solver.estimates import QUICK_BEAM
from wordguess.agents.solver.moves import Decision, Move, lucks, widened_decisions
from wordguess.agents.solver.prices import ALTERNATIVES, pricer
from wordguess.agents.solver.search import require_searchable
from wordguess.agents.support.display import Table
from wordguess.agents.support.threads import in_background
from wordguess.envs.game.errors import (
    InputError,
    first_few,
    printable,
    quoted,
    require_whole,
)
from wordguess.envs.game.identity import describe, name_of
from wordguess.envs.game.lists import BUILT_IN
from wordguess.envs.game.loading import PuzzleOptions, PuzzleSource, load_puzzle
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle
from wordguess.envs.state import State


def _unpriced(guess: str | None, marks: str | None) -> Record:
    """A turn's row in a summary, before any price is entered."""
    prices: Record = {"best": None, "better": [], "regret": None, "luck": None, "exact": False}
    return {"guess": guess, "marks": marks, "candidates": 0} | prices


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

    def summary(self) -> dict[str, Any]:
        """What `--json` prints. `points` is `expected`, less the regrets, plus the luck."""
        rows = [_unpriced(*turn) for turn in zip(self.game.guesses, self.game.marks, strict=True)]
        if self.game.illegal:
            rows.append(_unpriced(None, None))
        for move, luck in zip(self.moves, lucks(self.moves, self.game.points), strict=True):
            rows[move.state.turn] |= move.summary() | {"luck": luck}
        return {
            "rules": self.puzzle.rules.to_json(),
            "lists": name_of(self.puzzle),
            "target": self.game.target,
            "points": self.game.points,
            "expected": self.moves[0].worth if self.moves else None,
            "moves": rows,
            "notes": self.notes,
        }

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
        lines = [self.sentence]
        if not all(move.exact for move in self.moves):
            lines.append("~ is an estimate: better play may exist.")
        notes = "\n".join(map(printable, [*lines, *self.notes]))
        return f"{printable(describe(self.puzzle))}\n\n{Table(rows, left=3)}\n\n{notes}"


def _figure(value: float, exact: bool, sign: str = "") -> str:
    return f"{'' if exact else '~'}{value:{sign}z.{REVIEW_DIGITS}f}"


def review(
    guesses: Sequence[str],
    dictionary: PuzzleSource = None,
    *,
    target: str | None = None,
    mask: str = DICTIONARY,
    exact: bool = False,
    report: FilePath | None = None,
    force: bool = False,
    **lists: Unpack[PuzzleOptions],
) -> Review:
    """Price each guess of a game that was played anywhere, to tell its skill from its luck.

    Args:
        guesses: the words that were played, in order. They need not be in the dictionary.
        dictionary, **lists: the puzzle, as for `load_puzzle`.
        target: the word that was to be found. By default it is the last guess.
        mask: the words that the best play may use, as for `optimal_value`.
        exact: price every move exactly, which can take minutes. By default a price that takes too
            much work is estimated.
        report, force: as for `compare`.

    Example:
        >>> moves = wordguess.review(["cobra", "bolls"], ["bills", "bolls", "cobra"]).moves
        >>> [(move.guess, move.best, move.regret) for move in moves]
        [('cobra', 'bills', 15.0), ('bolls', 'bolls', 0.0)]
    """
    listed = load_puzzle(dictionary, **lists)
    require_searchable(listed.rules)
    outputs = Outputs({HTML: report}, force, listed)
    game = _played(guesses.split() if isinstance(guesses, str) else guesses, target, listed)
    decisions = widened_decisions(game, listed)
    notes = _notes(game, decisions, listed)
    priced = pricer(mask, None if exact else QUICK_BEAM).price(decisions, ALTERNATIVES)
    moves = [priced[decision] for decision in decisions]
    for move in (move for move in moves if move.regret < 0):
        notes.append(f"{quoted(move.guess)} is a probe, and beats every word that the mask allows.")
    found = Review(listed, game, moves, notes)
    if report:
        prices = Prices({game: moves}, {}, None)
        result = Evaluation("you", mask, Match(listed, [game.target]), (game,), prices=prices)
        outputs.write(report, review_page(result, found.sentence, notes).encode(), found)
    return found


def reviewed_games(
    guess: Callable[[State], str],
    dictionary: PuzzleSource = None,
    *,
    mask: str = DICTIONARY,
    seed: int | None = None,
    **lists: Unpack[PuzzleOptions],
) -> Iterator[Review]:
    """Deal games without end, and yield the review of each: what `wordguess game` does.

    Args:
        guess: a function that gets each `State`, and returns a legal word.
        seed: seeds the targets. By default they differ from call to call.
        dictionary, mask, **lists: as for `review`.

    Example:
        >>> next(reviewed_games(lambda state: state.candidates[0], ["cobra"])).game.points
        150
    """
    require_whole("the seed", seed, 0)
    generator, puzzle = np.random.default_rng(seed), load_puzzle(dictionary, **lists)
    require_searchable(puzzle.rules)
    while True:
        target = puzzle.dictionary.words[puzzle.urn(puzzle.answers).draw(generator)]
        # While the player thinks, compile the search and price the opening.
        opening = State.start(puzzle.initial_of(target), puzzle)
        in_background(partial(pricer(mask, QUICK_BEAM).price, [(opening, None)], ALTERNATIVES))
        game = play_game(guess, puzzle, target)
        yield review(game.guesses, puzzle, target=target, mask=mask)


def _played(guesses: Sequence[str], target: str | None, listed: Puzzle) -> Game:
    """The game as the referee marks and scores it. Its words need not be in the lists."""
    if not 1 <= len(guesses) <= listed.rules.max_guesses:
        raise InputError(f"a game has 1 to {listed.rules.max_guesses} guesses, not {len(guesses)}")
    *words, hidden = map(listed.spelled, [*guesses, target or guesses[-1]])
    if hidden in words[:-1]:
        raise InputError(f"the game ended with {quoted(hidden)}, but more guesses follow")
    puzzle = listed.widened(words, [hidden])
    (game,), _ = play_again([Game(hidden, tuple(words))], puzzle)
    for word in words[len(game.guesses) :][:1]:
        raise InputError(f"{quoted(word)} {puzzle.broken_hint(game.guesses, game.marks, word)}")
    return game


def _notes(game: Game, decisions: list[Decision], listed: Puzzle) -> list[str]:
    """The notes to print with a review, on where the game left the lists."""
    notes = []
    if game.target not in listed.answer_list:
        notes.append(f"{quoted(game.target)} is not among the answers.")
    if widened := [s.turn + 1 for s, _ in decisions if s.puzzle.answer_list != listed.answer_list]:
        candidates = "every dictionary word that fits is a candidate"
        notes.append(f"From guess {widened[0]} on, no listed answer fits, so {candidates}.")
    if unknown := [word for word in dict.fromkeys(game.guesses) if word not in listed.dictionary]:
        notes.append(f"The dictionary lacks {first_few(unknown)}, allowed as a guess here.")
    if (priced := len(decisions)) < len(game.guesses) + bool(game.illegal):
        notes.append(f"From guess {priced + 1} on, no dictionary word fits, so none has a price.")
    if name_of(listed) == BUILT_IN:
        notes.append("The built-in lists are a stand-in; --lists names the real ones.")
    return notes
