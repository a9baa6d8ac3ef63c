"""Play, price, prove and train, and compare the results with those of another machine.

`same_results.py FOLDER` stores them in a folder, and `same_results.py FOLDER OTHER` also compares.
Everything but trained weights has to be identical, as only training depends on how floats round.
"""

import json
import platform
import sys
from pathlib import Path

import gymnasium
import numpy as np

import wordguess
from wordguess.agents.wrappers import QuickReward

WORDS = [word for word in wordguess.load_puzzle().dictionary.words if word[0] in "jkq"]
folder, *others = map(Path, sys.argv[1:])


def quick_rewards():
    envs = QuickReward(gymnasium.make_vec("wordguess:WordGuess-v0", 64))
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(envs.single_action_space.n, size=(20, 64))
    return [[part.tolist() for part in envs.step(row)[:3]] for row in actions]


def games():
    results = wordguess.compare(["policy", "entropy", "random"], games=1000)
    return [[game.guesses for game in result.played] for result in results]


def prices():
    results = wordguess.compare(["entropy", "random"], games=20, regret=True, beam=20)
    return [result.regrets for result in results]


def proof():
    return wordguess.solve(letters="jkq", cache=False).summary()


results = {task.__name__: task() for task in (quick_rewards, games, prices, proof)}
policy = wordguess.train(folder / "run", WORDS, steps=2048, rounds=2)
results["trained_total"] = wordguess.evaluate(policy, all_targets=True).total
(folder / "results.json").write_text(json.dumps(results))

for other in others:
    ours, theirs = (json.loads((each / "results.json").read_text()) for each in (folder, other))
    weights = wordguess.load(other / "run").weights
    gap = max(np.abs(weights[name] - tensor).max() for name, tensor in policy.weights.items())
    totals = ours.pop("trained_total"), theirs.pop("trained_total")
    print(f"{platform.machine()}, beside {other}:")
    for name in ours:
        print(f"{name}: {'identical' if ours[name] == theirs[name] else 'DIFFERENT'}")
    print(f"training: totals of {totals[0]:,} and {totals[1]:,}; weights differ by up to {gap:.2g}")
    if ours != theirs:
        sys.exit(1)
