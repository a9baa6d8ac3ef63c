"""Games that another tool logged, with only a target and guesses."""

import json
from pathlib import Path

import in_process
import pytest
import reference

from wordguess import InputError, Rules, compare, evaluate, load, review
from wordguess.agents import export_paths
from wordguess.agents.evaluation.regret import price_moves

LINES = [
    {"target": "cigar", "guesses": ["crane", "cairn", "cigar"]},
    {"target": "WATER", "guesses": ["SLATE", " Water"], "marks": 3},
    {"target": "loris", "guesses": ["slate", "pubic", "loris"]},
    {"target": "qxjzk", "guesses": ["slate", "qxjzk"]},
    {"target": "panic", "guesses": ["slate", "zzzzz"]},
    {"target": "water", "guesses": ["crane"]},
]
WENT_ON = {"target": "mount", "guesses": ["crane", "cirag", "mount"]}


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
@pytest.mark.parametrize(
    "line", [*(LINES[i] for i in (0, 2, 3, 5)), WENT_ON], ids=lambda line: line["target"]
)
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
    assert "Leaving out 2 of the 6 games" in capsys.readouterr().err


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
        (
            {"target": "cigar", "guesses": ["slate"] * 5 + ["cigar"]},
            "contest rules allow 5; .*rules=",
        ),
        ({"target": "cigar", "guesses": [7]}, "the guess 7"),
        ({"target": "cigar", "guesses": "crane"}, 'a list of "guesses"'),
        ({"word": "cigar", "guesses": []}, 'needs a "target"'),
    ],
)
def test_a_bad_line_is_named(line, said):
    with pytest.raises(InputError, match=f"games.jsonl, line 2: .*{said}"):
        evaluate(write([LINES[0], line]))


def test_a_log_has_a_row_for_each_player_and_names_a_word_that_the_lists_lack(caplog):
    a, b = compare([reference.DATA / "two-players.jsonl"], rules="wordle")
    assert [r.agent.rpartition(":")[2] for r in (a, b)] == ["a", "b"]
    assert [(r.mean_guesses, r.losses, r.forfeits) for r in (a, b)] == [(2.5, 0, 0), (6.5, 1, 1)]
    assert "'cirag'" in caplog.text and "zzzzz" not in caplog.text


def test_models_under_one_agents_name_are_told_apart():
    log = write([LINES[0] | {"agent": "bot", "model": model} for model in ("small", "large")])
    assert [r.agent for r in compare([log])] == [f"{log}:bot (small)", f"{log}:bot (large)"]


def test_a_game_that_went_on_after_an_unknown_word_can_be_saved_and_priced():
    first = evaluate(write([WENT_ON]), games_out="saved.jsonl")
    assert evaluate("saved.jsonl").played == first.played and first.total == 100
    moves = price_moves(first.played[0], first.puzzle, beam=20)
    assert [move.guess for move in moves] == WENT_ON["guesses"]


@pytest.mark.parametrize("guess", ["cat", "", "mount"])
def test_a_forfeit_in_the_middle_of_a_logged_game_is_reported(guess, caplog):
    line = {"target": "cigar", "guesses": ["crane", guess, "cigar"]}
    (game,) = evaluate(write([line]), rules="wordle-hard").played
    assert (game.guesses, game.illegal) == (("crane",), repr(guess))
    assert f"line 1: the game is forfeited, as the rules do not allow {guess!r}" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_array_with_answers_padding_and_six_letters(encoding):
    Path("log.json").write_text((reference.DATA / "other-forms.json").read_text(), encoding)
    result = evaluate("log.json", rules="wordle")
    assert (result.length, result.wins[:2], result.games) == (6, [1, 1], 2)
    with pytest.raises(InputError, match=r"log\.json, entry 1: 'PLANET' is not five letters"):
        evaluate("log.json", rules="wordle", length=5)


@pytest.mark.parametrize(
    "others",
    [
        {"marks": ["GYYBB", "GYYYB", "GGGGG"], "illegal": None},
        {"marks": [], "mask": 7, "seed": "x", "split": "val", "state": "won", "given": 2},
        {"marks": [], "illegal": None, "puzzle": 1024},
    ],
)
def test_other_keys_may_have_the_names_of_ours(others):
    line = LINES[0] | {"agent": "a", "game": 1, "points": 9} | others
    assert evaluate(write([line, line]), rules="wordle").total == 8


def test_a_log_can_begin_in_a_state(caplog):
    state = "crane gss--"
    log, live = compare([write(LINES), "optimal"], rules="wordle", state=state, regret=True)
    assert [game.given for game in log.played + live.played] == [1, 1]
    assert log.regret["by_turn"][0] == 0 and log.total == 4
    assert f"5 of the 6 games of games.jsonl, to keep those that begin at '{state}'" in caplog.text
    with pytest.raises(InputError, match="none of the saved games begins at 'fuzzy -----'"):
        evaluate("games.jsonl", rules="wordle", state="fuzzy -----")


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("log.csv", "target,guess1\ncigar,cigar\n", r"as data: wordguess\.compare"),
        ("log", "Wordle 1,024 3/6\n", r"as data: wordguess\.compare"),
        ("words.txt", "cigar\ncobra\n", r"as data: wordguess\.compare"),
        ("log.jsonl", '{"word": "cigar"}\n', r"as data: wordguess\.compare"),
        ("log.json", '{\n"target": "cigar",\n"guesses": [,]\n}', "line 3, is not valid JSON"),
        ("log.json", '[{"target": "cigar"', "not valid JSON"),
        ("log.json", '["cigar"]', 'entry 1: not a game, which needs a "target"'),
        ("log.json", "[]", "no whole game"),
    ],
)
def test_another_form_is_told_what_is_wanted(name, text, said):
    Path(name).write_text(text)
    with pytest.raises(InputError, match=said):
        evaluate(name)


