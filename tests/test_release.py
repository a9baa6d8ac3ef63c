"""What earlier releases stored, and how they played. Their fixtures are never regenerated."""

import dataclasses
import json
import pkgutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import reference
from safetensors.numpy import load_file

from wordguess.agents import State, compare, evaluate, load
from wordguess.agents.language import ToolGame, reward, state_of
from wordguess.agents.training import plot_curves
from wordguess.agents.training.run import Run
from wordguess.agents.training.settings import Settings
from wordguess.envs import CONTEST, Rules, load_puzzle
from wordguess.envs.text.prompts import Dialogue, Form

RELEASE = reference.DATA / "release-0.1"
WORDS = RELEASE / "words.txt"
SECOND = reference.DATA / "release-0.2"
THIRD = reference.DATA / "release-0.3"
CUSTOM = load_puzzle(reference.small(3), Rules((10, 6, 3, 1), silver_uses_up=True))


def rows_in(name):
    return [json.loads(line) for line in (SECOND / name).read_text().splitlines()]


@pytest.mark.parametrize(
    "path",
    sorted(reference.DATA.glob("release-*/*-games.txt")),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_released_checkpoints_play_the_same_games(path):
    agent = load(path.with_name(path.name.replace("-games.txt", ".safetensors")))
    played = evaluate(agent, WORDS, all_targets=True).played
    games = sorted(" ".join([game.target, *game.guesses]) for game in played)
    assert games == path.read_text().splitlines()


@pytest.mark.parametrize("name", sorted(load_file(RELEASE / "shortlists.safetensors")))
def test_released_checkpoints_see_the_same_shortlists(name):
    mask, field, description = name.split("/")
    initial, *history = description.split()
    state = State.start(initial, WORDS)
    for guess, marks in zip(history[::2], history[1::2], strict=True):
        state = state.after(guess, marks)
    found = getattr(load(RELEASE / f"{mask}.safetensors").shortlister.cached(state.key), field)
    expected = load_file(RELEASE / "shortlists.safetensors")[name]
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_stored_run_opens_after_a_setting_is_added():
    @dataclasses.dataclass(frozen=True)
    class Later(Settings):
        harmless: int = 3

    stored = json.loads((reference.DATA / "run-v1/config.json").read_text())["settings"]
    opened = Later.from_stored(stored | {"fallback": 0})
    assert dataclasses.asdict(opened).items() >= stored.items()
    assert (opened.harmless, opened.playout, opened.finalists) == (3, False, 40)
    assert Run.open(reference.DATA / "run-v1").puzzle.rules == CONTEST


def test_fingerprints_stay():
    puzzles = [load_puzzle(), load_puzzle(rules="wordle"), CUSTOM]
    assert [puzzle.fingerprint for puzzle in puzzles] == [
        "4cc248fb393a92eaf27985b554d61ed1b6cd6439f8c3907c97a603fa481e446a",
        "086bd9192871e9659b7174009db2e01210413a5cbef9984eb676d2ab23fd4538",
        "9a757571f59307594cd1b80ae24724fd09c59fe8946e2fe99280086a8f480c3f",
    ]


@pytest.mark.parametrize(("name", "puzzle"), [("rows.jsonl", None), ("custom-rows.jsonl", CUSTOM)])
def test_stored_rows_lead_back_to_their_states(name, puzzle):
    for row in rows_in(name):
        state = state_of(row, puzzle)
        prompt = Dialogue(state.puzzle, Form(prompt_version=1)).prompt(state.board)
        assert (state.describe(), prompt) == (row["state"], row["prompt"][-1]["content"])


def test_stored_rows_get_the_same_rewards():
    rows = [row for row in rows_in("rows.jsonl") if len(row["state"].split()) in (2, 3)]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    assert reward(["[crane]"] * 4, **columns) == pytest.approx([-12.5, -5, -10 / 11, -19 / 23])


def test_a_stored_tree_plays_its_agents_games():
    words = ["audio", "bills", "bolls", "bulls", "cobra", "crane"]
    stored, agent = compare([THIRD / "tree.json", "entropy"], words, all_targets=True)
    assert stored.played == agent.played


def test_stored_games_bring_their_puzzle():
    results = compare([THIRD / "games.jsonl"])
    assert [(r.agent.rpartition(":")[2], r.total, r.puzzle) for r in results] == [
        (agent, 13, load_puzzle(rules="wordle-hard")) for agent in ("entropy", "random")
    ]


def test_stored_rows_of_whole_games_are_played():
    game = ToolGame()
    for row in map(json.loads, (THIRD / "tool-rows.jsonl").read_text().splitlines()):
        game.reset(**row)
        game.guess(row["target"])
        assert game.get_reward() == 150


def test_a_new_field_of_the_rules_changes_no_stored_form():
    @dataclasses.dataclass(frozen=True)
    class Later(Rules):
        new: bool = False

    assert Later(*dataclasses.astuple(CUSTOM.rules)).to_json() == CUSTOM.rules.to_json()
    assert Later((3, 1), new=True).to_json()["new"]


def test_every_name_in_the_manual_of_release_0_4_is_still_there():
    names = (reference.DATA / "release-0.4/names.txt").read_text().split()
    assert len(names) > 50 and all(pkgutil.resolve_name(name) for name in names)
    for env_id in ("wordguess.envs:WordGuess-v0", "wordguess.agents:WordGuessFeatures-v0"):
        assert gymnasium.make(env_id).unwrapped.puzzle == load_puzzle()


@pytest.mark.parametrize("run", sorted(reference.DATA.glob("run-v*")), ids=lambda run: run.name)
def test_a_stored_runs_curve_is_drawn(run):
    plot_curves([run], "curve.svg")
    assert run.name in Path("curve.svg").read_text("utf-8")
