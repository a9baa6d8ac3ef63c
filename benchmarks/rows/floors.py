"""The bare kernels that rows are compared with. Each runs on one core."""

from collections import defaultdict
from collections.abc import Iterable
from unittest import mock

import numpy as np

from rows import timed
from wordguess.agents import Evaluation
from wordguess.agents.measures.counting import count_all_parts
from wordguess.agents.solver.moves import Decision, decisions_of
from wordguess.agents.solver.search import Search
from wordguess.envs import Puzzle
from wordguess.envs.state import StateKey


def decisions(result: Evaluation) -> list[Decision]:
    return [step for game in set(result.played) for step in decisions_of(game, result.puzzle)]


def counting(keys: Iterable[StateKey]) -> float:
    """Count each word's parts once in each state, as the simplest player has to."""

    def count(puzzle: Puzzle, packed: bytes, turn: int, hint: int) -> float:
        candidates, legal = np.frombuffer(packed, np.int32).copy(), puzzle.legal(hint)
        return timed(lambda: count_all_parts(puzzle.spec, candidates, legal, len(legal)))

    return sum(count(*key) for key in set(keys))


def searching(moves: Iterable[Decision], beam: int | None, top: int = 1) -> float:
    """Search each state once: for its best guesses, and for those that were made in it."""
    guesses = defaultdict(set)
    for state, guess in moves:
        if not state.settled:
            guesses[state.key] |= {state.dictionary.index[guess]} if guess else set()

    def search_all() -> None:
        for key, words in guesses.items():
            search = Search(key, "dictionary", beam)
            if top:
                list(search.rankings(top, 0, []))
            if words:
                search.totals(np.array(list(words)))

    with mock.patch("wordguess.agents.solver.search._CELLS_FOR_THREADS", 2**62):  # One thread.
        return timed(search_all)
