"""Mean regret on other word lists, without retraining: python word_lists.py FILE..."""

import sys

import numpy as np
from measured import SMALL, SMALL_LIST, wordguess

from wordguess.envs import load_dictionary

AGENTS = {
    "dictionary": ("lookahead", "deep", "policy"),
    "consistent": ("deep", "playout", "policy"),
}

for mask, agents in AGENTS.items():
    print(f"{mask} | words | shared with the built-in | optimum |", " | ".join(agents))
    regrets = []
    for path in sys.argv[1:] or [SMALL_LIST] * SMALL:
        words, flags = load_dictionary(path).words, ["--dictionary", path, "--mask", mask, "--json"]
        shared = sum(word in load_dictionary() for word in words) / len(words)
        optimum = wordguess("solve", *flags).json()["mean"]
        results = wordguess("eval", *agents, "--all", *flags).json()
        regrets.append([optimum - result["mean"] for result in results])
        shown = " | ".join(f"{regret:.3f}" for regret in regrets[-1])
        print(f"{path} | {len(words):,} | {shared:.0%} | {optimum:.3f} | {shown}", flush=True)
    print("mean | | | |", " | ".join(f"{regret:.4f}" for regret in np.mean(regrets, axis=0)))
