import dataclasses
import itertools
from types import SimpleNamespace

import numpy as np
import pytest
import reference

from wordguess.agents import AgentError, FunctionAgent, State, evaluate, load
from wordguess.agents.evaluation.scores import chance_of_cap
from wordguess.envs import WordGuessEnv

FIRST = SimpleNamespace(guess=lambda state: state.candidates[0])


BASELINE_TOTALS = {
    # Points under the contest's rules and guesses under Wordle's: any word, then consistent.
    "random": (722_145, 722_145, 8334, 8334),
    "entropy": (884_495, 815_330, 7062, 7293),
    "parts": (886_715, 819_045, 6955, 7180),
    "lookahead": (889_670, 824_575, 6945, 7142),
    "deep": (889_860, 834_940, 6942, 7140),
    "playout": (842_945, 842_945, 7128, 7128),
}


@pytest.mark.parametrize("name", BASELINE_TOTALS)
def test_baselines_land_on_known_totals(name):
    results = [
        evaluate(load(name, mask), rules=rules, all_targets=True)
        for rules in ("contest", "wordle")
        for mask in reference.MASKS
    ]
    totals = [result.total for result in results[:2]] + [r.total_guesses for r in results[2:]]
    assert tuple(totals) == BASELINE_TOTALS[name]
    assert [result.mask for result in results] == reference.MASKS * 2


@pytest.mark.parametrize(
    ("rules", "mask", "optimum"),
    [
        ("contest", "dictionary", 889_900),
        ("contest", "consistent", 843_130),
        ("wordle", "dictionary", 7 * 2048 - 6941),
        ("wordle", "consistent", 7 * 2048 - 7128),
    ],
)
def test_the_shipped_policies_reach_the_optimum(rules, mask, optimum):
    result = evaluate(load("policy", mask, rules=rules), all_targets=True)
    assert (result.total, result.mask, result.rules.name) == (optimum, mask, rules)


def test_play_outs_beat_the_deep_estimate_among_look_alikes():
    words = State.start("h").candidates
    deep, playout = (
        evaluate(load(name, "consistent"), words, all_targets=True) for name in ("deep", "playout")
    )
    assert deep.total < playout.total <= 32_870


def test_a_state_is_the_same_for_every_target_that_fits_and_cannot_change():
    seen = []
    spy = SimpleNamespace(guess=lambda state: seen.append(state) or "cobra")
    for target in ("bills", "bulls"):
        evaluate(spy, targets=[target], games=1)
    assert seen[:5] == seen[5:]
    assert [vars(state) for state in seen[:5]] == [vars(state) for state in seen[5:]]
    with pytest.raises(dataclasses.FrozenInstanceError):
        seen[0].initial = "c"
    with pytest.raises(ValueError, match="read-only"):
        seen[0].indices[0] = 0


def test_evaluation_and_the_adapter_agree_with_the_environment():
    words, seen = reference.small(3), []

    def last_allowed(observation, mask):
        seen.append(observation.tolist())
        return np.flatnonzero(mask)[-1]

    env, games = WordGuessEnv(words), []
    result = evaluate(FunctionAgent(last_allowed), words, games=100, seed=4)
    for game in result.played:
        over, (observation, info) = False, env.reset(options={"target": game.target})
        while not over:
            observation, reward, over, _, info = env.step(
                last_allowed(observation, info["action_mask"])
            )
        games.append((info["target"], reward))
    assert [(game.target, game.points) for game in result.played] == games
    assert seen[: len(seen) // 2] == seen[len(seen) // 2 :]
    assert result.wins == [[r for _, r in games].count(points) for points in reference.POINTS]


@pytest.mark.parametrize("illegal", ["zzzzz", "app", None, ["apple"]])
def test_an_illegal_guess_costs_only_its_game(illegal):
    agent = SimpleNamespace(guess=lambda state: illegal if state.initial == "a" else "cobra")
    result = evaluate(agent, ["apple", "cobra"], all_targets=True)
    assert (result.total, result.losses) == (150, 1)


def test_a_result_is_not_called_consistent_after_a_probe():
    prober = SimpleNamespace(guess=lambda state: "cobra")
    assert evaluate(prober, ["apple", "cobra"], mask="consistent").mask == "dictionary"
    assert evaluate(FIRST, ["apple", "cobra"], mask="consistent").mask == "consistent"


def test_an_agent_that_raises_is_named_with_its_game():
    with pytest.raises(AgentError, match=r"mine, in game 1 .*ZeroDivisionError"):
        evaluate(SimpleNamespace(guess=lambda state: 1 / 0), name="mine")


def test_intervals_and_paired_differences():
    one, other = (evaluate(agent, reference.small(3)) for agent in (load("parts"), FIRST))
    gaps = one.points - other.points
    mean, (low, high) = one.difference(other)
    assert mean == pytest.approx(one.mean - other.mean) == pytest.approx((low + high) / 2, abs=0.2)
    assert (high - low) / 2 == pytest.approx(1.96 * gaps.std(ddof=1) / 1000**0.5, rel=0.08)
    assert one.difference(one)[0] == 0 < one.difference(one)[1][1]
    assert evaluate("parts", games=1).ci95 == (0, 150)


def test_the_chance_of_100_matches_enumeration():
    points = [150, 120, 100, 90, 85, 85, 0]
    runs = [sum(run) >= 400 for run in itertools.product(points, repeat=4)]
    assert chance_of_cap(np.array(points), 100, games=4) == pytest.approx(np.mean(runs))


def test_after_and_parts_agree():
    state = State.start("q")
    expected = reference.split("quart", state.candidates)
    del expected["ggggg"]
    assert {part.marks[0]: list(part.candidates) for part in state.parts("quart")} == expected
    assert all(part == state.after("quart", part.marks[0]) for part in state.parts("quart"))


@pytest.mark.parametrize("name", ["policy", "parts", "optimal"])
def test_only_our_own_agents_play_each_target_once(name):
    agent, words, begun = load(name), reference.small(3), []

    class Forwarding:
        def __getattr__(self, attribute):
            return getattr(agent, attribute)

        def guess(self, state):
            begun.append(state.turn == 0)
            return agent.guess(state)

    ours, theirs = (evaluate(each, words, games=500) for each in (agent, Forwarding()))
    assert ours.played == theirs.played and sum(begun) == 500
    assert len(set(map(id, ours.played))) <= len(words) < 500
