"""Resident memory in the course of long runs, which has to level. Linux only."""

import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
from measured import SMALL

from wordguess.agents import evaluate
from wordguess.envs import load_dictionary

generator = np.random.default_rng(0)


def new_lists():
    """Calls of `evaluate`, each of 1,000 games on a new list of 3,000 words."""
    words = np.array(load_dictionary().words)
    while True:
        evaluate("policy", generator.permutation(words)[:3000].tolist())
        yield


def features():
    """Random steps of `WordGuessFeatures-v0`, in 256 slots."""
    envs = gymnasium.make_vec("wordguess:WordGuessFeatures-v0", 256)
    envs.reset(seed=0)
    while True:
        envs.step(generator.integers(24, size=256))
        yield


RUNS = {"new_lists": (new_lists, 400), "features": (features, 12_000)}

if len(sys.argv) > 1:
    run, length = RUNS[sys.argv[1]]
    length = 4 if SMALL else length
    print(run.__doc__)
    for done, _ in zip(range(1, length + 1), run(), strict=False):
        if done * 40 // length in (1, 10, 20, 40) and done * 40 % length == 0:
            resident = re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())
            print(f"  after {done:,}: {int(resident[1]) / 1024:.0f} MiB", flush=True)
else:
    for name in RUNS:
        subprocess.run([sys.executable, __file__, name, *["--small"] * SMALL], check=True)
