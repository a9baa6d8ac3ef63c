"""How often the 95% intervals hold the true figure, and how often equal players get a verdict.

Each built-in agent plays every target once, with its moves priced. Those games are the truth, and
samples of them are scored as `eval` scores its games.
"""

import argparse
import itertools
from collections import defaultdict
from dataclasses import replace

import numpy as np
from measured import SMALL, SMALL_LIST

from wordguess import compare, load
from wordguess.agents.evaluation.standings import places
from wordguess.agents.players.loading import NAMES
from wordguess.agents.support.display import Table
from wordguess.envs.game.puzzle import MASKS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", default="contest")
parser.add_argument("--lengths", nargs="+", type=int, default=[3, 5])
parser.add_argument("--games", nargs="+", type=int, default=[20, 100, 1000])
parser.add_argument("--samples", type=int, default=2000)
parser.set_defaults(**{"lengths": [5], "games": [20], "samples": 2} if SMALL else {})
args = parser.parse_args()
generator = np.random.default_rng(0)


def sampled(result, numbers):
    """The result as if only the games with these numbers had been drawn."""
    played = tuple(result.played[number] for number in numbers)
    match = replace(result.match, targets=[game.target for game in played], all_targets=False)
    return replace(result, match=match, played=played)


def intervals(results):
    """Every figure that has an interval, by its kind and its players: the figure and its ends."""
    found = {}
    for result in results:
        found["mean", result.agent] = result.mean, result.ci95
        found["expected", result.agent] = result.expected, result.expected_ci95
        found["regret", result.agent] = np.mean(result.regrets), result.regret_ci95
    for one, other in itertools.combinations(results, 2):
        found["difference", one.agent, other.agent] = one.difference(other)
        found["behind", one.agent, other.agent] = one.lead(other)
    return found


def coverage(results, games):
    """The least share of samples in which an interval of each kind holds, and the mean widths."""
    truth, held, widths = intervals(results), defaultdict(list), defaultdict(list)
    for _ in range(args.samples):
        numbers = generator.integers(results[0].games, size=games).tolist()
        for key, (_, (low, high)) in intervals([sampled(r, numbers) for r in results]).items():
            assert low < high
            held[key].append(low - 1e-9 <= truth[key][0] <= high + 1e-9)
            widths[key].append(high - low)
    kinds = dict.fromkeys(key[0] for key in held)
    row = {kind: f"{min(np.mean(held[k]) for k in held if k[0] == kind):.1%}" for kind in kinds}
    for name in ("entropy", "deep", "policy"):
        ratio = np.mean(widths["expected", name]) / np.mean(widths["mean", name])
        row[f"width for {name}"] = f"{ratio:.2f}"
    return row


def verdicts(one, other, games):
    """The share of samples with a verdict, between two players who are equal by construction.

    For each target, one of the two gets the game of `one`, by the toss of a coin.
    """
    moves, luck = one.prices.moves | other.prices.moves, one.prices.luck | other.prices.luck
    prices = replace(one.prices, moves=moves, luck=luck)
    both = replace(one, played=one.played + other.played, prices=prices)
    found = defaultdict(list)
    for _ in range(args.samples):
        numbers, toss = generator.integers([[one.games], [2]], size=(2, games))
        pair = [sampled(both, numbers + side * one.games) for side in (toss, 1 - toss)]
        found["priced"].append(max(places(pair)) > 1)
        found["unpriced"].append(max(places([replace(r, prices=None) for r in pair])) > 1)
    return {kind: np.mean(shares) for kind, shares in found.items()}


covered, judged = [], defaultdict(list)
for length, mask in itertools.product(args.lengths, MASKS):
    agents = [*NAMES, load("random", mask, seed=1)]
    options = {"rules": args.rules, "length": length, "mask": mask, "regret": True, "beam": 20}
    options["dictionary"] = SMALL_LIST if SMALL else None
    results = {r.agent: r for r in compare(agents, all_targets=True, **options)}
    for games in args.games:
        row = {"letters": length, "mask": mask, "games": games}
        covered.append(row | coverage(list(results.values()), games))
    for pair in [("random", "random #2"), ("entropy", "parts"), ("deep", "optimal")]:
        for games in [2, 3, 5, 10, *args.games]:
            judged[games].append(verdicts(*map(results.get, pair), games))

print("The least coverage of any agent or pair, and the width of `expected` over the mean's:\n")
print(Table(covered, left=2))
print("\nThe largest share of verdicts between equal players:\n")
print(
    Table(
        [
            {"games": games} | {kind: f"{max(s[kind] for s in shares):.1%}" for kind in shares[0]}
            for games, shares in judged.items()
        ]
    )
)
