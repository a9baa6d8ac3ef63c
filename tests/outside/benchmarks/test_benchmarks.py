"""Every benchmark runs at its smallest size, and prints figures."""

import re
import subprocess
import sys

import pytest
import reference

SCRIPTS = sorted(p for p in (reference.ROOT / "benchmarks").glob("*.py") if p.stem != "measured")
ARGUMENTS = {"against": [reference.ROOT], "training": ["run"]}


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_benchmark_runs(script):
    line = [sys.executable, script, "--small", *ARGUMENTS.get(script.stem, [])]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"\d\.\d|\d MiB", done.stdout), done.stdout
