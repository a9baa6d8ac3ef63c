from pathlib import Path
from types import SimpleNamespace

import pytest
import reference
from hypothesis import given, strategies

from wordguess.agents import State, evaluate, load
from wordguess.agents.solver import letters, optimal_value, regret_report, solve_letter
from wordguess.envs import Dictionary, load_dictionary

OPTIMA = {1: (2285, 2175), 2: (2875, 2730), 3: (6845, 6355), 4: (3970, 3685)}


@given(reference.word_lists(24), strategies.sampled_from(reference.MASKS), strategies.randoms())
def test_values_match_plain_recursion(words, mask, random):
    best, after = reference.exhaustive(words, mask)
    target = random.choice(words)
    state = State.start(target[0], words)
    while not state.over:
        guess, size = random.choice(words), len(state.candidates)
        assert optimal_value(state, mask=mask) == best(state.candidates, state.turn) / size
        assert (
            optimal_value(state, guess, mask) == after(state.candidates, state.turn, guess) / size
        )
        state = state.after(guess, reference.marks(guess, target))


@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("number", OPTIMA)
def test_the_optimal_agent_scores_the_known_optimum(number, mask):
    result = evaluate(load("optimal", mask), reference.small(number), all_targets=True)
    assert (result.total, result.mask) == (OPTIMA[number][reference.MASKS.index(mask)], mask)


@pytest.mark.parametrize(
    ("mask", "totals"),
    [
        ("dictionary", {"e": 21310, "h": 34735, "q": 6320, "x": 1210}),
        ("consistent", {"e": 20790, "h": 32870, "q": 6020, "x": 1210}),
    ],
)
def test_proving_letters_of_the_built_in_list(cli, mask, totals):
    found = cli.json("solve", "--letters", "XQHE", "--mask", mask, "--no-cache")
    assert {letter: row["total"] for letter, row in found["letters"].items()} == totals
    assert found["proven"] and found["total"] == sum(totals.values())
    assert not list(Path().rglob("solver"))


def test_the_quick_form_finds_the_optimum_and_claims_no_proof(cli):
    found = cli.json("solve", "--beam", 20)
    assert (found["total"], found["words"], found["proven"]) == (889_900, 8869, False)
    assert not list(Path().rglob("solver"))


def test_the_cache_is_used_and_damage_is_recomputed(monkeypatch):
    dictionary, calls, solve = load_dictionary(), [], letters._solve
    monkeypatch.setattr(letters, "_solve", lambda *args: calls.append(args) or solve(*args))
    first = solve_letter(dictionary, "q", "dictionary")
    assert solve_letter(dictionary, "q", "dictionary") == first and len(calls) == 1
    (path,) = Path().rglob("q")
    good = path.read_bytes()
    for damaged in (b"", good[:200], good.replace(b"6320", b"6325")):
        path.write_bytes(damaged)
        assert solve_letter(dictionary, "q", "dictionary") == first
        assert path.read_bytes() == good
    assert len(calls) == 4
    assert solve_letter(dictionary, "q", "consistent").total == 6020


@pytest.mark.parametrize("name", ["random", "entropy", "optimal", "illegal"])
def test_regret_adds_up_to_the_distance_from_the_optimum(name):
    agent = SimpleNamespace(guess=lambda state: "?") if name == "illegal" else load(name)
    result = evaluate(agent, reference.small(3), all_targets=True)
    report = regret_report(result)
    assert report["total"] == 6845 - result.total == pytest.approx(sum(report["by_turn"]))
    assert bool(report["costliest"]) == (result.total < 6845)


def test_the_costliest_decision_is_priced_as_plain_recursion_prices_it():
    words = reference.small(1)
    best, after = reference.exhaustive(words, "dictionary")
    agent = SimpleNamespace(guess=lambda state: state.candidates[0])
    worst = regret_report(evaluate(agent, words, all_targets=True))["costliest"][0]
    initial, *history = worst["state"].split()
    state = State.start(initial, Dictionary(words))
    for guess, marks in zip(history[::2], history[1::2], strict=True):
        state = state.after(guess, marks)
    here = state.candidates, state.turn
    assert worst["regret"] == best(*here) - after(*here, worst["guess"]) > 0
    assert after(*here, worst["better"]) == best(*here)
