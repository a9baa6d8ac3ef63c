"""Kill a run ten times at random moments, and compare it with one left alone.

python kills.py [train's flags]
"""

import random
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from measured import SMALL, SMALL_LIST, WORDGUESS, wordguess
from safetensors import safe_open
from safetensors.numpy import load_file

flags = sys.argv[1:]
if SMALL:
    flags += ["--dictionary", str(SMALL_LIST), "--stages", "iteration", "--rounds", "1"]


def read(path: Path) -> tuple[int, dict[str, bytes]]:
    with safe_open(path, "numpy") as file:
        return int(file.metadata()["step"]), {k: v.tobytes() for k, v in load_file(path).items()}


with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as alone:
    wordguess("train", "--out", alone, *flags)
    arguments, reached = ["train", "--resume", "--out", folder, *flags], {}
    for kill in range(1, 2 if SMALL else 11):
        seconds = random.uniform(2, 3 if SMALL else 16)
        with suppress(subprocess.TimeoutExpired):  # Which sends SIGKILL.
            subprocess.run([*WORDGUESS, *arguments], capture_output=True, timeout=seconds)
            print("the run ended before the kill")
        steps = {path.stem: read(path)[0] for path in Path(folder).glob("[bl]*.safetensors")}
        assert all(steps[name] >= step for name, step in reached.items()), "a checkpoint was lost"
        reached = steps
        print(f"kill {kill} after {seconds:.1f} s: {steps}", flush=True)
    wordguess(*arguments)
    for name in ("best.safetensors", "last.safetensors"):
        assert read(Path(folder, name)) == read(Path(alone, name)), f"{name} differs"
    print("the weights match")
