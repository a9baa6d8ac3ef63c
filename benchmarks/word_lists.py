"""Regret on other word lists, without retraining: python word_lists.py FILE..."""

import sys

from measured import wordguess

from wordguess.envs import load_dictionary

AGENTS = ("lookahead", "deep", "policy")

print("list | words | shared with the built-in | optimum |", " | ".join(AGENTS))
for path in sys.argv[1:]:
    words = load_dictionary(path).words
    shared = sum(word in load_dictionary() for word in words) / len(words)
    optimum = wordguess("solve", "--dictionary", path, "--json").json()["mean"]
    results = wordguess("eval", *AGENTS, "--dictionary", path, "--all", "--json").json()
    regrets = " | ".join(f"{optimum - result['mean']:.3f}" for result in results)
    print(f"{path} | {len(words):,} | {shared:.0%} | {optimum:.3f} | {regrets}")
