"""The slowest default review on each built-in list, and on the published lists that are named."""

import argparse
import subprocess
import sys
import time

import numpy as np
from measured import SMALL, SMALL_LIST

from wordguess import load_puzzle
from wordguess.agents.support.display import Table
from wordguess.envs.starts import openings

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("lists", nargs="*", help="published lists, in place of the built-in ones")
args = parser.parse_args()


def seconds(options, mask):
    """Reviews a game in the largest opening, whose poor first guess leaves the largest part."""
    puzzle = load_puzzle(**options)
    state = max(openings(puzzle), key=lambda state: len(state.indices))
    words = np.random.default_rng(0).choice(puzzle.dictionary.words, 300).tolist()
    parts = (part for word in words for part in state.parts(word))
    part = max(parts, key=lambda part: len(part.indices))
    flags = [f"--{name}={value}" for name, value in {**options, "mask": mask}.items()]
    game = [*part.guesses, *part.candidates[:1]]
    for _ in range(2):  # The first run compiles.
        began = time.perf_counter()
        command = [sys.executable, "-m", "wordguess.cli", "review", *game, *flags]
        subprocess.run(command, check=True, capture_output=True)
    return f"{time.perf_counter() - began:.1f}"


RULES = "contest", "wordle", "wordle-hard"
named = [
    {"lists": name, "rules": rules}
    for name in args.lists
    for rules in (RULES[1:] if name.startswith("wordle") else RULES[:1])
]
built_in = [{"length": length, "rules": rules} for length in range(3, 9) for rules in RULES]
rows = [
    options | {mask: seconds(options, mask) for mask in ("dictionary", "consistent")}
    for options in named or ([{"dictionary": SMALL_LIST}] if SMALL else built_in)
]
print(Table(rows, left=2))
