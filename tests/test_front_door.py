"""`import wordguess` offers every call, and a call returns what its command prints."""

import json
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import gymnasium
import in_process
import pytest
import reference

import wordguess
from wordguess.agents import Assistant, State, compare, evaluate, load
from wordguess.agents.language import dataset_rows, evaluate_model, write_dataset
from wordguess.agents.solver import solve
from wordguess.contest import Contestant
from wordguess.contest.export import export
from wordguess.envs import load_puzzle

LIST = reference.DATA / "3.txt"
KINDS = ("", "Text", "Features")


def test_the_commands_print_what_the_calls_return(capsys):
    results = compare(["parts", "policy"], LIST, all_targets=True, regret=True)
    optimum = solve(LIST, mask="consistent")
    for line, value, summary in [
        ("eval parts policy --all --regret", results, results.summary()),
        ("solve --mask consistent", optimum, optimum.summary()),
    ]:
        in_process.run(*line.split(), "--dictionary", LIST)
        assert capsys.readouterr().out == f"{value}\n"
        in_process.run(*line.split(), "--dictionary", LIST, "--json")
        assert json.loads(capsys.readouterr().out) == json.loads(json.dumps(summary))


@pytest.mark.parametrize("name", ["entropy", "policy", reference.DATA / "run-v1"])
def test_a_name_works_wherever_an_agent_does(name):
    puzzle, agent = load_puzzle(LIST), load(name)
    word = puzzle.dictionary.words[0]
    opening = agent.guess(State.start(word[0], puzzle))
    assert evaluate(name, puzzle).played == evaluate(agent, puzzle).played
    assert export(name, puzzle, "entry") == export(agent, puzzle, "entry")
    assert next(dataset_rows(name, puzzle, [word]))["completion"][0]["content"] == f"[{opening}]"
    assistant, entry = Assistant(name, puzzle), Contestant(name)
    assistant.enter(word[0])
    entry.init(len(puzzle.dictionary), "".join(puzzle.dictionary.words))
    assert assistant.guess == entry.guess(1, 5, word[0], None, None) == opening


def test_the_name_policy_follows_the_rules():
    assert evaluate("policy", rules="wordle", games=5).rules.name == "wordle"


def test_any_function_is_a_model_and_leaves_no_file():
    result = evaluate_model(lambda messages: "[cobra]", ["cobra"], games=2, name="mine")
    assert (result.agent, result.total, result.reply_figures()["replies"]) == ("mine", 300, 2)
    assert not list(Path().rglob("*.jsonl"))


def test_progress_adds_up_for_each_task():
    shares = {}

    def progress(task):
        return nullcontext(shares.setdefault(task, []).append)

    evaluate("random", LIST, games=30, regret=True, beam=5, progress=progress)
    assert {task: sum(told) for task, told in shares.items()} == pytest.approx(
        {"random": 1, "regret of random": 1}
    )


