"""Every feature through each interface, beside a floor or a peer from the same process.

python features.py [--only PATTERN] [--sizes small usual tenfold] [--seed S]

Each cell is a process of its own, which first loads its kernels on a tiny list. It gives the time,
how many times its floor that is, and the peak memory. Another seed makes other lists and games.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from measured import SMALL, measure
from rows import agents, commands, environments, values

from wordguess.envs import load_dictionary

ROWS = environments.ROWS | agents.ROWS | values.ROWS | commands.ROWS
SIZES = {"small": 500, "usual": None, "tenfold": 88_690}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", default="", metavar="PATTERN", help="the rows whose names match")
parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--limit", type=float, default=120, help="the most seconds for a cell")
parser.add_argument("--cell", nargs=3, help=argparse.SUPPRESS)
args = parser.parse_args()


def write_list(folder: str, name: str, size: int | None) -> Path:
    """Made-up words with the built-in list's letter frequencies at each place, or that list."""
    built_in, generator, words = load_dictionary().words, np.random.default_rng(args.seed), set()
    while len(words) < (size or 0):
        donors = generator.integers(len(built_in), size=5)
        words.add("".join(built_in[donor][i] for i, donor in enumerate(donors)))
    path = Path(folder, f"{name}.txt")
    path.write_text("\n".join(sorted(words or built_in)))
    return path


def cell(name: str, tiny: Path, words: Path) -> str:
    line = [sys.executable, __file__, "--seed", args.seed, "--cell", name, tiny, words]
    try:
        done = measure(*line, limit=args.limit)
    except TimeoutError:
        return f"over {args.limit:g} s"
    seconds, floor, steps, mebibytes = done.json()
    cost = f"{steps / seconds:,.0f}/s" if steps else f"{seconds:.2f} s"
    return f"{cost}, {seconds / floor:.1f}x, {mebibytes or done.mebibytes:,.0f} MiB"


if args.cell:
    row, *lists = args.cell
    print(json.dumps([ROWS[row].run(Path(path), args.seed) for path in lists][-1]))
elif SMALL:  # Every row runs once, in this process.
    with tempfile.TemporaryDirectory() as folder:
        tiny = write_list(folder, "tiny", 150)
        for name in filter(re.compile(args.only).search, ROWS):
            print(f"{name}: {ROWS[name].run(tiny, args.seed).seconds:.2f} s", flush=True)
else:
    print("| | against |", " | ".join(args.sizes), "|\n|---|---|" + "---|" * len(args.sizes))
    with tempfile.TemporaryDirectory() as folder:
        tiny = write_list(folder, "tiny", 150)
        lists = [write_list(folder, name, SIZES[name]) for name in args.sizes]
        for name in filter(re.compile(args.only).search, ROWS):
            cells = " | ".join(cell(name, tiny, words) for words in lists)
            print(f"| {name} | {ROWS[name].floor} | {cells} |", flush=True)
