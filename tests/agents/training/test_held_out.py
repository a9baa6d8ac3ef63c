"""Training without some targets, and what results say of that."""

import json
import shutil
from pathlib import Path

import in_process
import numpy as np
import pytest
import reference

from wordguess.agents import compare, evaluate
from wordguess.agents.training import history, plot_curves, train
from wordguess.agents.training.variations import validation_puzzle
from wordguess.envs import InputError, load_dictionary, load_puzzle
from wordguess.envs.game.puzzle import split_of

WORDS = [word for word in load_dictionary().words if word[0] == "k"]
TRAIN = [word for word in WORDS if split_of(word) == "train"]
SHORT = {"steps": 64, "envs": 4, "rollout_steps": 16, "batch_size": 64, "rounds": 1, "fit_steps": 5}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    train(folder / "held", WORDS, split="train", **SHORT)
    train(folder / "other", WORDS, targets=TRAIN, seed=1, **SHORT)
    train(folder / "whole", WORDS, **SHORT)
    return folder


def test_the_test_words_are_no_answers_in_training(runs):
    plain = train("plain", load_puzzle(WORDS, answers=TRAIN), **SHORT)
    np.testing.assert_equal(train(runs / "held", resume=True).weights, plain.weights)
    assert evaluate(runs / "held", split="test").puzzle == load_puzzle(WORDS)
    with pytest.raises(InputError, match="other targets"):
        train(runs / "held", resume=True, split="test")


def test_a_result_on_a_split_says_what_was_trained_on(runs, capsys):
    agents = [runs / "held", runs / "whole", "policy", "parts"]
    in_process.run("eval", *agents, "--split", "test", "--games", 20)
    heading, *rows = capsys.readouterr().out.splitlines()
    assert "test split" in heading
    said = {row.split()[0]: row.split()[-1] for row in rows if " any word " in row}
    assert [said[str(agent)] for agent in agents] == ["no", "yes", "yes", "-"]
    in_process.run("eval", *agents, "--split", "test", "--games", 20, "--json")
    found = [result["trained_on_targets"] for result in json.loads(capsys.readouterr().out)]
    assert found == [False, True, True, None]
    assert evaluate(runs / "held", split="train").trained == "yes"
    assert evaluate(runs / "held", targets=WORDS).trained == "partly"


def test_what_the_start_of_a_run_had_seen_counts_too(runs):
    for name, init in [("tuned", "policy"), ("clean", runs / "held")]:
        train(name, WORDS, init=init, split="train", rounds=1, fit_steps=1)
    shutil.copy(runs / "held/best.safetensors", "alone.safetensors")
    shutil.copy(reference.DATA / "run-v1/best.safetensors", "old.safetensors")
    results = compare(
        ["tuned", "clean", "alone.safetensors", "old.safetensors"], WORDS, split="test"
    )
    assert [result.trained for result in results] == ["yes", "no", "no", "unknown"]


def test_a_history_and_several_runs_as_one_curve(runs):
    rows = history(runs / "whole")
    assert [row["stage"] for row in rows] == ["start", "PPO", "iteration"]
    best = evaluate(runs / "whole", all_targets=True).mean
    assert max(row["eval/mean"] for row in rows) == pytest.approx(best)
    assert history(reference.DATA / "run-v1")[0]["step"] == 0
    in_process.run("curve", *sorted(runs.iterdir()), "--beside", "optimal", "-o", "curve.svg")
    drawn = Path("curve.svg").read_text("utf-8")
    assert all(name in drawn for name in ("held (2 seeds)", "whole", "deep", "optimal"))
    assert "other" not in drawn
    with pytest.raises(InputError, match="differ in"):
        plot_curves([runs / "held", reference.DATA / "run-v1"], "mixed.png")
    with pytest.raises(InputError, match="is an input"):
        plot_curves([runs / "held"], runs / "held/curve.png", force=True)
    with pytest.raises(InputError, match="holds no run"):
        history("nowhere")


def test_a_held_out_run_logs_the_whole_game_but_chooses_by_its_own_answers(runs):
    rows = history(runs / "held")
    kept = compare([runs / "held"], checkpoints=True, all_targets=True)
    assert [row["eval/whole_mean"] for row in rows] == [result.mean for result in kept]
    best = evaluate(runs / "held", WORDS, answers=TRAIN, all_targets=True)
    assert best.mean == max(row["eval/mean"] for row in rows)
    assert "eval/whole_mean" not in history(runs / "whole")[0]


def test_all_runs_on_a_puzzle_share_one_validation_list(runs):
    varied = validation_puzzle(load_puzzle(WORDS))
    for run in runs.iterdir():
        last = evaluate(run / "last.safetensors", varied, all_targets=True)
        assert history(run)[-1]["eval/validation_mean"] == last.mean


def test_fine_tuning_at_another_length_remembers_the_answers_of_both():
    train("short", ["bat", "cat", "hat"], init="policy", rounds=1, fit_steps=1)
    assert evaluate("short", targets=["bat"]).trained == "yes"
    assert evaluate("short", WORDS, split="test").trained == "yes"
