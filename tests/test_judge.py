import json
from pathlib import Path

import pytest

from wordguess.contest.judge import judge
from wordguess.envs import Dictionary


def entry(guess, init=""):
    Path("word.cpp").write_text(f"""
        #include <cstdio>
        #include <cstdlib>
        #include <vector>
        #include "word.h"
        std::vector<char> memory;
        volatile int spin;
        void init(int, const char *) {{ {init} }}
        const char *guess(int game, int, char, bool *gold, bool *) {{ {guess} return "apple"; }}
    """)
    return Path("word.cpp")


def verdict(source, **options):
    result, failure = judge(source, Dictionary(["apple"]), games=10, **options)
    return result.total, failure


def test_illegal_guesses_cost_their_games():
    illegal = 'const char *bad[] = {0, "", "apples", "zzzzz", "APPLE", "a\\nple"};'
    assert verdict(entry(f"{illegal} if (game <= 6) return bad[game - 1];")) == (4 * 150, None)


def test_printing_does_no_harm(cli):
    Path("list.txt").write_text("apple")
    source = entry('printf("zzzzz\\n"); fflush(stdout); fputs("x", stderr);', 'puts("hi");')
    assert cli.json("judge", source, "--dictionary", "list.txt")[0]["mean"] == 150


@pytest.mark.parametrize(
    ("guess", "init", "reason"),
    [
        ("if (game == 9) abort();", "", "in game 9 (target apple), crashed: Abort"),
        ("spin = gold[0];", "", "crashed: Segmentation fault"),
        ("exit(0);", "", "exited with status 0"),
        ("while (game == 3) spin = 1;", "", "time limit of 1 s"),
        ("", "for (;;) spin = 1;", "in init, ran past the time limit"),
        ("", "memory.resize(1100 << 20);", "memory limit"),
    ],
)
def test_a_crash_or_overrun_scores_0(guess, init, reason):
    total, failure = verdict(entry(guess, init), seconds=1 if "spin = 1" in guess + init else 60)
    assert total == 0 and reason in failure


def test_the_command_reports_failures(cli):
    done = cli.run("judge", entry("abort();"), "--json")
    assert done.returncode == 1 and "scores 0" in done.stderr
    assert json.loads(done.stdout)[0]["contest_score"] == 0
    done = cli.run("judge", entry("undeclared();"))
    assert done.returncode == 1 and "undeclared" in done.stderr and "Traceback" not in done.stderr
    assert "install" in cli.refuses("judge", "word.cpp", env={"PATH": ""})
