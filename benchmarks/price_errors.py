"""How far the default prices are from exact ones in random play, and what they charge `optimal`.

The exact prices take about half an hour, most of it under Wordle's rules with short words.
"""

import argparse
from itertools import product

import numpy as np
from measured import SMALL

from wordguess import evaluate, load_puzzle
from wordguess.agents import FunctionAgent
from wordguess.agents.solver.estimates import QUICK_BEAM
from wordguess.agents.solver.moves import decisions_of
from wordguess.agents.solver.prices import pricer
from wordguess.agents.support.display import Table

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", nargs="+", default=["contest", "wordle", "wordle-hard"])
parser.add_argument("--masks", nargs="+", default=["dictionary", "consistent"])
parser.add_argument("--lengths", nargs="+", type=int, default=range(3, 9))
parser.add_argument("--games", type=int, help="default: 100, or 30 of Wordle below five letters")
if SMALL:
    parser.set_defaults(rules=["contest"], masks=["consistent"], lengths=[3], games=2)
args = parser.parse_args()


def priced(games, puzzle, mask, beam):
    decisions = [decision for game in games.played for decision in decisions_of(game, puzzle)]
    moves = pricer(mask, beam).price(decisions)
    return [moves[decision] for decision in decisions]


def row(length, rules, mask):
    puzzle, generator = load_puzzle(rules=rules, length=length), np.random.default_rng(1)
    count = args.games or (30 if length < 5 and rules != "contest" else 100)

    def guess(observation, allowed):
        return generator.choice(np.flatnonzero(allowed))

    games = evaluate(FunctionAgent(guess, puzzle=puzzle), mask=mask, games=count, seed=1)
    quick, exact = (priced(games, puzzle, mask, beam) for beam in (QUICK_BEAM, None))
    errors = np.abs([a.regret - b.regret for a, b in zip(quick, exact, strict=True)])
    estimated = np.array([not move.exact for move in quick])
    assert not errors[~estimated].any()
    best = priced(evaluate("optimal", puzzle, mask=mask, games=300), puzzle, mask, QUICK_BEAM)
    return {
        "letters": length,
        "rules": rules,
        "mask": mask,
        "estimated": f"{estimated.mean():.0%}",
        "their mean error": f"{errors.sum() / max(estimated.sum(), 1):.4f}",
        "largest": f"{errors.max():.3f}",
        "optimal's regret": f"{sum(move.regret for move in best) / 300:.4f}",
    }


print(Table([row(*case) for case in product(args.lengths, args.rules, args.masks)], left=3))