LOGS = reference.DATA / "logs"


@pytest.mark.parametrize("name", ["indented-one-game.json", "indented-object.json"])
def test_indented_json_is_json(name):
    assert evaluate(LOGS / name, rules="wordle").wins == [0, 1, 0, 0, 0, 0]
    Path("twice.json").write_text((LOGS / name).read_text() * 2, "utf-8-sig")
    assert evaluate("twice.json", rules="wordle").games == 2


def test_saved_games_may_be_indented():
    played = compare(["parts", "random"], games=3, games_out="games.jsonl")
    lines = map(json.loads, Path("games.jsonl").read_text().splitlines())
    Path("indented").write_text("\n".join(json.dumps(line, indent=2) for line in lines))
    assert [r.played for r in compare(["indented"])] == [r.played for r in played]


def test_a_bad_game_is_refused_or_left_out_by_name(cli):
    flags = [LOGS / "one-bad-game.jsonl", "--rules", "wordle"]
    assert "line 2: 'moist' comes after the game was won; --skip-invalid" in cli.refuses(
        "eval", *flags
    )
    done = cli("eval", *flags, "--skip-invalid", "--json")
    assert json.loads(done.stdout)[0]["games"] == 1 and "jsonl, line 2: 'moist'" in done.stderr


def test_every_kind_of_bad_game_can_be_left_out(caplog):
    bad = [{"version": 2}, {"target": "c", "guesses": []}, {"target": "cigar", "guesses": [7]}]
    write([*bad, LINES[0], *bad])
    Path("games.jsonl").write_text('{"broken\n' + Path("games.jsonl").read_text())
    assert evaluate("games.jsonl", rules="wordle", skip_invalid=True).total == 4
    assert all(f"line {n}:" in caplog.text for n in (1, 2, 3, 4, 6)) and "2 more" in caplog.text
    for some in (bad, bad[1:]):
        with pytest.raises(InputError, match="line 1: "):
            evaluate(write(some), rules="wordle", skip_invalid=True)


def test_a_log_with_more_guesses_is_told_of_max_guesses(cli):
    write([{"target": "cigar", "guesses": ["slate"] * 7 + ["cigar"]}])
    assert "give --rules wordle and --max-guesses 8" in cli.refuses("eval", "games.jsonl")
    with pytest.raises(InputError, match="give `max_guesses=8`"):
        evaluate("games.jsonl", rules="wordle")
    assert evaluate("games.jsonl", rules="wordle", max_guesses=8).mean_guesses == 8


def test_games_as_data_are_read_as_a_log_is():
    data = ({"target": line["target"], "guesses": tuple(line["guesses"])} for line in LINES)
    own, logged = compare({"mine": data, "logged": write(LINES)}, rules="wordle")
    assert own.agent == "mine" and own.played == logged.played
    assert evaluate(LINES, rules="wordle").played == own.played
    two = [LINES[0] | {"model": model} for model in "ab"]
    assert [result.agent for result in compare({"log": two})] == ["log, a", "log, b"]


@pytest.mark.parametrize(
    ("agents", "said"),
    [
        ({"mine": [LINES[0], {"word": "cigar"}]}, "mine, entry 2: not a game"),
        ({"mine": []}, "mine has no whole game"),
        (LINES, "a dict is no agent and no list of games"),
        ([["parts", "entropy"]], "a list of agents needs a name"),
        ([len], "is not an agent"),
    ],
)
def test_other_data_is_refused(agents, said):
    with pytest.raises(InputError, match=said):
        compare(agents)


def test_whole_strategies_have_exact_totals():
    options = {"rules": "wordle", "answers": LOGS / "whole-answers.txt"}
    a, b = compare([LOGS / "two-whole-strategies.jsonl"], **options)
    assert [(r.exact, r.total_guesses, r.place) for r in (a, b)] == [(True, 6, 1), (True, 7, 2)]
    first_guess_wins = [{"target": w, "guesses": [w]} for w in ("bills", "fills", "hills")]
    assert not evaluate(first_guess_wins, **options).exact


@pytest.mark.parametrize("rules", ["contest", "wordle-hard", Rules((9, 4))])
def test_paths_are_written_and_read_back(rules):
    options = {"dictionary": reference.small(3), "rules": rules}
    text = export_paths("entropy", mask="consistent", out="paths.txt", **options)
    stored, live = compare(["paths.txt", load("entropy", "consistent")], **options)
    assert stored.exact and stored.played == live.played
    assert [line.split(",")[-1] for line in text.split()] == sorted(reference.small(3))
    assert live.losses or rules != Rules((9, 4))
    rows = (line.upper().replace(",", ";") + ";;" for line in text.split())
    Path("sheet.csv").write_text("\r\n".join(rows), "utf-8-sig")
    assert evaluate("sheet.csv", **options).played == live.played


def test_the_command_writes_paths_and_a_path_has_only_words(capsys):
    in_process.run("export", "parts", "--format", "paths", "--length", 3, "--rules", "wordle")
    assert evaluate("paths.txt", rules="wordle").exact
    Path("paths.txt").write_text("crane,cigar\ncrane,4,cigar\n")
    with pytest.raises(InputError, match="line 2: '4' is no word"):
        evaluate("paths.txt")
