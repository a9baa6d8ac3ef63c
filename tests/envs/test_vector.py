import copy
import functools
import pickle

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector
from stable_baselines3.common.vec_env import SubprocVecEnv
from vectors import ID, assert_same, play_both, twins

from wordguess.envs import InputError, WordGuessVectorEnv

WORDS = reference.small(3)
TWO = ["apple", "cobra"]


@pytest.mark.parametrize("limit", [None, 2, 5])
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "arguments",
    [{}, {"mask": "dictionary"}, {"rules": "wordle", "answers": WORDS[::3], "split": "train"}],
    ids=["consistent", "dictionary", "wordle"],
)
def test_the_native_one_agrees_with_single_ones(arguments, mode, limit):
    native, singles = twins(mode, dictionary=WORDS, max_episode_steps=limit, **arguments)
    assert isinstance(native, WordGuessVectorEnv)
    assert native.metadata == singles.metadata
    play_both(native, singles, 120)
    assert native.np_random_seed == singles.np_random_seed
    assert_same(native.action_masks(), np.stack(singles.call("action_masks")))


def test_they_agree_past_the_targets_that_are_drawn_ahead():
    play_both(*twins(AutoresetMode.SAME_STEP, dictionary=WORDS, max_episode_steps=1), 1100)


def test_it_agrees_with_single_ones_in_other_processes():
    native, singles = twins(vectorization_mode="async", dictionary=WORDS)
    assert_same(native.reset(seed=5), singles.reset(seed=5))
    for actions in np.random.default_rng(0).integers(len(WORDS), size=(30, 3)):
        assert_same(native.step(actions), singles.step(actions))
    singles.close()


@pytest.mark.parametrize("ignored", [-1, 2**62, 10**30, None, float("nan"), "apple"])
@pytest.mark.parametrize("limit", [None, 1])
def test_a_finished_slot_takes_any_action(ignored, limit):
    envs = twins(dictionary=TWO, max_episode_steps=limit)
    for env in envs:
        env.reset(seed=0, options={"target": "apple"})
        env.step([0, 1, 0])
    assert_same(*(env.step([ignored, ignored if limit else 0, ignored]) for env in envs))


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64, np.uint64])
def test_a_finished_slot_takes_any_number_in_an_array(dtype):
    env = WordGuessVectorEnv(2, TWO)
    env.reset(options={"target": TWO})
    env.step(np.zeros(2, dtype))
    assert env.step(np.array([-1, 1]).astype(dtype))[1].tolist() == [0, 120]


def test_its_seeds_replay_an_unseeded_run():
    native = twins(dictionary=WORDS)[0]
    actions = np.random.default_rng(0).integers(len(WORDS), size=(40, 3))
    run = [native.reset(), *map(native.step, actions)]
    assert len(set(native.np_random_seed)) == 3
    for env in (*twins(dictionary=WORDS), native):
        assert_same([env.reset(seed=native.np_random_seed), *map(env.step, actions)], run)


def test_it_can_be_copied_mid_game():
    env = WordGuessVectorEnv(3, WORDS, autoreset_mode="SameStep")
    env.reset()
    env.step([0, 1, 2])
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    runs = [[each.step([i, i, i]) for i in range(12)] for each in copies]
    assert_same(runs[:2], runs[1:])


def test_copies_of_an_unseeded_one_draw_their_own_targets():
    env = WordGuessVectorEnv(64)
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    assert len({each.reset()[0].tobytes() for each in copies}) == 3


def test_the_manuals_first_example_counts_whole_games():
    page = (reference.ROOT / "docs/vector.md").read_text("utf-8")
    exec(page.split("```python")[1].partition("```")[0], variables := {})
    envs, points = vector.RecordEpisodeStatistics(variables["envs"]), set()
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    info = envs.reset(seed=0)[1]
    for _ in range(20):
        info = envs.step(info["action_mask"].argmax(axis=1))[4]
        if "episode" in info:
            games = (info["episode"][key][info["_episode"]].tolist() for key in "lr")
            points |= set(zip(*games, strict=True))
    assert points == {*enumerate(reference.POINTS, 1), (5, 0)}


def test_what_it_returns_is_the_callers_to_change():
    native, singles = twins(dictionary=WORDS, max_episode_steps=3)
    assert_same(native.reset(seed=0), singles.reset(seed=0))
    for i in range(12):
        *arrays, info = result = native.step([i, i, i])
        assert_same(result, singles.step([i, i, i]))
        for array in (*arrays, *info.values()):
            array.fill(1)


