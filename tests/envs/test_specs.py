"""An environment is rebuilt from the JSON of its spec, as Minari does it."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from wordguess.agents.wrappers import RegretReward
from wordguess.envs import InputError, Rules, load_dictionary, load_puzzle
from wordguess.envs.wrappers import MaskInObservation

WORDS = reference.small(3)
OPTIONS = [
    {"dictionary": load_puzzle(WORDS, "wordle", WORDS[::3])},
    {"dictionary": load_puzzle(rules="wordle-hard")},
    {"dictionary": reference.DATA / "3.txt", "targets": {*WORDS[:9]}},
    {"dictionary": load_dictionary(WORDS), "rules": Rules((9, 4)), "targets": np.array(WORDS[5:])},
    {"answers": Path(reference.DATA / "3.txt"), "split": "train"},
]


def rebuilt(env, make=gymnasium.make):
    again = make(EnvSpec.from_json(env.spec.to_json()))
    assert again.unwrapped.puzzle == env.unwrapped.puzzle
    assert again.observation_space == env.observation_space
    assert all(data_equivalence(again.reset(seed=s)[0], env.reset(seed=s)[0]) for s in range(9))


@pytest.mark.parametrize("options", OPTIONS)
def test_any_lists_and_rules_survive(options):
    for name in ("WordGuess-v0", "WordGuessFeatures-v0"):
        rebuilt(MaskInObservation(gymnasium.make(name, **options), mask_dtype=bool))
    rebuilt(RegretReward(gymnasium.make("WordGuessText-v0", **options)))
    mode = AutoresetMode.SAME_STEP
    rebuilt(
        gymnasium.make_vec("WordGuess-v0", 2, autoreset_mode=mode, **options), gymnasium.make_vec
    )


@pytest.mark.parametrize("name", ["dictionary", "answers", "targets"])
def test_weights_are_refused(name):
    with pytest.raises(InputError, match="no weights"):
        gymnasium.make("WordGuess-v0", **{name: {"cobra": 0.99, "apple": 0.01}})
