"""A file of games as an AGENT."""

import json
import re
import shutil
from contextlib import nullcontext
from pathlib import Path

import in_process
import pytest
import reference

from wordguess.agents import compare, evaluate, load
from wordguess.agents.language import ChatModel, evaluate_model
from wordguess.contest.export import export
from wordguess.envs import InputError, Rules, load_puzzle

OLD = reference.DATA / "release-0.2"
FOURTH = reference.DATA / "release-0.4"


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
        assert after.summary() | {"agent": before.agent, "place": before.place} == before.summary()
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
    evaluate("parts", "list.txt", games=20, games_out="some.jsonl")
    with pytest.raises(InputError, match=r"lacks \d+ of the 100 games;"):
        evaluate("some.jsonl", games=100)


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
        assert saved.played == fresh.played and (saved.games, saved.rules.name) == (8, rules)
        assert evaluate(OLD / name, games=5).played == saved.played[:5]
    in_process.run("eval", OLD / "games.jsonl", OLD / "model-games.jsonl", "--json")
    printed, said = capsys.readouterr()
    parts, _, model = json.loads(printed)
    assert (model["games"], model["total"], model["invalid"]["not_in_dictionary"]) == (
        4,
        parts["total"],
        1,
    )
    assert "Leaving out 4 of the 8 games" in said and "taken as contest rules, the built-in" in said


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
        (good.replace('"guesses": [', '"guesses": [[], '), "line 1: not a game"),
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


def joined(*names, between=b""):
    Path("joined.jsonl").write_bytes(between.join(Path(name).read_bytes() for name in names))
    return "joined.jsonl"


def test_loaded_agents_have_telling_names_that_differ_and_are_read_back():
    agents = [load("entropy"), load("parts"), load("parts", "consistent"), "random", "random"]
    played = compare([*agents, load()], "list.txt", games=30, games_out="games.jsonl")
    names = ["entropy", "parts (dictionary)", "parts (consistent)", "random", "random #2", "policy"]
    assert [result.agent for result in played] == names
    saved = compare(["games.jsonl"])
    assert [(r.agent, r.played) for r in saved] == [
        (f"games.jsonl:{r.agent}", r.played) for r in played
    ]
    assert evaluate("games.jsonl:parts (consistent)", name="mine").agent == "mine"


def test_two_agents_that_release_0_3_saved_under_one_name_are_two():
    played = compare(["entropy", "random"], "list.txt", games=40, games_out="games.jsonl")
    assert set(played[0].played) & set(played[1].played)  # Some of their lines are identical.
    text = Path("games.jsonl").read_text()
    Path("old.jsonl").write_text(re.sub('"entropy"|"random"', '"Baseline"', text))
    saved = compare(["old.jsonl"])
    assert [result.agent for result in saved] == ["old.jsonl:Baseline", "old.jsonl:Baseline #2"]
    assert [result.played for result in saved] == [result.played for result in played]


def test_joined_files_lose_no_game_and_claim_no_seed(caplog):
    first, second = (
        evaluate("parts", "list.txt", games=5 + seed, seed=seed, games_out=f"{seed}.jsonl")
        for seed in (0, 1)
    )
    both = evaluate(joined("0.jsonl", "1.jsonl", "0.jsonl"))
    assert (both.played, both.seed) == (first.played + second.played, None)
    assert "joined.jsonl, line 12 and on: leaving out 5 of the games of 'parts'" in caplog.text
    assert evaluate(joined("0.jsonl", "0.jsonl")).summary()["seed"] == 0
    Path("0.jsonl").write_text(Path("0.jsonl").read_text().strip())
    assert evaluate(joined("0.jsonl", "1.jsonl", between=b"\xef\xbb\xbf")).played == both.played


