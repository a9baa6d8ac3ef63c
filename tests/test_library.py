"""What a command prints, Python returns, and a name works wherever an agent does."""

import json
from contextlib import nullcontext
from pathlib import Path

import in_process
import pytest
import reference

from wordguess.agents import Assistant, State, compare, evaluate, load
from wordguess.agents.language import dataset_rows, evaluate_model
from wordguess.agents.solver import solve
from wordguess.contest import Contestant
from wordguess.contest.export import export
from wordguess.envs import load_puzzle

LIST = reference.DATA / "3.txt"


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
