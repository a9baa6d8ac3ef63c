"""The same commands in another checkout and this one, in turns: python against.py CHECKOUT"""

import os
import sys
import tempfile
from pathlib import Path

from measured import SMALL, Measured, wordguess

CHECKOUTS = [Path(sys.argv[1]), Path(__file__).parent.parent]
REPEATS = {
    "eval": 3,
    "eval --all": 3,
    "eval entropy parts lookahead deep --all": 1,
    "eval --all --mask consistent": 3,
    "eval random --regret --beam 20": 1,
    "solve --beam 20": 3,
    "solve --no-cache": 1,
    "solve --no-cache --mask consistent": 1,
}


def run(checkout: Path, command: str, compiled: str) -> Measured:
    os.environ["PYTHONPATH"] = str(checkout.absolute() / "src")
    os.environ["NUMBA_CACHE_DIR"] = compiled
    return wordguess(*command.split())


def compare(command: str, repeats: int, compiled: str, label: str = "") -> None:
    turns = [[run(checkout, command, compiled) for checkout in CHECKOUTS] for _ in range(repeats)]
    theirs, ours = (min(runs, key=lambda done: done.seconds) for runs in zip(*turns, strict=True))
    print(f"{command}{label}: {theirs} -> {ours}: {ours.seconds / theirs.seconds:.2f}", flush=True)


if SMALL:  # This uses the kernels that are already compiled.
    compare("eval --games 1", 1, "")
    sys.exit()
with tempfile.TemporaryDirectory() as folder:
    for command in ("eval --games 1", "solve --letters q --no-cache"):
        compare(command, 1, folder, ", compiling")
    for checkout in CHECKOUTS:
        run(checkout, "solve --letters f --no-cache", folder)
        run(checkout, "eval entropy parts lookahead deep --games 1", folder)
    for command, repeats in REPEATS.items():
        compare(command, repeats, folder)
