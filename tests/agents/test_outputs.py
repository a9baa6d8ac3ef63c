import json
import os
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import in_process
import pytest
import reference

from wordguess.agents import compare, evaluate
from wordguess.agents.solver import search
from wordguess.envs import InputError

AGENTS = """
import random
from pathlib import Path

class First:
    def guess(self, state): return state.candidates[0]
class Rival(First):
    def guess(self, state):
        for name in ("word.cpp", "word-1.cpp", "games.jsonl", "plot.svg"):
            Path(name).write_text("theirs")
        return super().guess(state)
class Dice:
    generator = random.Random(0)
    def guess(self, state): return self.generator.choice(state.candidates)
class Declared(First):
    deterministic = False
"""


@pytest.fixture(autouse=True)
def files(own_folders, monkeypatch):
    shutil.copy(reference.DATA / "3.txt", "list.txt")
    shutil.copy("list.txt", "targets.txt")
    shutil.copytree(reference.DATA / "run-v1", "run")
    Path("theirs.py").write_text(AGENTS)
    monkeypatch.setattr(sys, "path", [str(Path.cwd()), *sys.path])
    yield
    sys.modules.pop("theirs", None)


def run(line):
    in_process.run(*line.split(), "--dictionary", "list.txt")


@pytest.mark.parametrize(
    "link", [None, pytest.param(os.symlink, marks=reference.needs_linux("symlinks")), os.link]
)
@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("eval parts --games-out", "list.txt"),
        ("eval parts --targets targets.txt --games-out", "targets.txt"),
        ("eval parts run --games-out", "run/config.json"),
        ("eval theirs:First --games-out", "theirs.py"),
        ("export parts -o", "list.txt"),
        ("export run -o", "run/best.safetensors"),
        ("export run/best.safetensors -o", "run/best.safetensors"),
        ("export theirs:First -o", "theirs.py"),
    ],
)
def test_force_never_replaces_an_input(line, source, link):
    before = Path(source).read_bytes()
    if link:
        link(source, "alias")
    with pytest.raises(InputError, match="is an input of this command"):
        run(f"{line} {'alias' if link else source} --force")
    assert Path(source).read_bytes() == before


def test_force_replaces_an_earlier_output_in_a_runs_folder():
    Path("run/games.jsonl").write_text("old")
    run("eval run --games 3 --games-out run/games.jsonl --force")
    assert len(Path("run/games.jsonl").read_text().splitlines()) == 3


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_work(capsys):
    with pytest.raises(InputError, match=r"games-1\.jsonl.*plot-1\.svg"):
        run("eval theirs:Rival --games 3 --games-out games.jsonl --plot plot.svg")
    assert Path("games.jsonl").read_text() == Path("plot.svg").read_text() == "theirs"
    assert len(Path("games-1.jsonl").read_text().splitlines()) == 3
    assert "<svg" in Path("plot-1.svg").read_text() and "3 games" in capsys.readouterr().out

    Path("word.cpp").unlink()
    with pytest.raises(InputError, match=r"word\.cpp appeared meanwhile.*word-2\.cpp"):
        run("export theirs:Rival")
    assert Path("word.cpp").read_text() == Path("word-1.cpp").read_text() == "theirs"
    assert "guess(" in Path("word-2.cpp").read_text()


def test_two_outputs_cannot_share_a_file():
    with pytest.raises(InputError, match="the same file"):
        run("eval parts --games-out a.png --plot run/../a.png")


def test_missing_targets_are_counted():
    Path("targets.txt").write_text(f"zzzzz\n{reference.small(3)[0]}\nqqqqq\n")
    with pytest.raises(InputError) as caught:
        run("eval parts --targets targets.txt")
    assert str(caught.value) == (
        "targets.txt: the dictionary lacks 2 of the 3 targets: 'qqqqq', 'zzzzz'"
    )


@pytest.mark.parametrize(
    ("arguments", "exact"),
    [
        ("deep policy optimal theirs:First --all", [True] * 7),
        ("deep random theirs:Dice theirs:Declared --all", [True] + [False] * 6),
        ("random deep --all", [True, False, False]),
        ("deep policy --games 59", [False] * 3),
    ],
)
def test_only_exact_means_lose_their_interval(capsys, arguments, exact):
    run(f"eval {arguments}")
    names = tuple(f"{name}  " for name in arguments.split())
    printed = capsys.readouterr().out
    rows = [row for row in printed.splitlines()[1:] if row.startswith(names)]
    assert ["exact" in row for row in rows] == [each and not all(exact) for each in exact]
    assert ("The means are exact." in printed) == all(exact) == ("interval" not in printed)
    assert [" to " not in row for row in rows] == exact


