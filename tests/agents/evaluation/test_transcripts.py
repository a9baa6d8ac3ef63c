"""Games that another tool logged, with only a target and guesses."""

import json
from pathlib import Path

import in_process
import pytest

from wordguess import InputError, compare, evaluate, review

LINES = [
    {"target": "cigar", "guesses": ["crane", "cairn", "cigar"]},
    {"target": "WATER", "guesses": ["SLATE", " Water"], "model": "any", "marks": 3},
    {"target": "loris", "guesses": ["slate", "pubic", "loris"]},
    {"target": "qxjzk", "guesses": ["slate", "qxjzk"]},
    {"target": "panic", "guesses": ["slate", "zzzzz", "panic"]},
    {"target": "water", "guesses": ["crane"]},
]


def write(lines, name="games.jsonl"):
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return name


def test_marks_and_points_are_worked_out():
    games = evaluate(write(LINES), rules="wordle").played
    assert games[0].marks == ("gss--", "gsss-", "ggggg")
    assert [(len(g.guesses), g.points, g.illegal) for g in games] == [
        *[(3, 4, None), (2, 5, None), (3, 4, None), (2, 5, None)],
        *[(1, 0, "'zzzzz'"), (1, 0, "''")],
    ]


@pytest.mark.parametrize("rules", ["contest", "wordle"])
@pytest.mark.parametrize("line", [LINES[i] for i in (0, 2, 3, 5)], ids=lambda line: line["target"])
def test_a_game_is_priced_as_in_a_review(line, rules):
    result = evaluate(write([line]), rules=rules, regret=True, beam=20, report="report.html")
    moves = review(line["guesses"], target=line["target"], rules=rules).moves
    assert result.regret["mean"] == pytest.approx(sum(move.regret for move in moves))


def test_a_target_may_begin_as_no_answer_does():
    line = {"target": "cobra", "guesses": ["bills", "cobra"]}
    result = evaluate(write([line]), ["bills", "cobra", "crane"], answers=["bills"], regret=True)
    assert result.total == 120 and result.regret["by_initial"] == {"b": 0, "c": 15}


def test_they_can_be_saved_and_other_agents_play_the_listed_targets(capsys):
    in_process.run("eval", write(LINES), "--rules", "wordle", "--games-out", "saved.jsonl")
    assert evaluate("saved.jsonl").played == evaluate("games.jsonl", rules="wordle").played
    for name in ("games.jsonl", "saved.jsonl"):
        _, own = compare([name, "parts"], rules="wordle")
        assert [game.target for game in own.played] == ["cigar", "water", "panic", "water"]
    assert "Only the 4 games" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_as_other_systems_save_it_gives_the_same_games(encoding, end):
    text = Path(write(LINES)).read_text()
    Path("windows.jsonl").write_text(f"{text}\n", encoding, newline=end)
    clean, windows = compare(["games.jsonl", "windows.jsonl"], rules="wordle")
    assert clean.played == windows.played


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ({"target": "cat", "guesses": []}, "'cat'"),
        (
            {"target": "cigar", "guesses": ["cigar", "crane"]},
            "'crane' comes after the game was won",
        ),
        ({"target": "cigar", "guesses": ["slate"] * 5 + ["cigar"]}, "'cigar' .* contest rules"),
        ({"target": "cigar", "guesses": [7]}, "the guess 7"),
        ({"target": "cigar", "guesses": "crane"}, 'a list of "guesses"'),
        ({"answer": "cigar", "guesses": []}, 'needs a "target"'),
    ],
)
def test_a_bad_line_is_named(line, said):
    with pytest.raises(InputError, match=f"games.jsonl, line 2: .*{said}"):
        evaluate(write([LINES[0], line]))


def test_a_json_array_is_told_what_is_wanted():
    with pytest.raises(InputError, match="a JSON object on each line"):
        evaluate(write([LINES]))
