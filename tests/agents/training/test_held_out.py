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
    said = {row.split()[0]: row.split()[-1] for row in rows if " dictionary " in row}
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
    in_process.run("curve", runs / "held", runs / "other", "-o", "curve.svg")
    assert all(name in Path("curve.svg").read_text("utf-8") for name in ("held", "other", "deep"))
    with pytest.raises(InputError, match="differ in"):
        plot_curves([runs / "held", runs / "whole"], "mixed.png")
    with pytest.raises(InputError, match="is an input"):
        plot_curves([runs / "held"], runs / "held/curve.png", force=True)
    with pytest.raises(InputError, match="holds no run"):
        history("nowhere")


def test_fine_tuning_at_another_length_remembers_the_answers_of_both():
    train("short", ["bat", "cat", "hat"], init="policy", rounds=1, fit_steps=1)
    assert evaluate("short", targets=["bat"]).trained == "yes"
    assert evaluate("short", WORDS, split="test").trained == "yes"
