"""The rows of `features.py`."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from measured import SMALL

from wordguess.envs import Puzzle, load_puzzle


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
    for _ in range(1 if SMALL else repeats):
        began = time.perf_counter()
        function()
        found.append(time.perf_counter() - began)
    return min(found)


def puzzle_of(words: Path, rules: str | None = None) -> Puzzle:
    """Made-up words have the built-in list's share of answers, evenly spaced."""
    puzzle, usual = load_puzzle(words, rules), load_puzzle(rules=rules)
    if puzzle == usual:
        return puzzle
    listed = puzzle.dictionary.words
    count = len(listed) * len(usual.answers) // len(usual.dictionary)
    return load_puzzle(words, rules, [listed[i * len(listed) // count] for i in range(count)])


def targets_in(words: Path) -> list[str]:
    """All the words, or of a very long list those with one first letter, of middling share."""
    listed = words.read_text().split()
    letters = Counter(word[0] for word in listed).most_common()
    middling = letters[len(letters) // 2][0]
    return [word for word in listed if word[0] == middling] if len(listed) > 20_000 else listed
