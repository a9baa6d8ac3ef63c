"""A game as a list of decisions, and what each of them was worth."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from wordguess.agents.games import Game, Record
from wordguess.envs.game.board import Board
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.starts import widened_state
from wordguess.envs.state import State

Decision = tuple[State, str | None]
"""A state and the guess made in it, or `None` for an illegal guess. In a game that was played
elsewhere, the guess may be a word that the dictionary lacks."""


class Valued(NamedTuple):
    """A guess, and the points that all the candidates total with the best play after it."""

    total: int
    guess: str


@dataclass(frozen=True)
class Move:
    """One decision and its price, in expected points over the candidates."""

    state: State
    guess: str | None
    """The word that was played, or `None` for an illegal guess."""
    total: int
    """The points summed over all candidates by their odds, with the best play after the guess."""
    top_totals: tuple[Valued, ...]
    """The best guesses that were found, each with its total, the best first."""
    exact: bool
    """Whether the totals are exact. If not, they are estimates, and better play may exist."""

    @property
    def value(self) -> float:
        return self.total / self.state.weight

    @property
    def top(self) -> list[tuple[str, float]]:
        return [(word, total / self.state.weight) for total, word in self.top_totals]

    @property
    def better(self) -> list[str]:
        """The guesses of `top_totals` that are worth more than the one that was played."""
        return [guess for total, guess in self.top_totals if total > self.total]

    @property
    def regret(self) -> float:
        """The expected points given away. Only a probe that the mask forbids can be below 0."""
        return (self.top_totals[0].total - self.total) / self.state.weight

    @property
    def worth(self) -> float:
        """The expected points of the best play in the state, under the mask."""
        return self.top_totals[0].total / self.state.weight

    @property
    def best(self) -> str:
        """The best guess that was found, or `guess` itself if that is as good."""
        return self.guess if self.guess and self.regret <= 0 else self.top_totals[0].guess

    def summary(self) -> Record:
        """What a review and the report's page show of the move."""
        shown = {"candidates": len(self.state.indices), "best": self.best, "better": self.better}
        return shown | {"regret": self.regret, "exact": self.exact}


def decisions_of(game: Game, puzzle: Puzzle) -> list[Decision]:
    """The player's own decisions in a game, without any guesses that were given."""
    start = State.start(puzzle.initial_of(game.target), puzzle)
    *states, end = start.replay(game.guesses, game.marks)
    if not end.is_candidate(game.target) or game.points != end.points:
        raise InputError(f"the game against {quoted(game.target)} had other rules or lists")
    made = [*zip(states, game.guesses, strict=True)][game.given :]
    return [*made, *[(end, None)] * (not end.over)]


def widened_decisions(game: Game, listed: Puzzle) -> list[Decision]:
    """The decisions of a game that was played elsewhere, each in the state that its player saw.

    The player did not know the target, so a target that the lists lack never becomes an answer.
    The decisions end early if no dictionary word fits the marks.
    """
    guesses, decisions = [*game.guesses, None] if game.illegal else game.guesses, list[Decision]()
    with suppress(InputError):
        for turn in range(game.given, len(guesses)):
            board = Board(listed.initial_of(game.target), game.guesses[:turn], game.marks[:turn])
            decisions.append((widened_state(board, listed), guesses[turn]))
    return decisions


def unblamed(move: Move, listed: Puzzle) -> Move:
    """The move, as the best of its state if that was widened and its guess could have won.

    Nobody knows the odds of the words in a widened state, so any of them may be the likeliest.
    """
    state, guess = move.state, move.guess
    if guess and state.puzzle != listed and state.is_candidate(guess):
        return replace(move, top_totals=(Valued(move.total, guess),))
    return move


def lucks(moves: list[Move], points: int) -> list[float]:
    """The luck of each move of a game: the worth of the state it reached, less its own value."""
    outcomes = [*(move.worth for move in moves), points][1:]
    return [outcome - move.value for move, outcome in zip(moves, outcomes, strict=True)]
