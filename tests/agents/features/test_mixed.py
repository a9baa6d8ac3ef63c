"""Cautious play-outs, and the shortlist that mixes their best guesses with the look-ahead's."""

import gymnasium
import numba
import numpy as np
import pytest
import reference
from hypothesis import given, strategies

from wordguess import State, evaluate, load_puzzle, solve
from wordguess.agents import FeaturesAgent
from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.measures.counting import crowding, marks_table
from wordguess.agents.measures.playouts import REPLACED, mixed_funnel
from wordguess.agents.solver import action_values

WORDS = [word for word in load_puzzle(length=3).dictionary.words if word[0] in "bhp"]


@given(reference.word_lists(20), strategies.randoms())
def test_crowding_matches_the_slow_way(words, random):
    puzzle = load_puzzle(words, "wordle")
    words, everything = puzzle.dictionary.words, np.arange(len(words), dtype=np.int32)
    rows = np.array(random.sample(range(len(words)), random.randint(1, len(words))), np.int32)
    splits = (reference.split(guess, [words[row] for row in rows], True) for guess in words)
    expected = [sum(sum(range(len(part) - 1)) for part in split.values()) for split in splits]
    assert crowding_of(marks_table(puzzle.spec, everything, everything), rows).tolist() == expected


@numba.njit
def crowding_of(table, rows):
    return crowding(table, rows)


@pytest.mark.parametrize("has_odds", [False, True])
@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("rules", ["contest", "wordle-hard"])
def test_real_play_reaches_each_cautious_total(rules, mask, has_odds):
    odds = {word: 1 + 3 * has_odds * (i % 3) for i, word in enumerate(WORDS[::3])}
    puzzle = load_puzzle(WORDS, rules, odds=odds)
    state = State.start(puzzle.initial_of("bad"), puzzle)
    guesses, measures = mixed_funnel(puzzle.spec, state.indices, 0, state.key.probes(mask), 96, 24)
    best = action_values(state, mask, guesses=[WORDS[i] for i in guesses])[guesses] * state.weight
    totals = measures[:, REPLACED[0]]
    assert (totals <= best.round()).all() and totals[0] >= 0.99 * best.max()
    assert sorted(totals, reverse=True) == totals.tolist() and len(set(guesses)) == len(guesses)


def test_a_mixed_shortlist_draws_on_both_rankings():
    key = State.start("p", length=3).key
    mixed, deep = (set(Shortlister(mixed=each).build(key).guesses) for each in (True, False))
    assert set(Shortlister().build(key).guesses[:12]) <= mixed
    assert len(mixed) == 24 and mixed - deep


def test_cautious_play_outs_lose_fewer_short_words_than_the_look_ahead():
    deep, cautious = (evaluate(name, WORDS, all_targets=True) for name in ("deep", "cautious"))
    assert deep.total < cautious.total <= solve(WORDS).total and cautious.losses < deep.losses

    env = gymnasium.make("wordguess:WordGuessFeatures-v0", puzzle=WORDS, mixed=True, shortlist=48)
    first_row = FeaturesAgent(lambda features, mask: 0, env=env)
    assert evaluate(first_row, all_targets=True).total == cautious.total
