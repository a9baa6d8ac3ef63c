"""The optimal value of any state, and of any guess in it."""

import functools

from wordguess.agents.solver.letters import Solution, solve_letter
from wordguess.agents.solver.search import Search
from wordguess.agents.state import State
from wordguess.envs.dictionary import Dictionary
from wordguess.envs.masks import DICTIONARY, allows_probes
from wordguess.envs.rules import points


@functools.lru_cache(64)
def proof(dictionary: Dictionary, initial: str, mask: str) -> Solution:
    return solve_letter(dictionary, initial, mask)


@functools.lru_cache(1)
def _search(dictionary: Dictionary, initial: str, mask: str, beam: int | None) -> Search:
    return Search(State.start(initial, dictionary), mask, beam)


def best_play(state: State, mask: str = DICTIONARY, beam: int | None = None) -> tuple[int, str]:
    """The most points that the candidates can total from here, and a guess that gets them."""
    state.require_unfinished()
    if state.turn == 0 and beam is None:
        solution = proof(state.dictionary, state.initial, mask)
        return solution.total, solution.opening
    return _search(state.dictionary, state.initial, mask, beam).best(state)


def optimal_value(
    state: State, guess: str | None = None, mask: str = DICTIONARY, beam: int | None = None
) -> float:
    """The expected points of the best play from `state`, after `guess` if one is given.

    `guess` may be any dictionary word; the play after it keeps to `mask`. The value is exact
    unless a `beam` asks for the quick search, which gives a value that some play reaches.
    """
    state.require_unfinished()
    allows_probes(mask)
    if guess is None:
        total = best_play(state, mask, beam)[0]
    else:
        total = points(state.turn) * (state.dictionary.find(guess) in state.indices)
        total += sum(best_play(part, mask, beam)[0] for part in state.parts(guess))
    return total / len(state.indices)


class OptimalAgent:
    """Plays the proven tree, and searches afresh in a state outside it."""

    def __init__(self, mask: str = DICTIONARY) -> None:
        self.mask = mask

    def guess(self, state: State) -> str:
        tree = proof(state.dictionary, state.initial, self.mask).tree
        return tree.get(state.describe()) or best_play(state, self.mask)[1]