@pytest.mark.parametrize(
    ("wrapper", "mode"),
    [
        (vector.DictInfoToList, "NextStep"),
        (vector.DictInfoToList, "SameStep"),
        (vector.NormalizeReward, "SameStep"),
        (vector.FlattenObservation, "NextStep"),
    ],
)
def test_gymnasiums_wrappers_work_through_a_games_end(wrapper, mode):
    ours, theirs = map(wrapper, twins(mode, dictionary=WORDS))
    assert_same(ours.reset(seed=0), theirs.reset(seed=0))
    for i in range(15):
        assert_same(ours.step([i, i, i]), theirs.step([i, i, i]))


@pytest.mark.parametrize("mode", AutoresetMode)
def test_episode_statistics_hold_the_points(mode):
    env = vector.RecordEpisodeStatistics(WordGuessVectorEnv(2, TWO, autoreset_mode=mode))
    env.reset(options={"target": TWO})
    info = env.step([0, 0])[4]
    assert (info["episode"]["r"].tolist(), info["_episode"].tolist()) == ([150, 0], [True, False])


def test_targets_can_be_set_for_each_slot():
    env = WordGuessVectorEnv(2, TWO, render_mode="ansi")
    env.reset(options={"target": ["cobra", "apple"]})
    assert env.step(np.array([1, 1]))[1].tolist() == [150, 0]
    assert ["[C]" in frame for frame in env.render()] == [True, False]
    env.reset(options={"target": ["apple", None], "reset_mask": np.array([True, False])})
    assert env.step(np.array([0, 0]))[1].tolist() == [150, 120]


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([0], r"shape \(2,\), not \(1,\)"),
        (0, r"shape \(2,\), not \(\)"),
        ([[0], [1]], r"shape \(2,\), not \(2, 1\)"),
        (np.array([0, -1]), "-1"),
        (np.array([0, 2]), r"not in Discrete\(2\)"),
        ([0, None], "None"),
        (np.array([0.0, 1.0]), "0.0"),
    ],
)
def test_bad_actions_are_named_and_change_nothing(actions, cause):
    env = WordGuessVectorEnv(2, TWO)
    env.reset(options={"target": TWO})
    with pytest.raises(InvalidAction, match=cause):
        env.step(actions)
    assert env.step([0, 1])[1].tolist() == [150, 150]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seed": [1]}, "expected 2 seeds"),
        ({"seed": -1}, "at least 0"),
        ({"seed": 1.5}, "whole number"),
        ({"options": {"reset_mask": np.ones(3, bool)}}, r"shape \(2,\), not \(3,\)"),
        ({"options": {"reset_mask": np.ones(2, int)}}, "array of bool"),
        ({"options": {"reset_mask": np.zeros(2, bool)}}, "at least one"),
        ({"options": {"target": ["cobra", "panic"]}}, "panic"),
        ({"options": {"mask": 1}}, "unknown option"),
    ],
)
def test_bad_resets_are_named_and_change_nothing(arguments, cause):
    env = WordGuessVectorEnv(2, TWO)
    env.reset(options={"target": TWO})
    with pytest.raises(InputError, match=cause):
        env.reset(**arguments)
    assert env.step([0, 1])[1].tolist() == [150, 150]


@pytest.mark.parametrize("name", ["num_envs", "autoreset_mode", "max_episode_steps"])
def test_bad_arguments_are_named(name):
    with pytest.raises(InputError, match=name):
        WordGuessVectorEnv(**{name: 0})


def test_a_slot_with_no_game_needs_a_reset():
    env = WordGuessVectorEnv(2, TWO, autoreset_mode=AutoresetMode.DISABLED)
    with pytest.raises(ResetNeeded):
        env.step([0, 0])
    with pytest.raises(ResetNeeded):
        env.reset(options={"reset_mask": np.array([True, False])})
    env.reset(options={"target": TWO})
    env.step([1, 1])
    with pytest.raises(ResetNeeded, match="slot 1"):
        env.step([0, 0])


def test_sb3s_subprocess_environment():
    envs = SubprocVecEnv([functools.partial(gymnasium.make, ID, dictionary=["apple"])] * 2)
    envs.reset()
    assert [mask.tolist() for mask in envs.env_method("action_masks")] == [[True], [True]]
    assert envs.step(np.zeros(2, int))[1].tolist() == [150, 150]
    envs.close()


@pytest.mark.parametrize("option", [{"target": ["cobra", "bills"]}, {"state": ["c", "b"]}])
def test_gymnasiums_own_vector_form_is_told_that_it_takes_one_start_for_all(option):
    envs = gymnasium.make_vec(ID, 2, "sync")
    with pytest.raises(InputError, match=r"one game takes one .*only the native vector"):
        envs.reset(options=option)