@pytest.mark.parametrize("imports", ["wordguess, gymnasium", "gymnasium"])
def test_every_name_and_environment_is_there_without_torch(imports):
    code = f"""
import sys, {imports}
for game in ("WordGuess", "Wordle", "WordleHard"):
    gymnasium.make(f"wordguess:{{game}}-v0"), gymnasium.make(f"wordguess:{{game}}Text-v0")
gymnasium.make("wordguess:WordGuessFeatures-v0")
from wordguess import Rules, Puzzle, State, Agent, InputError, load_puzzle, published, load
from wordguess import train, evaluate, compare, solve, rank, review, export, judge, __version__
print("torch" in sys.modules, *(callable(call) for call in (train, export, judge, review)))"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [
        b"False",
        *[b"True"] * 4,
    ]


def test_every_call_and_environment_takes_a_puzzle_by_one_keyword():
    puzzle = load_puzzle(["bills", "bolls", "cobra"], "wordle")
    holders = [
        wordguess.evaluate("parts", puzzle=puzzle, games=1),
        wordguess.solve(puzzle=puzzle),
        wordguess.rank(puzzle=puzzle),
        wordguess.review("cobra", puzzle=puzzle),
        State.start(puzzle=puzzle),
        Assistant(puzzle=puzzle),
        write_dataset("rows.jsonl", puzzle=puzzle, split=None, games=1),
        *(gymnasium.make(f"WordGuess{kind}-v0", puzzle=puzzle).unwrapped for kind in KINDS),
        gymnasium.make_vec("WordGuessFeatures-v0", puzzle=puzzle),
    ]
    assert {holder.puzzle for holder in holders} == {puzzle}
    contest = load_puzzle(puzzle.dictionary)
    assert wordguess.export(puzzle=contest) == wordguess.export("policy", contest)
    wordguess.train("run", dictionary=puzzle, stages="iteration", rounds=1, fit_steps=1)
    assert wordguess.evaluate("run", games=1).puzzle == puzzle
    with pytest.raises(wordguess.InputError, match="only one of"):
        wordguess.solve(LIST, puzzle=puzzle)


@pytest.mark.parametrize(
    ("line", "options", "argument", "flag"),
    [
        ("--games-out taken", {"games_out": "taken"}, "`force=True`", "add --force to"),
        ("--beam 3", {"beam": 3}, "`beam=` is for `regret=True`", "--beam is for --regret and"),
        ("--dictionary taken", {"dictionary": "taken"}, '`rules="wordle"`', "need --rules wordle"),
    ],
)
def test_an_error_names_the_argument_in_python_and_the_flag_in_a_command(
    line, options, argument, flag
):
    Path("taken").write_text("señal", "utf-8")
    with pytest.raises(wordguess.InputError, match=argument) as raised:
        evaluate("parts", **options)
    assert "--" not in str(raised.value)
    with pytest.raises(wordguess.InputError, match=flag):
        in_process.run("eval", *line.split())


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: wordguess.evaluate("parts", state=["c", "b"]), r"^a state is a State .*'b'\]$"),
        (lambda: gymnasium.make_vec("WordGuess-v0", reward="regret"), "no option `reward=`"),
        (lambda: gymnasium.make("WordGuessText-v0", retires=1), "no option `retires=`"),
        (lambda: wordguess.evaluate("parts", game=5), "no option `game=`"),
        (lambda: wordguess.train("run", round=5), "no option `round=`"),
        (lambda: wordguess.train("run", rounds=1.5), "`rounds=` must be a whole number"),
        (lambda: wordguess.train("run", fit_rate="0.1"), "`fit_rate=` must be a number"),
        (lambda: wordguess.evaluate("parts", games=1e3), "games must be a whole number"),
        (lambda: wordguess.evaluate("parts", seed="1"), "seed must be a whole number"),
        (lambda: wordguess.rank("q", top=2.0), "`top=` must be a whole number"),
        (lambda: wordguess.solve(["cobra"], beam=2.5), "beam must be a whole number"),
        (lambda: write_dataset("rows", games=1e3), "games must be a whole number"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, said):
    with pytest.raises(wordguess.InputError, match=said):
        call()


def test_every_result_says_which_task_and_release_it_is_from():
    puzzle = load_puzzle(["bills", "bolls", "cobra"], odds={"bills": 3, "bolls": 1, "cobra": 1})
    results = compare(["parts"], puzzle, all_targets=True, regret=True, games_out="games.jsonl")
    summaries = [*results.summary(), *wordguess.rank("b", puzzle).summary()]
    summaries += [solve(puzzle).summary(), wordguess.review("cobra", puzzle).summary()]
    for summary in summaries:
        assert (summary["fingerprint"], summary["version"]) == (
            puzzle.fingerprint,
            wordguess.__version__,
        )
    assert puzzle.fingerprint != load_puzzle(puzzle.dictionary).fingerprint
    lines = Path("games.jsonl").read_text().splitlines()
    assert [json.loads(line)["version"] for line in lines] == [wordguess.__version__] * 3
    assert [key for key in results[0].summary() if not hasattr(results[0], key)] == []
