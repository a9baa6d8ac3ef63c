"""Scores and costs at each word length, on the built-in lists: python lengths.py [LENGTH...]"""

import sys
import time

import gymnasium
import numpy as np
from measured import SMALL, wordguess

GAMES = [("contest", "mean", max), ("wordle", "mean_guesses", min)]
HEURISTICS = ("entropy", "parts", "lookahead", "deep", "playout")
"""`cautious` joins them with short words, as it is slow with long ones."""


def mask_cells_per_second(length: int, rules: str, mask: str) -> float:
    """The vector environment's steps a second, times the words in its mask."""
    envs = gymnasium.make_vec("wordguess:WordGuess-v0", 256, length=length, rules=rules, mask=mask)
    actions, times = np.random.default_rng(0).integers(len(envs.words), size=(140, 256)), []
    for _ in range(6):
        envs.reset(seed=0)
        began = time.perf_counter()
        for row in actions:
            envs.step(row)
        times.append(time.perf_counter() - began)
    return actions.size * len(envs.words) / min(times)


def optimum(flags: list[object], figure: str) -> str:
    wordguess("solve", *flags, "--beam", 1)
    done = wordguess("solve", *flags, "--no-cache")
    return f"{done.json()[figure]:.3f} ({done.json()['total']:,}; {done})"


print("rules | mask | letters | best heuristic | policy | optimum | vector rate, of five letters'")
for rules, figure, better in GAMES[:1] if SMALL else GAMES:
    for mask in ["consistent"] if SMALL else ["dictionary", "consistent"]:
        for length in map(int, sys.argv[1:] or ([3] if SMALL else range(3, 9))):
            flags = ["--length", length, "--rules", rules, "--mask", mask, "--json"]
            names = HEURISTICS + ("cautious",) * (length < 5)
            others = wordguess("eval", *names, "--all", *flags).json()
            score, name = better(zip((row[figure] for row in others), names, strict=True))
            wordguess("eval", "--games", 1, *flags)
            policy = wordguess("eval", "--all", *flags)
            rate, usual = (mask_cells_per_second(n, rules, mask) for n in (length, 5))
            cells = [rules, mask, length, f"{score:.3f} ({name})"]
            cells += [f"{policy.json()[0][figure]:.3f} ({policy})", optimum(flags, figure)]
            print(*cells, f"{rate / usual:.2f}", sep=" | ", flush=True)
