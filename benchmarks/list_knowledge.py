"""How much regret comes from not knowing the answers: python list_knowledge.py"""

from measured import SMALL, SMALL_LIST

import wordguess

lists = {"dictionary": SMALL_LIST} if SMALL else {"lists": "wordle-2021"}
puzzle = wordguess.load_puzzle(rules="wordle", **lists)
any_word = wordguess.load_puzzle(puzzle.dictionary, puzzle.rules, puzzle.dictionary)
policy = wordguess.load("policy", rules="wordle")


class Believer:
    """The policy, taking every word for an answer until at most `shown` candidates are left."""

    def __init__(self, shown: int) -> None:
        self.shown = shown

    def guess(self, state: wordguess.State) -> str:
        if len(state.indices) > self.shown:
            state = wordguess.State.parse(state.describe(), any_word)
        return policy.guess(state)


agents = {"knows the answers": policy, "never sees them": Believer(0)}
agents["sees up to 20 candidates"] = Believer(20)
for result in wordguess.compare(agents, puzzle, games=200, regret=True, beam=20):
    print(f"{result.agent}: {result.regret['mean']:.3f} guesses a game")
