"""Other word lists made from the training dictionary, so that the policy learns more than one."""

import numpy as np

from wordguess.envs.dictionary import Dictionary
from wordguess.envs.rules import ALPHABET, WORD_LENGTH

_MAX_WORDS = 9000
_MAX_PER_INITIAL = 900


def vary(dictionary: Dictionary, generator: np.random.Generator) -> Dictionary:
    """A subset with its positions shuffled and some letters replaced by others.

    Moving another position to the front deals the words into new games, which still have the
    look-alike families of a real language. Replacing letters makes the list denser. Merely
    renaming them would change nothing, as the features do not see letters.
    """
    size = min(len(dictionary), _MAX_WORDS)
    chosen = generator.permutation(len(dictionary))[: int(size * generator.uniform(0.4, 1)) + 1]
    order = generator.permutation(WORD_LENGTH)
    if generator.random() < 1 / 3:
        order.sort()
    letters = np.arange(len(ALPHABET))
    replaced = generator.choice(letters, generator.integers(5))
    letters[replaced] = generator.choice(letters, len(replaced))
    rows = letters[dictionary.columns[order].T[chosen]]
    # An initial that a third of the words share would take most of the round's time.
    groups = (rows[rows[:, 0] == initial][:_MAX_PER_INITIAL] for initial in range(len(ALPHABET)))
    return Dictionary("".join(ALPHABET[i] for i in row) for group in groups for row in group)
