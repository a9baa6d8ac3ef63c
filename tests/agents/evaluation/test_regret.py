from types import SimpleNamespace

import numpy as np
import pytest
import reference

from wordguess.agents import Comparison, Game, evaluate, load, state_from_observation
from wordguess.agents.evaluation.intervals import student_interval
from wordguess.agents.evaluation.regret import price_moves
from wordguess.envs import InputError, load_puzzle

WORDS = reference.small(1)


@pytest.mark.parametrize("mask", reference.MASKS)
def test_sampled_games_are_priced_as_plain_recursion_prices_them(mask):
    best, after = reference.exhaustive(WORDS, mask)
    result = evaluate(load("random", mask), WORDS, games=40, targets=WORDS[::2], regret=True)
    expected = []
    for game in result.played:
        left, costs = tuple(word for word in WORDS if word[0] == game.target[0]), []
        for turn, (guess, marks) in enumerate(zip(game.guesses, game.marks, strict=True)):
            costs.append((best(left, turn) - after(left, turn, guess)) / len(left))
            left = tuple(reference.split(guess, left)[marks])
        assert [move.regret for move in price_moves(game, WORDS, mask)] == costs
        expected.append(sum(costs))
    report = result.regret
    assert report["mean"] == pytest.approx(np.mean(expected)) and report["mean"] > 0
    low, high = student_interval(np.array(expected), result.rules, priced=True)
    assert report["ci95"] == pytest.approx((max(low, 0), high))
    assert report["optimum"] is None and report["total"] == pytest.approx(sum(expected))


def test_the_best_play_gives_nothing_away_whatever_its_luck(cli):
    flags = ["--dictionary", reference.DATA / "3.txt", "--games", 30, "--regret", "--beam", 20]
    best, random = (row["regret"] for row in cli.json("eval", "optimal", "random", *flags))
    assert (best["mean"], best["ci95"][0], best["beam"]) == (0, 0, 20) and 0 < best["ci95"][1] < 1.1
    assert 0 < random["ci95"][0] < random["mean"] < random["ci95"][1]


def test_an_illegal_guess_gives_away_all_that_was_left():
    (game,) = evaluate(SimpleNamespace(guess=lambda state: "?"), ["apple"], games=1).played
    (move,) = price_moves(game, ["apple"])
    assert (move.guess, move.best, move.regret) == (None, "apple", 150)


@pytest.mark.parametrize("other", [load_puzzle(WORDS), load_puzzle(WORDS[1:], "wordle")])
def test_a_game_is_priced_only_under_a_puzzle_that_it_fits(other):
    result = evaluate("parts", WORDS, rules="wordle", targets=WORDS[:1], games=1)
    assert len(price_moves(result.played[0], result.puzzle)) == len(result.played[0].guesses)
    with pytest.raises(InputError):
        price_moves(result.played[0], other)


def test_an_observation_of_other_rules_is_refused():
    with pytest.raises(InputError, match="has 62 numbers, not 52"):
        state_from_observation(np.zeros(52), load_puzzle(rules="wordle"))


def test_the_costliest_decisions_give_one_visit_and_the_visits():
    result = evaluate("random", WORDS, rules="wordle", games=200, regret=True)
    worst = result.regret["costliest"][0]
    moves = [move for game in result.played for move in price_moves(game, result.puzzle)]
    same = [m for m in moves if (m.state.describe(), m.guess) == (worst["state"], worst["guess"])]
    assert (worst["per_visit"], worst["visits"]) == (same[0].regret, len(same)) and len(same) > 1
    assert f"{same[0].regret:.4f} {len(same)}" in " ".join(str(Comparison([result])).split())


@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("turn", [0, 1, 4])
def test_a_word_that_the_dictionary_lacks_is_worth_its_parts(mask, turn):
    words = ["balls", "bells", "bills", "bolls", "bulls", "fuzzy"]
    guesses = ("fuzzy",) * turn + ("audio",)
    marks = tuple(reference.marks(guess, "bells") for guess in guesses)
    move = price_moves(Game("bells", guesses, marks), load_puzzle(words), mask)[turn]
    best, after = reference.exhaustive(words, mask)
    left = move.state.candidates
    assert move.state.puzzle == load_puzzle(words) and move.total == after(left, turn, "audio")
    regret = (best(left, turn) - move.total) / len(left)
    assert move.regret == (max(regret, 0) if mask == "dictionary" else regret)


def test_a_word_that_the_dictionary_lacks_leaves_its_hints_in_hard_mode():
    words = ["balls", "bells", "bills", "bolls", "bulls", "audio"]
    totals = {}
    for rules in ("wordle", "wordle-hard"):
        puzzle = load_puzzle(words, rules, words[:5])
        totals[rules] = price_moves(Game("bells", ("bxxxx",), ("g----",)), puzzle)[0].total
    assert totals == {"wordle": 5 * 4, "wordle-hard": 5 + 4 + 3 + 2 + 1}
