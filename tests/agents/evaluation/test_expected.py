"""The mean less luck, and the intervals around it."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
import reference
from hypothesis import given, strategies

from wordguess import Rules, compare, evaluate, load_puzzle
from wordguess.agents.evaluation.scores import interval
from wordguess.agents.solver import estimates, prices
from wordguess.envs import CONTEST, WORDLE, WORDLE_HARD

WORDS = reference.small(1)


@pytest.mark.parametrize("mask", reference.MASKS)
@pytest.mark.parametrize("targets", [None, WORDS[::3]])
def test_luck_is_what_plain_recursion_says(mask, targets):
    best, after = reference.exhaustive(WORDS, mask)
    starts = {w[0]: tuple(word for word in WORDS if word[0] == w[0]) for w in WORDS}
    par = sum(best(start, 0) for start in starts.values()) / len(WORDS)
    result = evaluate("random", WORDS, mask=mask, games=30, targets=targets, regret=True)
    lucks = []
    for game in result.played:
        left = starts[game.target[0]]
        lucks.append(best(left, 0) / len(left) - par)
        for turn, (guess, marks) in enumerate(zip(game.guesses, game.marks, strict=True)):
            mean, left = after(left, turn, guess) / len(left), reference.split(guess, left)[marks]
            left = tuple(left)
            reached = game.points if guess == game.target else best(left, turn + 1) / len(left)
            lucks[-1] += reached - mean
    assert result.luck == pytest.approx(lucks)
    assert result.expected == pytest.approx(result.mean - np.mean(lucks)) != result.mean


@given(
    reference.word_lists(25),
    strategies.sampled_from([CONTEST, WORDLE, WORDLE_HARD, Rules((40, 9, 2))]),
    strategies.sampled_from(reference.MASKS),
    strategies.sampled_from([0, 1000, 10_000, 30_000]),
    strategies.sampled_from(["parts", "optimal"]),
)
def test_over_all_targets_luck_cancels_however_poor_the_estimates(words, rules, mask, work, agent):
    options = {"rules": rules, "mask": mask, "all_targets": True, "regret": True, "beam": 1}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(estimates, "EXACT_WORK", work)
        patch.setattr(estimates, "WORK_PER_BEAM", work)
        patch.setattr("wordguess.agents.evaluation.regret.pricer", prices.Pricer)
        result = evaluate(agent, words, **options)
    assert result.expected == result.mean and result.expected_ci95 == (result.mean,) * 2


def test_poor_estimates_cannot_put_a_player_above_the_optimum():
    words = [word for word in load_puzzle(length=3).dictionary.words if word[0] == "h"]
    options = {"answers": words, "all_targets": True, "regret": True, "beam": 20}
    deep, optimal = compare(["deep", "optimal"], **options)
    assert optimal.expected == optimal.mean > deep.expected
    assert (optimal.place, deep.place) == (1, 2)


def test_without_prices_it_is_the_mean():
    result = evaluate("parts", WORDS, games=30)
    assert (result.expected, result.expected_ci95) == (result.mean, result.ci95)


def test_a_target_off_the_list_keeps_its_points(tmp_path):
    (log := tmp_path / "log").write_text(json.dumps({"target": "cobra", "guesses": ["cobra"]}))
    assert evaluate(log, ["cobra", "crane"], answers=["crane"], regret=True).expected == 150


def test_regret_has_a_part_for_each_kind_of_move():
    words = ["audio", "balls", "bells", "bills", "bolls", "bulls", "fuzzy"]
    script = ["balls", "balls", "fuzzy", "?"]
    agent = SimpleNamespace(guess=lambda state: script[state.turn])
    regret = evaluate(agent, words, targets=["bolls"], games=1, regret=True).regret
    best, after = reference.exhaustive(words, "dictionary")
    five, four, three = tuple(words[1:6]), tuple(words[2:6]), tuple(words[2:5])
    assert regret["by_kind"] == pytest.approx(
        {
            "candidate": (best(five, 0) - after(five, 0, "balls")) / 5,
            "repeat": (best(four, 1) - after(four, 1, "balls")) / 4,
            "probe": (best(four, 2) - after(four, 2, "fuzzy")) / 4,
            "forfeit": best(three, 3) / 3,
        }
    )
    assert sum(regret["by_kind"].values()) == pytest.approx(regret["total"])


@pytest.mark.parametrize(("games", "student"), [(2, 12.706), (3, 4.303), (10, 2.262), (999, 1.962)])
def test_an_interval_is_students_with_two_made_up_games(games, student):
    values = np.resize([1.0, -1.0], games) / 100
    squares = ((values - values.mean()) ** 2).sum() + 2 * 2**2
    low, high = interval(values, CONTEST, priced=True, signed=True)
    assert (high - low) / 2 == pytest.approx(student * (squares / (games - 1) / games) ** 0.5, 3e-3)


@pytest.mark.parametrize("games", [20, 100])
def test_intervals_hold_for_a_player_that_loses_rarely(games):
    whole = evaluate("entropy", mask="consistent", all_targets=True)
    samples = np.random.default_rng(0).choice(whole.points, (1000, games))
    spans = [interval(sample, CONTEST) for sample in samples]
    assert 0.9 < np.mean([low < whole.mean < high for low, high in spans]) < 0.99
