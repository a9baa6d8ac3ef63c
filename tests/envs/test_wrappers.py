import copy
import functools
import pickle

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.spaces import flatten
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from vectors import ID, assert_same, play_both, twins

from wordguess.envs import InputError, load_dictionary
from wordguess.envs.kernels.candidates import BoardFollower
from wordguess.envs.wrappers import MaskInObservation

FEATURES = "wordguess.agents:WordGuessFeatures-v0"
WORDS = reference.small(3)
FORMS = [
    {},
    {"observation_key": "obs", "mask_key": "mask", "flat": True},
    {"flat": True, "mask_dtype": bool},
]


@pytest.mark.parametrize("options", FORMS)
@pytest.mark.parametrize("env_id", [ID, FEATURES])
def test_it_holds_the_observation_and_the_mask(env_id, options):
    plain = gymnasium.make(env_id, dictionary=WORDS)
    env = MaskInObservation(gymnasium.make(env_id, dictionary=WORDS), **options)
    keys = options.get("observation_key", "observation"), options.get("mask_key", "action_mask")
    ours, theirs = [env.reset(seed=1)], [plain.reset(seed=1)]
    while "target" not in theirs[-1][-1]:
        ours.append(env.step(0))
        theirs.append(plain.step(0))
    for (packed, *outcome, info), (observation, *expected, own) in zip(ours, theirs, strict=True):
        dtype = options.get("mask_dtype", np.float32 if options else np.int8)
        if options:
            observation = flatten(plain.observation_space, observation).astype(np.float32)
        assert_same(packed, {keys[0]: observation, keys[1]: own["action_mask"].astype(dtype)})
        assert packed in env.observation_space
        assert outcome == expected
        assert_same(info, own | {"target": own.get("target", "")})


@pytest.mark.parametrize("answers", [WORDS, WORDS[::2]], ids=["all", "half"])
@pytest.mark.parametrize("rules", ["contest", "wordle"])
def test_the_candidates_are_the_answers_that_fit_the_marks(rules, answers):
    game = gymnasium.make(ID, dictionary=WORDS, answers=answers, rules=rules, mask="dictionary")
    env, generator = MaskInObservation(game, candidates=True), np.random.default_rng(0)
    words, wordle = game.unwrapped.words, rules == "wordle"
    marks = functools.partial(reference.marks, uses_up=wordle)
    for target in answers:
        packed, over = env.reset(options={"target": target})[0], False
        left = {word for word in answers if wordle or word[0] == target[0]}
        while True:
            assert packed["candidates"].tolist() == [word in left for word in words]
            assert packed["action_mask"].all()
            if over:
                break
            action = generator.integers(len(words))
            packed, _, over, _, _ = env.step(action)
            left = set(reference.split(words[action], left, wordle)[marks(words[action], target)])


@pytest.mark.parametrize("size", [1, 63, 64, 65, 128, 8869])
@pytest.mark.parametrize("rules", ["contest", "wordle"])
def test_the_candidates_are_the_consistent_mask_across_blocks(rules, size):
    words = load_dictionary().words[-size:]
    envs = gymnasium.make_vec(ID, 150, dictionary=words, rules=rules)
    envs = MaskInObservation(envs, candidates=True)
    envs.reset(seed=0)
    for actions in np.random.default_rng(0).integers(size, size=(8, 150)):
        packed = envs.step(actions)[0]
        assert_same(packed["candidates"], packed["action_mask"])
        assert packed in envs.observation_space


def same_observations(ours, theirs):
    assert_same(ours[:-1], theirs[:-1])
    assert_same(ours[-1].get("final_obs"), theirs[-1].get("final_obs"))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("options", [*FORMS[:2], {"candidates": True}])
def test_wrapping_a_vector_is_vectorising_wrapped_ones(options, mode):
    wrap = functools.partial(MaskInObservation, **options)
    arguments = {"dictionary": WORDS, "max_episode_steps": 4}
    wrapped = twins(mode, wrappers=[wrap], **arguments)[1]
    for envs in map(wrap, twins(mode, **arguments)):
        assert envs.observation_space == wrapped.observation_space
        play_both(envs, wrapped, 40, same_observations)


def test_it_wraps_a_vector_of_features_environments():
    make = functools.partial(gymnasium.make_vec, FEATURES, 3, dictionary=WORDS)
    wrapped = make("sync", wrappers=[MaskInObservation])
    play_both(MaskInObservation(make()), wrapped, 12, same_observations)


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_it_is_an_environment_that_can_be_checked_copied_and_remade():
    env = MaskInObservation(gymnasium.make(ID, dictionary=WORDS), mask_key="m", candidates=True)
    check_env(env, skip_render_check=True)
    for other in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)), gymnasium.make(env.spec)):
        assert_same(other.reset(seed=3), env.reset(seed=3))


@pytest.mark.parametrize(
    ("env_id", "options", "cause"),
    [
        (ID, {"mask_key": "observation"}, "must differ"),
        (ID, {"mask_key": "candidates", "candidates": True}, "must differ"),
        (FEATURES, {"candidates": True}, "raw environment"),
        ("wordguess.envs:WordGuessText-v0", {}, "Discrete actions"),
    ],
)
def test_what_cannot_work_is_refused(env_id, options, cause):
    with pytest.raises(InputError, match=cause):
        MaskInObservation(gymnasium.make(env_id, dictionary=WORDS), **options)


@pytest.mark.parametrize("rules", ["contest", "wordle"])
def test_the_flags_of_a_board_do_not_depend_on_the_boards_before_it(rules):
    envs, generator = gymnasium.make_vec(ID, 20, rules=rules), np.random.default_rng(0)
    envs.reset(seed=0)
    steps = [envs.step(actions) for actions in generator.integers(8869, size=(9, 20))]
    boards = np.concatenate([step[0] for step in steps])
    masks = np.concatenate([step[4]["action_mask"] for step in steps])
    flags = BoardFollower(envs.puzzle).flags
    for size in (5, 180, 60, 180, 1):
        chosen = generator.permutation(180)[:size]
        assert_same(flags(boards[chosen]), masks[chosen])
