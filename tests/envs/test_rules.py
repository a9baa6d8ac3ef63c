import math

import numpy as np
import pytest
import reference
from hypothesis import given, strategies

from wordguess.agents.measures import counting
from wordguess.agents.measures.funnel import most_information
from wordguess.envs import InputError, Rules, load_puzzle, mark
from wordguess.envs.game.marks import all_marks


@pytest.mark.parametrize(
    ("target", "guess", "marks"),
    [
        ("panic", "paper", "gg---"),
        ("apple", "paper", "ssgs-"),
        ("cobra", "kraal", "-sss-"),
        ("eight", "eager", "g-g--"),
        ("eager", "adapt", "s-s--"),
    ],
)
def test_the_contests_examples(target, guess, marks):
    assert mark(guess, target) == marks == reference.marks(guess, target)


def test_mark_refuses_what_is_no_word():
    with pytest.raises(InputError, match="not five letters"):
        mark("toolong", "apple")


@pytest.mark.parametrize(
    ("target", "guess", "marks"), [("cobra", "kraal", "-ss--"), ("those", "geese", "---gg")]
)
def test_wordles_examples(target, guess, marks):
    assert mark(guess, target, "wordle") == marks == reference.marks(guess, target, True)


@given(reference.word_lists(80), strategies.sampled_from(["contest", "wordle"]))
def test_the_table_is_the_slow_rule(words, rules):
    everything = np.arange(len(words), dtype=np.int32)
    table = counting.marks_table(load_puzzle(words, rules).spec, everything, everything)
    expected = [[reference.marks(g, target, rules == "wordle") for g in words] for target in words]
    assert [mark(guess, words[0], rules) for guess in words] == expected[0]
    assert [[all_marks(5)[code] for code in row] for row in table] == expected


@pytest.mark.parametrize("size", [1, 2, 5, 48, 49, 131])
def test_counting_parts_by_either_method(size):
    puzzle = load_puzzle()
    dictionary = puzzle.dictionary
    candidates = puzzle.opening("s")[::8][:size].copy()
    guesses = np.arange(0, len(dictionary), 7, dtype=np.int32)
    targets = [dictionary.words[i] for i in candidates]
    expected = [len(reference.split(dictionary.words[i], targets)) for i in guesses]
    assert (
        counting.count_all_parts(puzzle.spec, candidates, guesses, len(guesses)).tolist()
        == expected
    )


@given(reference.word_lists(40))
def test_the_entropy_kernel_finds_the_most_information(words):
    def bits_left(guess):
        return sum(len(p) * math.log2(len(p)) for p in reference.split(guess, words[::2]).values())

    everything = np.arange(len(words), dtype=np.int32)
    found = most_information(load_puzzle(words).spec, everything[::2].copy(), everything)
    assert bits_left(words[found]) == pytest.approx(min(map(bits_left, words)))


@pytest.mark.parametrize(
    "fields",
    [
        {"points": ()},
        {"points": 5},
        {"points": (3, 0)},
        {"points": (2.5,)},
        {"points": (1,) * 31},
        {"points": (1,), "tells_initial": "no"},
        {"points": (1,), "colours": ("red", "amber", "green")},
    ],
)
def test_senseless_rules_are_refused(fields):
    with pytest.raises(InputError):
        Rules(**fields)
