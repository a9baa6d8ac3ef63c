"""Uneven odds in the solver, the agents, evaluation, training and stored files."""

import functools
import json
import random
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import reference

import wordguess
from wordguess import InputError, State, compare, evaluate, load, load_puzzle
from wordguess.agents import Assistant, language, solver
from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.measures.playouts import play_out_totals
from wordguess.agents.players.baselines import BASELINES
from wordguess.agents.training import history
from wordguess.agents.wrappers import QuickReward

WORDS = reference.small(3)
ODDS = {word: [1, 40, 3, 1, 9][i % 5] for i, word in enumerate(WORDS)}
RULES = ["contest", "wordle", "wordle-hard"]


def small_game(seed, rules):
    """A few look-alikes, with odds in two steps, in many, or far apart."""
    draw = random.Random(seed)
    words = sorted(
        {f"b{draw.choice('abc')}{draw.choice('ab')}e{draw.choice('abcdef')}" for _ in range(14)}
    )
    levels = [[1, 2], range(1, 30), [1, 10, 20, 200]][seed % 3]
    odds = {word: draw.choice(levels) for word in draw.sample(words, len(words) - 2)}
    most = None if rules == "contest" else draw.choice([2, 3, 6])
    return load_puzzle([*words, "acdfb"], rules, odds=odds, max_guesses=most)


def recursion(puzzle, mask):
    """Functions for the best total of some candidates after a guess, and for that of one guess."""
    rules, words = puzzle.rules, puzzle.dictionary.words

    @functools.cache
    def best(left, turn, last):
        if turn == rules.max_guesses:
            return 0
        marks = last and reference.marks(last, left[0], True)
        legal = [word for word in words if not last or reference.keeps(word, last, marks)]
        return max(after(left, turn, guess) for guess in (legal if mask == "dictionary" else left))

    def after(left, turn, guess):
        return sum(
            rules.points[turn] * puzzle.odds[guess]
            if part == [guess]
            else best(tuple(part), turn + 1, guess * rules.hard)
            for part in reference.split(guess, left, rules.silver_uses_up).values()
        )

    return best, after


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("mask", reference.MASKS)
def test_the_optimum_and_every_price_are_those_of_plain_recursion(rules, mask):
    for seed in range(18):
        puzzle = small_game(seed, rules)
        (best, after), state = recursion(puzzle, mask), State.start(puzzle.initials[0], puzzle)
        optimum = wordguess.solve(puzzle, mask=mask, cache=False)
        played, other = compare(
            ["optimal", "random"], puzzle, mask=mask, all_targets=True, regret=True
        )
        assert optimum.total == played.total == best(state.candidates, 0, "")
        assert optimum.summary()["mean"] == played.mean and optimum.losses == played.losses
        assert other.regret["optimum"] == pytest.approx(optimum.total)
        for each in (state, *state.parts(state.candidates[0])):
            last, values = (
                "".join(each.guesses) * puzzle.rules.hard,
                solver.action_values(each, mask),
            )
            totals = [
                after(each.candidates, each.turn, puzzle.dictionary.words[i]) for i in each.legal
            ]
            assert values[each.legal] * each.weight == pytest.approx(totals)
            for beam in (None, 20):
                assert solver.best_play(each, mask, beam).total == best(
                    each.candidates, each.turn, last
                )
            estimates, guesses = play_out_totals(
                puzzle.spec, each.indices, each.turn, each.key.probes(mask), 5
            )
            assert (estimates <= values[guesses] * each.weight + 1e-6).all()


def test_an_unlikely_word_that_tells_all_apart_is_not_taken_for_the_best_guess():
    odds = {"bills": 1, "built": 1, "bulls": 1, "bolls": 100}
    state = State.start("b", list(odds), odds=odds)
    assert len([*state.parts("built")]) == 3 > len([*state.parts("bolls")])
    last_two = state.after("bulls", reference.marks("bulls", "bolls"))
    assert last_two.candidates == ("bills", "bolls")
    for name in (*BASELINES, "policy", "optimal"):
        assert load(name).guess(state) == load(name).guess(last_two) == "bolls"


