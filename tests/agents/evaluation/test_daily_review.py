"""What a daily player reads: the words that were left, the best play, and plain suggestions."""

import json
from pathlib import Path

import in_process
import pytest
import reference
from hypothesis import given, strategies

from wordguess import State, compare, load_puzzle, rank, review
from wordguess.agents import Assistant
from wordguess.envs import WORDLE, InputError

LEFT = ["brash", "brass", "crash", "crass", "grasp", "grass"]
# Each of the probes tells the six words apart, and only the last one is an answer.
OBSCURE = load_puzzle(["abacs", "abuts", "train"], "wordle", [*LEFT, "bogus"])


def test_each_move_lists_the_words_that_were_left_likeliest_first():
    odds = {"bills": 1, "bolls": 6, "bulls": 2, "cobra": 1}
    found = review("cobra bills bulls", list(odds), rules="wordle", odds=odds)
    first, second, third = (move["words_left"] for move in found.summary()["moves"])
    assert [(each["word"], each["chance"]) for each in first] == [
        *(("bolls", 0.6), ("bulls", 0.2), ("bills", 0.1), ("cobra", 0.1))
    ]
    assert [each["word"] for each in second] == ["bulls", "bills"]
    assert third == [{"word": "bulls", "chance": 1}]
    assert "bolls 60%, bulls 20%, bills 10%, cobra 10%" in str(found)
    assert "bulls 67%, bills 33%" in str(found)


def test_the_text_cuts_a_long_list_and_gives_no_chances_that_are_equal():
    found = review("crane moist", rules="wordle")
    (row,) = (line for line in str(found).splitlines() if " more" in line and "crane" in line)
    shown = row.count(", ") + 1
    assert row.endswith(f"and {2048 - shown:,} more") and "%" not in row and len(row) < 100
    assert len(found.summary()["moves"][0]["words_left"]) == 2048


@given(reference.word_lists(20), strategies.sampled_from(reference.MASKS), strategies.randoms())
def test_the_best_game_gives_nothing_away_against_the_same_target(words, mask, random):
    target, guess = random.choice(words), random.choice(words)
    found = review([guess], words, target=target, rules="wordle", mask=mask)
    best, after = reference.exhaustive(words, mask, WORDLE.points, True)
    game, left = found.summary()["best_game"], tuple(words)
    for turn, (word, marks) in enumerate(zip(game["guesses"], game["marks"], strict=True)):
        assert after(left, turn, word) == best(left, turn)
        assert mask == "dictionary" or word in left
        left = tuple(reference.split(word, left, True)[marks])
        assert target in left
    assert game["points"] == WORDLE.points[turn] * (word == target)


def test_the_best_game_keeps_the_players_guesses_while_they_are_best():
    words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
    assert "would have gone the same way" in str(review("audio bulls", words))
    said = "Against bulls, the best play goes audio, bulls: 120 points."
    assert said in str(review("balls bells bulls", words))
    assert f"{said} It is the best on average" in str(review("bulls", words))


def test_an_answer_comes_before_an_obscure_word_that_is_as_good():
    state = State.parse("train -gg--", OBSCURE)
    assert list(state.candidates) == LEFT
    first, second = rank(state, top=2).summary()
    assert (first["guess"], second["guess"]) == ("bogus", "abacs")
    assert first["total"] == second["total"]
    assert rank(state, top=1).summary()[0]["guess"] == "bogus"
    assert review("train brass crass grass", OBSCURE).moves[1].best == "bogus"


@pytest.mark.parametrize("agent", ["policy", "deep", "optimal"])
def test_the_assistant_suggests_an_answer_where_one_is_as_good(agent):
    assistant = Assistant(agent, OBSCURE)
    assistant.enter("train -gg--")
    assert assistant.guess == "bogus"


def test_the_assistant_never_replaces_the_guess_of_a_users_agent():
    class Obscure:
        def guess(self, state):
            return "abacs"

    assistant = Assistant(Obscure(), OBSCURE)
    assistant.enter("train -gg--")
    assert assistant.guess == "abacs"


def test_in_a_widened_state_only_a_guess_that_could_not_win_is_blamed():
    family = ["doris", "goris", "loris", "zoris"]
    puzzle = load_puzzle([*family, "glaze", "fuzzy", "moist"], "wordle", ["moist", "crane"])
    could_win, probe = (review(f"moist {word} loris", puzzle) for word in ("doris", "fuzzy"))
    assert could_win.moves[1].state.candidates == tuple(family)
    assert [move.regret for move in could_win.moves[1:]] == [0, 0]
    assert probe.moves[1].regret > 0 and "Nobody knows their odds" in str(could_win)
    listed = load_puzzle(puzzle.dictionary, "wordle", [*family, "moist"])
    assert review("moist doris loris", listed).moves[1].regret > 0

    summary = could_win.summary()
    changes = sum(move["luck"] - move["regret"] for move in summary["moves"])
    assert summary["expected"] + changes == pytest.approx(summary["points"])
    games = [{"target": "loris", "guesses": ["moist", "doris", "loris"]}]
    (logged,) = compare({"log": games}, puzzle, regret=True)
    assert logged.regrets[0] == could_win.moves[0].regret


def test_the_assistant_has_the_review_of_the_game_that_just_ended():
    assistant = Assistant("parts", OBSCURE)
    assistant.enter("train -gg--")
    assert assistant.review is None
    assistant.enter("brass ggggg")
    assert str(assistant.review) == str(review("train brass", OBSCURE))
    assistant.enter("undo")
    assert assistant.review is None


def test_the_review_of_a_lost_game_names_no_target_that_is_not_known():
    assistant = Assistant("parts", OBSCURE, max_guesses=1)
    assistant.enter("train -gg--")
    assert "The answer is not known: 6 words still fit." in str(assistant.review)
    assert assistant.review.best_game is None


def test_play_names_the_real_lists_at_its_start_and_at_a_dead_end_and_reviews_a_game(cli):
    typed = "etude ggggg\nnew\nfuzzy ggg-g\ncrane ----g\nmoist ggggg\n"
    talk = cli("play", "--rules", "wordle", input=typed).stderr.splitlines()
    notes = [line for line in talk if "stand-in" in line and "--lists wordle-daily" in line]
    assert talk[1] == notes[0] and any("no word" in line for line in notes)
    talk = cli("play", "--rules", "wordle", input="crane -----\nmoist ggggg\n").stderr
    assert str(review("crane moist", rules="wordle")) in talk


def test_lists_of_ones_own_are_not_called_a_stand_in():
    with pytest.raises(InputError, match=r"fits ggg-g for 'fuzzy'$"):
        Assistant("parts", OBSCURE).enter("fuzzy ggg-g")


def test_many_priced_agents_fit_a_terminal_and_the_json_keeps_their_regret(capsys):
    names = ["random", "entropy", "parts", "lookahead", "deep", "playout", "policy", "optimal"]
    Path("words.txt").write_text("\n".join(reference.small(3)))
    flags = ["--dictionary", "words.txt", "--games", "40", "--regret"]
    in_process.run("eval", *names, *flags)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) < 60 and max(map(len, lines)) <= 120
    in_process.run("eval", *names[:2], *flags)
    assert capsys.readouterr().out.count("turn 1") == 2 and "turn 1" not in "".join(lines)
    in_process.run("eval", *names, *flags, "--json")
    assert all(result["regret"]["by_turn"] for result in json.loads(capsys.readouterr().out))
