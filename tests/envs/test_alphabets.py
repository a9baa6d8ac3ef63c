# ruff: noqa: RUF001
"""Turkish capitals, final letters, and scripts that cannot be played."""

import json
import pickle

import pytest
import reference

from wordguess.agents import FunctionAgent, State, evaluate, load, state_from_observation
from wordguess.agents.language import reward, state_of
from wordguess.agents.training import train
from wordguess.envs import (
    InputError,
    WordGuessEnv,
    WordGuessTextEnv,
    WordGuessVectorEnv,
    load_dictionary,
    load_puzzle,
    mark,
)
from wordguess.envs.game.identity import Identity

ALPHABETS = reference.DATA / "alphabets"
TURKISH = ("kalıp", "sinir", "sınır", "çiçek")
GREEK = ["λογος", "σταρι", "κηπος"]


def words_of(name):
    return (ALPHABETS / name).read_text("utf-8").split()


def test_turkish_capitals_keep_different_words_apart():
    for source in (ALPHABETS / "turkish-capitals.txt", words_of("turkish-capitals.txt")):
        assert load_puzzle(source, "wordle").dictionary.words == TURKISH
    assert load_puzzle(["IGLOO", "SEÑAL"], "wordle").dictionary.words == ("igloo", "señal")
    assert mark("SINIR", "SİNİR", "wordle") == "g-g-g"


def test_a_short_list_is_turkish_beside_a_turkish_dictionary(tmp_path):
    (tmp_path / "short.txt").write_text("KALIP")
    for short in (["KALIP"], tmp_path / "short.txt"):
        assert load_puzzle(TURKISH, "wordle", short).answer_list.words == ("kalıp",)
        assert load_puzzle(TURKISH, "wordle").select(short).tolist() == [0]


def test_turkish_is_read_and_shown_in_its_own_capitals():
    env = WordGuessTextEnv(TURKISH, rules="wordle", render_mode="ansi")
    env.reset(options={"target": "KALIP"})
    assert [env.step(f"[{word}]")[4]["guess"] for word in ("SINIR", "SİNİR")] == ["sınır", "sinir"]
    assert "[I]" in env.render() and " İ " in env.render()


@pytest.mark.parametrize("name", ["greek-sigma.txt", "hebrew-finals.txt"])
def test_a_final_letter_is_marked_as_its_usual_shape(name):
    guess, target, _ = words_of(name)
    assert mark(guess, target, "wordle") == "----s"
    env = WordGuessEnv(ALPHABETS / name, rules="wordle")
    env.reset(options={"target": target})
    observation = env.step(env.words.index(guess))[0]
    state = state_from_observation(observation, env.puzzle)
    assert (state.guesses, state.marks, state.candidates) == ((guess,), ("----s",), (target,))

    seen = []
    FunctionAgent(lambda board, mask: seen.append(board) or 0).guess(state)
    envs = WordGuessVectorEnv(1, pickle.loads(pickle.dumps(env.puzzle)))
    envs.reset(options={"target": target})
    assert envs.step([env.words.index(guess)])[0][0].tolist() == seen[0].tolist()
    assert seen[0].tolist() == observation.tolist()


def test_one_word_in_two_shapes_is_one_word():
    puzzle = load_puzzle([*GREEK, "λογοσ"], "wordle", answers=["λογοσ", "κηπος"])
    assert puzzle.dictionary.words == tuple(sorted(GREEK))
    assert puzzle.answer_list.words == ("κηπος", "λογος")
    assert State.start("", puzzle).after("λογοσ", "ggggg").guesses == ("λογος",)
    assert load_puzzle(["λογοσ"], "wordle").dictionary.find("ΛΟΓΟΣ") == 0


def test_a_list_with_final_letters_can_be_trained_on():
    greek = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπϙρστθωϝχυζ")
    words = [word.translate(greek).upper() for word in reference.small(3)]
    puzzle = load_puzzle(words, "wordle")
    assert puzzle.dictionary.joins_finals
    policy = train("run", puzzle, stages="iteration", rounds=2, fit_steps=5)
    latin = evaluate(load("optimal"), reference.small(3), rules="wordle", all_targets=True)
    assert evaluate(policy, puzzle, all_targets=True).total <= latin.total
    assert evaluate(load("optimal"), puzzle, all_targets=True).total == latin.total


def test_rows_made_under_the_old_marks_open_and_share_no_proof_with_the_new():
    lines = (reference.DATA / "release-0.2/greek-rows.jsonl").read_text().splitlines()
    row, puzzle = json.loads(lines[1]), load_puzzle(GREEK, "wordle")
    state = state_of(row, puzzle)
    assert (state.marks, state.candidates) == (("-----",), ("σταρι",))
    assert state.puzzle.fingerprint == row["fingerprint"] != puzzle.fingerprint
    assert reward(["[σταρι]"], puzzle=puzzle, **{k: [v] for k, v in row.items()}) == [0]


@pytest.mark.parametrize(
    ("name", "cause"), [("korean-jamo.txt", "Hangul syllables"), ("vowel-signs.txt", "vowel signs")]
)
def test_a_script_that_cannot_be_played_is_refused_for_its_real_cause(name, cause):
    for source in (ALPHABETS / name, words_of(name)):
        with pytest.raises(InputError, match=cause):
            load_puzzle(source, "wordle")


def test_korean_is_played_as_separate_jamo():
    assert mark("ㅎㅏㄴㅡㄹ", "ㅂㅏㄹㅏㅁ", "wordle") == "-g--s"


def test_one_turkish_name_changes_no_other_word():
    path = reference.DATA / "lists/one-turkish-name.txt"
    for source in (path, path.read_text("utf-8").split()):
        words = load_puzzle(source, "wordle").dictionary
        assert {"igloo", "index", "irony", "boğaz"} < {*words.words}
        assert words.spelled("IGLOO") == "igloo"


def test_what_was_stored_while_that_name_made_a_list_turkish_still_opens():
    path = reference.DATA / "lists/one-turkish-name.txt"
    misread = load_puzzle(load_dictionary(path, True, turkish=True), "wordle")
    assert "ıgloo" in misread.dictionary and Identity.of(misread).load() == misread


def test_a_list_with_too_many_letters_is_told_which_words_to_remove():
    strays = ["".join(map(chr, range(first, first + 5))) for first in range(0x4E00, 0x4F00, 5)]
    with pytest.raises(
        InputError, match=f"remove the words with the rarest letters: '{strays[0]}'"
    ):
        load_puzzle(["apple", "cobra", "ééééé", *strays], "wordle", skip_invalid=True)