@pytest.mark.parametrize("mask", reference.MASKS)
def test_features_see_only_the_ratios_of_the_odds(mask):
    even = State.start(WORDS[0][0], WORDS)
    odds = dict.fromkeys(even.candidates, 7) | {"zzzzz": 1}
    ours, theirs = (
        Shortlister(mask).build(state.key)
        for state in (even, State.start(WORDS[0][0], WORDS, odds=odds))
    )
    assert ours.guesses.tolist() == theirs.guesses.tolist()
    assert ours.features == pytest.approx(theirs.features, abs=0.2)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("mask", reference.MASKS)
def test_every_agent_gains_by_knowing_the_odds(rules, mask):
    even, uneven = load_puzzle(WORDS, rules), load_puzzle(WORDS, rules, odds=ODDS)
    optimum = wordguess.solve(uneven, mask=mask, cache=False).total
    for name in (*BASELINES, "policy"):
        unaware = evaluate(name, even, mask=mask, all_targets=True).played
        aware = evaluate(name, uneven, mask=mask, all_targets=True)
        assert aware.total == sum(game.points * ODDS[game.target] for game in aware.played)
        assert sum(game.points * ODDS[game.target] for game in unaware) < aware.total <= optimum


def test_drawn_games_count_once_and_their_intervals_hold_the_weighted_mean():
    truth = evaluate("parts", WORDS, odds=ODDS, all_targets=True, regret=True)
    assert truth.expected == pytest.approx(truth.mean) and truth.weight == sum(ODDS.values())
    assert "each target once, weighted by the odds" in str(
        compare(["parts"], truth.puzzle, all_targets=True)
    )
    drawn = evaluate("parts", truth.puzzle, games=4000, regret=True)
    assert drawn.total == sum(game.points for game in drawn.played)
    for low, high in (drawn.ci95, drawn.expected_ci95):
        assert low < truth.mean < high
    assert not drawn.ci95[0] < truth.points.mean() < drawn.ci95[1]


def test_one_pass_of_a_random_player_has_an_interval_that_holds():
    passes = [evaluate("random", WORDS, odds=ODDS, all_targets=True, seed=s) for s in range(60)]
    truth = np.mean([result.mean for result in passes])
    assert np.mean([r.ci95[0] <= truth <= r.ci95[1] for r in passes]) >= 0.93


@pytest.fixture
def files():
    Path("words.txt").write_text("\n".join(WORDS))
    Path("odds.csv").write_text("".join(f"{word},{n}\n" for word, n in ODDS.items()))
    Path("past.txt").write_text("\n".join(WORDS[:20]))
    return {"dictionary": "words.txt", "odds": "odds.csv", "past": "past.txt"}


def test_saved_games_keep_their_weights_however_they_are_cut_or_joined(files):
    def saved(name, **draw):
        result = evaluate("random", games_out=name, **files, **draw)
        return result, Path(name).read_text().splitlines(keepends=True)

    one, first = saved("1.jsonl", all_targets=True, seed=1)
    two, second = saved("2.jsonl", all_targets=True, seed=2)
    drawn, third = saved("3.jsonl", games=200)
    assert [evaluate(f"{n}.jsonl").mean for n in (1, 2, 3)] == [one.mean, two.mean, drawn.mean]
    Path("both.jsonl").write_text("".join(first + second))
    assert evaluate("both.jsonl").total == one.total + two.total
    Path("cut.jsonl").write_text("".join(first[:9]))
    assert evaluate("cut.jsonl").total == sum(
        g.points * one.puzzle.odds[g.target] for g in one.played[:9]
    )
    Path("mixed.jsonl").write_text("".join(first + third))
    assert evaluate("mixed.jsonl:random").total == one.total
    assert evaluate("mixed.jsonl:random #2").total == drawn.total
    Path("past.txt").write_text("\n".join(WORDS[:21]))
    with pytest.raises(InputError, match="does not fit"):
        evaluate("1.jsonl", **files)


