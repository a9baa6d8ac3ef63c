"""Whole games for training."""

import inspect
import itertools
import json
from pathlib import Path

import in_process
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

from wordguess import State, evaluate
from wordguess.agents.language import Episode, ToolGame, game_rows
from wordguess.agents.language import reward as reply_reward
from wordguess.envs import InputError, Rules, load_puzzle
from wordguess.envs.game.puzzle import split_of

WORDS = reference.small(1)


@pytest.mark.parametrize("rules", [None, "wordle", Rules((9, 4, 1))])
@pytest.mark.parametrize("reward", ["points", "regret"])
def test_the_reward_at_any_stop_is_what_plain_recursion_gives(rules, reward):
    puzzle = load_puzzle(WORDS, rules)
    points, uses_up = puzzle.rules.points, puzzle.rules.silver_uses_up
    best, after = reference.exhaustive(WORDS, "dictionary", points, uses_up)
    game = ToolGame(reward, beam=None, puzzle=puzzle)
    for row in game_rows(puzzle, WORDS):
        game.reset(**row)
        left, lost, won = tuple(w for w in WORDS if w.startswith(row["state"])), 0, 0
        for turn in range(len(points)):
            stopped = -lost - sum(p + 1 for p in points[turn:]) if reward == "regret" else 0
            assert game.get_reward() == pytest.approx(stopped)
            guess, marks = left[0], reference.marks(left[0], row["target"], uses_up)
            assert " ".join(marks) in (told := game.guess(guess.upper()))
            lost += (best(left, turn) - after(left, turn, guess)) / len(left)
            left = tuple(reference.split(guess, left, uses_up)[marks])
            if won := points[turn] * (guess == row["target"]):
                break
        assert (
            told.endswith("The game is over.") and game.guess(row["target"]) == "The game is over."
        )
        assert game.get_reward() == pytest.approx(-lost if reward == "regret" else won)


@pytest.mark.parametrize("word", ["zzzzz", "", "I guess [bills]", None, 5])
def test_an_invalid_call_forfeits_once_the_retries_are_used(word):
    puzzle = load_puzzle(["bills", "bolls"])
    game = ToolGame("regret", retries=1, puzzle=puzzle)
    game.reset(**next(game_rows(puzzle, ["bills"])))
    assert "Retries left: 0" in game.guess(word) and "over" in game.guess(word)
    game.guess("bills")
    assert game.get_reward() == -550 and game.rewards == [0, -550, 0]


def test_rows_give_a_target_of_the_split_and_never_show_it():
    in_process.run("dataset", "--tools", "--split", "test", "--games", 60, "-o", "rows.jsonl")
    rows = [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]
    assert len(rows) == 60 and {split_of(row["target"]) for row in rows} == {"test"}
    assert len({json.dumps(row["prompt"]) for row in rows}) == len({row["state"] for row in rows})
    assert "calling the tool guess" in rows[0]["prompt"][0]["content"]
    game = ToolGame()
    assert game.reset(**rows[0]) is None
    game.guess(rows[0].pop("target"))
    assert game.get_reward() == 150
    with pytest.raises(InputError, match="tools=True"):
        game.reset(**rows[0])


def test_guess_is_the_only_tool():
    public = [
        name for name, _ in inspect.getmembers(ToolGame, inspect.isfunction) if name[0] != "_"
    ]
    assert public == ["get_reward", "guess", "reset"]


def test_an_episode_reads_free_replies():
    episode = Episode(load_puzzle(WORDS), WORDS[0])
    assert "[word]" in episode.prompt and not episode.over
    episode.reply(f"<think>[{WORDS[1]}]</think> Guess: {WORDS[0]}")
    assert (episode.over, episode.reward(), episode.info["marks"]) == (True, 150, "ggggg")


RULES = st.sampled_from(["contest", "wordle", Rules((9, 9, 1))])
GUESSES = st.lists(st.sampled_from(WORDS), min_size=6, max_size=6)


def played(puzzle, target, guesses):
    episode = Episode(puzzle, target, "regret")
    for guess in guesses:
        episode.reply(f"[{guess}]")
    return episode


@given(RULES, st.sampled_from(WORDS), GUESSES)
def test_playing_on_beats_forfeiting_and_a_later_forfeit_beats_an_earlier(rules, target, guesses):
    puzzle, totals = load_puzzle(WORDS, rules), []
    for count in range(len(guesses) + 1):
        episode = played(puzzle, target, guesses[:count])
        totals.append(episode.reward())
        if episode.over:
            break
        episode.reply("I give up.")
        assert episode.reward() == totals[-1] == sum(episode.rewards)
        assert len(episode.rewards) == count + 1
    assert episode.over and all(a < b for a, b in itertools.pairwise(totals))


@given(RULES, GUESSES, st.integers(0, 6))
def test_the_best_play_has_the_highest_mean(rules, guesses, stop):
    puzzle = load_puzzle(WORDS, rules)
    best = evaluate("optimal", puzzle, all_targets=True).played
    assert {played(puzzle, game.target, game.guesses).reward() for game in best} == {0}
    others = [played(puzzle, target, guesses[:stop]) for target in WORDS]
    assert all(paid <= 0 for episode in others for paid in (*episode.rewards, episode.reward()))


def test_each_legal_reply_gets_the_reward_of_a_single_decision():
    puzzle = load_puzzle(["audio", "balls", "bells", "bills", "bolls", "bulls"])
    episode = played(puzzle, "bulls", ["balls", "bells", "bulls"])
    states = ["b", State.parse("b balls g-ggg", puzzle), "b balls g-ggg bells g-ggg"]
    single = reply_reward(["[balls]", "[bells]", "[bulls]"], state=states, puzzle=puzzle)
    assert episode.rewards == single and single[0] == -10
    for columns in ({"state": "b"}, {"state": ["b", "b"]}):
        with pytest.raises(InputError, match="an entry for each completion"):
            reply_reward(["[balls]"], puzzle=puzzle, **columns)
