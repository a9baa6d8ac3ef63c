import importlib.metadata
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import in_process
import pytest
import reference

from wordguess.envs import InputError

SMALL = ["--dictionary", reference.DATA / "3.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nonsense", "invalid choice"),
        ("eval parts nobody", "unknown agent 'nobody'"),
        ("eval gone.safetensors", "no checkpoint at gone.safetensors"),
        ("eval nowhere:Agent", "No module named 'nowhere'"),
        ("eval --dictionary gone.txt", "cannot read gone.txt"),
        ("eval --games 0", "number of games"),
        ("eval --games many", "invalid int"),
        ("eval --beam 5", "is for --regret"),
        ("eval --plot gone/plot.png", "no folder gone"),
        ("train --batch-size 1000", "does not divide"),
        ("train --learning-rate nan", "--learning-rate must be"),
        ("train --resume", "needs --out"),
        ("solve --beam 0", "at least 1"),
        ("solve --letters a1", "starts with '1'"),
        pytest.param(
            "judge gone.cpp", "no file gone.cpp", marks=reference.needs_linux("the judge")
        ),
        ("eval --lists wc2022 --dictionary mine.txt", "not allowed with"),
        ("export --rules wordle", "--format json"),
        ("rank", "a state is its first letter"),
        ("review cobra apple --target cobra", "more guesses follow"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(cli, arguments, message):
    assert message in cli.refuses(*arguments.split())
    assert not list(Path().iterdir())


def test_eval_reports_and_files(cli):
    flags = [*SMALL, "--all", "--games-out", "games.jsonl", "--plot", "plot.png", "--regret"]
    first, second = cli.json("eval", "optimal", "random", *flags)
    assert (first["total"], first["games"], first["regret"]["total"]) == (6845, 59, 0)
    assert first["contest_score"] == 100 and sum(first["wins"]) + first["losses"] == 59
    assert second["difference"]["mean"] == pytest.approx(second["mean"] - first["mean"])
    games = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    assert sum(game["points"] for game in games) == first["total"] + second["total"]
    assert [game["target"] for game in games[:59]] == [game["target"] for game in games[59:]]
    for game in games:
        assert game["marks"] == [reference.marks(g, game["target"]) for g in game["guesses"]]
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    assert "add --force" in cli.refuses("eval", *flags)
    table = cli("eval", "optimal", "random", *flags, "--force").stdout
    assert "6,845" in table and "against optimal" in table and "better" in table


def test_a_users_agent_may_print_and_is_named_when_it_raises(cli):
    Path("mine.py").write_text(
        "print('loading')\n"
        "class Noisy:\n"
        "    def guess(self, state): return print('hm') or state.candidates[0]\n"
        "class Broken:\n"
        "    def guess(self, state): raise KeyError('two\\nlines')\n"
    )
    assert cli.json("eval", "mine:Noisy", "--games", 5)[0]["agent"] == "mine:Noisy"
    last = cli.run("eval", "mine:Broken").stderr.splitlines()[-1]
    assert "mine:Broken, in game 1" in last and "KeyError" in last


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "wordguess.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "judge" in done.stdout and "numba" not in done.stderr


@reference.needs_linux("the error of a closed pipe")
@pytest.mark.parametrize("command", ["eval parts", "solve", "play parts", "game"])
def test_a_closed_pipe_is_quiet(cli, command):
    reader, writer = os.pipe()
    os.close(reader)
    with cli.start(*command.split(), *SMALL, stdout=writer) as process:
        os.close(writer)
        errors = process.communicate(f"1\n{reference.small(3)[0][0]}\n")[1]
    assert process.returncode == 141 and "Error" not in errors


@reference.needs_linux("a child with closed streams")
@pytest.mark.parametrize(
    ("command", "number", "stream"), [("play", 0, "input"), ("solve", 1, "output")]
)
def test_a_closed_stream_is_named(cli, command, number, stream):
    message = cli.refuses(command, *SMALL, preexec_fn=lambda: os.close(number))
    assert message == f"wordguess: standard {stream} is closed\n"


def test_a_person_plays_and_is_reviewed(cli):
    Path("list.txt").write_text("bills bolls bulls")
    done = cli(
        "game", "--dictionary", "list.txt", "--seed", 0, input="bilsl\nbills\nBILLS\nbulls\n"
    )
    assert "'bilsl' is not in the dictionary" in done.stderr
    assert "[B]  I  [L] [L] [S]" in done.stdout and "Score after game 1: 100" in done.stdout
    # Repeating a guess with two candidates left gives up (120 + 100) / 2 for (100 + 90) / 2.
    assert "bills g-ggg bolls bulls 2 15.00" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    "cause",
    [
        "import torch; torch.empty(2**50)",
        "raise ImportError('libLLVM.so: failed to map segment from shared object')",
        'raise RuntimeError("can\'t start new thread")',
    ],
)
def test_a_lack_of_memory_gets_one_line(cause):
    code = f"from wordguess.cli.messages import clean_exits\nwith clean_exits(): {cause}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "wordguess: out of memory\n")


def test_a_spawned_worker_finds_the_environments(cli):
    Path("spawner.py").write_text("""
import multiprocessing, gymnasium, wordguess
def spec(name):
    return gymnasium.spec(name).id
class Agent:
    def guess(self, state):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.apply(spec, ["WordGuess-v0"]) and state.candidates[0]
""")
    Path("words.txt").write_text("cobra")
    command = Path(sys.executable).with_name("wordguess")
    line = [command, "eval", "spawner:Agent", "--dictionary", "words.txt", "--games", "1", "--json"]
    assert json.loads(subprocess.check_output(line, timeout=120))[0]["mean"] == 150


def test_the_version(cli):
    assert cli("--version").stdout == f"wordguess {importlib.metadata.version('wordguess')}\n"


def test_the_judge_has_help_where_it_cannot_run(monkeypatch):
    code = "import sys; sys.modules['resource'] = None; import wordguess.cli.__main__"
    assert b"--time-limit" in subprocess.check_output([sys.executable, "-c", code, "judge", "-h"])
    monkeypatch.setattr("wordguess.contest.judge.sys", SimpleNamespace(platform="win32"))
    with pytest.raises(InputError, match="needs Linux"):
        in_process.run("judge", "word.cpp")


def test_every_letter_survives_a_narrow_encoding(cli):
    Path("list.txt").write_text("слово", "utf-8")
    flags = ["--rules", "wordle", "--dictionary", "list.txt"]
    done = cli("play", "parts", *flags, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.stdout == "Guess 1: слово\n" and "left: слово" in done.stderr