@pytest.mark.parametrize("grown", [WORDS[:25], WORDS[25:30] + WORDS[:20]])
def test_stored_games_still_open_after_the_past_has_grown(grown, files):
    played = evaluate("parts", games=9, games_out="games.jsonl", **files)
    Path("past.txt").write_text("\n".join(grown))
    stored = evaluate("games.jsonl")
    assert (stored.puzzle, stored.played) == (played.puzzle, played.played)


def test_a_tree_and_a_datasets_rows_find_their_odds_again(files):
    optimum = wordguess.solve(tree="tree.json", **files)
    assert evaluate("tree.json", all_targets=True).total == optimum.total
    language.write_dataset("rows.jsonl", "optimal", games=5, **files)
    rows = list(map(json.loads, Path("rows.jsonl").read_text().splitlines()))
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    assert language.state_of(rows[0]).puzzle == optimum.puzzle
    assert not any(language.reward(columns["completion"], **columns))


def test_a_run_keeps_its_own_copy_of_the_odds(files):
    puzzle = load_puzzle(**files)
    wordguess.train("run", init="policy", rounds=1, fit_steps=5, **files)
    for path in files.values():
        Path(path).unlink()
    wordguess.train("run", resume=True, rounds=2)
    result = evaluate("run", all_targets=True)
    assert result.puzzle == puzzle and result.mean == max(
        row["eval/mean"] for row in history("run")
    )
    later = load_puzzle(WORDS, odds=ODDS, past=WORDS[:30])
    assert evaluate("run", past=WORDS[:30], games=1).puzzle == later
    for other in ({"past": WORDS[:30]}, {"odds": ODDS | {WORDS[0]: 2}}):
        with pytest.raises(InputError, match="has another dictionary, answers, odds"):
            wordguess.train("run", resume=True, **other)


@pytest.mark.parametrize("name", ["quick", "expected"])
def test_dense_rewards_add_up_to_the_weighted_points(name):
    options, odds = {"dictionary": WORDS, "odds": ODDS}, np.array([*ODDS.values()])
    if name == "quick":
        envs = QuickReward(gymnasium.make_vec("WordGuess-v0", len(WORDS), **options))
    else:
        envs = gymnasium.make_vec("WordGuessFeatures-v0", len(WORDS), reward=name, **options)
    bare, gaps = gymnasium.make_vec(envs.unwrapped.spec.id, len(WORDS), **options), []
    for pick in (np.min, np.max, np.median):
        totals = []
        for each in (envs, bare):
            (_, info), playing, total = each.reset(options={"target": WORDS}), odds > 0, 0
            while playing.any():
                allowed = [np.flatnonzero(mask) for mask in info["action_mask"]]
                _, rewards, over, _, info = each.step(
                    [int(pick(a)) if len(a) else 0 for a in allowed]
                )
                total, playing = total + (rewards * odds)[playing].sum(), playing & ~over
            totals.append(total)
        gaps.append(totals[1] - totals[0])
    assert gaps == pytest.approx([gaps[0] * (name == "quick")] * 3, abs=1e-6)


def test_the_assistant_and_a_review_go_by_the_odds():
    odds = {"bills": 1, "bolls": 6, "bulls": 3}
    assistant = Assistant(dictionary=list(odds), odds=odds)
    assistant.enter("b")
    assert assistant.guess == "bolls" and assistant.enter("list") == ["bolls bulls bills"]
    move, _ = wordguess.review(["bills", "bolls"], list(odds), odds=odds).moves
    assert (move.best, move.regret) == (
        "bolls",
        pytest.approx((150 * 6 + 120 * 3 + 100 - 150 - 120 * 6 - 300) / 10),
    )


def test_the_contests_entry_and_judge_refuse_odds():
    puzzle = load_puzzle(WORDS, past=WORDS[:3])
    with pytest.raises(InputError, match="no odds and no past"):
        wordguess.export("entropy", puzzle)
    with pytest.raises(InputError, match=r"no odds and no past|needs Linux"):
        wordguess.judge("word.cpp", puzzle)
