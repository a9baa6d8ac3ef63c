import functools

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.error import InvalidAction, ResetNeeded
from stable_baselines3.common.vec_env import SubprocVecEnv

from wordguess.envs import WordGuessVectorEnv

ID = "wordguess.envs:WordGuess-v0"


@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize(("mode", "steps"), [("sync", 1800), ("async", 30)])
def test_the_native_one_agrees_with_single_ones(mask, mode, steps):
    arguments = {"num_envs": 3, "dictionary": reference.small(3), "mask": mask}
    native = gymnasium.make_vec(ID, **arguments)
    singles = gymnasium.make_vec(ID, vectorization_mode=mode, **arguments)
    assert isinstance(native, WordGuessVectorEnv)
    assert native.metadata["autoreset_mode"] == singles.metadata["autoreset_mode"]
    np.testing.assert_equal(native.reset(seed=5), singles.reset(seed=5))
    for actions in np.random.default_rng(0).integers(59, size=(steps, 3)):
        ours = native.step(actions)
        np.testing.assert_equal(ours, singles.step(actions))
        assert (native.action_masks() == ours[4]["action_mask"]).all()
    np.testing.assert_equal(native.reset(), singles.reset())
    singles.close()


def test_targets_can_be_set_for_each_slot():
    env = WordGuessVectorEnv(2, ["apple", "cobra"], render_mode="ansi")
    env.reset(options={"target": ["cobra", "apple"]})
    assert env.step(np.array([1, 1]))[1].tolist() == [150, 0]
    assert ["[C]" in frame for frame in env.render()] == [True, False]


def test_misuse_raises():
    env = WordGuessVectorEnv(2, ["apple", "cobra"])
    with pytest.raises(ResetNeeded):
        env.step([0, 0])
    env.reset()
    for actions in ([0, -1], [0, 2], [0], [0.0, 1.0]):
        with pytest.raises(InvalidAction):
            env.step(actions)


def test_sb3s_subprocess_environment():
    envs = SubprocVecEnv([functools.partial(gymnasium.make, ID, dictionary=["apple"])] * 2)
    envs.reset()
    assert [mask.tolist() for mask in envs.env_method("action_masks")] == [[True], [True]]
    assert envs.step(np.zeros(2, int))[1].tolist() == [150, 150]
    envs.close()
