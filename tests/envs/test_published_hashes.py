"""The published lists' real hashes, which the other tests replace with those of small files."""

import pytest

from wordguess.envs.game.lists import PUBLISHED, published_name
from wordguess.envs.game.puzzle import hash_of_lists

# The SHA-256 of the file of answers and of the file of words, and then of the sorted dictionary
# and the sorted answers. They were computed from the files themselves, without this package.
HASHES = {
    "wc2022": (
        "c956de0dda8669e9247ddcf7387c806ff36a4200e7e2a24c6bb826da9daec257",
        "c956de0dda8669e9247ddcf7387c806ff36a4200e7e2a24c6bb826da9daec257",
        "c956de0dda8669e9247ddcf7387c806ff36a4200e7e2a24c6bb826da9daec257",
        "c956de0dda8669e9247ddcf7387c806ff36a4200e7e2a24c6bb826da9daec257",
    ),
    "wordle-2021": (
        "f40e47975cf360ff9febe7d49c8e285054d8fa3fb9644cea575922060951d6ee",
        "fb66d9b47e0dad70e7c6c886cf76a6f453af3aa75003dcfa129c8326938e7c66",
        "feacc549249b5dcb43e2799fbbcda14ebc33d55904fb15d043779104e60c1579",
        "f40e47975cf360ff9febe7d49c8e285054d8fa3fb9644cea575922060951d6ee",
    ),
    "wordle-2022": (
        "c495f6cbc36475358a89e30ac16bd5c0c05073c8c7647bb6c35dd01f7bae6e32",
        "ba86911aea83d038d53c0999fe6cbe310c8f59d2b79626c73bd0cd0773adc320",
        "ba86911aea83d038d53c0999fe6cbe310c8f59d2b79626c73bd0cd0773adc320",
        "c495f6cbc36475358a89e30ac16bd5c0c05073c8c7647bb6c35dd01f7bae6e32",
    ),
    "wordle-2023": (
        "3e443482b78dee0f6f8de4f74dbb67537db781524279b1d40ca3353c592b03ce",
        "ba86911aea83d038d53c0999fe6cbe310c8f59d2b79626c73bd0cd0773adc320",
        "ba86911aea83d038d53c0999fe6cbe310c8f59d2b79626c73bd0cd0773adc320",
        "3e443482b78dee0f6f8de4f74dbb67537db781524279b1d40ca3353c592b03ce",
    ),
}
# The daily lists are those of 2023, with the SHA-256 of their odds as a fifth hash.
HASHES["wordle-daily"] = (
    *HASHES["wordle-2023"],
    "f5d47d193da44210f37d9aeb01d0ce2d667812f0b6245c1a0a9110f4c3cf11c4",
)


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_files_and_the_lists_in_them_are_the_published_ones(name):
    answers_file, words_file, *lists = HASHES[name]
    game = PUBLISHED[name]
    assert (game.answers.sha256, game.allowed.sha256) == (answers_file, words_file)
    assert published_name(hash_of_lists(*lists)) == name
