"""Running a whole process against the clock. Linux only, as it reads /proc."""

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

WORDGUESS = [sys.executable, "-m", "wordguess.cli"]


class Measured(NamedTuple):
    output: str
    seconds: float
    mebibytes: float

    def json(self) -> Any:
        return json.loads(self.output)

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def measure(*command: object) -> Measured:
    """The output, wall time and peak resident memory of a command that must succeed."""
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        while process.poll() is None:
            with suppress(OSError, TypeError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
            time.sleep(0.02)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read())
        return Measured(output.read(), time.perf_counter() - began, peak / 1024)


def wordguess(*arguments: object) -> Measured:
    return measure(*WORDGUESS, *arguments)
