"""The assistant's mean guesses on real days of Wordle, with and without odds.

`daily.py FILE` takes a file with a date and its answer on each line. The days from `--start` on are
played. Their `past` is the answers before that date.
"""

import argparse
from pathlib import Path
from statistics import mean, stdev

from measured import SMALL, SMALL_LIST

from wordguess import load_puzzle
from wordguess.agents import Assistant
from wordguess.agents.support.display import Table
from wordguess.envs import mark

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path, nargs="?" if SMALL else None)
parser.add_argument("--start", default="2026-02-02")
args = parser.parse_args()
if SMALL:
    days = list(zip(("2021", "2022", "2027", "2028"), SMALL_LIST.read_text().split(), strict=False))
    even = daily = load_puzzle(SMALL_LIST, "wordle")
else:
    days = sorted(line.split() for line in args.file.read_text().splitlines())
    even, daily = load_puzzle(lists="wordle-2023"), load_puzzle(lists="wordle-daily")
past = [word for date, word in days if date < args.start]
targets = [word for date, word in days if date >= args.start]


def guesses_for(target, puzzle):
    """How many guesses the assistant takes. A loss counts as seven."""
    assistant = Assistant(puzzle=puzzle)
    for turn in range(1, 7):
        if assistant.guess == target:
            return turn
        if target not in puzzle.dictionary or turn == 6:
            return 7
        assistant.enter(mark(assistant.guess, target, "wordle"))


rows = []
for name, puzzle in {"wordle-2023": even, "wordle-daily": daily}.items():
    for with_past in (False, True):
        chosen = load_puzzle(puzzle, past=past if with_past else None)
        counts = [guesses_for(target, chosen) for target in targets]
        row = {"lists": name, "past": "yes" if with_past else "no", "days": len(counts)}
        error = stdev(counts) / len(counts) ** 0.5
        rows.append(row | {"guesses": f"{mean(counts):.3f}", "standard error": f"{error:.3f}"})
print(Table(rows, left=2))
