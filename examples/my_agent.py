"""An agent of your own. From this folder: wordguess eval my_agent:CommonLetters"""

from collections import Counter

from wordguess import State


class CommonLetters:
    """Plays the candidate whose letters the most candidates share."""

    def guess(self, state: State) -> str:
        counts = Counter(letter for word in state.candidates for letter in set(word))
        return max(state.candidates, key=lambda word: sum(counts[letter] for letter in set(word)))
