import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import reference

pty = pytest.importorskip("pty", reason="the signals need Linux")
pytestmark = reference.needs_linux("its signals")

# Like a kernel, PBKDF2 releases the GIL and never looks for signals. This one would take an hour.
STUCK = """
import hashlib
from wordguess.cli.messages import clean_exits, parting_note
from wordguess.cli.shared import progress
with clean_exits(), parting_note(lambda: "to go on: again"), progress("working"):
    print(flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
"""
WAITING = """
import select, sys
from pathlib import Path
from wordguess.cli.messages import clean_exits
with clean_exits():
    try:
        print(flush=True)
        # Python would not notice a signal that came just before a blocking read began.
        while not select.select([sys.stdin], [], [], 0.01)[0]:
            pass
    finally:
        print(flush=True)
        sys.stdin.readline()
        Path("cleaned").touch()
"""
SWALLOWING = """
import time
from pathlib import Path
from wordguess.cli.messages import clean_exits
class Callback:
    def __del__(self):
        print(flush=True)
        while True:
            time.sleep(0.01)
with clean_exits():
    try:
        Callback()
        while True:
            time.sleep(0.01)
    finally:
        Path("cleaned").touch()
"""
FORKING = """
import multiprocessing, time
from wordguess.cli.messages import clean_exits
with clean_exits():
    child = multiprocessing.get_context("fork").Process(target=time.sleep, args=[60])
    child.start()
    child.terminate()
    child.join()
    print(child.exitcode)
    time.sleep(1.2)
"""


@pytest.fixture
def start():
    started = []

    def start(program, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([sys.executable, "-c", program], text=True, **pipes | options)
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()


def heeding_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def test_ctrl_c_is_one_line(cli):
    with cli.start("play", "parts") as process:
        print("1\nq", file=process.stdin, flush=True)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "wordguess: interrupted\n"
    assert process.returncode == 130


def test_a_signal_ends_a_long_call_with_the_note_and_the_cursor(start):
    screen, terminal = pty.openpty()
    process = start(STUCK, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    process.stdout.readline()
    shown = b""
    while shown.count(b"working") < 3:  # The bar redraws itself, so by now the call has begun.
        shown += os.read(screen, 4096)
    process.terminate()
    assert process.wait(20) == 143
    with suppress(OSError):
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l")
    assert shown.endswith(b"wordguess: interrupted; to go on: again\r\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_cleanups_run_to_their_end_despite_a_second_signal(start, number):
    process = start(WAITING, preexec_fn=heeding_hangups)
    for _ in range(2):
        process.stdout.readline()
        process.send_signal(number)
    assert process.communicate("\n")[1] == "wordguess: interrupted\n"
    assert process.returncode == 128 + number and Path("cleaned").exists()


def test_a_hangup_is_ignored_under_nohup(start):
    process = start(WAITING, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.stdout.readline()
    process.send_signal(signal.SIGHUP)
    assert process.communicate("\n\n")[1] == "" and process.returncode == 0


def test_a_swallowed_interrupt_is_repeated(start):
    process = start(SWALLOWING)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1] == "wordguess: interrupted\n" and Path("cleaned").exists()


def test_a_forked_childs_signal_is_its_own(start):
    process = start(FORKING)
    assert process.communicate()[0] == f"{-signal.SIGTERM}\n" and process.returncode == 0
