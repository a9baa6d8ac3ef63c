"""What release 0.1.0 stored, and how it played. Its fixtures are never regenerated."""

import dataclasses
import json

import numpy as np
import pytest
import reference
from safetensors.numpy import load_file

from wordguess.agents import State, evaluate, load
from wordguess.agents.training.run import Run
from wordguess.agents.training.settings import Settings
from wordguess.envs import CONTEST

RELEASE = reference.DATA / "release-0.1"
WORDS = RELEASE / "words.txt"


@pytest.mark.parametrize("mask", reference.MASKS)
def test_released_checkpoints_play_the_same_games(mask):
    played = evaluate(load(RELEASE / f"{mask}.safetensors"), WORDS, all_targets=True).played
    games = sorted(" ".join([game.target, *game.guesses]) for game in played)
    assert games == (RELEASE / f"{mask}-games.txt").read_text().splitlines()


@pytest.mark.parametrize("name", sorted(load_file(RELEASE / "shortlists.safetensors")))
def test_released_checkpoints_see_the_same_shortlists(name):
    mask, field, description = name.split("/")
    initial, *history = description.split()
    state = State.start(initial, WORDS)
    for guess, marks in zip(history[::2], history[1::2], strict=True):
        state = state.after(guess, marks)
    found = getattr(load(RELEASE / f"{mask}.safetensors").shortlister(state), field)
    expected = load_file(RELEASE / "shortlists.safetensors")[name]
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_stored_run_opens_after_a_setting_is_added():
    @dataclasses.dataclass(frozen=True)
    class Later(Settings):
        harmless: int = 3
        changing: bool = dataclasses.field(default=True, metadata={"before": False})

    stored = json.loads((reference.DATA / "run-v1/config.json").read_text())["settings"]
    opened = Later.from_stored(stored | {"fallback": 0})
    assert dataclasses.asdict(opened).items() >= stored.items()
    assert (opened.harmless, opened.changing) == (3, False)
    assert Run.open(reference.DATA / "run-v1").puzzle.rules == CONTEST
