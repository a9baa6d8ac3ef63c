import json
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest
import reference

from wordguess.contest.judge import judge
from wordguess.contest.process import CompileError

resource = pytest.importorskip("resource", reason="the judge needs Linux")
pytestmark = reference.needs_linux("the judge")

ENTRIES = reference.DATA / "entries"
SPIN = "for (;;) spin = 1;"


def entry(guess, init=""):
    Path("word.cpp").write_text(f"""
        #include <cstdio>
        #include <cstdlib>
        #include <cstring>
        #include <ctime>
        #include <unistd.h>
        #include "word.h"
        char *volatile memory;
        volatile int spin;
        void init(int, const char *) {{ {init} }}
        const char *guess(int game, int, char, bool *gold, bool *) {{ {guess} return "apple"; }}
    """)
    return Path("word.cpp")


def verdict(source, **options):
    return judge(source, ["apple"], games=10, **options)


@pytest.fixture
def scratch(monkeypatch):
    """The command's temporary folder."""
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("scratch").resolve()))
    return Path("scratch").resolve()


def processes_using(folder):
    """The names of the living processes that run from `folder` or have it as an argument."""
    names = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (
                str(folder)
                in f"{(process / 'exe').readlink()} {(process / 'cmdline').read_bytes()}"
            ):
                names.append((process / "comm").read_text().strip())
    return names


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_illegal_guesses_cost_their_games():
    illegal = 'const char *bad[] = {0, "", "apples", "zzzzz", "APPLE", "a\\nple"};'
    found = verdict(entry(f"{illegal} if (game <= 6) return bad[game - 1];"))
    assert (found.result.total, found.failure) == (4 * 150, None)


def test_printing_does_no_harm_and_the_peak_is_the_entrys_own():
    found = verdict(entry('printf("zzzzz\\n"); fflush(stdout); fputs("x", stderr);', 'puts("hi");'))
    assert found.result.mean == 150
    assert 0 < found.usage.peak_mib < 10


def test_the_contests_sample_runs_beside_its_header():
    assert judge(ENTRIES / "handout/word.cpp", ["cobra"], games=3).result.mean == 150


@pytest.mark.parametrize("linkage", ["", 'extern "C"'])
def test_an_entry_without_a_header_may_have_either_linkage(linkage):
    init = f"{linkage} void init(int, const char *) {{}}\n"
    guess = f'{linkage} const char *guess(int, int, char, bool *, bool *) {{ return "apple"; }}'
    Path("word.cpp").write_text(init + guess)
    assert verdict(Path("word.cpp")).result.mean == 150
    Path("word.cpp").write_text(init)
    with pytest.raises(CompileError) as caught:
        verdict(Path("word.cpp"))
    assert "`guess" in caught.value.output and "`init" not in caught.value.output


def test_init_gets_the_files_order(cli):
    Path("list.txt").write_text("cobraapplepanic")
    (found,) = cli.json("judge", ENTRIES / "file_order.cpp", "--dictionary", "list.txt")
    assert found["mean"] == 150
    assert min(found["cpu_seconds"], found["clock_seconds"], found["peak_mib"]) > 0


@pytest.mark.parametrize(
    ("guess", "init", "reason"),
    [
        ("if (game == 9) abort();", "", "in game 9 (target apple), crashed: Abort"),
        ("spin = gold[0];", "", "crashed: Segmentation fault"),
        ("exit(0);", "", "exited with status 0"),
        ("", "memory = new char[1100 << 20];", "memory limit"),
    ],
)
def test_a_crash_scores_0(guess, init, reason):
    found = verdict(entry(guess, init))
    assert found.result.total == 0 and reason in found.failure


def test_a_crash_is_seen_while_a_child_lives():
    """The child sleeps for longer than the limit on the clock."""
    assert "crashed: Abort" in verdict(ENTRIES / "crash_after_fork.cpp", seconds=5).failure


def test_cpu_time_is_charged_and_waiting_is_not():
    work = (
        "while (clock() < CLOCKS_PER_SEC / 10) {} memset(memory = new char[50 << 20], 1, 50 << 20);"
    )
    _, failure, usage, _ = verdict(entry("", f"{work} usleep(700000);"), seconds=0.7)
    assert failure is None
    assert 0.1 <= usage.cpu_seconds < 0.7 < usage.clock_seconds
    assert 50 < usage.peak_mib < 60


@pytest.mark.parametrize(
    ("guess", "init", "reason"),
    [
        (f"if (game == 3) {SPIN}", "", "game 3 (target apple), ran past the time limit"),
        ("", "pause();", "in init, ran past the time limit of 0.3 s on the clock"),
        ("", f"if (!fork()) {SPIN} pause();", "ran past the time limit"),
    ],
)
def test_an_overrun_scores_0(guess, init, reason):
    result, failure, usage, _ = verdict(entry(guess, init), seconds=0.1)
    assert result.total == 0 and reason in failure
    assert ("of CPU" in failure) == (usage.cpu_seconds > 0.1)
    assert (usage.cpu_seconds > 0.02) == (SPIN in guess + init)
    assert usage.cpu_seconds < 0.25 or "fork" in init


@pytest.mark.parametrize(("hard", "fits"), [(400 << 20, True), (8 << 20, False)])
def test_the_stack_has_all_that_the_inherited_limits_allow(cli, hard, fits):
    def limit():
        resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, hard))
        # Each of these is below what the judge would ask for.
        resource.setrlimit(resource.RLIMIT_FSIZE, (20 << 20, 20 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (50, 50))

    Path("list.txt").write_text("apple")
    done = cli.run("judge", ENTRIES / "deep_stack.cpp", "--dictionary=list.txt", preexec_fn=limit)
    assert done.returncode == (not fits) and "Traceback" not in done.stderr
    assert f"{hard >> 20} MiB of stack, less than the contest's 1,024" in done.stderr
    assert "50 s of CPU time, less than the contest's 60" in done.stderr
    assert ("150.000" in done.stdout) == fits and "peak memory" in done.stdout


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_nothing_behind(cli, scratch, number):
    with cli.start("judge", entry("", f"fork(); {SPIN}"), "--time-limit", 3600) as command:
        wait_until(lambda: processes_using(scratch).count("entry") == 2)
        command.send_signal(number)
    wait_until(lambda: not processes_using(scratch))
    assert not any(scratch.iterdir())


def test_a_signal_ends_the_compiler(cli, scratch):
    os.mkfifo("slow.h")
    Path("word.cpp").write_text('#include "slow.h"')
    # Opening waits for the compiler, which then waits for us.
    with cli.start("judge", "word.cpp") as command, Path("slow.h").open("w"):
        assert "cc1plus" in processes_using(scratch)
        command.send_signal(signal.SIGHUP)
        assert command.wait() == 128 + signal.SIGHUP
        assert not processes_using(scratch) and not any(scratch.iterdir())


def test_the_command_reports_failures(cli):
    done = cli.run("judge", entry("abort();"), "--json")
    assert done.returncode == 1 and "scores 0" in done.stderr
    assert json.loads(done.stdout)[0]["contest_score"] == 0
    done = cli.run("judge", entry("undeclared();"))
    assert done.returncode == 1 and "undeclared" in done.stderr and "Traceback" not in done.stderr
    assert "install" in cli.refuses("judge", "word.cpp", env=os.environ | {"PATH": ""})
