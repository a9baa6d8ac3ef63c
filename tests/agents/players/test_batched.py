"""Agents that guess for many games at once, and those made of a learner's function."""

from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
import reference

from wordguess.agents import (
    AgentError,
    FeaturesAgent,
    FunctionAgent,
    State,
    compare,
    evaluate,
    load,
    protocol,
)
from wordguess.agents.policy.network import choose
from wordguess.contest.export import export
from wordguess.envs import Rules, load_puzzle

WORDS = reference.small(3)
FEATURES = "wordguess.agents:WordGuessFeatures-v0"


def by_the_board(observations, masks):
    """Depends on every cell and on the mask, and now and then leaves the action space."""
    weights = np.arange(observations.shape[-1]) * 7 + 1
    return (observations @ weights + masks.sum(axis=-1)) % (masks.shape[-1] + 2)


def last_allowed(observations, masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


@pytest.mark.parametrize("rules", ["contest", "wordle", Rules((9, 4))])
@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("function", [by_the_board, last_allowed])
def test_lockstep_gives_the_games_that_are_played_in_turn(rules, mask, function, monkeypatch):
    monkeypatch.setattr(protocol, "_MOST_STATES", 70)
    agents = [FunctionAgent(function, mask, batched) for batched in (False, True)]
    single, batched = compare(agents, WORDS, rules=rules, games=200)
    assert (batched.played, batched.mask) == (single.played, single.mask)


def test_all_games_are_asked_for_at_once_and_each_by_itself():
    sizes, generator = [], np.random.default_rng(0)

    def guess_many(states):
        sizes.append(len(states))
        return [generator.choice(state.candidates) for state in states]

    result = evaluate(SimpleNamespace(guess_many=guess_many), targets=["cobra"], games=99)
    assert sizes == [
        sum(len(game.guesses) > t for game in result.played) for t in range(len(sizes))
    ]
    assert sizes[0] == 99 and len({game.guesses[0] for game in result.played}) > 1


def test_an_export_keeps_to_the_limit_on_masks(monkeypatch):
    expected, sizes = export(FunctionAgent(last_allowed), WORDS), set()
    monkeypatch.setattr(protocol, "_MOST_MASK_BYTES", 7 * len(WORDS))

    def counted(observations, masks):
        sizes.add(len(masks))
        return last_allowed(observations, masks)

    assert export(FunctionAgent(counted, batched=True), WORDS, "last_allowed") == expected
    assert max(sizes) == 7


def test_regret_and_export_are_those_of_the_unbatched_form():
    agents = [FunctionAgent(last_allowed, batched=batched) for batched in (False, True)]
    single, batched = compare(agents, WORDS, all_targets=True, regret=True)
    assert batched.exact and batched.regret == single.regret and single.regret["total"] > 0
    assert export(agents[0], WORDS) == export(agents[1], WORDS)


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (SimpleNamespace(guess_many=lambda states: ["apple"]), "1 guesses for 5 states"),
        (SimpleNamespace(guess_many=lambda states: 1 / 0), "raised ZeroDivisionError"),
        (FunctionAgent(lambda boards, masks: masks, batched=True), "not 5 whole numbers"),
    ],
)
def test_a_broken_batch_is_named(agent, cause):
    with pytest.raises(AgentError, match=f"^mine .*{cause}"):
        evaluate(agent, games=5, name="mine")


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"mask": "consistent", "playout": False},
        {"rules": "wordle", "fallback": 4, "split": "train"},
    ],
)
def test_a_features_agent_plays_as_its_function_does_in_the_environment(options, batched):
    def function(observations, masks):
        return (np.abs(observations).sum(axis=(-2, -1)) + masks.sum(axis=-1)).astype(int) % 24

    agent = FeaturesAgent(function, batched, dictionary=WORDS, **options)
    result = evaluate(agent, all_targets=True)
    assert result.puzzle == load_puzzle(WORDS, options.get("rules"))
    env = gymnasium.make(FEATURES, dictionary=WORDS, **options)
    for game in result.played:
        over, (observation, info), chosen = False, env.reset(options={"target": game.target}), []
        while not over:
            words = [word for word in info["words"] if word]
            assert len(words) == info["action_mask"].sum() and len(info["words"]) == 24
            action = function(observation, info["action_mask"])
            chosen.append(words[action % len(words)])
            observation, reward, over, _, info = env.step(action)
        assert reward == game.points and chosen[0] == game.guesses[0]
        assert set(chosen) <= set(game.guesses)


def test_the_features_are_by_default_those_of_training():
    policy = load("policy", "consistent")
    agent = FeaturesAgent(lambda rows, mask: choose(policy.weights, rows[mask]), mask="consistent")
    words = State.start("h").candidates
    assert evaluate(agent, words).played == evaluate(policy, words).played
    expected = policy.shortlister.cached(State.start("h", words).key).features
    single = gymnasium.make(FEATURES, dictionary=words, mask="consistent").reset()[0]
    (slot,) = gymnasium.make_vec(FEATURES, dictionary=words, mask="consistent").reset()[0]
    np.testing.assert_equal([single[: len(expected)], slot[: len(expected)]], [expected] * 2)
