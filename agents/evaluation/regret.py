"""Pricing a player's games: the points that its decisions gave away, and those that were luck."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from wordguess.agents.evaluation.records import GameRecord, Match
from wordguess.agents.games import Game, Record
from wordguess.agents.solver.moves import (
    Decision,
    Move,
    decisions_of,
    lucks,
    unblamed,
    widened_decisions,
)
from wordguess.agents.solver.prices import pricer
from wordguess.agents.solver.search import require_searchable, require_within_limit
from wordguess.agents.support.display import Progress, scaled, track
from wordguess.envs.game.loading import load_puzzle
from wordguess.envs.game.puzzle import DICTIONARY, Puzzle

_COSTLIEST = 10
_KINDS = ("forfeit", "repeat", "probe", "candidate")


@dataclass(frozen=True)
class Prices:
    """The prices of each distinct game of a record."""

    moves: dict[Game, list[Move]]
    luck: dict[Game, float]
    """The points that a game owes to luck. It is empty unless the draw was fair."""
    beam: int | None
    par: float = 0
    """The expected score of the best play over all the starts. It is set only for a fair draw."""


def require_priceable(match: Match, masks: set[str], beam: int | None) -> None:
    """Refuse, before any game is played, a match whose moves the solver could not price."""
    require_searchable(match.puzzle.rules, beam)
    if beam is None:  # An estimate has no limit of size.
        largest = max(len(start.indices) for start in match.starts)
        guesses = len(match.puzzle.dictionary) if DICTIONARY in masks else largest
        require_within_limit(largest, guesses)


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
    record: GameRecord, beam: int | None, shown: int = 1, progress: Progress = False
) -> Prices:
    """Price every move of a record, each with up to `shown` of the best guesses, and its luck.

    A game's luck is the sum of its moves' `lucks`, plus how far its start is worth more than the
    mean of all starts. It averages 0 only over a fair draw, so no other draw is given any.
    """
    puzzle, prices = record.puzzle, pricer(record.mask, beam)
    games = {game: _decisions(game, puzzle) for game in dict.fromkeys(record.played)}
    decisions = [decision for steps in games.values() for decision in steps]
    with track(progress, f"regret of {record.agent}") as advance:
        moves = prices.price(decisions, shown, scaled(advance, 0.7), progress)
        moves = {decision: unblamed(move, puzzle) for decision, move in moves.items()}
        priced = {game: [moves[decision] for decision in steps] for game, steps in games.items()}
        if not record.match.fair:
            advance(0.3)
            return Prices(priced, {}, beam)
        starts = [(start, None) for start in record.match.starts]
        tops = prices.price(starts, 1, scaled(advance, 0.1), progress).values()
        uncapped = prices.uncapped(moves.values(), scaled(advance, 0.2))
    par = sum(top.top_totals[0].total for top in tops) / sum(top.state.weight for top in tops)

    def luck(game: Game) -> float:
        steps = [uncapped[move] for move in priced[game]]
        return steps[0].worth - par + sum(lucks(steps, game.points))

    return Prices(priced, {game: luck(game) for game in games}, beam, par)


def _decisions(game: Game, puzzle: Puzzle) -> list[Decision]:
    is_listed = game.target in puzzle.answer_list
    return decisions_of(game, puzzle) if is_listed else widened_decisions(game, puzzle)


def regret_sums(record: GameRecord, prices: Prices) -> Record:
    """The points given away: in total, by kind, turn and initial, and in the costliest moves.

    If each answer was played once and there is no beam, the sums charge a move with its luck too,
    so that they add up to the optimum less the agent's total even for a random agent.
    """
    exhaustive = prices.beam is None and record.match.all_targets and record.match.is_whole
    # The optimum is that of the dictionary, which a log's other words may beat.
    words = record.puzzle.dictionary
    exhaustive = exhaustive and all(word in words for game in prices.moves for word in game.guesses)
    by_kind, by_turn = dict.fromkeys(_KINDS, 0.0), [0.0] * record.rules.max_guesses
    by_initial = defaultdict(float, dict.fromkeys(record.puzzle.initials, 0.0))
    visits, weights = Counter[Move](), Counter[Move]()
    counts = Counter(zip(record.played, record.weights.tolist(), strict=True))
    for (game, weight), count in counts.items():
        moves = prices.moves[game]
        for move, luck in zip(moves, lucks(moves, game.points), strict=True):
            cost = count * weight * (move.regret - luck * exhaustive)
            by_kind[_kind_of(move)] += cost
            by_turn[move.state.turn] += cost
            by_initial[move.state.initial] += cost
            visits[move] += count
            weights[move] += count * weight
    total, regrets = _tidy(sum(by_turn)), {move: move.regret * n for move, n in weights.items()}
    costliest = sorted((move for move in regrets if move.regret > 0), key=lambda m: -regrets[m])
    sums = {
        "optimum": record.total + total if exhaustive else None,
        "total": total,
        "beam": prices.beam,
        "by_kind": {kind: _tidy(cost) for kind, cost in by_kind.items()},
        "by_turn": [_tidy(cost) for cost in by_turn],
        "by_initial": {initial: _tidy(cost) for initial, cost in by_initial.items() if initial},
        "costliest": [_described(m, visits[m], regrets[m]) for m in costliest[:_COSTLIEST]],
    }
    if most := (record.conditions or {}).get("show_candidates"):
        shown = [move for move in visits if len(move.state.indices) <= most]
        mean = sum(regrets[move] for move in shown) / record.weight
        sums["shown"] = {"decisions": sum(visits[move] for move in shown), "mean": mean}
    return sums


def _kind_of(move: Move) -> str:
    if move.guess is None:
        return "forfeit"
    if move.guess in move.state.guesses:
        return "repeat"
    return "candidate" if move.state.is_candidate(move.guess) else "probe"


def _described(move: Move, visits: int, regret: float) -> Record:
    return {
        "state": move.state.describe(),
        "turn": move.state.turn + 1,
        "candidates": len(move.state.indices),
        "guess": move.guess or "(illegal)",
        "better": move.best,
        "per_visit": move.regret,
        "visits": visits,
        "regret": _tidy(regret),
    }


def _tidy(points: float) -> float:
    """A sum without its rounding error, and as an integer if it is one."""
    points = round(points, 6)
    return int(points) if points.is_integer() else points
