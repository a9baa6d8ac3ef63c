"""The time for 256 rewards in groups of eight, and how far the beam's prices are from exact."""

import argparse
import time

import numpy as np

from wordguess.agents import load
from wordguess.agents.evaluation.matches import Match
from wordguess.agents.language import dataset_rows, reward, state_of
from wordguess.agents.solver.values import QUICK_BEAM
from wordguess.envs import load_puzzle

GROUPS, GROUP = 32, 8

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", default="contest")
parser.add_argument("--exact", action="store_true", help="also price exactly, which needs proofs")
parser.add_argument("--beam", type=int, default=QUICK_BEAM)
args = parser.parse_args()
puzzle, generator = load_puzzle(rules=args.rules), np.random.default_rng(0)


def batch(seed):
    """States of every turn, each with four random candidates and four random words."""
    drawn = Match.drawn(puzzle, GROUPS, seed).targets
    rows = list(dataset_rows(load("parts"), puzzle, drawn, explore=0.3, seed=seed))
    chosen = [rows[i] for i in generator.permutation(len(rows))[:GROUPS] for _ in range(GROUP)]
    replies = [
        f"[{generator.choice(state_of(row).candidates if i % 2 else puzzle.dictionary.words)}]"
        for i, row in enumerate(chosen)
    ]
    return replies, {name: [row[name] for row in chosen] for name in chosen[0]}


def timed(label, replies, columns, **options):
    wall, cpu = time.perf_counter(), time.process_time()
    rewards = reward(replies, **columns, **options)
    print(f"{label}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} CPU s")
    return rewards


batches = [batch(seed) for seed in range(3)]
replies, columns = batches[0]
reward(replies[:32], **{name: column[:32] for name, column in columns.items()}, beam=1)  # Compiles.
quick = np.array([timed(f"batch {i}", *one, beam=args.beam) for i, one in enumerate(batches, 1)])
if args.exact:
    exact = np.array([timed(f"exact {i}", *one, beam=None) for i, one in enumerate(batches, 1)])
    errors = np.abs(quick - exact)
    print(
        f"{np.mean(errors < 1e-9):.1%} of {errors.size} rewards are exact; the error is "
        f"{errors.mean():.4f} on average and {errors.max():.4f} at most; "
        f"the mean reward is {exact.mean():.3f}"
    )
