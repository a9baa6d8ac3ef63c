"""Steps a second under `RegretReward`, with 256 slots, random masked play and an empty cache."""

import argparse
import resource
import time

import gymnasium
import numpy as np
from measured import SMALL

from wordguess.agents.wrappers import RegretReward

SLOTS = 4 if SMALL else 256
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", default="contest")
parser.add_argument("--length", type=int, default=5)
parser.add_argument("--mask", default="consistent")
parser.add_argument("--steps", type=int, help="default: 200,000, or 20,000 with any word")
parser.set_defaults(steps=8 if SMALL else None)
args = parser.parse_args()
generator = np.random.default_rng(0)


def play(envs, steps):
    """Returns the number of steps, and the share of the moves whose price was exact."""
    _, info = envs.reset(seed=0)
    exact, over = [], np.zeros(envs.num_envs, bool)
    for _ in range(rounds := -(-steps // envs.num_envs)):
        allowed = [np.flatnonzero(mask) for mask in info["action_mask"].view(bool)]
        actions = [words[generator.integers(len(words))] if len(words) else 0 for words in allowed]
        moving = ~over
        _, _, over, _, info = envs.step(np.array(actions))
        exact.extend(info["exact"][moving])
    return rounds * envs.num_envs, np.mean(exact)


def make(slots, **options):
    game = {"rules": args.rules, "length": args.length, "mask": args.mask}
    return RegretReward(gymnasium.make_vec("wordguess:WordGuess-v0", slots, **game), **options)


play(make(16, beam=2), 32)  # Compiles the kernels. Another beam has another cache.
began, cpu = time.perf_counter(), time.process_time()
steps, exact = play(make(SLOTS), args.steps or (200_000 if args.mask == "consistent" else 20_000))
seconds, peak = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(
    f"{steps / seconds:,.0f} steps/s on {(time.process_time() - cpu) / seconds:.1f} cores, "
    f"{exact:.1%} of the moves exact, peak {peak / 1024:,.0f} MiB"
)