def test_joined_files_of_one_seed_and_other_targets_lose_no_game(caplog):
    lists = [["apple", "bills", "cobra"], ["apple", "bills", "crane"]]
    played = [
        evaluate("parts", games=5, targets=targets, games_out=f"{i}.jsonl").played
        for i, targets in enumerate(lists)
    ]
    for name in (joined("0.jsonl", "1.jsonl"), FOURTH / "two-target-lists.jsonl"):
        assert evaluate(name).played == played[0] + played[1]
    assert not caplog.text


def test_joined_files_of_other_states_are_told_apart(caplog):
    states = ["c tares -ss--", "c fuzzy -----"]
    played = [
        evaluate("parts", games=3, state=state, games_out=f"{i}.jsonl").played
        for i, state in enumerate(states)
    ]
    for name in (joined("0.jsonl", "1.jsonl"), FOURTH / "two-states.jsonl"):
        with pytest.raises(InputError, match="parts #2 began in another state"):
            compare([name])
        assert evaluate(f"{name}:parts #2").played == played[1]
        assert [evaluate(name, state=state).played for state in states] == played
    assert "Leaving out 3 of the 3 games" in caplog.text


@pytest.mark.parametrize(
    "options", [{}, {"split": "test"}, {"targets": reference.small(3)[:9]}, {"state": "b"}]
)
def test_they_remember_how_their_targets_were_chosen_and_that_they_were_exact(options):
    played = compare(["parts", "random"], "list.txt", all_targets=True, games_out="g", **options)
    saved = compare(["g"])
    assert [result.exact for result in saved] == [True, False]
    assert str(saved).replace("g:", "").split("\n")[:3] == str(played).split("\n")[:3]
    Path("fewer").write_text("".join(Path("g").read_text().splitlines(keepends=True)[:2]))
    assert not evaluate("fewer").exact


def test_joined_files_of_other_lists_are_told_apart():
    evaluate("parts", "list.txt", games=3, games_out="0.jsonl")
    other = evaluate("parts", games=3, games_out="1.jsonl")
    with pytest.raises(InputError, match="different lists"):
        compare([joined("0.jsonl", "1.jsonl")])
    assert evaluate("joined.jsonl:parts #2").played == other.played


def test_a_torn_line_is_reported(capsys):
    whole = evaluate("parts", "list.txt", games=4, games_out="games.jsonl")
    Path("torn.jsonl").write_bytes(Path("games.jsonl").read_bytes()[:-30])
    for name, games in [("torn.jsonl", 3), (joined("torn.jsonl", "games.jsonl"), 4)]:
        in_process.run("eval", name, "--json")
        printed, said = capsys.readouterr()
        assert json.loads(printed)[0]["total"] == whole.points[:games].sum()
        assert said.startswith(f"{name}, line 4: a game is cut short, and is left out\n")


def test_reading_shows_its_progress():
    def progress(task):
        return nullcontext(shares.setdefault(task, []).append)

    shares = {}
    evaluate("parts", "list.txt", games=2500, games_out="games.jsonl")
    evaluate("games.jsonl", progress=progress)
    assert {task: round(sum(told), 6) for task, told in shares.items()} == {
        "reading games.jsonl": 1,
        "checking games.jsonl:parts": 1,
    }


def test_models_that_share_a_name_are_refused_only_where_it_would_be_saved():
    models = {"a": ChatModel(lambda chat: "cobra"), "b": ChatModel(lambda chat: "?")}
    assert [(r.agent, r.total) for r in compare(models, ["cobra"], games=1)] == [
        ("a", 150),
        ("b", 0),
    ]
    with pytest.raises(InputError, match="saved under its own name"):
        compare(models, ["cobra"], games_out="games.jsonl")


def test_lists_that_were_never_in_a_file_have_to_be_named():
    evaluate("parts", ["cobra"], games=1, games_out="games.jsonl")
    with pytest.raises(InputError, match="never in a file; name the lists"):
        evaluate("games.jsonl")
    assert evaluate("games.jsonl", ["cobra"]).total == 150
