import gymnasium
import in_process
import numpy as np
import pytest
import reference
import torch

from wordguess import InputError, State, evaluate, load, train
from wordguess.agents import FEATURE_NAMES, FeaturesAgent
from wordguess.agents.policy.network import scores
from wordguess.agents.training import history

WORDS = reference.DATA / "3.txt"
QUICK = ["--steps", 64, "--envs", 4, "--batch-size", 64, "--rounds", 1, "--fit-steps", 20]


@pytest.mark.parametrize("hidden", [(5,), (16, 7, 9)])
def test_layer_sizes_last_through_both_stages_resuming_and_fine_tuning(hidden):
    in_process.run("train", "--out", "run", "--dictionary", WORDS, "--hidden", *hidden, *QUICK)
    policy = train("run", resume=True, rounds=2, hidden=list(hidden))
    assert [row["stage"] for row in history("run")] == ["start", "PPO", "iteration", "iteration"]
    best = max(row["eval/mean"] for row in history("run"))
    assert evaluate("run", all_targets=True).mean == best
    tuned = train("tuned", init="run", rounds=1, fit_steps=1)
    assert policy.hidden == tuned.hidden == hidden
    features = policy.shortlister.cached(State.start("q").key).features
    expected = policy.torch_module()(torch.tensor(features)).detach().numpy()
    np.testing.assert_allclose(scores(policy.weights, features), expected, atol=1e-5)
    for options in ({"out": "run", "resume": True}, {"out": "other", "init": "run"}):
        with pytest.raises(InputError, match="`hidden=`"):
            train(hidden=(64, 64), **options)


@pytest.mark.parametrize("hidden", [(), (0,), (8.0,), 64, "64", (8,) * 9, (1025,), (1024,) * 5])
def test_bad_layer_sizes_are_refused(hidden):
    with pytest.raises(InputError, match="`hidden=`"):
        train("run", WORDS, hidden=hidden)


@pytest.mark.parametrize("mask", reference.MASKS)
def test_the_torch_module_plays_the_features_environment_as_the_policy_does(mask):
    policy, generator = load("policy", mask), torch.get_rng_state()
    module = policy.torch_module()
    assert torch.equal(generator, torch.get_rng_state())

    def act(features, allowed):
        return int(module(torch.tensor(features))[allowed].argmax())

    own, adapted = (evaluate(a, games=30) for a in (policy, FeaturesAgent(act, mask=mask)))
    assert own.played == adapted.played


def test_the_features_hold_what_their_names_say():
    words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
    env = gymnasium.make("wordguess:WordGuessFeatures-v0", dictionary=words)
    features, info = env.reset(options={"state": "b"})
    named = dict(zip(FEATURE_NAMES, features[info["words"].index("balls")].tolist(), strict=True))
    expected = {"can_win": 1, "parts": 2 / 5, "largest_part": 4 / 5, "bits_left": 8 / 5 / 4}
    expected |= {"words_in_parts_of_1": 1 / 5, "words_in_parts_of_4": 4 / 5, "own_pieces": 2 / 5}
    expected |= {"estimate": 550 / 500, "estimate_gap": np.arcsinh(-5), "pieces": 4 / 5}
    expected |= {"probes": 1 / 5, "words_in_pieces_of_1": 4 / 5, "uncut": 0}
    expected |= {"present": 1, "log_candidates": np.log(5) / 4, "turn_1": 1, "turn_2": 0}
    assert len(named) == 64 and {name: named[name] for name in expected} == pytest.approx(expected)
