"""Experiments: the shortlist's width as a setting, and runs that differ only in their seed."""

import shutil
import statistics
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import reference
import safetensors.numpy

from wordguess import InputError, State, compare, evaluate, load, load_puzzle, train
from wordguess.agents import FeaturesAgent
from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.support.files import read_tensors
from wordguess.agents.training import plot_curves
from wordguess.agents.training.run import Run
from wordguess.agents.training.settings import usual_shortlist

WORDS = [word for word in load_puzzle(length=3).dictionary.words if word[0] in "bh"]
SHORT = {"steps": 32, "envs": 2, "rollout_steps": 16, "batch_size": 32, "rounds": 1, "fit_steps": 2}
FEATURES = "wordguess:WordGuessFeatures-v0"


@pytest.mark.parametrize("mask", ["dictionary", "consistent"])
@pytest.mark.parametrize("rows", [5, 40])
def test_the_environments_and_the_adapter_share_a_width(mask, rows):
    options, start = {"length": 3, "mask": mask, "shortlist": rows}, {"target": "sky"}
    env, envs = gymnasium.make(FEATURES, **options), gymnasium.make_vec(FEATURES, 2, **options)
    (features, info), (batch, infos) = env.reset(options=start), envs.reset(options=start)
    assert features.shape == (rows, 64) and env.action_space.n == rows
    assert np.array_equal(batch[1], features) and infos["words"][1] == info["words"]
    assert min(rows, 25) <= info["action_mask"].sum() == sum(map(bool, info["words"]))
    agent = FeaturesAgent(lambda _, allowed: allowed.sum() - 1, env=env)
    assert agent.guess(State.start("s", length=3)) == info["words"][info["action_mask"].sum() - 1]


def test_a_narrow_shortlist_is_the_start_of_the_usual_one():
    state = State.start("s", length=3)
    assert Shortlister(shortlist=5).cached(state.key).guesses.tolist() == [
        *Shortlister().cached(state.key).guesses[:5]
    ]
    with pytest.raises(InputError, match="`shortlist=` must be from 1 to 384"):
        Shortlister(shortlist=0)


@pytest.mark.parametrize(
    ("game", "given", "mixed", "rows"),
    [
        ({"length": 3}, {}, True, 48),
        ({"length": 3}, {"mixed": False}, False, 96),
        ({"length": 3}, {"playout": False}, False, 96),
        ({"length": 3}, {"lookahead": False}, False, 96),
        ({"length": 3}, {"mask": "consistent"}, False, 32),
        ({"length": 3, "rules": "wordle"}, {}, False, 24),
        ({"length": 4}, {}, False, 24),
        ({"length": 4}, {"mixed": True}, True, 48),
    ],
)
def test_training_chooses_its_shortlist_from_the_lists(game, given, mixed, rows):
    assert usual_shortlist(load_puzzle(**game), given) == {"mixed": mixed, "shortlist": rows}


def test_a_checkpoint_carries_its_mixed_shortlist():
    assert train("run", WORDS, **SHORT).shortlister == Shortlister(shortlist=48, mixed=True)
    assert train("tuned", init="run", **SHORT).shortlister.mixed
    with pytest.raises(InputError, match="has `mixed=` True, not False"):
        train("run", resume=True, mixed=False)
    with pytest.raises(InputError, match="the other `mixed=` setting"):
        train("other", WORDS, init="policy", mixed=True)
    with pytest.raises(InputError, match="needs both"):
        train("other", WORDS, mixed=True, playout=False)
    assert not load("policy").shortlister.mixed and not Path("other").exists()


def test_a_run_keeps_its_width_and_a_starting_policy_its_own():
    assert train("wide", WORDS, shortlist=30, **SHORT).shortlister.shortlist == 30
    assert train("wide", resume=True, rounds=2).shortlister.shortlist == 30
    with pytest.raises(InputError, match="has `shortlist=` 30, not 24"):
        train("wide", resume=True, shortlist=24)
    tuned = train("narrow", init="wide", shortlist=1, rounds=1)
    assert load("narrow/last.safetensors").shortlister.shortlist == 1
    assert evaluate(tuned, all_targets=True).total >= evaluate("wide", all_targets=True).total


def test_seeds_are_grouped_by_their_settings():
    runs = {f"w{units}-{seed}": (units, seed) for units in (4, 8) for seed in (0, 1)}
    for name, (units, seed) in runs.items():
        train(name, WORDS, hidden=(units,), seed=seed, stages="ppo", **SHORT | {"rounds": None})
    results = compare([*runs, "deep"], all_targets=True)
    *rows, deep = results.summary()
    for units, pair in zip((4, 8), (rows[:2], rows[2:]), strict=True):
        means = [row["mean"] for row in pair]
        expected = {"group": f"hidden=[{units}]", "runs": 2, "range": (min(means), max(means))}
        expected |= {"mean": statistics.mean(means), "std": statistics.stdev(means)}
        assert pair[0]["seeds"] == pair[1]["seeds"] == expected
    assert "seeds" not in deep and "standard deviation" in str(results)
    for alone in (["w4-0", "w8-1"], ["w4-0", "w4-0/best.safetensors"], ["w4-0", "w4-1/step-0"]):
        named = [f"{name}.safetensors" if "step" in name else name for name in alone]
        assert not any("seeds" in row for row in compare(named, games=2).summary())
    plot_curves([*runs], "curve.svg")
    assert Path("curve.svg").read_text("utf-8").count("(2 seeds)") == 2


def test_fine_tuned_runs_are_grouped_by_their_own_settings_and_targets():
    words = reference.small(1)
    runs = {"a0": {}, "a1": {"seed": 1}, "split": {"seed": 2, "split": "train"}}
    runs["wider"] = {"seed": 3, "shortlist": 31}
    for name, options in runs.items():
        train(name, words, init="policy", rounds=1, fit_steps=1, **{"shortlist": 30} | options)
    # In one run of the pair, the starting policy stays the best, and so keeps its own shortlist.
    for name, rows in (("a0", 24), ("a1", 30), ("wider", 30)):
        Run.open(Path(name)).save_weights("best.safetensors", load().weights, 0, shortlist=rows)

    def grouped(names):
        return ["seeds" in row for row in compare(names, words, games=1).summary()]

    assert grouped([*runs]) == [True, True, False, False]
    copies = [shutil.copy(f"{name}/best.safetensors", f"{name}.safetensors") for name in runs]
    assert grouped(copies) == [True, True, False, False]
    for name in runs:  # Release 1.0 stored no `run` in a checkpoint.
        weights, metadata = read_tensors(path := Path(name, "best.safetensors"), "checkpoint", 1)
        del metadata["run"]
        safetensors.numpy.save_file(weights, path, metadata)
    assert grouped([*runs]) == [True, True, False, False]
