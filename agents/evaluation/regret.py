"""The points that a player's decisions gave away, as the solver prices them."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from wordguess.agents.evaluation.matches import Match
from wordguess.agents.evaluation.results import Evaluation
from wordguess.agents.evaluation.statistics import interval
from wordguess.agents.games import Game
from wordguess.agents.solver.moves import Move, decisions_of, lucks, widened_decisions
from wordguess.agents.solver.prices import pricer
from wordguess.agents.solver.search import require_searchable, require_within_limit
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.masks import DICTIONARY
from wordguess.envs.game.puzzle import Puzzle, load_puzzle

_COSTLIEST = 10


def require_priceable(match: Match, masks: set[str], beam: int | None) -> None:
    """Refuse, before any game is played, a match whose moves the solver could not price."""
    puzzle = match.puzzle
    require_searchable(puzzle.rules, beam)
    if beam is not None:  # An estimate has no limit of size.
        return
    initials = set(map(puzzle.initial_of, set(match.targets))).intersection(puzzle.initials)
    largest = max((len(puzzle.opening(initial)) for initial in initials), default=0)
    largest = len(match.state.indices) if match.state else largest
    require_within_limit(largest, len(puzzle.dictionary) if DICTIONARY in masks else largest)


def price_moves(
    game: Game, puzzle: Puzzle, mask: str = DICTIONARY, beam: int | None = None
) -> list[Move]:
    """Price each move of one game with the solver.

    Each `Move` has the `state`, the `guess`, its `value`, the `best` guess and the `regret`.

    Args:
        game: a finished game, such as one of `Evaluation.played`.
        puzzle: the puzzle that the game was played under.
        mask: the words that the best play may use, as for `optimal_value`.
        beam: as for `RegretReward`, but by default all prices are exact.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> game = Game("balls", ("balls",), ("ggggg",), 150)
        >>> moves = price_moves(game, wordguess.load_puzzle(words))
        >>> [(move.guess, move.best, move.regret) for move in moves]
        [('balls', 'audio', 10.0)]
    """
    decisions = decisions_of(game, load_puzzle(puzzle))
    moves = pricer(mask, beam).price(decisions)
    return [moves[decision] for decision in decisions]


def price_games(
    evaluation: Evaluation, beam: int | None, shown: int = 1, progress: Progress = False
) -> dict[Game, list[Move]]:
    """The priced moves of each distinct game of an evaluation."""
    puzzle = evaluation.puzzle
    games = {
        game: (decisions_of if game.target in puzzle.answer_list else widened_decisions)(
            game, puzzle
        )
        for game in dict.fromkeys(evaluation.played)
    }
    decisions = (decision for steps in games.values() for decision in steps)
    with track(progress, f"regret of {evaluation.agent}") as advance:
        moves = pricer(evaluation.mask, beam).price(decisions, shown, advance, progress)
    return {game: [moves[decision] for decision in steps] for game, steps in games.items()}


def regret_report(
    evaluation: Evaluation, priced: dict[Game, list[Move]], beam: int | None
) -> dict[str, Any]:
    """The points given away: per game, in total, by turn, by initial and in the costliest moves.

    If each answer was played once and there is no beam, the sums charge a move with its luck too,
    so that they add up to the optimum less the agent's total even for a random agent.
    """
    puzzle, most = evaluation.puzzle, max(evaluation.rules.points)
    targets = sorted(game.target for game in evaluation.played)
    every = evaluation.state.candidates if evaluation.state else puzzle.answer_list.words
    exhaustive = beam is None and targets == list(every)
    by_turn = [0.0] * puzzle.rules.max_guesses
    by_initial = defaultdict(float, dict.fromkeys(puzzle.initials, 0.0))
    visits: Counter[Move] = Counter()
    for game, count in Counter(evaluation.played).items():
        for move, luck in zip(priced[game], lucks(priced[game], game.points), strict=True):
            cost = count * (move.regret - luck * exhaustive)
            by_turn[move.state.turn] += cost
            by_initial[move.state.initial] += cost
            visits[move] += count * (move.regret > 0)
    by_game, total = np.array(evaluation.regrets), _tidy(sum(by_turn))
    costliest = sorted(+visits, key=lambda move: -move.regret * visits[move])[:_COSTLIEST]
    return _with_candidates_shown(evaluation, priced) | {
        "optimum": evaluation.total + total if exhaustive else None,
        "total": total,
        "mean": float(by_game.mean()),
        "ci95": interval(by_game, (0, most * puzzle.rules.max_guesses)),
        "beam": beam,
        "by_turn": [_tidy(cost) for cost in by_turn],
        "by_initial": {initial: _tidy(cost) for initial, cost in by_initial.items() if initial},
        "costliest": [_described(move, visits[move]) for move in costliest],
    }


def _with_candidates_shown(
    evaluation: Evaluation, priced: dict[Game, list[Move]]
) -> dict[str, Any]:
    """The part of a model's regret that it incurred where its prompt listed the candidates."""
    if not (most := (evaluation.conditions or {}).get("show_candidates")):
        return {}
    moves = (move for game in evaluation.played for move in priced[game])
    regrets = [move.regret for move in moves if len(move.state.indices) <= most]
    return {"shown": {"decisions": len(regrets), "mean": sum(regrets) / evaluation.games}}


def _described(move: Move, visits: int) -> dict[str, Any]:
    return {
        "state": move.state.describe(),
        "turn": move.state.turn + 1,
        "candidates": len(move.state.indices),
        "guess": move.guess or "(illegal)",
        "better": move.best,
        "per_visit": move.regret,
        "visits": visits,
        "regret": _tidy(move.regret * visits),
    }


def _tidy(points: float) -> float:
    """A sum without its rounding error, and as an integer if it is one."""
    points = round(points, 6)
    return int(points) if points.is_integer() else points


def with_regrets(evaluation: Evaluation, priced: dict[Game, list[Move]]) -> Evaluation:
    """The evaluation with each game's regret, by which a comparison then ranks it."""
    costs = {game: sum(move.regret for move in moves) for game, moves in priced.items()}
    estimated = not all(move.exact for moves in priced.values() for move in moves)
    regrets = tuple(costs[game] for game in evaluation.played)
    return replace(evaluation, regrets=regrets, estimated=estimated)
