"""A file of games as an AGENT."""

import json
import shutil
from pathlib import Path

import in_process
import pytest
import reference

from wordguess.agents import compare, evaluate
from wordguess.agents.language import evaluate_model
from wordguess.contest.export import export
from wordguess.envs import InputError, Rules, load_puzzle

OLD = reference.DATA / "release-0.2"


@pytest.fixture(autouse=True)
def words(own_folders):
    shutil.copy(reference.DATA / "3.txt", "list.txt")


@pytest.mark.parametrize("rules", ["contest", "wordle", Rules((9, 4, 1))])
def test_they_bring_their_puzzle_and_targets_and_pair_with_any_agent(rules):
    options = {"rules": rules, "mask": "consistent", "games": 40, "seed": 3, "regret": True}
    played = compare(["random", "parts"], "list.txt", games_out="games.jsonl", **options)
    *saved, fresh = compare(["games.jsonl", "parts"], mask="consistent", regret=True)
    assert [result.agent for result in saved] == ["games.jsonl:random", "games.jsonl:parts"]
    for before, after in zip([*played, played[1]], [*saved, fresh], strict=True):
        assert after.played == before.played
        assert after.summary() | {"agent": before.agent} == before.summary()
    assert evaluate("games.jsonl:parts").played == fresh.played
    with pytest.raises(InputError, match="several agents"):
        evaluate("games.jsonl")


def test_files_pair_by_target_whatever_their_order():
    for seed in (0, 1):
        evaluate("parts", "list.txt", all_targets=True, seed=seed, games_out=f"{seed}.jsonl")
    first, second = compare(["0.jsonl", "1.jsonl"])
    assert first.all_targets and second.difference(first) == (0, (0, 0))
    fewer = evaluate("0.jsonl", split="test")
    assert fewer.total == evaluate("parts", "list.txt", split="test", all_targets=True).total
    with pytest.raises(InputError, match=r"lacks \d+ of the 100 games"):
        evaluate("0.jsonl", games=100)


def test_a_models_games_keep_their_replies_and_nothing_is_asked_again():
    asked = []
    result = evaluate_model(
        lambda chat: asked.append(chat) or "?", games=3, games_out="games.jsonl"
    )
    again = evaluate("games.jsonl", games_out="copy.jsonl")
    assert again.reply_figures() == result.reply_figures() and len(asked) == 3
    assert evaluate("copy.jsonl").played == result.played


def test_those_of_release_0_2_open(capsys):
    for name, rules in [("games.jsonl:parts", "contest"), ("wordle-games.jsonl", "wordle")]:
        saved, fresh = compare([OLD / name, "parts"])
        assert saved.played == fresh.played == evaluate("parts", rules=rules, games=8).played
    in_process.run("eval", OLD / "games.jsonl", OLD / "model-games.jsonl", "--json")
    printed, said = capsys.readouterr()
    parts, _, model = json.loads(printed)
    assert (model["games"], model["total"], model["invalid"]["not_in_dictionary"]) == (
        4,
        parts["total"],
        1,
    )
    assert "Only the 4 games" in said and "taken as contest rules, the built-in" in said


def test_games_under_the_old_marks_for_final_letters_open():
    old = {"agent": "a", "game": 1, "target": "σταρι", "points": 5, "illegal": None}
    old |= {"guesses": ["λογος", "σταρι"], "marks": ["-----", "ggggg"]}
    Path("games.jsonl").write_text(json.dumps(old))
    (game,) = evaluate("games.jsonl", load_puzzle(old["guesses"], "wordle")).played
    assert (game.marks, game.points) == (("----s", "ggggg"), 5)


def test_what_does_not_fit_is_refused():
    evaluate("parts", "list.txt", games=3, games_out="games.jsonl")
    good = Path("games.jsonl").read_text()
    for options, cause in [
        ({"lists": "built-in"}, "line 1: .*not fit"),
        ({"rules": "wordle"}, "cannot play"),
    ]:
        with pytest.raises(InputError, match=cause):
            evaluate("games.jsonl", **options)
    for content, cause in [
        (good.replace('"points": ', '"points": 1'), "line 1: .*not fit"),
        (good.replace('"guesses": [', '"guesses": [[], '), "line 1: .*not fit"),
        (good.replace('"game": 2', '"game": "2"'), "line 2: not a game"),
        (good.replace('"answers"', '"other"'), "line 1: not a game"),
        (good.replace('"mask"', '"replies": [3], "mask"'), "line 1: not a game"),
        (good.replace("list.txt", "gone.txt"), "gone.txt is gone; name the lists"),
    ]:
        Path("other.jsonl").write_text(content)
        with pytest.raises(InputError, match=cause):
            evaluate("other.jsonl")
    Path("other.jsonl").write_text(good, "utf-8-sig", newline="\r\n")
    assert evaluate("other.jsonl").played == evaluate("games.jsonl").played
    with pytest.raises(InputError, match="only of 'parts'"):
        evaluate("games.jsonl:deep")
    with pytest.raises(InputError, match="only for eval"):
        export("games.jsonl")
    with pytest.raises(InputError, match="is an input"):
        evaluate("games.jsonl", games_out="games.jsonl", force=True)
