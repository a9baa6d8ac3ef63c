"""The time for 256 rewards in groups of eight."""

import argparse
import time

import numpy as np
from measured import SMALL, SMALL_LIST

from wordguess.agents import load
from wordguess.agents.evaluation.records import Draw
from wordguess.agents.language import dataset_rows, reward, state_of
from wordguess.envs import load_puzzle

GROUPS, GROUP = 32, 8

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", default="contest")
args = parser.parse_args()
puzzle = load_puzzle(SMALL_LIST if SMALL else None, args.rules)
generator = np.random.default_rng(0)


def batch(seed):
    """States of every turn, each with four random candidates and four random words."""
    drawn = Draw(GROUPS, seed).match(puzzle).targets
    rows = list(dataset_rows(load("parts"), puzzle, drawn, explore=0.3, seed=seed))
    chosen = [rows[i] for i in generator.permutation(len(rows))[:GROUPS] for _ in range(GROUP)]
    replies = [
        f"[{generator.choice(state_of(row).candidates if i % 2 else puzzle.dictionary.words)}]"
        for i, row in enumerate(chosen)
    ]
    return replies, {name: [row[name] for row in chosen] for name in chosen[0]}


def timed(label, replies, columns, **options):
    wall, cpu = time.perf_counter(), time.process_time()
    reward(replies, **columns, **options)
    print(f"{label}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} CPU s")


batches = [batch(seed) for seed in range(3)]
replies, columns = batches[0]
reward(replies[:32], **{name: column[:32] for name, column in columns.items()}, beam=1)  # Compiles.
for beam in (20, None):
    for i, one in enumerate(batches, 1):
        timed(f"batch {i}, beam={beam}", *one, beam=beam)
