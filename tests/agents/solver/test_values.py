"""The value of every guess, and rankings."""

import json
from contextlib import nullcontext
from pathlib import Path

import in_process
import numpy as np
import pytest
import reference
from hypothesis import given, settings, strategies

from wordguess.agents import State
from wordguess.agents.solver import (
    action_values,
    best_guesses,
    long_searches,
    optimal_value,
    proofs,
    rank,
)
from wordguess.envs import CONTEST, WORDLE, InputError, Rules, load_puzzle

WORDS = reference.small(1)


@pytest.mark.parametrize("rules", [CONTEST, WORDLE, Rules((40, 9, 9, 2), silver_uses_up=True)])
@settings(max_examples=30)
@given(reference.word_lists(22), strategies.sampled_from(reference.MASKS), strategies.randoms())
def test_all_values_and_the_best_match_plain_recursion(rules, words, mask, random):
    _, after = reference.exhaustive(words, mask, rules.points, rules.silver_uses_up)
    answers = random.sample(words, random.randint((len(words) + 1) // 2, len(words)))
    puzzle, target = load_puzzle(words, rules, answers), answers[0]
    state = State.start(puzzle.initial_of(target), puzzle)
    while not state.over:
        left, n = state.candidates, random.randint(1, len(words) + 1)
        expected = {word: after(left, state.turn, word) / len(left) for word in words}
        assert action_values(state, mask).tolist() == list(expected.values())
        allowed = words if mask == "dictionary" else left
        top = best_guesses(state, n, mask)
        assert [value for _, value in top] == sorted(map(expected.get, allowed), reverse=True)[:n]
        assert len(dict(top)) == len(top) and all(expected[w] == v and w in allowed for w, v in top)
        assert (action_values(state, mask, beam=1) <= list(expected.values())).all()
        guess = random.choice(words)
        state = state.after(guess, reference.marks(guess, target, rules.silver_uses_up))


def test_the_best_of_a_large_state_are_the_top_of_all_its_values():
    state = State.start("c").after("tares", "-ss--")
    values, top = action_values(state), best_guesses(state, 300)
    assert [value for _, value in top] == sorted(values, reverse=True)[:300]
    assert values[state.dictionary.find("crank")] == optimal_value(state, "crank")


def test_the_command_ranks_in_guesses_and_places_given_words(capsys):
    left, flags = tuple(WORDS), ["--rules", "wordle", "--dictionary", reference.DATA / "1.txt"]
    _, after = reference.exhaustive(WORDS, "dictionary", WORDLE.points, True)
    totals = {word: 7 * len(left) - after(left, 0, word) for word in WORDS}
    worst = max(totals, key=totals.get)
    in_process.run("rank", *flags, "--top", 3, "--guess", worst.upper(), "--json")
    *top, given = rows = json.loads(capsys.readouterr().out)
    assert [row["total_guesses"] for row in top] == sorted(totals.values())[:3]
    assert all(totals[row["guess"]] == row["total_guesses"] for row in rows)
    assert (top[0]["rank"], given["rank"]) == (1, None)
    assert given["regret"] == (totals[worst] - min(totals.values())) / len(left)
    in_process.run("rank", *flags, "--beam", 2)
    shown = capsys.readouterr().out
    assert "mean guesses" in shown and "beam of 2" in shown
    assert "exact" not in shown and "best" not in shown


def test_a_state_is_read_as_players_type_it():
    assert rank("C TARES byybb", top=1).state == State.start("c").after("tares", "-ss--")
    for typed in ("tares -ss--", "c tares", "c tares -ss", "c tares ggggg"):
        with pytest.raises(InputError):
            rank(typed)


def test_an_openings_ranking_is_resumed_and_cached(monkeypatch):
    root, shares = State.start(dictionary=reference.small(3), rules="wordle"), []

    def interrupt(share):
        shares.append(share)
        if sum(shares) > 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(long_searches, "_SAVE_AFTER_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        best_guesses(root, 8, progress=lambda _: nullcontext(interrupt))
    shares.clear()
    top = best_guesses(root, 8, progress=lambda _: nullcontext(shares.append))
    assert shares[0] > 0.5 and [v for _, v in top] == sorted(action_values(root))[:-9:-1]
    monkeypatch.setattr(proofs, "Search", None)
    assert [best_guesses(root, n) for n in (2, 5)] == [top[:2], top[:5]]
    assert len(list(Path().rglob("*-ranking"))) == 1


def test_an_interrupt_spoils_no_later_call():
    state = State.start("q")

    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        action_values(state, beam=2, progress=lambda _: nullcontext(interrupt))
    assert best_guesses(state, 1, beam=2)[0][1] > 100


def test_only_the_guesses_that_are_asked_for_are_valued():
    state = State.start(WORDS[0][0], WORDS)
    every, some = action_values(state), action_values(state, guesses=[WORDS[-1], WORDS[2].upper()])
    assert np.flatnonzero(~np.isnan(some)).tolist() == [2, len(WORDS) - 1]
    assert some[[2, -1]].tolist() == every[[2, -1]].tolist()
    assert np.isnan(action_values(state, guesses=[])).all()
    with pytest.raises(InputError, match="zzzzz"):
        action_values(state, guesses=["zzzzz"])
