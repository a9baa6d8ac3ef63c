"""The game written the slow way, from its rules alone, and inputs that tests share."""

import functools
import sys
from pathlib import Path

import pytest
from hypothesis import strategies

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
POINTS = [150, 120, 100, 90, 85]
MASKS = ["dictionary", "consistent"]

words = strategies.text("abcd", min_size=5, max_size=5)
look_alikes = strategies.from_regex(r"[ab][a-h][ab]e[a-f]", fullmatch=True)


def needs_linux(reason):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"needs Linux, for {reason}")


def word_lists(most):
    kinds = [strategies.sets(kind, min_size=1, max_size=most) for kind in (words, look_alikes)]
    return strategies.one_of(kinds).map(sorted)


def small(number):
    return (DATA / f"{number}.txt").read_text().split()


@functools.cache
def marks(guess, target, uses_up=False):
    spare = [t for g, t in zip(guess, target, strict=True) if g != t]
    found = ""
    for g, t in zip(guess, target, strict=True):
        found += "g" if g == t else "s" if g in spare else "-"
        if uses_up and found[-1] == "s":
            spare.remove(g)
    return found


def split(guess, candidates, uses_up=False):
    parts = {}
    for word in candidates:
        parts.setdefault(marks(guess, word, uses_up), []).append(word)
    return parts


def exhaustive(dictionary, mask, points=POINTS, uses_up=False):
    """Functions for the best total of a candidate set, and of one guess in it."""

    @functools.cache
    def best(candidates, turn):
        if turn == len(points):
            return 0
        allowed = dictionary if mask == "dictionary" else candidates
        return max(after(candidates, turn, guess) for guess in allowed)

    def after(candidates, turn, guess):
        return sum(
            points[turn] if part == [guess] else best(tuple(part), turn + 1)
            for part in split(guess, candidates, uses_up).values()
        )

    return best, after


def keeps(word, guess, marks):
    """Whether hard mode allows `word` after `guess` got these marks."""
    hinted = [letter for letter, mark in zip(guess, marks, strict=True) if mark != "-"]
    greens = all(w == g for w, g, mark in zip(word, guess, marks, strict=True) if mark == "g")
    return greens and all(word.count(letter) >= hinted.count(letter) for letter in hinted)
