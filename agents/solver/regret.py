"""Where an agent's points fall short of the optimum."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from wordguess.agents.evaluation import Evaluation, Game
from wordguess.agents.solver.values import best_play
from wordguess.agents.state import State
from wordguess.envs.errors import InputError
from wordguess.envs.rules import MAX_GUESSES

_COSTLIEST = 10


@dataclass(frozen=True)
class Mistake:
    state: str
    turn: int
    """Counted from 1."""
    candidates: int
    guess: str
    better: str
    regret: float


def regret_report(
    evaluation: Evaluation, advance: Callable[[float], None] = lambda share: None
) -> dict[str, Any]:
    """Total points given away: in all, by turn, by initial, and by the costliest decisions.

    A decision costs the games that made it their state's value, less the value of where each
    went next. So the costs add up to the optimum less the agent's total, even for a random agent.
    """
    dictionary = evaluation.dictionary
    if sorted(game.target for game in evaluation.played) != list(dictionary.words):
        raise InputError("regret needs every word once as the target")
    mistakes: list[Mistake] = []
    by_initial = {}
    for initial in dictionary.initials:
        games = [game for game in evaluation.played if game.target[0] == initial]
        state = State.start(initial, dictionary)
        found = list(_mistakes(state, best_play(state, evaluation.mask), games, evaluation.mask))
        by_initial[initial] = round(sum(mistake.regret for mistake in found))
        mistakes += found
        advance(len(games) / evaluation.games)
    by_turn = [sum(m.regret for m in mistakes if m.turn == i + 1) for i in range(MAX_GUESSES)]
    costliest = sorted(mistakes, key=lambda mistake: -mistake.regret)[:_COSTLIEST]
    return {
        "optimum": evaluation.total + sum(by_initial.values()),
        "total": sum(by_initial.values()),
        "by_turn": [round(regret, 6) for regret in by_turn],
        "by_initial": by_initial,
        "costliest": [vars(mistake) for mistake in costliest if mistake.regret > 0],
    }


def _mistakes(
    state: State, best: tuple[int, str], games: list[Game], mask: str
) -> Iterator[Mistake]:
    turn, size = state.turn, len(state.indices)
    groups: dict[str, dict[str, list[Game]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        if turn < len(game.guesses):
            groups[game.guesses[turn]][game.marks[turn]].append(game)
        else:
            groups[str(game.illegal)][""].append(game)
    for guess, parts in groups.items():
        regret = 0.0
        for marks, part in parts.items():
            regret += best[0] * len(part) / size
            if not marks or (following := state.after(guess, marks)).over:
                regret -= sum(game.points for game in part)
            else:
                next_best = best_play(following, mask)
                regret -= next_best[0] * len(part) / len(following.indices)
                yield from _mistakes(following, next_best, part, mask)
        if abs(regret) > 1e-6:
            yield Mistake(state.describe(), turn + 1, size, guess, best[1], round(regret, 6))
