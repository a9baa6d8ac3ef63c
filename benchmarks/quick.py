"""The speed of `QuickReward` and of `as_function`, beside that of the bare environment.

The games are random masked play in 256 slots. `guess_values` values 32 random words in each slot.
"""

import argparse
import itertools
import time

import gymnasium
import numpy as np
from measured import SMALL, SMALL_LIST

from wordguess import load_puzzle
from wordguess.agents import as_function
from wordguess.agents.support.display import Table
from wordguess.agents.wrappers import QuickReward
from wordguess.envs.game.puzzle import MASKS

SLOTS, GUESSES = 256, 32
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", nargs="+", default=["contest", "wordle", "wordle-hard"])
parser.add_argument("--lengths", nargs="+", type=int, default=[3, 4, 5, 6, 7, 8])
parser.add_argument("--rounds", type=int, default=200, help="steps of all the slots")
parser.add_argument("--labels", type=int, default=40, help="rounds that `policy` labels")
parser.set_defaults(
    **{"rules": ["wordle"], "lengths": [5], "rounds": 2, "labels": 1} if SMALL else {}
)
args = parser.parse_args()
generator = np.random.default_rng(0)


def at_random(masks):
    allowed = [np.flatnonzero(mask) for mask in masks.view(bool)]
    return np.array(
        [words[generator.integers(len(words))] if len(words) else 0 for words in allowed]
    )


def recorded(envs):
    """Random masked actions for some rounds, so that choosing them is not timed."""
    info, actions = envs.reset(seed=0)[1], []
    for _ in range(args.rounds):
        actions.append(at_random(info["action_mask"]))
        info = envs.step(actions[-1])[-1]
    return actions


def step_rate(envs, actions):
    envs.reset(seed=0)
    began = time.perf_counter()
    for row in actions:
        envs.step(row)
    return len(actions) * SLOTS / (time.perf_counter() - began)


def single_rate(env, actions):
    env.reset(seed=0)
    began = time.perf_counter()
    for action in np.ravel(actions)[: 25 * args.rounds].tolist():
        if env.step(action)[2]:
            env.reset()
    return 25 * args.rounds / (time.perf_counter() - began)


def value_rate(envs, actions):
    envs.reset(seed=0)
    seconds = 0
    for row in actions[:40]:
        envs.step(row)
        guesses = generator.integers(envs.single_action_space.n, size=(SLOTS, GUESSES))
        began = time.perf_counter()
        envs.guess_values(guesses)
        seconds += time.perf_counter() - began
    return len(actions[:40]) * SLOTS * GUESSES / seconds


def label_rate(envs, rounds, noise=0.3):
    """States a second that `policy` labels, while a share of its guesses is replaced at random."""
    teacher, (boards, info), seconds = as_function("policy", env=envs), envs.reset(seed=rounds), 0
    for _ in range(rounds):
        began = time.perf_counter()
        labels = teacher(boards)
        seconds += time.perf_counter() - began
        noisy = np.where(generator.random(SLOTS) < noise, at_random(info["action_mask"]), labels)
        boards, _, _, _, info = envs.step(noisy)
    return rounds * SLOTS / seconds


rows = []
for rules, length, mask in itertools.product(args.rules, args.lengths, MASKS):
    game = {
        "puzzle": load_puzzle(SMALL_LIST if SMALL else None, rules, length=length),
        "mask": mask,
    }
    bare = gymnasium.make_vec("WordGuess-v0", SLOTS, autoreset_mode="SameStep", **game)
    actions = recorded(bare)
    few = game["puzzle"].dictionary.words[:50]  # These compile the kernels.
    step_rate(
        QuickReward(
            gymnasium.make_vec("WordGuess-v0", SLOTS, dictionary=few, rules=rules, mask=mask)
        ),
        [np.zeros(SLOTS, int)],
    )
    began = time.perf_counter()
    quick = QuickReward(bare)
    row = {"rules": rules, "mask": mask, "letters": length}
    row["ready in s"] = f"{time.perf_counter() - began:.2f}"
    rates = {"bare": step_rate(bare, actions), "quick": step_rate(quick, actions)}
    rates["single"] = single_rate(QuickReward(gymnasium.make("WordGuess-v0", **game)), actions)
    rates["guess_values"] = value_rate(quick, actions)
    if length == 5:
        label_rate(bare, 1)
    labels = round(label_rate(bare, args.labels + 1)) if length == 5 else ""
    rows.append(row | {name: round(rate) for name, rate in rates.items()} | {"labels": labels})
print(Table(rows, left=2))
