"""Wordle's hard mode, against its rule written the slow way."""

import functools
import io
import sys
from dataclasses import replace
from pathlib import Path

import gymnasium
import in_process
import numpy as np
import pytest
import reference
from hypothesis import given, settings, strategies

from wordguess.agents import Assistant, FunctionAgent, State, compare, evaluate
from wordguess.agents.evaluation.reviews import review
from wordguess.agents.language import dataset_rows, evaluate_model, reward
from wordguess.agents.solver import action_values, best_guesses, rank, solve
from wordguess.agents.training import history, train
from wordguess.agents.wrappers import RegretReward
from wordguess.envs import (
    WORDLE_HARD,
    InputError,
    Rules,
    WordGuessEnv,
    WordGuessTextEnv,
    WordGuessVectorEnv,
    load_puzzle,
)

WORDS = reference.small(3)
FAMILY = ["bills", "fills", "gills", "hills", "fight", "mills", "might"]


def legal(words, history):
    return [word for word in words if all(reference.keeps(word, *row) for row in history)]


def exhaustive(words, points):
    """Carries the whole history, and holds a guess to every row of it."""

    @functools.cache
    def best(left, history):
        if len(history) == len(points) or len(left) == 1:
            return sum(points[len(history) :][:1])
        useful = (w for w in legal(words, history) if len(reference.split(w, left, True)) > 1)
        return max(after(left, history, word) for word in useful)

    def after(left, history, guess):
        return sum(
            points[len(history)]
            if part == [guess]
            else best(tuple(part), (*history, (guess, marks)))
            for marks, part in reference.split(guess, left, True).items()
        )

    return best, after


@given(
    strategies.sets(strategies.text("abc", min_size=5, max_size=5), min_size=1, max_size=200),
    strategies.randoms(),
)
def test_masks_and_ends_follow_the_slow_rule(words, random):
    words = sorted(words)
    target, options = random.choice(words), {"rules": "wordle-hard", "mask": "dictionary"}
    single, many = WordGuessEnv(words, **options), WordGuessVectorEnv(2, words, **options)
    info, infos = (env.reset(options={"target": target})[1] for env in (single, many))
    state, rows, over = State.start("", single.puzzle), [], False
    while not over:
        allowed = legal(words, rows[-1:])
        for mask in (info["action_mask"], *infos["action_mask"]):
            assert [words[i] for i in np.flatnonzero(mask)] == allowed
        assert [words[i] for i in state.legal] == list(filter(state.allows, words)) == allowed
        assert set(state.candidates) <= set(allowed)
        guess = random.choice(allowed if random.random() < 0.8 else words)
        board, points, over, _, info = single.step(words.index(guess))
        boards, rewards, ends, _, infos = many.step([words.index(guess)] * 2)
        assert (boards[1].tolist(), rewards[1], ends[1]) == (board.tolist(), points, over)
        assert points == (6 - len(rows)) * (guess == target)
        assert over == (guess == target or guess not in allowed or len(rows) == 5)
        if not over:
            rows.append((guess, reference.marks(guess, target, True)))
            state = state.after(*rows[-1])


