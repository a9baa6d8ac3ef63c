"""What each decision of a game was worth. Regret, reviews and rewards all price moves here."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wordguess.agents.games import Game
from wordguess.agents.solver.values import EXACT_UP_TO, Valued, Values
from wordguess.agents.state import State
from wordguess.agents.support.progress import Advance
from wordguess.agents.support.threads import thread_map
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.masks import allows_probes
from wordguess.envs.game.puzzle import Puzzle

ALTERNATIVES = 3
"""How many of the best guesses a review or a report shows beside a move."""
_MAX_CANDIDATES_UNTHREADED = 400
"""A state with more candidates than this is searched on several threads."""

Decision = tuple[State, str | None]
"""A state and the guess made in it, `None` for an illegal one."""


@dataclass(frozen=True)
class Move:
    """One decision and its price, in expected points over the candidates."""

    state: State
    guess: str | None
    """The word that was played, or `None` for an illegal guess."""
    total: int
    """The points summed over all candidates, with the best play after the guess."""
    top_totals: tuple[Valued, ...]
    """The best guesses that were found, each with its total, the best first."""
    exact: bool
    """Whether the totals are exact. If not, a beam found them, and better guesses may exist."""
    within_mask: bool
    """Whether the mask allowed the guess."""

    @property
    def value(self) -> float:
        return self.total / len(self.state.indices)

    @property
    def top(self) -> list[tuple[str, float]]:
        return [(word, total / len(self.state.indices)) for total, word in self.top_totals]

    @property
    def regret(self) -> float:
        """The expected points given away. Only a probe that the mask forbids can be below 0."""
        return (self._best_total - self.total) / len(self.state.indices)

    @property
    def worth(self) -> float:
        """The expected points of the best play in the state, under the mask."""
        return self._best_total / len(self.state.indices)

    @property
    def best(self) -> str:
        """The best guess that was found, or `guess` itself if that is as good."""
        return self.guess if self.guess and self.regret <= 0 else self.top[0][0]

    @property
    def _best_total(self) -> int:
        """The state's best total. The guess that was played may beat all that a beam found."""
        return max(self.top_totals[0].total, self.total * self.within_mask)


def decisions_of(game: Game, puzzle: Puzzle) -> list[Decision]:
    start = State.start(puzzle.initial_of(game.target), puzzle)
    *states, end = start.replay(game.guesses, game.marks)
    if not end.is_candidate(game.target) or game.points != end.points:
        raise InputError(f"the game against {quoted(game.target)} had other rules or lists")
    return [*zip(states, game.guesses, strict=True), *[(end, None)] * (not end.over)]


def price(
    values: Values, state: State, guesses: list[str | None], shown: int = 1, threads: bool = True
) -> list[Move]:
    """Price guesses made in one state. Each lists up to `shown` best guesses, if that is cheap."""
    size, exact = len(state.indices), values.beam_at(state) is None
    shown = 1 if exact and size > EXACT_UP_TO else min(shown, size) if state.settled else shown
    top = values.top(state, shown, threads)
    totals = {None: 0} | {word: total for total, word in top}
    others = [guess for guess in guesses if guess and guess not in totals]
    totals |= zip(others, values.after(state, others, threads), strict=True)
    probes = allows_probes(values.mask)
    return [
        Move(
            state,
            guess,
            totals[guess],
            tuple(top),
            exact,
            probes or state.is_candidate(guess or ""),
        )
        for guess in guesses
    ]


def price_all(
    values: Values,
    decisions: Iterable[Decision],
    shown: int = 1,
    advance: Advance = lambda share: None,
) -> dict[Decision, Move]:
    """`price` on all cores, the largest states first."""
    guesses = defaultdict(list)
    for state, guess in dict.fromkeys(decisions):
        guesses[state].append(guess)
    states = sorted(guesses, key=lambda state: -len(state.packed))
    work = sum(len(state.packed) * len(guesses[state]) for state in states)
    moves: dict[Decision, Move] = {}
    for state in filter(values.proves, states):
        values.top(state, 1)  # One proof at a time, as each needs every core and much memory.

    def priced(state: State) -> list[Move]:
        return price(
            values, state, guesses[state], shown, len(state.indices) > _MAX_CANDIDATES_UNTHREADED
        )

    for state_moves in thread_map(priced, states):
        moves |= {(move.state, move.guess): move for move in state_moves}
        advance(len(state_moves[0].state.packed) * len(state_moves) / work)
    return moves


def lucks(moves: list[Move], points: int) -> list[float]:
    """The luck of each move of a game: the value of its outcome, less the value of its guess."""
    outcomes = [*(move.worth for move in moves), points][1:]
    return [outcome - move.value for move, outcome in zip(moves, outcomes, strict=True)]
