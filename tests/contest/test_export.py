import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
import reference

from wordguess.agents import evaluate, load
from wordguess.contest import Contestant
from wordguess.contest.export import export
from wordguess.contest.judge import judge
from wordguess.contest.process import SOURCES
from wordguess.envs import Dictionary, InputError
from wordguess.envs.game.rules import WORDLE

NEEDS_GCC = reference.needs_linux("g++ and the judge")
SMALL = Dictionary(reference.small(3))


@NEEDS_GCC
def test_the_exported_policy_scores_as_eval_does(cli):
    done = cli("export", "-o", "word.cpp")
    source = Path("word.cpp").read_text()
    assert f"{len(source):,} bytes" in done.stdout and "stand-in" in done.stderr
    assert len(source) <= 50_000 and "rand" not in source
    assert (
        cli.json("judge", "word.cpp", "--all")[0]["total"] == cli.json("eval", "--all")[0]["total"]
    )
    assert "--force" in cli.refuses("export", "parts")
    assert Path("word.cpp").read_text() == source


@NEEDS_GCC
@pytest.mark.parametrize("standard", [14, 17, 20])
def test_it_builds_without_warnings_whatever_the_agent_is_called(standard):
    name = "*/ ??/\n#error out\r\u202e\\"
    Path("word.cpp").write_text(export(load("parts"), SMALL, name, with_header=standard == 14))
    flags = [f"-std=c++{standard}", "-O2", "-Wall", "-Wextra", "-Werror", "-I", SOURCES]
    subprocess.run(["g++", *flags, "-c", "word.cpp"], check=True)
    symbols = subprocess.check_output(["nm", "-C", "--defined-only", "word.o"], text=True)
    names = [line.split(" ", 2)[2] for line in symbols.splitlines() if line.split()[1] in "TBD"]
    outside = {name.split("(")[0] for name in names if not name.startswith("wordguess_entry::")}
    assert outside == {"init", "guess"}


@NEEDS_GCC
@pytest.mark.parametrize("handout", [True, False])
def test_the_default_entry_links_beside_the_contests_header_and_with_none(handout):
    Path("word.cpp").write_text(export(load("parts"), SMALL, "parts"))
    declared = "void init(int, const char *); const char *guess(int, int, char, bool *, bool *);"
    if handout:
        shutil.copy(reference.DATA / "entries/handout/word.h", ".")
    Path("grader.cpp").write_text(
        ('#include "word.h"' if handout else declared)
        + "\nint main() { init(1, \"cobra\"); return *guess(1, 5, 'c', 0, 0); }"
    )
    subprocess.run(["g++", "word.cpp", "grader.cpp", "-o", "entry"], check=True)
    assert subprocess.run("./entry").returncode == ord("c")


@NEEDS_GCC
def test_any_deterministic_agent_and_any_order_of_words():
    agent = SimpleNamespace(
        guess=lambda state: SMALL.words[7 * state.turn + len(state.indices) % 3]
    )
    Path("word.cpp").write_text(export(agent, SMALL, "odd"))
    verdict = judge(Path("word.cpp"), SMALL.words[::-1], all_targets=True)
    assert verdict.result.played == evaluate(agent, SMALL, all_targets=True).played


@NEEDS_GCC
def test_on_another_list_it_keeps_to_the_agents_mask():
    words = reference.small(2)
    Path("word.cpp").write_text(export(load("parts", "consistent"), SMALL, "parts"))
    result = judge(Path("word.cpp"), words, all_targets=True, mask="consistent").result
    assert (result.mask, result.total) == ("consistent", 2730)


def test_an_agent_of_other_rules_is_refused():
    agent = SimpleNamespace(guess=lambda state: state.candidates[0], rules=WORDLE)
    for use in (Contestant, lambda agent: export(agent, SMALL, "other")):
        with pytest.raises(InputError, match=r"cannot play under the contest rules|--format json"):
            use(agent)


def test_agents_without_a_tree_are_refused():
    with pytest.raises(InputError, match="not deterministic"):
        export(load("random"), SMALL, "random")
    with pytest.raises(InputError, match="not in the dictionary"):
        export(SimpleNamespace(guess=lambda state: "zzzzz"), SMALL, "illegal")
