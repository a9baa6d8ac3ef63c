import threading
from contextlib import nullcontext
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
import reference
from hypothesis import given, strategies

from wordguess.agents import State, evaluate, load
from wordguess.agents.solver import best_play, long_searches, optimal_value, proofs, search, solve
from wordguess.agents.solver.proofs import solve_opening
from wordguess.agents.solver.search import Search
from wordguess.envs import (
    CONTEST,
    WORDLE,
    Dictionary,
    InputError,
    Rules,
    load_dictionary,
    load_puzzle,
)

OPTIMA = {1: (2285, 2175), 2: (2875, 2730), 3: (6845, 6355), 4: (3970, 3685)}


@pytest.mark.parametrize("rules", [CONTEST, WORDLE, Rules((40, 9, 9, 2), silver_uses_up=True)])
@given(reference.word_lists(24), strategies.sampled_from(reference.MASKS), strategies.randoms())
def test_values_match_plain_recursion(rules, words, mask, random):
    best, after = reference.exhaustive(words, mask, rules.points, rules.silver_uses_up)
    answers = random.sample(words, random.randint((len(words) + 1) // 2, len(words)))
    puzzle, target = load_puzzle(words, rules, answers), answers[0]
    state = State.start(puzzle.initial_of(target), puzzle)
    assert solve_opening(state, mask, cache=False).total == best(state.candidates, 0)
    while not state.over:
        guess, size = random.choice(words), len(state.candidates)
        assert optimal_value(state, mask=mask) == best(state.candidates, state.turn) / size
        assert (
            optimal_value(state, guess, mask) == after(state.candidates, state.turn, guess) / size
        )
        state = state.after(guess, reference.marks(guess, target, rules.silver_uses_up))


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
    root, calls = State.start("q"), []
    monkeypatch.setattr(proofs, "Search", lambda *args: calls.append(args) or Search(*args))
    first = solve_opening(root)
    assert solve_opening(root) == first and len(calls) == 1
    (path,) = Path().rglob("q")
    good = path.read_bytes()
    for damaged in (b"", good[:200], good.replace(b"6320", b"6325")):
        path.write_bytes(damaged)
        assert solve_opening(root) == first
        assert path.read_bytes() == good
    assert len(calls) == 4
    assert solve_opening(root, "consistent").total == 6020
    assert solve_opening(State.start("q", rules=Rules((3, 2, 1)))).total < 200


def test_an_interrupted_proof_goes_on(monkeypatch):
    root, shares = State.start(dictionary=reference.small(3), rules="wordle"), []

    def interrupt(share):
        shares.append(share)
        if sum(shares) > 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(long_searches, "_SAVE_AFTER_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        solve_opening(root, progress=lambda _: nullcontext(interrupt))
    shares.clear()
    assert solve_opening(root, progress=lambda _: nullcontext(shares.append)) == solve_opening(
        root, cache=False
    )
    assert shares[0] > 0.5 and sum(shares) == pytest.approx(1)


def test_a_beam_at_most_doubles_among_look_alikes():
    root = State.start("b", reference.DATA / "look-alikes.txt")
    rankings = list(Search(root.key, "dictionary", beam=3).rankings(1, 0, []))
    assert rankings[-1][0] == 6


def test_points_that_rise_are_refused():
    with pytest.raises(InputError, match="never rise"):
        best_play(State.start("q", rules=Rules((1, 5, 2))))


@pytest.mark.parametrize("name", ["random", "entropy", "optimal", "illegal"])
def test_regret_adds_up_to_the_distance_from_the_optimum(name):
    agent = SimpleNamespace(guess=lambda state: "?") if name == "illegal" else load(name)
    result = evaluate(agent, reference.small(3), all_targets=True, regret=True)
    report = result.regret
    assert report["total"] == 6845 - result.total == pytest.approx(sum(report["by_turn"]))
    assert bool(report["costliest"]) == (result.total < 6845)


def test_the_costliest_decision_is_priced_as_plain_recursion_prices_it():
    words = reference.small(1)
    best, after = reference.exhaustive(words, "dictionary")
    agent = SimpleNamespace(guess=lambda state: state.candidates[0])
    worst = evaluate(agent, words, all_targets=True, regret=True).regret["costliest"][0]
    initial, *history = worst["state"].split()
    state = State.start(initial, Dictionary(words))
    for guess, marks in zip(history[::2], history[1::2], strict=True):
        state = state.after(guess, marks)
    here = state.candidates, state.turn
    assert worst["regret"] == pytest.approx(worst["per_visit"] * worst["visits"])
    assert worst["regret"] == best(*here) - after(*here, worst["guess"]) > 0
    assert after(*here, worst["better"]) == best(*here)


@pytest.mark.parametrize("rules", ["wordle", "wordle-hard"])
@pytest.mark.parametrize("past", [None, slice(None, None, 9)])
def test_bounds_in_bulk_change_no_total(rules, past, monkeypatch):
    words = load_dictionary().words[::7]
    root = State.start(dictionary=words, rules=rules, answers=words[::3], past=past and words[past])

    def searched():
        *_, (_, ranking, _) = Search(root.key, "dictionary").rankings(80, 0, [])
        return ranking, Search(root.key, "dictionary").totals(root.legal[:9]).tolist()

    in_bulk = searched()
    monkeypatch.setattr(search, "_BULK_ABOVE", len(words))
    assert searched() == in_bulk


def test_a_long_proof_says_how_long_it_will_take(monkeypatch):
    root, shares, said = State.start(dictionary=reference.small(3), rules="wordle"), [], []

    def advance(share):
        shares.append(share)
        if len(shares) == 2:  # The timer's moment comes after the first opening.
            timers[0]()

    timers = []
    monkeypatch.setattr(threading.Timer, "start", lambda timer: timers.append(timer.function))
    monkeypatch.setattr(long_searches, "_WARN_AFTER_SECONDS", 600)
    monkeypatch.setattr(long_searches, "log", SimpleNamespace(warning=said.append))
    monkeypatch.setattr(search, "_CELLS_FOR_THREADS", 0)
    solve_opening(root, progress=lambda _: nullcontext(advance))
    minutes = 10 * (1 - shares[1]) / shares[1]
    assert said[0].startswith(f"Proving the opening will take about {minutes:.0f} more minutes.")
    assert "`beam=20`" in said[0]


def test_the_wait_for_a_proof_is_timed_only_once_it_is_compiled(monkeypatch):
    def noting(name, function):
        return lambda *arguments: events.append(name) or function(*arguments)

    events = []
    monkeypatch.setattr(threading.Timer, "start", lambda timer: events.append("timer"))
    for name in ("ranked_guesses", "best_total"):
        monkeypatch.setattr(search, name, noting(name, getattr(search, name)))
    solve_opening(State.start("q"), cache=False)
    assert events[:4] == ["ranked_guesses", "best_total", "timer", "best_total"]


@pytest.mark.parametrize("rules", [CONTEST, WORDLE.with_max_guesses(4), Rules((9, 5, 2))])
@pytest.mark.parametrize("seed", range(2))
def test_shared_margins_and_crowded_parts_match_plain_recursion(rules, seed):
    """Families of look-alikes in a state that is large enough for both."""
    family = [f"b{a}{b}ly" for a in "acdefghi" for b in "kmnopqrs"]
    words = sorted(Random(seed).sample(family, 36))
    best, _ = reference.exhaustive(words, "dictionary", rules.points, rules.silver_uses_up)
    root = State.start("b" * rules.tells_initial, words, rules)
    assert solve_opening(root, cache=False).total == best(tuple(words), 0)


def test_a_beam_of_20_nearly_solves_three_letters():
    assert solve(length=3, beam=20).total == 76_690
