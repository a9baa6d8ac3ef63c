"""Uneven odds: reading them, and what the environments and states make of them."""

import json
import pickle
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import reference
from gymnasium.envs.registration import EnvSpec

from wordguess import InputError, State, load_puzzle

ODDS = {"bills": 1, "bolls": 6, "bulls": 3, "cobra": 2}
ROWS = list(ODDS.items())


def table(form, header="", end="\n"):
    rows = [form.format(w=w, W=w.upper(), n=n, i=i) for i, (w, n) in enumerate(ROWS)]
    return end.join([header] * bool(header) + rows) + end


def from_file(text, **options):
    Path("odds.txt").write_bytes(text.encode())
    return load_puzzle(odds="odds.txt", **options)


@pytest.mark.parametrize(
    "text",
    [
        table("{w} {n}"),
        table("   {n} {w}"),
        table("{w}    {n}"),
        table("{w}: {n}"),
        table("{W}\t{n}", "Word\tCount", "\r\n"),
        "\ufeff" + table("{w},{n}", "word,odds", "\r\n") + ",\r\n",
        table('"{w}","{n}"', '"word","weight"'),
        table("{w},{n},,", "word,count,,"),
        table("{w};{n},0", "Wort;Anzahl"),
        table("{w},{n}.0"),
        table("{i},{w},{n}", ",word,n"),
        table("{w},7,{n}", "word,length,frequency"),
        table("{w},{n}", "word,count") + "Total,12\n",
        table("| {w} | {n} |", "| word | odds |\n|---|---|"),
        "# Counted in 2026.\n\n" + table("{w} {n}") + table("{w} {n}"),
        json.dumps(ODDS),
        json.dumps(ROWS, indent=2),
        json.dumps([{"word": word, "count": n} for word, n in ROWS]),
    ],
)
def test_a_file_as_it_is_saved_reads_like_a_mapping(text):
    assert from_file(text) == load_puzzle(odds=ODDS) and from_file(text).odds == ODDS


@pytest.mark.parametrize(
    "form",
    ["{w},0.0{n}", "{w};0,0{n}", "{w}\t0,{n}%", "{w},{n}E-07", '{w},"{n},000,000"', "{w};{n} 000"],
)
def test_other_numbers_are_scaled_and_that_is_said(form, caplog):
    caplog.set_level("INFO")
    found = from_file(table(form)).odds
    assert found == {word: round(1000 * n / 6) for word, n in ROWS}
    assert "scaled and rounded to whole numbers from 1 to 1,000" in caplog.text


@pytest.mark.parametrize("separator", [" ", ",", "\t", ";"])
@pytest.mark.parametrize("bad", ["", "0", "-2", "many", "nan", "inf", "1e999", "#N/A", "3x"])
def test_a_bad_number_is_refused_with_its_line(bad, separator):
    text = table(f"{{w}}{separator}{{n}}").replace("3", bad)
    with pytest.raises(InputError, match=r"odds.txt, line 3: .*bulls"):
        from_file(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("{w}"), "line 1: 'bills' has no number"),
        (table("{w} {n}") + "BILLS 5", "line 5: 'BILLS' comes again with another number"),
        (table("{w},{n},1{n}", "word,then,now"), "several columns of numbers .'then', 'now'."),
        ("bills;1,200\nbolls;15", "line 1: cannot tell whether '1,200' has decimals or thousands"),
        ('{"bills": 1, "bolls": 0}', "'bolls' needs a number above 0, not 0"),
        ('["bills", "bolls"]', "item 1: 'bills' has no number"),
    ],
)
def test_an_unclear_file_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        from_file(text)


@pytest.mark.parametrize("bad", [0, -1, None, "3", True, float("nan"), float("inf"), 10**400])
def test_a_mappings_bad_number_is_refused(bad):
    with pytest.raises(InputError, match="'bolls' needs a number above 0"):
        load_puzzle(odds=ODDS | {"bolls": bad})


def test_with_answers_the_odds_have_to_cover_them_and_may_have_more():
    assert load_puzzle(answers=["bills", "bolls"], odds=ODDS).odds == {"bills": 1, "bolls": 6}
    with pytest.raises(InputError, match="no number for 1 of the 2 answers: 'audio'"):
        load_puzzle(answers=["audio", "bolls"], odds=ODDS)
    with pytest.raises(InputError, match="its own rules, answers and odds"):
        load_puzzle(load_puzzle(list(ODDS)), odds=ODDS)
    general = from_file(table("{w} {n}") + "the 900\nit's 0\n", skip_invalid=True, length=5)
    assert general.odds == ODDS


