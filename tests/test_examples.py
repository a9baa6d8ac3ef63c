import functools
import runpy
import subprocess
import sys

import pytest
import reference
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from wordguess.envs import load_dictionary

EXAMPLES = reference.ROOT / "examples"


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("masked_random", 77, 85),
        ("reinforce_on_features", 98, 102),
        ("text_loop", 50, 110),
    ],
)
def test_scripts(name, low, high):
    output = subprocess.check_output([sys.executable, EXAMPLES / f"{name}.py"], text=True)
    assert low < float(output.split()[-1]) < high


def test_an_agent_from_the_current_folder(cli):
    (result,) = cli.json("eval", "my_agent:CommonLetters", cwd=EXAMPLES)
    assert 85 < result["mean"] < 96


@pytest.mark.parametrize(
    ("game", "least"),
    [
        ("--mask dictionary", 80),
        ("--rules wordle", 3.1),
        ("--rules wordle --signal regret", 3.1),
        ("--mask dictionary --signal imitation", 80),
    ],
)
def test_the_reference_learner_learns(game, least, tmp_path, monkeypatch, capsys, request):
    words = [word for word in load_dictionary().words if word[0] == "w"]
    (tmp_path / "words.txt").write_text("\n".join(words))
    request.addfinalizer(functools.partial(torch.set_num_threads, torch.get_num_threads()))

    def mean_after(steps):
        flags = f"{game} --dictionary words.txt --num-envs 64"
        monkeypatch.setattr(sys, "argv", f"- {flags} --steps {steps} --logs {steps}".split())
        runpy.run_path(str(EXAMPLES / "reference_ppo.py"), run_name="__main__")
        return float(capsys.readouterr().out.split()[-1])

    before, after = mean_after(0), mean_after(5120)
    assert before < least < after
    (logs,) = (tmp_path / "5120").iterdir()
    assert EventAccumulator(str(logs)).Reload().Scalars("charts/points")[-1].step == 5120
