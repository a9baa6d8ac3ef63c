"""A comparison is fair by default: fresh targets, and one mask and puzzle for all its agents."""

import pickle
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import reference
from stable_baselines3.common.vec_env import DummyVecEnv

from wordguess.agents import (
    AgentError,
    FeaturesAgent,
    FunctionAgent,
    State,
    compare,
    evaluate,
    load,
)
from wordguess.agents.language import write_dataset
from wordguess.agents.players.loading import NAMES
from wordguess.agents.solver import rank
from wordguess.contest.judge import judge
from wordguess.envs import InputError, WordGuessEnv, load_puzzle
from wordguess.envs.wrappers import MaskInObservation

WORDS = reference.small(3)
CONSISTENT_RUN = reference.DATA / "release-0.2/contest-consistent.safetensors"


def first_allowed(observation, mask):
    return mask.argmax()


@pytest.mark.parametrize("seed", [0, 1, 7])
def test_evaluation_does_not_replay_the_targets_of_training(seed):
    evaluated = [game.target for game in evaluate("random", games=300, seed=seed).played]
    env = WordGuessEnv()
    # The single environment, the slots of a vector one, and the games of our own training.
    generators = [*map(np.random.default_rng, range(9)), *np.random.default_rng(seed).spawn(9)]
    for env.np_random in generators:
        trained = [env.reset() and env.forfeit()["target"] for _ in evaluated]
        assert sum(a[:2] == b[:2] for a, b in zip(trained, evaluated, strict=True)) < 15


def test_evaluation_does_not_replay_a_dataset():
    write_dataset("rows.jsonl", games=100, split="train", tools=True)
    evaluated = [game.target for game in evaluate("random", games=100, split="train").played]
    rows = Path("rows.jsonl").read_text().splitlines()
    assert sum(word in row for word, row in zip(evaluated, rows, strict=True)) < 3


def test_named_agents_follow_the_mask_of_those_beside_them():
    evaluate("parts", WORDS, mask="consistent", all_targets=True, games_out="games.jsonl")
    expected = compare(["policy", "optimal"], WORDS, mask="consistent", all_targets=True)
    for own in (CONSISTENT_RUN, FunctionAgent(first_allowed), "games.jsonl"):
        *named, _ = compare(["policy", "optimal", own], WORDS, all_targets=True)
        assert [(r.mask, r.total) for r in named] == [(r.mask, r.total) for r in expected]
    mixed = compare([CONSISTENT_RUN, load("policy"), "optimal"], WORDS, games=1)
    assert [result.mask for result in mixed] == ["consistent", "dictionary", "dictionary"]


def test_an_agent_plays_under_the_mask_that_labels_its_result():
    sizes = set()
    agent = FunctionAgent(lambda observation, mask: sizes.add(mask.sum()) or mask.argmax())
    assert evaluate(agent, WORDS, mask="dictionary").mask == "dictionary" and sizes == {len(WORDS)}
    assert evaluate(agent, WORDS).mask == "consistent" and min(sizes) == 1
    for make in (lambda **mask: FeaturesAgent(first_allowed, **mask), partial(load, "entropy")):
        made = evaluate(make(mask="consistent"), WORDS)
        assert evaluate(make(), WORDS, mask="consistent").played == made.played
        assert evaluate(make(), WORDS).played != made.played
        with pytest.raises(InputError, match="made for the mask consistent, not dictionary"):
            evaluate(make(mask="consistent"), mask="dictionary")
    with pytest.raises(InputError, match="made for the mask"):
        evaluate(FunctionAgent(first_allowed, "consistent"), mask="dictionary")


@pytest.mark.parametrize("adapter", [FunctionAgent, FeaturesAgent])
def test_an_adapter_brings_its_puzzle(adapter):
    puzzle = load_puzzle(WORDS, "wordle", WORDS[::2])
    own, named = compare([adapter(first_allowed, puzzle=puzzle), "parts"], games=5)
    assert own.puzzle == named.puzzle == puzzle and own.agent == "first_allowed"


@pytest.mark.parametrize(
    "make",
    [
        gymnasium.make,
        gymnasium.make_vec,
        partial(gymnasium.make_vec, vectorization_mode="sync"),
        lambda *args, **options: MaskInObservation(gymnasium.make_vec(*args, **options)),
        lambda *args, **options: DummyVecEnv([lambda: gymnasium.make(*args, **options)]),
    ],
)
def test_an_adapter_takes_its_settings_from_the_environment(make):
    puzzle = load_puzzle(WORDS, "wordle")
    raw = make("WordGuess-v0", puzzle=puzzle, mask="dictionary")
    result = evaluate(FunctionAgent(first_allowed, env=raw), all_targets=True)
    assert (result.puzzle, result.total) == (puzzle, 6) and "mask dictionary" in repr(result)
    options = {"puzzle": puzzle, "mask": "consistent", "playout": False, "fallback": 4}
    features = make("WordGuessFeatures-v0", **options)
    agents = [FeaturesAgent(first_allowed, **given) for given in ({"env": features}, options)]
    by_env, by_options = compare(agents, games=40)
    assert (by_env.mask, by_env.played) == ("consistent", by_options.played)
    for adapter, arguments, said in [
        (FunctionAgent, {"env": features}, "needs a FeaturesAgent"),
        (FeaturesAgent, {"env": raw}, "needs a FunctionAgent"),
        (FunctionAgent, {"env": raw, "mask": "consistent"}, "no `mask=` beside"),
        (FunctionAgent, {"env": make("CartPole-v1") if make is gymnasium.make else 7}, "must be"),
    ]:
        with pytest.raises(InputError, match=said):
            adapter(first_allowed, **arguments)


def test_a_function_refuses_a_dictionary_in_which_its_actions_are_other_words():
    agent = FunctionAgent(first_allowed, puzzle=load_puzzle(["apple", "cobra"]))
    with pytest.raises(AgentError, match="another dictionary"):
        evaluate(agent, ["apple", "crane"])


@pytest.mark.parametrize(
    "call",
    [
        lambda: rank(State.start("q"), lists="wc2022"),
        lambda: rank(State.start("q"), WORDS),
        lambda: rank(State.start("q"), tpo=3),
        lambda: evaluate("parts", games=5, all_targets=True),
        lambda: write_dataset("rows.jsonl", tools=True, mask="consistent"),
        lambda: judge("word.cpp", WORDS, lists="built-in"),
    ],
)
def test_no_argument_is_dropped(call):
    with pytest.raises(InputError, match=r"takes no|not both|not `tools|only one"):
        call()


@pytest.mark.parametrize("name", NAMES)
def test_every_built_in_agent_can_be_pickled(name):
    copy = pickle.loads(pickle.dumps(load(name, "consistent")))
    result = evaluate(copy, WORDS, games=30)
    assert result.played == evaluate(name, WORDS, games=30, mask="consistent").played
