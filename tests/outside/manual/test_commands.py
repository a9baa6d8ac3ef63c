"""The manual's shell commands and the default training, at full size. `.ci/run` runs these."""

import re
import runpy
import subprocess
from pathlib import Path

import gymnasium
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


def the_default_training_reached_the_optimum():
    assert wordguess.evaluate("runs/first", all_targets=True).total == 889_900


def sb3s_learners_play_in_eval_as_in_their_environments():
    learners = runpy.run_path("learners.py")
    for name, mask in [("raw", "consistent"), ("features", "dictionary")]:
        env, predict = gymnasium.make(learners["IDS"][name]), learners["predictor"](name)
        result = wordguess.evaluate(learners[name](), games=50)
        assert result.mask == mask and result.forfeits == 0
        for game in result.played:
            (seen, info), over = env.reset(options={"target": game.target}), False
            while not over:
                action = predict(seen, info["action_mask"].astype(bool))
                assert info.get("words", env.unwrapped.words)[action] in game.guesses
                seen, points, over, _, info = env.step(action)
            assert points == game.points


AFTERWARDS = {
    "training.md": the_default_training_reached_the_optimum,
    "libraries.md": sb3s_learners_play_in_eval_as_in_their_environments,
}
"""Checks of what a page's commands leave behind, so that those are run only once."""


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
    if check := AFTERWARDS.get(page.name):
        check()


def test_the_default_training_wins_where_the_game_is_hard():
    policy = wordguess.train("run", length=3)
    assert wordguess.evaluate(policy, all_targets=True).total == 76_800  # The proven optimum.
