import math

import numpy as np
import pytest
import reference
from hypothesis import given

from wordguess.agents import splits
from wordguess.agents.greedy import most_information
from wordguess.envs import Dictionary, InputError, load_dictionary, mark
from wordguess.envs.rules import MARKS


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


@given(reference.word_lists(80))
def test_the_table_is_the_slow_rule(words):
    everything = np.arange(len(words), dtype=np.int32)
    table = splits.marks_table(Dictionary(words).columns, everything, everything)
    expected = [[reference.marks(guess, target) for guess in words] for target in words]
    assert [[MARKS[code] for code in row] for row in table] == expected


@pytest.mark.parametrize("size", [1, 2, 5, 48, 49, 131])
def test_counting_parts_by_either_method(size):
    dictionary = load_dictionary()
    candidates = dictionary.starting_with("s")[::8][:size].copy()
    guesses = np.arange(0, len(dictionary), 7, dtype=np.int32)
    targets = [dictionary.words[i] for i in candidates]
    expected = [len(reference.split(dictionary.words[i], targets)) for i in guesses]
    assert splits.count_all_parts(dictionary.columns, candidates, guesses).tolist() == expected


@given(reference.word_lists(40))
def test_the_entropy_kernel_finds_the_most_information(words):
    def bits_left(guess):
        return sum(len(p) * math.log2(len(p)) for p in reference.split(guess, words[::2]).values())

    everything = np.arange(len(words), dtype=np.int32)
    found = most_information(Dictionary(words).columns, everything[::2].copy(), everything)
    assert bits_left(words[found]) == pytest.approx(min(map(bits_left, words)))
