"""Other word lists made from the training dictionary, so that the policy learns more than one."""

from itertools import compress

import numpy as np

from wordguess.envs.game.dictionary import Dictionary
from wordguess.envs.game.odds import GivenOdds
from wordguess.envs.game.puzzle import Puzzle, joined

_MAX_WORDS = {3: 1000, 4: 3000}
"""For each short word length, the most words that a variation may have."""
_VALIDATION_WORDS = 3000
_MAX_PER_INITIAL, _MAX_WITHOUT_INITIAL = 900, 2000
"""The most answers in one opening state; a larger one would take most of a round's time."""


def validation_puzzle(puzzle: Puzzle) -> Puzzle:
    """A variation that is never trained on. All runs on a puzzle share it, whatever their seeds."""
    return vary(puzzle, np.random.default_rng([0, 1]), most_words=_VALIDATION_WORDS)


def vary(
    puzzle: Puzzle, generator: np.random.Generator, shorter: bool = False, most_words: int = 9000
) -> Puzzle:
    """A new puzzle from a random subset of the words, with shuffled positions and merged letters.

    Moving another position to the front deals the words into new games, which still have the
    look-alike families of a real language. Replacing some letters by others makes the list denser.
    Merely renaming them would change nothing, as the features do not see letters. Each new word
    keeps the odds of the one that it was made from.

    `shorter` words have deeper families of look-alikes. They are made by giving all the words one
    letter in their last positions, which spares compiling the kernels for another length.
    """
    dictionary, alphabet = puzzle.dictionary, puzzle.dictionary.alphabet
    length = int(generator.integers(3, max(dictionary.length, 4))) if shorter else dictionary.length
    size = min(len(dictionary), _MAX_WORDS.get(length, most_words), most_words)
    chosen = generator.permutation(len(dictionary))[: int(size * generator.uniform(0.4, 1)) + 1]
    order = generator.permutation(dictionary.length)
    if generator.random() < 1 / 3:
        order.sort()
    letters = np.arange(len(alphabet))
    replaced = generator.choice(letters, generator.integers(5))
    letters[replaced] = generator.choice(letters, len(replaced))
    rows = letters[dictionary.columns[order].T[chosen]]
    rows[:, length:] = 0
    words = ["".join(alphabet[i] for i in row) for row in rows]
    is_answer = np.isin(chosen, puzzle.answers)
    groups: dict[str, list[str]] = {}
    for word in list(compress(words, is_answer)) or words[:1]:
        groups.setdefault(puzzle.initial_of(word), []).append(word)
    most = _MAX_PER_INITIAL if puzzle.rules.tells_initial else _MAX_WITHOUT_INITIAL
    answers = [word for group in groups.values() for word in group[:most]]
    others = list(compress(words, ~is_answer))
    odds = zip(words, puzzle.spec.odds[chosen].tolist(), strict=True)
    given = GivenOdds(tuple(compress(odds, is_answer)) if puzzle.has_odds else ())
    lists = Dictionary(answers + others, True), Dictionary(answers, True)
    return joined(puzzle.rules, *lists, given_odds=given)
