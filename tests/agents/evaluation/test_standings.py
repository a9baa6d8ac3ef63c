"""Who the tables say is best, and in which unit."""

import itertools
import re
from types import SimpleNamespace

import numpy as np
import pytest
import reference

from wordguess import Rules, compare, load, review, solve
from wordguess.agents.evaluation.intervals import student_interval
from wordguess.agents.evaluation.regret import price_moves

WORDS = ["audio", "balls", "bells", "bills", "bolls", "bulls"]


class First:
    def guess(self, state):
        return state.candidates[0]


def lines(results):
    return [re.split(r"  +", line.strip()) for line in str(results).splitlines()]


def test_prices_rank_a_lucky_agent_behind_and_call_it_luck():
    def play(**options):
        return compare([load("playout"), "optimal"], WORDS, games=12, **options)

    seed = next(s for s in itertools.count() if (r := play(seed=s))[0].mean > r[1].mean)
    assert "that was luck" not in str(play(seed=seed))
    priced = play(seed=seed, regret=True)
    shown = lines(priced)
    assert shown[2][0].startswith("optimal plays best: it scores")
    assert shown[3] == ["playout got a better mean than optimal in these games, but that was luck."]
    assert shown[5][:6] == [
        "agent",
        "may guess",
        "place",
        "expected points",
        "95% interval",
        "mean points",
    ]
    assert [(row[0], row[2]) for row in shown[7:9]] == [("optimal", "1"), ("playout", "2")]
    lucky, best = priced.summary()
    assert lucky["behind"].items() > {"best": "optimal", "by": "expected"}.items()
    assert best["difference"]["mean"] < 0 and "behind" not in best
    assert (best["place"], best["expected"]) == (1, 125)


def test_the_gaps_interval_is_that_of_the_paired_regrets_where_they_are_exact():
    results = compare(["random", "parts"], reference.small(3), games=40, regret=True)
    weak, strong = (
        np.array([sum(m.regret for m in price_moves(game, r.puzzle)) for game in r.played])
        for r in results
    )
    expected = student_interval(weak - strong, results[0].rules, priced=True)
    assert results.summary()[0]["behind"]["ci95"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rival", "options", "said"),
    [
        ("parts", {"all_targets": True}, ["No agent is best alone: parts and optimal are level."]),
        ("parts", {"games": 1}, ["1 game cannot tell parts and optimal apart.", "with --all"]),
        ("parts", {"games": 9, "regret": True}, ["apart.", "Both gave nothing away", "with --all"]),
        ("random", {"all_targets": True}, ["apart.", "with --regret --beam 20"]),
        ("random", {"games": 2, "regret": True}, ["apart.", "Only more games"]),
    ],
)
def test_without_a_verdict_they_share_a_place_and_are_told_what_would_settle_it(
    rival, options, said
):
    results = compare([rival, "optimal"], WORDS, **options)
    assert [result.place for result in results] == [1, 1]
    verdict = str(results).split("\n\n")[1].splitlines()[: len(said)]
    assert all(part in line for part, line in zip(said, verdict, strict=True))


def test_places_are_shared_behind_the_best_too():
    agents = [First(), "optimal", First(), SimpleNamespace(guess=lambda state: "?")]
    results = compare(agents, WORDS, all_targets=True)
    assert [(r.place, r.losses, r.forfeits) for r in results] == [
        (2, 0, 0),
        (1, 0, 0),
        (2, 0, 0),
        (4, 6, 6),
    ]
    assert "of which forfeited" in str(results)
    assert "forfeited" not in str(compare(agents[:2], WORDS))


@pytest.mark.parametrize("regret", [False, True])
def test_one_rule_gives_the_places_the_headline_and_what_is_called_luck(regret):
    agents = ["optimal", "parts", "entropy", "playout", "random", First()]
    for seed in range(8):
        results = compare(agents, reference.small(3), games=25, seed=seed, regret=regret)
        rest = sorted(results, key=lambda result: (-round(result.expected, 9), -result.mean))
        while rest:
            behind = [result for result in rest if rest[0].lead(result)[1][0] > 1e-9]
            place = len(results) - len(rest) + 1
            assert all((result.place == place) != (result in behind) for result in rest)
            rest = behind
        headline, *others = str(results).split("\n\n")[1].splitlines()
        leaders = headline.partition(" plays best")[0]
        assert all((result.agent in leaders) == (result.place == 1) for result in results)
        for lucky, better in itertools.permutations(results, 2):
            if any(f"{lucky.agent} got a better mean than {better.agent}" in s for s in others):
                assert better.place < lucky.place and better.lead(lucky)[1][0] > 0


def test_a_method_beats_another_only_if_the_games_show_it():
    methods = {"best": ["optimal", "optimal"], "plain": [First(), First()]}
    whole = compare(methods, WORDS, all_targets=True)
    assert "Every seed of [best] beats every seed of [plain]" in str(whole)
    assert whole.summary()[0]["seeds"].items() > {"group": "best", "runs": 2, "std": 0}.items()
    assert "neither setting is clearly better" in str(compare(methods, WORDS, games=3))


def test_two_masks_are_compared():
    agents = [load("optimal", mask) for mask in ("consistent", "dictionary")]
    results = compare(agents, WORDS, games=20, regret=True)
    assert [result.regret["total"] for result in results] == [0, 0]
    assert [result.place for result in results] == [2, 1]
    assert results.summary()[0]["behind"]["mean"] == pytest.approx(55 / 6)


def test_a_verdict_on_a_split_counts_its_different_targets():
    results = compare(["random", "parts"], length=3, split="test", games=3000)
    assert all("73 different targets" in line for line in str(results).splitlines()[:3:2])


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({}, True),
        ({"length": 3}, False),
        ({"split": "test"}, False),
        ({"state": "q"}, False),
        ({"dictionary": WORDS}, False),
        ({"dictionary": WORDS, "rules": Rules((9, 3), cap=5)}, True),
    ],
)
def test_the_contests_figures_are_for_its_own_game(options, shown):
    head = lines(compare(["random"], games=5, **options))[2]
    assert any(name.startswith("capped at") for name in head) == shown


def test_wordle_is_told_in_guesses_alone():
    options = {"rules": "wordle", "all_targets": True}
    results = compare(["random", "parts"], reference.small(3), regret=True, **options)
    others = results[0], solve(WORDS, rules="wordle"), review("bills bulls", WORDS, rules="wordle")
    assert "point" not in " ".join([str(results), *map(str, others)])
    row = {}
    for head, _, best, *_ in map(lines, str(results).split("\n\n")[2:4]):
        row |= dict(zip(head, best, strict=True))
    assert row["mean guesses"] == f"{results[1].mean_guesses:.4f}"
    assert [int(row[key]) for key in row if "at " in key] == results[1].wins
    assert ["by turn", *(f"turn {turn}" for turn in range(1, 7))] in lines(results)