@pytest.mark.parametrize("dictionary", [None, list(ODDS)])
def test_counts_among_the_answers_are_ignored_and_the_message_names_the_odds(dictionary, caplog):
    Path("answers.txt").write_text(table("{w} {n}"))
    assert not load_puzzle(dictionary, answers="answers.txt").has_odds and "`odds=`" in caplog.text


def test_equal_odds_are_no_odds():
    plain = load_puzzle(list(ODDS))
    assert load_puzzle(list(ODDS), odds=dict.fromkeys(ODDS, 0.25)) == plain
    assert load_puzzle(plain, past=[]) == load_puzzle(plain, past=list(ODDS)) == plain
    fives = load_puzzle(list(ODDS), odds=dict.fromkeys(ODDS, 5), past=["bolls"])
    assert fives == load_puzzle(plain, past=["bolls"])
    assert set(plain.odds.values()) == {1} and not plain.has_odds


def test_a_past_answer_is_a_twentieth_as_likely_and_a_new_past_replaces_the_old():
    Path("past.txt").write_text("2026-02-01 bolls\n2026-02-02 audio\n2026-02-03 bolls\n")
    puzzle = load_puzzle(odds=ODDS, past="past.txt")
    assert puzzle.odds == {"bills": 20, "bolls": 6, "bulls": 60, "cobra": 40}
    for same in (puzzle, pickle.loads(pickle.dumps(puzzle))):
        assert load_puzzle(same, past=["cobra"]) == load_puzzle(odds=ODDS, past=["cobra"])
    assert load_puzzle(odds=ODDS, past=["audio"]).odds == ODDS


def test_a_state_has_each_candidates_chance():
    state = State.start("b", odds=ODDS)
    assert state.odds == (0.1, 0.6, 0.3) and state.weight == 10
    assert state.likeliest_first == ("bolls", "bulls", "bills") and state.likeliest == "bolls"
    assert state.after("bolls", "g-ggg").odds == (0.25, 0.75)
    assert State.start("b", list(ODDS)).odds == (1 / 3,) * 3


def targets_of(env, games, **options):
    env.reset(seed=3, options=options)
    for _ in range(games):
        yield env.unwrapped.forfeit()["target"]
        env.reset(options=options)


@pytest.mark.parametrize(
    ("arguments", "options", "left"),
    [
        ({}, {}, list(ODDS)),
        ({"targets": ["bills", "cobra"]}, {}, ["bills", "cobra"]),
        ({}, {"state": "b bolls g-ggg"}, ["bills", "bulls"]),
    ],
)
def test_targets_are_drawn_by_their_odds(arguments, options, left):
    env = gymnasium.make("WordGuess-v0", dictionary=list(ODDS), odds=ODDS, **arguments)
    counts, weight = Counter(targets_of(env, 3000, **options)), sum(map(ODDS.get, left))
    assert {word: n / 3000 for word, n in counts.items()} == pytest.approx(
        {word: ODDS[word] / weight for word in left}, abs=0.025
    )


@pytest.mark.parametrize("name", ["WordGuess-v0", "WordGuessFeatures-v0"])
def test_the_vector_form_draws_as_single_environments_do(name):
    words = reference.small(3)
    options = {"dictionary": words, "odds": {word: 1 + i % 7 for i, word in enumerate(words)}}
    native, synced = (
        gymnasium.make_vec(name, 3, vectorization_mode=mode, **options) for mode in (None, "sync")
    )
    assert (native.reset(seed=1)[0] == synced.reset(seed=1)[0]).all()
    for _ in range(40):
        actions = native.action_masks().argmax(1)
        for ours, theirs in zip(native.step(actions)[:3], synced.step(actions), strict=False):
            assert np.array_equal(ours, theirs)


def test_a_spec_makes_the_same_odds_again():
    odds = {word: n / 7 for word, n in ROWS}
    env = gymnasium.make("WordGuess-v0", dictionary=list(ODDS), odds=odds, past=["bolls"])
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    assert again.unwrapped.puzzle == env.unwrapped.puzzle and again.unwrapped.puzzle.has_odds


def test_a_prompt_tells_of_the_odds_and_lists_the_likeliest_first():
    env = gymnasium.make("WordGuessText-v0", odds=ODDS, show_candidates=5, retries=1)
    prompt, _ = env.reset(options={"target": "bills"})
    assert "Some answers are likelier than others." in prompt and prompt in env.observation_space
    assert "Words that can still be the target, likeliest first: bolls, bulls, bills" in prompt
