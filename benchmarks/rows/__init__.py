"""The rows of `features.py`."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    floor: float
    steps: int = 0
    """If given, a rate is shown."""
    mebibytes: float = 0
    """Those of a command, which is a process of its own."""


class Row(NamedTuple):
    run: Callable[[Path, int], Timing]
    """From a word list and a seed."""
    floor: str


def timed(function: Callable[[], object], repeats: int = 1) -> float:
    """The least of some timings."""
    found = []
    for _ in range(repeats):
        began = time.perf_counter()
        function()
        found.append(time.perf_counter() - began)
    return min(found)
