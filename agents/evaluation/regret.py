"""The points that a player's decisions gave away, as the solver prices them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wordguess.agents.evaluation.results import Evaluation, Game
from wordguess.agents.evaluation.statistics import interval
from wordguess.agents.progress import Advance, Progress, track
from wordguess.agents.solver.values import Values, shared_values
from wordguess.agents.state import State
from wordguess.agents.threads import thread_map
from wordguess.envs.game.errors import InputError, quoted
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import Puzzle, load_puzzle

_COSTLIEST = 10

Decision = tuple[State, str | None]
"""A state and the guess made in it, `None` for an illegal one."""


@dataclass(frozen=True)
class Move:
    """One decision and its price."""

    state: State
    guess: str | None
    """`None` for an illegal guess."""
    best: str
    """A best guess; `guess` itself if that is one."""
    regret: float
    """The expected points given away, over the candidates."""


def price_moves(
    game: Game, puzzle: Puzzle, mask: str = DICTIONARY, beam: int | None = None
) -> list[Move]:
    """Each move of one game, which was played under `puzzle`."""
    values = shared_values(mask, beam)
    return [price(values, *decision) for decision in decisions_of(game, load_puzzle(puzzle))]


def decisions_of(game: Game, puzzle: Puzzle) -> list[Decision]:
    *states, end = State.start(puzzle.initial_of(game.target), puzzle).replay(
        game.guesses, game.marks
    )
    if not end.is_candidate(game.target) or game.points != end.points:
        raise InputError(f"the game against {quoted(game.target)} had other rules or lists")
    return [*zip(states, game.guesses, strict=True), *[(end, None)] * (not end.over)]


def price(values: Values, state: State, guess: str | None) -> Move:
    total, best = values.best(state)
    # A guess can come out above the best: past a beam's reach, or outside the mask.
    lost = 0 if guess == best else max(total - (values.after(state, guess) if guess else 0), 0)
    return Move(state, guess, best if lost or not guess else guess, lost / len(state.indices))


def regret_report(
    evaluation: Evaluation, beam: int | None = None, progress: Progress = False
) -> dict[str, Any]:
    """The points given away: a game, in all, by turn, by initial and in the costliest decisions.

    Over each answer once and with no beam, a decision costs what followed from it, so that the
    costs add up to the optimum less the agent's total even for a random agent.
    """
    puzzle = evaluation.puzzle
    values = shared_values(evaluation.mask, beam)
    games = [decisions_of(game, puzzle) for game in evaluation.played]
    with track(progress, f"regret of {evaluation.agent}") as advance:
        moves = price_all(values, (step for game in games for step in game), advance)
    costs = [[moves[decision].regret for decision in game] for game in games]
    targets = sorted(game.target for game in evaluation.played)
    whole = beam is None and targets == list(puzzle.answer_list.words)
    if whole:
        for row, game, played in zip(costs, games, evaluation.played, strict=True):
            worth = [values.best(state)[0] / len(state.indices) for state, _ in game]
            row[:] = np.subtract(worth, [*worth[1:], played.points]).tolist()

    by_decision: dict[Decision, float] = defaultdict(float)
    for game, row in zip(games, costs, strict=True):
        for decision, cost in zip(game, row, strict=True):
            by_decision[decision] += cost
    by_turn, by_initial = [0.0] * puzzle.rules.max_guesses, dict.fromkeys(puzzle.initials, 0.0)
    for (state, _), cost in by_decision.items():
        by_turn[state.turn] += cost
        by_initial[state.initial] += cost
    total, most = _tidy(sum(by_turn)), max(puzzle.rules.points)
    by_game = np.array([sum(moves[decision].regret for decision in game) for game in games])
    costliest = sorted(by_decision, key=lambda decision: -by_decision[decision])[:_COSTLIEST]
    return {
        "optimum": evaluation.total + total if whole else None,
        "total": total,
        "mean": float(by_game.mean()),
        "ci95": interval(by_game, (0, most * puzzle.rules.max_guesses)),
        "beam": beam,
        "by_turn": [_tidy(cost) for cost in by_turn],
        "by_initial": {initial: _tidy(cost) for initial, cost in by_initial.items() if initial},
        "costliest": [
            _described(moves[decision], cost)
            for decision in costliest
            if (cost := _tidy(by_decision[decision])) > 0
        ],
    }


def price_all(
    values: Values, decisions: Iterable[Decision], advance: Advance = lambda share: None
) -> dict[Decision, Move]:
    """`price` on all cores, the largest states first, with each state's guesses together."""
    ordered = sorted(set(decisions), key=lambda move: (-len(move[0].packed), move[0].packed))
    for state in {state for state, _ in ordered if not state.turn and values.exact}:
        values.best(state)  # A proof uses every core by itself.
    work, moves = sum(len(state.packed) for state, _ in ordered), {}
    for move, decision in zip(
        thread_map(lambda d: price(values, *d), ordered), ordered, strict=True
    ):
        moves[decision] = move
        advance(len(move.state.packed) / work)
    return moves


def _described(move: Move, cost: float) -> dict[str, Any]:
    return {
        "state": move.state.describe(),
        "turn": move.state.turn + 1,
        "candidates": len(move.state.indices),
        "guess": move.guess or "(illegal)",
        "better": move.best,
        "regret": cost,
    }


def _tidy(points: float) -> float:
    """A sum without its rounding error, and as an integer if it is one."""
    points = round(points, 6)
    return int(points) if points.is_integer() else points
