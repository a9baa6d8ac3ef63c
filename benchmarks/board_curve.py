"""The board learner's scores, times and curves, beside the heuristics and the optimum.

It runs `examples/board_learner.py` once for each seed.
"""

import argparse
import re
import sys
from pathlib import Path

from matplotlib.figure import Figure
from measured import SMALL, SMALL_LIST, measure

from wordguess import evaluate, load_puzzle
from wordguess.agents.support.display import Table

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/board_learner.py"
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seeds", nargs="+", type=int, default=[0] if SMALL else [0, 1, 2])
parser.add_argument("--picture", help="a file for the curves")
parser.add_argument("--lists")
parser.add_argument("--length", type=int)
args = parser.parse_args()
game = {"dictionary": SMALL_LIST if SMALL else None, "lists": args.lists, "length": args.length}
flags = [f"--{name}={value}" for name, value in game.items() if value] + ["--steps=2"] * SMALL
puzzle = load_puzzle(**game)
rules, curves, rows = puzzle.rules, {}, []

for seed in args.seeds:
    run = measure(sys.executable, EXAMPLE, *flags, f"--seed={seed}")
    lines = re.findall(r"step ([\d,]+): (\S+) of .* (\S+)", run.output)
    curves[seed] = {int(step.replace(",", "")): float(mean) for step, _, mean in lines}
    row = {"seed": seed, "untrained": lines[0][2], "learned": lines[-1][2], "lost": lines[-1][1]}
    rows.append(row | {"run": str(run)})
print(Table(rows))

if args.picture:
    figure = Figure(figsize=(8, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for seed, curve in curves.items():
        steps = list(curve)[1:]  # The untrained network would flatten the rest.
        axes.plot(steps, [curve[step] for step in steps], "o-", markersize=4, label=f"seed {seed}")
    names = "entropy", "deep", "optimal"
    for name, style in zip(names, (":", "-.", "--"), strict=True):
        mean = rules.in_unit(evaluate(name, puzzle, all_targets=True).mean)
        axes.axhline(mean, c="0.35", ls=style, lw=1, label=name)
    axes.set(xlabel="update", ylabel=f"mean {rules.unit} over all {len(puzzle.answers):,} targets")
    axes.set_title(f"The board learner on {args.lists or 'the built-in list'}, any word allowed")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=6)
    figure.savefig(args.picture)
