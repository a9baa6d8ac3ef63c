"""How far the default prices are from exact ones, over the moves of random masked play."""

import argparse

import numpy as np

from wordguess import evaluate, load_puzzle
from wordguess.agents import FunctionAgent
from wordguess.agents.solver.moves import decisions_of
from wordguess.agents.solver.prices import QUICK_BEAM, pricer
from wordguess.agents.support.tables import Table

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", nargs="+", default=["contest", "wordle", "wordle-hard"])
parser.add_argument("--masks", nargs="+", default=["dictionary", "consistent"])
parser.add_argument("--games", type=int, default=200)
args = parser.parse_args()


def row(rules, mask):
    puzzle, generator = load_puzzle(rules=rules), np.random.default_rng(0)

    def guess(observation, allowed):
        return generator.choice(np.flatnonzero(allowed))

    games = evaluate(
        FunctionAgent(guess, puzzle=puzzle), puzzle, mask=mask, games=args.games
    ).played
    decisions = [decision for game in games for decision in decisions_of(game, puzzle)]
    quick, exact = (pricer(mask, beam).price(decisions) for beam in (QUICK_BEAM, None))
    regrets = np.array([exact[d].regret for d in decisions])
    errors = np.abs([quick[d].regret for d in decisions] - regrets)
    estimated = np.array([not quick[d].exact for d in decisions])
    assert not errors[~estimated].any()
    return {
        "rules": rules,
        "mask": mask,
        "estimated": f"{estimated.mean():.0%}",
        "their mean regret": f"{regrets[estimated].mean():.3f}",
        "mean error": f"{errors[estimated].mean():.4f}",
        "largest": f"{errors.max():.3f}",
    }


print(Table([row(rules, mask) for rules in args.rules for mask in args.masks], left=2))
