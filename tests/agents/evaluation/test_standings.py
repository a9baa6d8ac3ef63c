"""Who the tables say is best, and in which unit."""

import re

import numpy as np
import pytest
import reference

from wordguess import compare, load, review, solve
from wordguess.agents.evaluation.regret import price_moves

WORDS = ["audio", "balls", "bells", "bills", "bolls", "bulls"]


class First:
    def guess(self, state):
        return state.candidates[0]


def lines(results):
    return [re.split(r"  +", line.strip()) for line in str(results).splitlines()]


def test_regret_ranks_a_lucky_agent_behind():
    options = {"targets": ["balls"], "games": 3}
    assert lines(compare(["optimal", First()], WORDS, **options))[2][0].startswith(
        "First plays best: it scores 30.000 more points a game than optimal"
    )
    priced = compare([First(), "optimal"], WORDS, regret=True, **options)
    shown = lines(priced)
    assert shown[2][0].startswith("optimal plays best: it gives away 10.000 fewer points")
    assert [row[0] for row in shown[6:8]] == ["optimal", "First"]
    assert shown[9][0] == "against optimal" and shown[11][:2] == ["First", "10.000"]
    first, best = priced.summary()
    assert first["behind"] == {"best": "optimal", "by": "regret", "mean": 10, "ci95": (10, 10)}
    assert best["difference"]["mean"] == -30 and "behind" not in best


def test_the_gaps_interval_is_that_of_the_paired_regrets():
    results = compare(["random", "parts"], reference.small(3), games=40, regret=True)
    weak, strong = (
        np.array([sum(m.regret for m in price_moves(game, r.puzzle)) for game in r.played])
        for r in results
    )
    reach = 1.96 * (weak - strong).std(ddof=1) / 40**0.5
    expected = (weak - strong).mean() + np.array([-reach, reach])
    assert results.summary()[0]["behind"]["ci95"] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"all_targets": True}, "No agent is best alone: parts and optimal are level."),
        ({"games": 1}, "No agent is clearly best: 1 game cannot tell parts and optimal apart."),
    ],
)
def test_there_may_be_no_verdict(options, said):
    assert lines(compare(["parts", "optimal"], WORDS, **options))[2] == [said]


def test_regret_under_two_masks_ranks_nothing():
    agents = [load("optimal", mask) for mask in ("consistent", "dictionary")]
    results = compare(agents, WORDS, all_targets=True, regret=True)
    assert [result.regret["total"] for result in results] == [0, 0]
    behind = results.summary()[0]["behind"]
    assert (behind["best"], behind["by"]) == ("optimal (dictionary)", "points")
    assert behind["mean"] == pytest.approx(55 / 6)


def test_wordle_is_told_in_guesses_alone():
    options = {"rules": "wordle", "all_targets": True}
    results = compare(["random", "parts"], reference.small(3), regret=True, **options)
    others = results[0], solve(WORDS, rules="wordle"), review("bills bulls", WORDS, rules="wordle")
    assert "point" not in " ".join([str(results), *map(str, others)])
    head, _, best, *_ = lines(results)[4:]
    row = dict(zip(head, best, strict=True))
    assert row["mean guesses"] == f"{results[1].mean_guesses:.4f}"
    assert [int(row[key]) for key in head if "at " in key] == results[1].wins
    assert ["by turn", *(f"turn {turn}" for turn in range(1, 7))] in lines(results)
