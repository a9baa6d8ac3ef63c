import functools
import runpy
import subprocess
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
import reference
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from wordguess.envs import load_dictionary, load_puzzle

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
        ("--mask dictionary --signal quick", 80),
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


@pytest.fixture
def board_learner(request):
    request.addfinalizer(functools.partial(torch.set_num_threads, torch.get_num_threads()))
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / "board_learner.py")))


@pytest.mark.parametrize("rules", ["contest", "wordle"])
def test_the_board_learners_flags_fit_the_candidates_and_hide_no_mark(rules, board_learner):
    puzzle, generator = load_puzzle(reference.small(3), rules), np.random.default_rng(0)
    envs = gymnasium.make_vec("WordGuess-v0", 32, puzzle=puzzle, autoreset_mode="SameStep")
    spelt = board_learner.spell(puzzle).view(len(puzzle.dictionary), -1, 7).bool()
    places, occurs, repeats = spelt.split([5, 1, 1], 2)
    # A word breaks a flag if it has this trait. The last flag is of the board, and not of a word.
    breaking = torch.cat([~places, places, ~occurs, ~repeats, occurs], 2)
    envs.reset(seed=0)
    for _ in range(8):
        boards, _, _, _, info = envs.step(generator.integers(len(spelt), size=32))
        flags = board_learner.see(boards, puzzle).flags[:, None, :, :-1].bool()
        fitting = ~(flags & breaking).flatten(2).any(2).numpy()[:, puzzle.answers]
        candidates = info["action_mask"][:, puzzle.answers].astype(bool)
        assert fitting[candidates].all() and candidates[fitting].mean() > 0.98


@pytest.mark.parametrize(("rules", "least"), [("contest", 80), ("wordle-hard", 3.1)])
def test_the_board_learner_learns(rules, least, board_learner):
    words = [word for word in load_dictionary().words if word[0] == "w"]
    curve = dict(board_learner.train(load_puzzle(words, rules), steps=60))
    assert list(curve) == list(range(0, 61, 6)) and curve[0].mean < least < curve[60].mean
    assert not curve[60].forfeits


def test_the_board_learners_last_line_has_its_exact_mean(board_learner, monkeypatch, capsys):
    path = reference.ROOT / "tests/data/3.txt"
    monkeypatch.setattr(sys, "argv", ["-", "--dictionary", str(path), "--steps", "3", "--seed=1"])
    board_learner.main()
    last = dict(board_learner.train(load_puzzle(path), steps=3, seed=1))[3]
    assert capsys.readouterr().out.split()[-1] == f"{last.mean:.3f}"
