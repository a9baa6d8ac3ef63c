import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env
from hypothesis import given, strategies

from wordguess.agents import state_from_observation
from wordguess.envs import InputError, WordGuessEnv

ID = "wordguess.envs:WordGuess-v0"
WRONG = ["paper", "eager", "kraal", "adapt", "eight"]


def targets_of(env, seed, games=20, meanwhile=lambda: None):
    found = []
    for game in range(games):
        env.reset(seed=None if game else seed)
        meanwhile()
        found.append(env.unwrapped.forfeit()["target"])
    return found


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("name", [ID, "wordguess.envs:WordGuessText-v0"])
def test_check_env_has_nothing_to_say(name, mask):
    check_env(gymnasium.make(name, mask=mask).unwrapped)


@pytest.mark.parametrize(("misses", "points"), [*enumerate(reference.POINTS), (5, 0)])
def test_every_reward(misses, points):
    env = WordGuessEnv()
    _, info = env.reset(options={"target": "cobra"})
    guesses = [*WRONG[:misses], "cobra"][:5]
    for guess in guesses[:-1]:
        assert "target" not in info
        _, reward, over, truncated, info = env.step(env.words.index(guess))
        assert (reward, over, truncated) == (0, False, False)
    _, reward, over, truncated, info = env.step(env.words.index(guesses[-1]))
    assert (reward, over, truncated, info["target"]) == (points, True, False, "cobra")


def test_the_observations_layout():
    env = WordGuessEnv()
    env.reset(options={"target": "apple"})
    observation = env.step(env.words.index("paper"))[0]
    rest = [0] * 20
    assert observation.tolist() == [0, 4, 16, 1, 16, 5, 18, *rest, 2, 2, 3, 2, 1, *rest]


@given(reference.word_lists(70), strategies.randoms(), strategies.sampled_from(reference.MASKS))
def test_masks_and_states_match_brute_force(words, random, mask):
    env, target = WordGuessEnv(words, targets=words[:1], mask=mask), random.choice(words)
    observation, info = env.reset(options={"target": target})
    left, over = [word for word in words if word[0] == target[0]], False
    while True:
        expected = [word in left or mask == "dictionary" for word in words]
        assert info["action_mask"].dtype == np.int8
        assert info["action_mask"].tolist() == env.action_masks().tolist() == expected
        assert list(state_from_observation(observation, words).candidates) == left
        if over:
            break
        guess = random.choice(words)
        observation, _, over, _, info = env.step(words.index(guess))
        left = reference.split(guess, left)[reference.marks(guess, target)]


def test_a_seed_fixes_the_targets_whatever_else_happens():
    other = gymnasium.make(ID)

    def disturb():
        other.reset(seed=7)
        np.random.seed(1)

    alone = targets_of(gymnasium.make(ID), 7)
    assert alone == targets_of(gymnasium.make(ID), 7, meanwhile=disturb)
    assert alone != targets_of(gymnasium.make(ID), 8)


def test_targets_limit_the_draw():
    assert set(targets_of(WordGuessEnv(targets=["apple", "cobra"]), 0)) == {"apple", "cobra"}


def test_the_mask_is_reachable_through_two_wrappers():
    wrappers = gymnasium.wrappers
    env = wrappers.RecordEpisodeStatistics(wrappers.FlattenObservation(gymnasium.make(ID)))
    env.reset(options={"target": "xenia"})
    assert env.get_wrapper_attr("action_masks")().sum() == 10


def test_stepping_outside_a_game_raises():
    env = WordGuessEnv(["apple"])
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset()
    env.step(0)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("action", [-1, 8869, 1.0, "apple", None, np.array([1, 2])])
def test_actions_outside_the_space_raise(action):
    env = WordGuessEnv()
    env.reset()
    with pytest.raises(InvalidAction):
        env.step(action)


@pytest.mark.parametrize(
    "arguments", [{"mask": "x"}, {"targets": ["zzzzz"]}, {"dictionary": []}, {"render_mode": "x"}]
)
def test_bad_arguments_raise(arguments):
    with pytest.raises(InputError):
        WordGuessEnv(**arguments)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_mid_game_by_itself(clone):
    env = gymnasium.make(ID)
    env.reset(seed=3)
    env.step(10)
    twin = clone(env)
    np.testing.assert_equal(twin.step(20), env.step(20))
    np.testing.assert_equal(twin.reset(), env.reset())


def test_rendering_tells_tiles_apart_without_colour(capsys):
    frames = {}
    for mode in ("ansi", "human", "rgb_array"):
        env = WordGuessEnv(render_mode=mode)
        env.reset(options={"target": "apple"})
        env.step(env.words.index("paper"))
        frames[mode] = env.render()
    assert "(P) (A) [P] (E)  R" in capsys.readouterr().out
    assert "[P]" in frames["ansi"] and frames["human"] is None
    picture = frames["rgb_array"]
    assert (picture.shape, picture.dtype) == ((384, 320, 3), np.uint8)
    # Near its corner a square tile is filled and a round one is not.
    assert picture[77, 139].tolist() != [255] * 3 == picture[77, 77].tolist()


def test_the_environments_load_no_torch():
    code = "import sys, wordguess.envs, wordguess.agents; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
