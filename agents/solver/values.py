"""The optimal value of any state, and of any guess in it."""

import functools

import numpy as np

from wordguess.agents.progress import Progress
from wordguess.agents.solver.openings import Solution, solve_opening
from wordguess.agents.solver.search import Search, require_searchable
from wordguess.agents.state import Key, State
from wordguess.envs.game.masks import DICTIONARY, checked_mask
from wordguess.envs.game.puzzle import Puzzle

_KEPT_STATES, _KEPT_PROOFS, _KEPT_SEARCHES = 200_000, 256, 2


_proofs: dict[tuple[State, str], Solution] = {}


def _proof(root: State, mask: str, progress: Progress = False) -> Solution:
    if (found := _proofs.get((root, mask))) is None:
        if len(_proofs) >= _KEPT_PROOFS:
            _proofs.clear()
        found = _proofs[root, mask] = solve_opening(root, mask, progress=progress)
    return found


class Values:
    """Total points under the best play. It remembers what it finds, and threads may share it."""

    def __init__(self, mask: str = DICTIONARY, beam: int | None = None) -> None:
        self._mask, self._beam = checked_mask(mask), beam
        self.exact = beam is None
        self._stop = np.zeros(1, np.bool_)
        self._searched = functools.lru_cache(_KEPT_STATES)(self._best)
        self._valued = functools.lru_cache(_KEPT_STATES)(self._after)
        self._search = functools.lru_cache(_KEPT_SEARCHES)(self._new_search)

    def best(self, state: State) -> tuple[int, str]:
        """The most that the candidates can total from here, and a guess that gets it."""
        state.require_unfinished()
        require_searchable(state.rules, self._beam)
        if state.settled:
            return sum(state.rules.points[state.turn :][: len(state.indices)]), state.candidates[0]
        if state.turn == 0 and self._beam is None:
            solution = _proof(state, self._mask)
            return solution.total, solution.opening
        total, guess = self._searched(state.key)
        return total, state.dictionary.words[guess]

    def after(self, state: State, guess: str) -> int:
        """The most that the candidates can total if `guess` is played here."""
        state.require_unfinished()
        require_searchable(state.rules, self._beam)
        return self._valued(state.key, state.dictionary.find(guess))

    def cancel(self) -> None:
        """End its searches, running and to come, with `CancelledError`."""
        self._stop[0] = True

    def _best(self, key: Key) -> tuple[int, int]:
        return self._search(key, self._mask == DICTIONARY).best(key)

    def _after(self, key: Key, word: int) -> int:
        wide = self._mask == DICTIONARY or word not in np.frombuffer(key[1], np.int32)
        return int(self._search(key, wide).totals(np.array([word]))[0])

    def _new_search(self, key: Key, wide: bool) -> Search:
        """All the guesses of a state share one, as their parts have much in common."""
        return Search(key, self._mask, self._beam, self._stop, wide)


shared_values = functools.lru_cache(8)(Values)


def best_play(state: State, mask: str = DICTIONARY, beam: int | None = None) -> tuple[int, str]:
    """The most points that the candidates can total from here, and a guess that gets them."""
    return shared_values(mask, beam).best(state)


def optimal_value(
    state: State, guess: str | None = None, mask: str = DICTIONARY, beam: int | None = None
) -> float:
    """The expected points of the best play from `state`, after `guess` if one is given.

    `guess` may be any dictionary word; the play after it keeps to `mask`. The value is exact
    unless a `beam` asks for the quick search, which gives a value that some play reaches.
    """
    values = shared_values(mask, beam)
    total = values.best(state)[0] if guess is None else values.after(state, guess)
    return total / len(state.indices)


class OptimalAgent:
    """Plays the proven tree, and searches afresh in a state outside it."""

    deterministic = True

    def __init__(self, mask: str = DICTIONARY, progress: Progress = False) -> None:
        self.mask, self.progress = mask, progress
        self._trees: dict[tuple[Puzzle, str], dict[str, str]] = {}

    def guess(self, state: State) -> str:
        game = state.puzzle, state.initial
        if state.turn == 0:
            self._trees[game] = _proof(state, self.mask, self.progress).tree
        return self._trees.get(game, {}).get(state.describe()) or best_play(state, self.mask)[1]
