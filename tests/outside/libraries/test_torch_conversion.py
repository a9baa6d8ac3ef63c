"""Gymnasium's `NumpyToTorch`, which needs `gymnasium[torch]`."""

import gymnasium
import pytest
import torch
from gymnasium.wrappers.vector import NumpyToTorch

from wordguess.envs.wrappers import MaskInObservation


def make(mode):
    arguments = {"dictionary": ["apple", "cobra"], "targets": ["apple"], "autoreset_mode": mode}
    return gymnasium.make_vec("wordguess.envs:WordGuess-v0", 2, **arguments)


def first_step(envs):
    envs = NumpyToTorch(envs)
    envs.reset()
    _, rewards, terminated, _, info = envs.step(torch.tensor([0, 1]))
    assert torch.equal(rewards, torch.tensor([150, 0], dtype=torch.float64))
    envs.reset(options={"reset_mask": terminated})
    assert envs.step(torch.tensor([0, 0]))[1].tolist() == [150, 120]
    return info


@pytest.mark.parametrize("mode", ["NextStep", "Disabled"])
def test_targets_stay_words(mode):
    assert first_step(make(mode))["target"].tolist() == ["apple", None]


def test_final_observations_become_tensors():
    info = first_step(make("SameStep"))
    assert info["final_info"]["target"].tolist() == ["apple", None]
    assert torch.equal(info["final_obs"][0][:3], torch.tensor([0, 4, 1], dtype=torch.int16))
    assert info["final_obs"][1] is None


def test_so_do_those_with_masks():
    final = first_step(MaskInObservation(make("SameStep")))["final_obs"][0]
    assert torch.equal(final["action_mask"], torch.tensor([1, 0], dtype=torch.int8))
