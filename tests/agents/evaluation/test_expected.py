"""The mean less luck, and the intervals around it."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import reference
from hypothesis import given, strategies

from wordguess import Rules, compare, evaluate, load, load_puzzle
from wordguess.agents.evaluation.intervals import gaffke_interval, student_interval
from wordguess.agents.solver import estimates, prices
from wordguess.envs import CONTEST, WORDLE, WORDLE_HARD
from wordguess.envs.game.puzzle import split_of

WORDS = reference.small(1)


@pytest.mark.parametrize("mask", reference.MASKS)
def test_luck_is_what_plain_recursion_says(mask):
    best, after = reference.exhaustive(WORDS, mask)
    starts = {w[0]: tuple(word for word in WORDS if word[0] == w[0]) for w in WORDS}
    par = sum(best(start, 0) for start in starts.values()) / len(WORDS)
    result = evaluate("random", WORDS, mask=mask, games=30, regret=True)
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
    squares = ((values - values.mean()) ** 2).sum() + 2 * max(60 / games**0.5, 2) ** 2
    low, high = student_interval(values, CONTEST, priced=True)
    assert (high - low) / 2 == pytest.approx(student * (squares / (games - 1) / games) ** 0.5, 3e-3)


@pytest.mark.parametrize("games", [20, 100])
def test_intervals_hold_for_a_player_that_loses_rarely(games):
    whole = evaluate("entropy", mask="consistent", all_targets=True)
    samples = np.random.default_rng(0).choice(whole.points, (1000, games))
    spans = [student_interval(sample, CONTEST, priced=False) for sample in samples]
    assert 0.9 < np.mean([low < whole.mean < high for low, high in spans]) < 0.995


class Overfitting:
    """Never expects a test word, while any other candidate is left."""

    deterministic = True

    def guess(self, state):
        return min(state.candidates, key=lambda word: split_of(word) == "test")


@pytest.mark.parametrize("chosen", [{"split": "test"}, {"targets": ["bat", "bet", "cat", "pat"]}])
def test_chosen_targets_have_no_luck_so_a_player_that_overfits_is_not_excused(chosen):
    options = {"length": 3, "mask": "consistent", "all_targets": True, "regret": True, **chosen}
    results = compare([Overfitting(), "entropy"], **options)
    assert all(r.expected == r.mean and r.regret["mean"] > 0 for r in results)
    best, other = sorted(results, key=lambda result: -result.mean)
    assert (best.place, other.place) == (1, 2) and "luck" not in str(results)
    assert "split" not in chosen or best.agent == "entropy"


def test_a_log_with_a_word_that_the_dictionary_lacks_keeps_its_mean():
    log, words = reference.DATA / "logs/unlisted-probe.jsonl", [f"b{c}lls" for c in "aeiou"]
    logged, optimal = compare([log, "optimal"], words, regret=True)
    assert [(r.expected, r.place) for r in (logged, optimal)] == [(120, 1), (109, 2)]
    assert [r.regret["optimum"] for r in (logged, optimal)] == [None, optimal.total]


def test_beside_a_log_no_player_has_luck_taken_out():
    log = [{"target": word, "guesses": [word]} for word in WORDS[:5]]
    results = compare({"log": log, "parts": "parts"}, WORDS, regret=True)
    assert all((r.expected, r.expected_ci95) == (r.mean, r.ci95) for r in results)
    assert results.summary()[1]["behind"]["by"] == "points"


@pytest.mark.parametrize("games", [1, 10, 100, 1_000_000])
def test_gaffkes_interval_of_equal_games_is_the_exact_binomial_one(games):
    share = 1 - 0.025 ** (1 / games)
    low, high = gaffke_interval(np.full(games, 100.0), 0, 150)
    assert (100 - low, high - 100) == pytest.approx((100 * share, 50 * share), rel=0.08)


def test_grouping_the_games_leaves_gaffkes_interval_as_it_is():
    generator = np.random.default_rng(1)
    values = np.append(100 - generator.exponential(2, 297), [0, 0, 31])
    weights = generator.dirichlet(np.ones(301), 20_000)
    slow = [np.quantile(weights @ [*values, end], q) for end, q in ((0, 0.025), (100, 0.975))]
    assert gaffke_interval(values, 0, 100) == pytest.approx(slow, abs=0.2)


def test_a_player_that_rarely_forfeits_gets_room_for_that():
    agents = ["parts", SimpleNamespace(guess=lambda state: "?")]
    usual, forfeiting = compare(agents, WORDS, all_targets=True, regret=True)
    both = replace(usual.prices, luck=usual.prices.luck | forfeiting.prices.luck)
    generator, truth, held, ahead = np.random.default_rng(0), usual.mean * 0.99, [], []
    for _ in range(100):
        numbers, forfeits = generator.integers(usual.games, size=100), generator.random(100) < 0.01
        match = replace(usual.match, all_targets=False)
        plain = replace(usual, match=match, played=tuple(usual.played[n] for n in numbers))
        sides = zip(forfeits, numbers, strict=True)
        played = tuple((forfeiting if forfeit else usual).played[n] for forfeit, n in sides)
        rare = replace(plain, played=played, prices=both, can_forfeit=True)
        (low, high), (least, most) = rare.expected_ci95, plain.lead(rare)[1]
        held.append(low <= truth <= high and least <= usual.mean - truth <= most)
        ahead.append(most < 0)
    assert np.mean(held) >= 0.95 and not any(ahead)


def test_a_gap_has_room_for_a_forfeit_of_a_game_that_the_other_player_wins_at_once():
    own = SimpleNamespace(guess=load("parts").guess)
    built_in, wrapped = compare(["parts", own], WORDS, games=100)
    gap, (low, high) = built_in.difference(wrapped)
    reach = max(CONTEST.points) * (1 - 0.025**0.01)
    assert gap == 0 and high == pytest.approx(reach, rel=0.08) and -high < low < 0


def test_only_players_that_can_forfeit_get_that_room():
    own = SimpleNamespace(guess=load("optimal").guess)
    built_in, wrapped = compare(["optimal", own], WORDS, games=100, regret=True)
    assert built_in.played == wrapped.played and np.ptp(built_in.expected_ci95) < 0.4
    reach = built_in.expected * (1 - 0.025**0.01)
    assert wrapped.expected - wrapped.expected_ci95[0] == pytest.approx(reach, rel=0.08)
    assert wrapped.expected_ci95[1] == built_in.expected_ci95[1] > wrapped.expected


@pytest.mark.parametrize("games", [2, 5, 20])
def test_that_room_never_makes_an_interval_narrower(games):
    own = SimpleNamespace(guess=load("parts").guess)
    built_in, wrapped = compare(["parts", own], WORDS, games=games, regret=True, beam=1)
    for figure in ("ci95", "expected_ci95", "regret_ci95"):
        (low, high), (least, most) = getattr(built_in, figure), getattr(wrapped, figure)
        assert least <= low < high <= most


@pytest.mark.parametrize("rules", ["contest", "wordle"])
@pytest.mark.parametrize("games", [1, 2, 7])
def test_a_score_and_its_interval_stay_within_what_a_game_can_score(rules, games):
    late = SimpleNamespace(guess=lambda state: "?" if state.turn else WORDS[-1])
    agents, unclipped = [SimpleNamespace(guess=lambda state: "?"), late, "optimal"], []
    for seed in range(6):
        results = compare(agents, WORDS, rules=rules, games=games, seed=seed, regret=True)
        most = max(results[0].rules.points)
        for result in results:
            unclipped.append(result.mean - result.luck.mean())
            assert (
                0 <= result.expected_ci95[0] <= result.expected <= result.expected_ci95[1] <= most
            )
            assert 0 <= result.ci95[0] <= result.mean <= result.ci95[1] <= most
            gap, (low, high) = results[2].lead(result)
            assert -most <= low <= gap <= high <= most
            assert gap == pytest.approx(results[2].expected - result.expected)
    assert min(unclipped) < 0
