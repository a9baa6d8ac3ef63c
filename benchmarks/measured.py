"""What the benchmarks share. They need Linux, as memory is read from /proc.

Every benchmark takes `--small`, which shrinks it to seconds. Such a run measures nothing, and
only shows that the script works.
"""

import json
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

WORDGUESS = [sys.executable, "-m", "wordguess.cli"]
SMALL = "--small" in sys.argv
sys.argv = [argument for argument in sys.argv if argument != "--small"]
SMALL_LIST = Path(__file__).resolve().parent.parent / "tests/data/3.txt"


class Measured(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    mebibytes: float

    def json(self) -> Any:
        return json.loads(self.output)

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def measure(*command: object, typed: str = "", limit: float = math.inf) -> Measured:
    """The output, times and peak resident memory of a command that must succeed."""
    began, used, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    with ExitStack() as stack:
        keys, output, errors = (stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(3))
        keys.write(typed)
        keys.seek(0)
        streams = {"stdin": keys, "stdout": output, "stderr": errors}
        group = {"process_group": 0} if limit < math.inf else {}
        process = subprocess.Popen(list(map(str, command)), **streams, **group)
        try:
            while process.poll() is None:
                if time.perf_counter() - began > limit:
                    raise TimeoutError
                with suppress(OSError, TypeError):
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
                time.sleep(0.01)
        finally:
            if group and process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read())
        seconds, cpu_seconds = time.perf_counter() - began, sum(os.times()[2:4]) - used
        return Measured(output.read(), seconds, cpu_seconds, peak / 1024)


def wordguess(*arguments: object) -> Measured:
    return measure(*WORDGUESS, *arguments)
