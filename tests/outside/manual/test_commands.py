"""The manual's shell commands and the default training, at full size. `.ci/run` runs these."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import reference
from manual import PAGES

import wordguess

NEEDS_THE_OUTSIDE = re.compile(
    r"--lists (wc2022|wordle-)|--base-url|pip install|tensorboard|transformers serve|vf-eval"
    r"|examples/train_"
)
"""Commands that need a download, a server or an installation."""


def commands_of(page):
    """Each command of a page, with the output that a console block shows for it."""
    text = page.read_text("utf-8").replace("\\\n", " ")
    for kind, block in re.findall(r"```(sh|console)\n(.*?)```", text, re.S):
        if kind == "sh":
            found = [(line, "") for line in block.splitlines() if line.strip()]
        else:
            found = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
        yield from (command for command in found if not NEEDS_THE_OUTSIDE.search(command[0]))


@pytest.mark.parametrize("page", [p for p in PAGES if any(commands_of(p))], ids=lambda p: p.name)
def test_a_pages_commands_work_in_their_order(page):
    for name in ("train.py", "examples"):
        Path(name).symlink_to(reference.ROOT / name)
    for code in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", page.read_text("utf-8"), re.S):
        Path(code[1]).write_text(code[0])
    for command, shown in commands_of(page):
        done = subprocess.run(["bash", "-c", command], input="", capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        printed = " ".join((done.stdout + done.stderr).split())
        for line in [] if command.startswith("wordguess play") else shown.splitlines():
            assert " ".join(line.split()) in printed, command


def test_the_default_training_reaches_the_optimum(cli):
    subprocess.run([sys.executable, reference.ROOT / "train.py"], check=True)
    (run,) = Path("runs").iterdir()
    assert wordguess.evaluate(run, all_targets=True).total == 889_900
    assert cli.json("eval", run)[0]["games"] == 1000


def test_the_default_training_wins_where_the_game_is_hard():
    policy = wordguess.train("run", length=3)
    assert wordguess.evaluate(policy, all_targets=True).total == 76_800  # The proven optimum.


def test_sb3_from_training_to_eval(cli):
    page = (reference.ROOT / "docs/libraries.md").read_text("utf-8")
    Path("learners.py").write_text(re.search(r"```python\n(# learners.py.*?)```", page, re.S)[1])
    subprocess.run([sys.executable, "learners.py"], check=True)
    line = re.search(r"^wordguess (eval .*learners:.*)", page, re.M)[1]
    *_, raw, features = cli.json(*line.split())
    assert (raw["mask"], features["mask"]) == ("consistent", "dictionary")
    assert raw["mean"] > 50 and features["mean"] > 90
