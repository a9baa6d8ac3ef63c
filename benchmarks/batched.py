"""What playing every target in lockstep costs, besides the agent's own time."""

import time

import numpy as np

from wordguess.agents import FunctionAgent, evaluate

generator = np.random.default_rng(0)
FUNCTIONS = {
    "the first candidate": lambda masks: masks.argmax(axis=-1),
    "a random word": lambda masks: generator.integers(masks.shape[-1], size=masks.shape[:-1]),
}


def overhead(choose, mask, batched, rules):
    own = 0.0

    def timed(observations, masks):
        nonlocal own
        began = time.perf_counter()
        actions = choose(masks)
        own += time.perf_counter() - began
        return actions

    began = time.perf_counter()
    result = evaluate(FunctionAgent(timed, mask, batched), rules=rules, all_targets=True)
    return time.perf_counter() - began - own, result.total


for rules in ("contest", "wordle"):
    for (name, choose), mask in zip(FUNCTIONS.items(), ("consistent", "dictionary"), strict=True):
        for batched in (True, False):
            seconds, total = min(overhead(choose, mask, batched, rules) for _ in range(3))
            print(f"{rules}, {name}, batched {batched}: {seconds:.2f} s, total {total:,}")
