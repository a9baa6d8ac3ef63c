"""Seconds from a signal to a command's end, on 100,000 words with one initial."""

import itertools
import signal
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measured import SMALL

COMMANDS = [
    ("eval entropy", signal.SIGINT),
    ("eval policy", signal.SIGTERM),
    ("solve --no-cache", signal.SIGHUP),
    ("train --out run", signal.SIGINT),
]
WORKING_SECONDS = 2 if SMALL else 8

with tempfile.TemporaryDirectory() as folder:
    endings = itertools.islice(itertools.product(string.ascii_lowercase, repeat=4), 100_000)
    Path(folder, "list.txt").write_text("\n".join("a" + "".join(end) for end in endings))
    for command, number in COMMANDS[: 1 if SMALL else None]:
        line = [sys.executable, "-m", "wordguess.cli", *command.split(), "--dictionary", "list.txt"]
        with subprocess.Popen(line, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
            time.sleep(WORKING_SECONDS)
            began = time.monotonic()
            process.send_signal(number)
            last = process.communicate()[1].splitlines()[-1:]
        seconds = time.monotonic() - began
        print(f"{command:17} {number.name:8} {seconds:.2f} s, exit {process.returncode}", *last)
