"""`RegretReward` around every kind of environment."""

import copy

import gymnasium
import numpy as np
import pytest
import reference
import vectors
from gymnasium.vector import AutoresetMode

from wordguess.agents.wrappers import RegretReward
from wordguess.envs import InputError, WordGuessEnv, WordGuessTextEnv
from wordguess.envs.wrappers import MaskInObservation

WORDS = reference.small(1)
FEATURES = "wordguess:WordGuessFeatures-v0"


@pytest.mark.parametrize(
    ("kind", "mask"),
    [(WordGuessEnv, "consistent"), (WordGuessEnv, "dictionary"), (WordGuessTextEnv, "dictionary")],
)
def test_the_regret_reward_is_what_plain_recursion_charges(kind, mask):
    best, after = reference.exhaustive(WORDS, mask)
    env = RegretReward(kind(WORDS, mask=mask), beam=None if mask == "dictionary" else 1)
    for target in WORDS:
        env.reset(options={"target": target})
        left = tuple(word for word in WORDS if word[0] == target[0])
        for turn, guess in enumerate([left[0], left[0], *left[::-1]][:5]):
            _, reward, over, _, info = env.step(
                WORDS.index(guess) if kind is WordGuessEnv else guess
            )
            lost = max(best(left, turn) - after(left, turn, guess), 0)
            assert reward == pytest.approx(-lost / len(left))
            assert info["points"] == reference.POINTS[turn] * (guess == target)
            if over:
                break
            left = tuple(reference.split(guess, left)[reference.marks(guess, target)])
            label = WORDS[info["best_action"]] if kind is WordGuessEnv else info["best_action"]
            assert info["exact"] and after(left, turn + 1, label) == best(left, turn + 1)
        assert info["best_action"] == (-1 if kind is WordGuessEnv else "") or not over


def test_a_forfeit_gives_away_the_whole_state_and_a_retry_nothing():
    env = gymnasium.make(
        "wordguess.envs:WordGuessText-v0", dictionary=["bills", "bolls"], retries=1
    )
    env = RegretReward(env)
    env.reset(seed=0)
    assert [env.step("no idea")[1:3] for _ in range(2)] == [(0, False), (-135, True)]


@pytest.mark.parametrize("mask", reference.MASKS)
def test_a_shortlists_guesses_are_priced_and_its_best_is_the_label(mask):
    best, after = reference.exhaustive(WORDS, mask)
    env, paid = RegretReward(gymnasium.make(FEATURES, dictionary=WORDS, mask=mask)), []
    for action, target in enumerate(WORDS):
        _, info = env.reset(options={"target": target})
        left, words = tuple(w for w in WORDS if w[0] == target[0]), [*filter(None, info["words"])]
        totals = [after(left, 0, word) for word in words]
        assert info["best_action"] == np.argmax(totals)
        paid.append(env.step(action % 24)[1])
        assert paid[-1] == pytest.approx(
            (totals[action % 24 % len(words)] - best(left, 0)) / len(left)
        )
    assert min(paid) < 0 == max(paid)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        (vectors.ID, {"max_episode_steps": 3}),
        ("wordguess:WordleHard-v0", {"mask": "dictionary"}),
        (FEATURES, {}),
        (FEATURES, {"max_episode_steps": 1, "lookahead": False}),
    ],
)
def test_a_vector_environment_pays_what_single_ones_do(mode, name, options):
    ours, theirs = vectors.twins(mode, "sync", [RegretReward], name, dictionary=WORDS, **options)
    ours = RegretReward(ours)
    vectors.play_both(ours, theirs, 60)
    outer = MaskInObservation(ours)
    masks = outer.reset(seed=0)[1]["action_mask"]
    assert np.array_equal(ours.action_masks(), masks) and np.array_equal(
        outer.action_masks(), masks
    )


def test_playing_the_labels_gives_nothing_away_and_reaches_the_optimum():
    envs = gymnasium.make_vec(vectors.ID, len(WORDS), dictionary=WORDS, mask="dictionary")
    envs = MaskInObservation(RegretReward(envs, beam=None))
    _, info = envs.reset(options={"target": WORDS})
    envs, playing, total = copy.deepcopy(envs), np.ones(len(WORDS), bool), 0
    while playing.any():
        _, rewards, over, _, info = envs.step(info["best_action"])
        total, playing = total + info["points"][playing].sum(), playing & ~over
        assert not rewards.any()
    best, _ = reference.exhaustive(WORDS, "dictionary")
    initials = {word[0] for word in WORDS}
    assert total == sum(best(tuple(w for w in WORDS if w[0] == i), 0) for i in initials)


def test_changed_spaces_and_other_environments_are_refused():
    for env in (
        gymnasium.make("CartPole-v1"),
        MaskInObservation(WordGuessEnv(WORDS)),
        MaskInObservation(gymnasium.make_vec(vectors.ID, dictionary=WORDS)),
        gymnasium.make_vec(vectors.ID, 1, "sync", dictionary=WORDS),
    ):
        with pytest.raises(InputError, match="RegretReward goes around"):
            RegretReward(env)


@pytest.mark.parametrize(
    ("name", "options", "actions"),
    [
        (vectors.ID, {}, [2]),
        (FEATURES, {}, [0]),
        (vectors.ID, {"max_episode_steps": 1}, [0]),
        ("wordguess:WordleHard-v0", {}, [0, 3]),
        ("wordguess:WordGuessText-v0", {}, ["no guess"]),
    ],
)
def test_the_step_of_an_inner_autoreset_is_free(name, options, actions):
    env = gymnasium.make(name, dictionary=["bills", "bolls", "bulls", "cobra"], **options)
    env = RegretReward(gymnasium.wrappers.Autoreset(env))
    env.reset(seed=0, options={"target": "bulls"})
    for action in actions:
        _, _, over, truncated, _ = env.step(action)
    assert over or truncated
    _, reward, over, _, info = env.step(actions[-1])
    assert (reward, over) == (0, False) and info["best_action"] not in (-1, "")


def test_a_time_limit_that_falls_on_an_inner_autoreset_prices_nothing():
    words = ["bills", "bolls", "bulls", "cobra"]
    inner = gymnasium.wrappers.Autoreset(WordGuessEnv(words, targets=["bulls"]))
    env = RegretReward(gymnasium.wrappers.TimeLimit(inner, 2))
    env.reset(seed=0)
    steps = [env.step(words.index(word))[1:4] for word in ("bulls", "cobra", "cobra")]
    assert steps[1] == (0, False, True) and steps[2][0] < 0


def test_observations_of_another_type_are_refused():
    inner = WordGuessEnv(WORDS)
    inner = gymnasium.wrappers.TransformObservation(inner, list, inner.observation_space)
    with pytest.raises(InputError, match=r"inside any wrapper .* is a list"):
        RegretReward(inner).reset()
