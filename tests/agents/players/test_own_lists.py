"""A run keeps the lists that it was trained on."""

import io
import json
import shutil
import sys
from pathlib import Path

import in_process
import pytest
import reference

from wordguess.agents import evaluate, load
from wordguess.agents.language import state_of
from wordguess.contest.export import export
from wordguess.envs import InputError, load_dictionary, load_puzzle


@pytest.fixture(autouse=True)
def runs(own_folders):
    for name in ("run-v1", "run-v2"):
        shutil.copytree(reference.DATA / name, name)


def kept():
    return load_puzzle("run-v2/dictionary.txt", "wordle", "run-v2/answers.txt")


@pytest.mark.parametrize("name", ["run-v2", "run-v2/best.safetensors"])
def test_evaluate_plays_them_unless_others_are_named(name):
    agent, puzzle = load(name), kept()
    assert evaluate(agent, games=1).puzzle == puzzle
    assert evaluate(agent, load_dictionary(), games=1).puzzle == load_puzzle(rules="wordle")
    fewer = evaluate(agent, answers=puzzle.dictionary.words[:3], games=1).puzzle
    assert (fewer.dictionary, len(fewer.answers)) == (puzzle.dictionary, 3)


def test_the_other_agents_play_them_too_and_the_heading_names_them(capsys):
    in_process.run("eval", "policy", "run-v2", "deep", "--all")
    heading = capsys.readouterr().out.splitlines()[0].replace("\\", "/")
    assert heading.startswith("30 games") and "run-v2/dictionary.txt and run-v2/answers" in heading
    in_process.run("eval", "run-v2", "--lists", "built-in", "--games", 1, "--json")
    assert json.loads(capsys.readouterr().out)[0]["lists"] == "built-in"


def test_export_play_dataset_and_init_use_them(monkeypatch, capsys):
    in_process.run("export", "run-v1")
    words = load_dictionary("run-v1/dictionary.txt")
    assert Path("word.cpp").read_text() == export(load("run-v1"), words, "run-v1")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    in_process.run("play", "run-v2")
    assert "30 candidates left" in capsys.readouterr().err
    in_process.run("dataset", "run-v2", "--games", 1, "-o", "rows.jsonl")
    assert state_of(json.loads(Path("rows.jsonl").read_text().splitlines()[0])).puzzle == kept()
    in_process.run("train", "--init", "run-v2", "--out", "tuned", "--rounds", 1, "--fit-steps", 1)
    assert evaluate(load("tuned"), games=1).puzzle == kept()


def test_runs_with_different_lists_need_them_named():
    pair = "run-v1", reference.DATA / "release-0.2/contest-consistent.safetensors"
    with pytest.raises(InputError, match=r"different lists.*run-v1.*built-in.*--lists"):
        in_process.run("eval", *pair)
    in_process.run("eval", *pair, "--lists", "built-in", "--games", 1)


def test_lists_that_are_gone_or_changed_are_never_replaced_in_silence():
    shutil.copy("run-v2/best.safetensors", "alone.safetensors")
    Path("run-v1/dictionary.txt").write_text("apple")
    for name, cause in [("alone.safetensors", "is gone"), ("run-v1", "other words")]:
        with pytest.raises(InputError, match=f"{cause}.*name the lists"):
            evaluate(load(name))
        assert evaluate(load(name), ["apple"], games=1).wins[0] == 1


def test_copies_with_other_line_ends_are_the_same_lists():
    expected, path = kept(), Path("run-v2/answers.txt")
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert evaluate(load("run-v2"), games=1).puzzle == expected