def test_the_plot_says_exact_and_the_json_keeps_its_keys(capsys):
    run("eval deep parts --all --plot plot.svg --json")
    picture = Path("plot.svg").read_text()
    assert "exact mean" in picture and "interval" not in picture
    assert "LineCollection" not in picture
    second = json.loads(capsys.readouterr().out)[1]
    assert len(second["ci95"]) == len(second["difference"]["ci95"]) == 2


def test_games_are_saved_before_they_are_priced():
    def progress(task):
        assert Path("games.jsonl").exists() == task.startswith("regret")
        tasks.append(task)
        return nullcontext(lambda share: None)

    tasks = []
    evaluate("parts", "list.txt", regret=True, beam=2, games_out="games.jsonl", progress=progress)
    assert tasks == ["parts", "regret of parts"]


@reference.needs_linux("its file names")
@pytest.mark.parametrize("stem", ["a" * 250, "caf\udce9"])
def test_any_name_that_the_system_allows_will_do(stem):
    shutil.copy("list.txt", f"{stem}.txt")
    own = ["--dictionary", f"{stem}.txt"]
    in_process.run("export", "parts", *own, "-o", f"{stem}.json")
    in_process.run("solve", *own, "--tree", f"{stem}.tree")
    files = {"games_out": f"{stem}.x", "plot": f"{stem}.svg", "report": f"{stem}.html"}
    played = compare([f"{stem}.json", f"{stem}.tree"], games=3, **files)
    assert [result.played for result in compare([f"{stem}.x"])] == [r.played for r in played]


def test_what_cannot_succeed_is_refused_before_any_game(monkeypatch):
    agent = SimpleNamespace(guess=lambda state: pytest.fail("a game was played"))
    with pytest.raises(InputError, match="too long"):
        evaluate(agent, games_out="a" * 300)
    monkeypatch.setattr(search, "MAX_TABLE_BYTES", 10**6)
    with pytest.raises(InputError, match="over the solver's limit"):
        evaluate(agent, regret=True)


@pytest.mark.parametrize(
    "line", ["eval parts --games-out", "solve --tree", "review cobra --report"]
)
def test_the_results_are_printed_although_the_disk_is_full(line, monkeypatch, capsys):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    run(line.rpartition(" ")[0])
    expected = capsys.readouterr().out
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="cannot write out: No space"):
        run(f"{line} out")
    assert capsys.readouterr().out == expected


@pytest.mark.parametrize("failure", [MemoryError, KeyboardInterrupt])
def test_the_scores_are_printed_although_the_pricing_fails(failure, monkeypatch, capsys):
    def fail(*args, **options):
        raise failure

    monkeypatch.setattr(search.Search, "__init__", fail)
    Path("list.txt").write_text("aaaab aaaac aaaad aaaae")
    with pytest.raises(failure):
        run("eval parts --games 7 --report report.html")
    assert "7 games, seed 0" in capsys.readouterr().out


@reference.needs_linux("symlinks")
def test_force_writes_through_a_link_and_keeps_a_file_private():
    Path("real.jsonl").write_text("old")
    Path("real.jsonl").chmod(0o600)
    Path("link.jsonl").symlink_to("real.jsonl")
    run("eval parts --games 3 --games-out link.jsonl --force")
    assert Path("link.jsonl").is_symlink() and evaluate("real.jsonl").games == 3
    assert Path("real.jsonl").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "line",
    [
        "dataset parts -o rows.npz",
        "dataset parts -o rows.PARQUET",
        "eval parts --games-out games.csv",
        "eval parts --report report.pdf",
        "review cobra --report review.json",
        "solve --tree tree.pkl",
        "export parts -o word.html",
        "export parts --format paths -o paths.json",
    ],
)
def test_a_name_that_promises_another_form_is_refused(line):
    with pytest.raises(InputError, match=r"would hold .*, which is no \.\w+ file"):
        run(line)
    assert not Path(line.split()[-1]).exists()