@pytest.mark.parametrize("rules", [WORDLE_HARD, Rules((40, 9, 2), silver_uses_up=True, hard=True)])
@settings(max_examples=40)
@given(reference.word_lists(14), strategies.randoms())
def test_the_solver_agrees_with_plain_recursion(rules, words, random):
    best, after = exhaustive(words, rules.points)
    answers = random.sample(words, random.randint((len(words) + 1) // 2, len(words)))
    puzzle, target, rows = load_puzzle(words, rules, answers), answers[0], ()
    state = State.start(puzzle.initial_of(target), puzzle)
    found = solve(puzzle, letters=state.initial or None, cache=False)
    assert found.total == best(state.candidates, ())
    while not state.over:
        left, allowed = state.candidates, legal(words, rows)
        expected = [after(left, rows, w) / len(left) if w in allowed else np.nan for w in words]
        np.testing.assert_equal(action_values(state), expected)
        top = sorted((value for value in expected if value >= 0), reverse=True)[:4]
        assert [value for _, value in best_guesses(state, 4)] == top
        guess = random.choice(allowed)
        rows += ((guess, reference.marks(guess, target, True)),)
        state = state.after(*rows[-1])


def test_a_loss_can_be_forbidden():
    no_loss = replace(WORDLE_HARD, points=tuple(range(1006, 1000, -1)))
    found = solve(rules=no_loss, beam=20)
    assert (
        found.losses == 0
        and found.total_guesses > solve(rules=WORDLE_HARD, beam=20).total_guesses == 7116
    )


@pytest.mark.parametrize(
    ("name", "mask", "guesses"),
    [
        ("entropy", "dictionary", 7286),
        ("parts", "dictionary", 7155),
        ("lookahead", "dictionary", 7120),
        ("deep", "dictionary", 7120),
        ("playout", "dictionary", 7116),
        ("policy", "dictionary", 7116),
        ("policy", "consistent", 7128),
    ],
)
def test_agents_play_legally_to_known_totals(name, mask, guesses):
    result = evaluate(name, rules="wordle-hard", mask=mask, all_targets=True)
    assert result.total_guesses == guesses and not any(game.illegal for game in result.played)


def test_an_illegal_guess_costs_its_game_in_turn_and_in_lockstep():
    def careless(boards, masks):
        return (boards.sum(axis=-1) + masks.sum(axis=-1)) % len(WORDS)

    agents = [FunctionAgent(careless, "dictionary", batched) for batched in (False, True)]
    single, batched = compare(agents, WORDS, rules="wordle-hard", all_targets=True, regret=True)
    forfeited = [game for game in single.played if game.illegal]
    assert single.played == batched.played and forfeited
    assert not any(
        reference.keeps(g.illegal[1:-1], g.guesses[-1], g.marks[-1]) or g.points for g in forfeited
    )
    assert single.regret["optimum"] == solve(WORDS, rules="wordle-hard").total


def test_training_scores_what_real_games_score():
    train("run", WORDS, rules="wordle-hard", steps=64, envs=4, batch_size=64, rounds=1, fit_steps=5)
    result = evaluate("run", all_targets=True)
    assert max(row["eval/mean"] for row in history("run")) == pytest.approx(result.mean)
    assert not any(game.illegal for game in result.played)


@pytest.mark.parametrize(
    ("guess", "marks", "word", "said"),
    [
        ("crate", "-g---", "about", "does not keep the green r in place 2"),
        ("crate", "--s--", "sound", "does not use the yellow a"),
        ("geese", "-ss--", "about", "does not use the yellow e"),
        ("geese", "-s--g", "crate", "does not use the green e often enough"),
    ],
)
def test_the_broken_hint_is_named(guess, marks, word, said):
    with pytest.raises(InputError, match=f"^'{word}' {said}$"):
        State.start(rules="wordle-hard").after(guess, marks).after(word, "-----")


def test_every_interface_names_the_hint_and_retries_where_it_may(monkeypatch, capsys):
    puzzle, said = load_puzzle(FAMILY, WORDLE_HARD, ["gills", "hills"]), "does not keep the green l"
    env = RegretReward(WordGuessTextEnv(puzzle, retries=1))
    assert "keeps each green letter" in env.reset(options={"target": "hills"})[0]
    env.step("bills")
    text, paid, over, _, info = env.step("fight")
    assert said in text and (paid, over, info["invalid"]) == (0, False, "breaks_hint")
    assert env.step("fight")[1:3] == (-4.5, True)

    replies = iter(["bills", "fight"])
    assert evaluate_model(lambda _: next(replies), puzzle, games=1).reply_figures()["invalid"][
        "breaks_hint"
    ]
    assistant = Assistant("parts", puzzle)
    assistant.enter("bills -gggg")
    for call in (
        lambda: assistant.enter("fight"),
        lambda: assistant.enter("fight -g-s-"),
        lambda: rank("bills -gggg", puzzle, guesses=["fight"]),
        lambda: review("bills fight hills", puzzle),
    ):
        with pytest.raises(InputError, match=said):
            call()
    assert assistant.enter("hills ggggg") == ["Won: 2 guesses"]

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"bills\nfight\nhills\n")))
    Path("answers.txt").write_text("hills")
    in_process.run("game", "--rules", "wordle-hard", "--answers", "answers.txt")
    shown, talk = capsys.readouterr()
    assert said in talk and "Score after game 1: 2, mean 2.0 guesses" in shown


def test_rows_explore_legally_and_an_illegal_reply_is_invalid():
    puzzle = load_puzzle(rules="wordle-hard")
    rows = list(dataset_rows("parts", puzzle, ["crate"] * 20, explore=1))
    assert sum(not row["state"] for row in rows) == 20 and len(rows) > 70
    row = next(row for row in rows if "g" in row["state"][-5:])
    guess, marks = row["state"].split()[-2:]
    word = next(word for word in puzzle.dictionary.words if not reference.keeps(word, guess, marks))
    assert reward([f"[{word}]"], **{name: [value] for name, value in row.items()}) == [-7]


def test_the_registered_environments_and_the_rules_limit():
    assert gymnasium.make("wordguess.envs:WordleHard-v0").unwrapped.puzzle.rules == WORDLE_HARD
    with pytest.raises(InputError, match="needs silver_uses_up"):
        Rules((3, 2), hard=True)
