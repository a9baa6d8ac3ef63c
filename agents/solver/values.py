"""The optimal value of any state, and of any guess in it."""

import functools
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from wordguess.agents.solver.openings import (
    Solution,
    cached_ranking,
    rank_opening,
    run_ranking,
    solve_opening,
)
from wordguess.agents.solver.search import Search, require_searchable
from wordguess.agents.support.progress import Progress, track
from wordguess.envs.game.errors import InputError, require_between
from wordguess.envs.game.masks import DICTIONARY, allows_probes, checked_mask
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State, StateKey

_KEPT_STATES, _KEPT_PROOFS, _KEPT_SEARCHES = 100_000, 256, 2


class StateCache:
    """A bounded cache by a state and an extra key. It drops the stalest, and holds no puzzle."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._results = capacity, OrderedDict[object, Any]()

    def find(self, key: StateKey, extra: object) -> Any:
        name = key.puzzle.fingerprint, key.packed, key.turn, key.hint, extra
        if (value := self._results.pop(name, None)) is not None:
            self._results[name] = value
        return value

    def put(self, key: StateKey, extra: object, value: Any) -> Any:
        if len(self._results) >= self._capacity:
            self._results.popitem(last=False)
        self._results[key.puzzle.fingerprint, key.packed, key.turn, key.hint, extra] = value
        return value


_proofs = StateCache(_KEPT_PROOFS)


def known_proof(root: State, mask: str) -> Solution | None:
    """The proof of an opening state, if this process has it in memory."""
    known: Solution | None = _proofs.find(root.key, mask)
    return known


def proof(root: State, mask: str, progress: Progress) -> Solution:
    return known_proof(root, mask) or _proofs.put(
        root.key, mask, solve_opening(root, mask, progress=progress)
    )


class Valued(NamedTuple):
    """A guess, and the points that all the candidates total with the best play after it."""

    total: int
    guess: str


class Values:
    """Finds and caches total points under the best play. Threads may share one instance.

    With a `beam`, every state tries only about that many guesses.
    """

    def __init__(self, mask: str = DICTIONARY, beam: int | None = None) -> None:
        self.mask, self._beam = checked_mask(mask), beam
        self._stop = np.zeros(1, np.bool_)
        self._tops, self._totals = StateCache(_KEPT_STATES), StateCache(_KEPT_STATES)
        self._searches = functools.lru_cache(_KEPT_SEARCHES)(self._new_search)

    def beam_at(self, state: State) -> int | None:
        """The beam that is used in this state, or `None` if its values are exact."""
        return None if state.settled else self._beam

    def best(self, state: State) -> Valued:
        """The most that the candidates can total from here, and a guess that gets it."""
        return self.top(state, 1, threads=False)[0]

    def top(
        self, state: State, n: int, threads: bool = True, progress: Progress = False
    ) -> list[Valued]:
        """The best `n` of the guesses that the mask allows, as (total, guess)."""
        self._check(state)
        if state.settled and n <= len(state.indices):
            total = sum(state.rules.points[state.turn :][: len(state.indices)])
            return [Valued(total, word) for word in state.candidates[:n]]
        found: list[Valued] | None = self._tops.find(state.key, n)
        return found or self._tops.put(state.key, n, self._ranked(state, n, threads, progress))

    def after(self, state: State, guesses: Sequence[str], progress: Progress = False) -> list[int]:
        """The most that the candidates can total after each of `guesses`."""
        self._check(state)
        key, words = state.key, legal_indices(state, guesses)
        known = {word: self._totals.find(key, word) for word in words}
        if missing := [word for word, total in known.items() if total is None]:
            totals = self.totals(state, np.array(missing), progress).tolist()
            for word, total in zip(missing, totals, strict=True):
                known[word] = self._totals.put(key, word, total)
        return [known[word] or 0 for word in words]

    def totals(self, state: State, words: Array, progress: Progress = False) -> Array:
        """Like `after`, but for dictionary indices, and without caching the totals."""
        self._check(state)
        wide = not allows_probes(self.mask) and not np.isin(words, state.indices).all()
        with self._search(state, wide) as search, track(progress, "valuing guesses") as advance:
            return search.totals(words, True, advance)

    def _check(self, state: State) -> None:
        state.require_unfinished()
        require_searchable(state.rules, self._beam)

    def _ranked(self, state: State, n: int, threads: bool, progress: Progress) -> list[Valued]:
        words = state.dictionary.words
        if not state.turn and self.beam_at(state) is None:
            ranked = cached_ranking(state, self.mask, n)
            if n == 1 and not ranked:
                solution = proof(state, self.mask, progress)
                return [Valued(solution.total, solution.opening)]
            ranked = ranked or rank_opening(state, self.mask, n, progress)
            return [Valued(total, words[i]) for total, i in ranked]
        with self._search(state, False) as search:
            top = run_ranking(search, n, None, progress, "ranking guesses", threads)
        return [Valued(total, words[i]) for total, i in top]

    @contextmanager
    def _search(self, state: State, wide: bool) -> Iterator[Search]:
        """The state's `Search`. All its guesses share one, as their parts overlap a lot."""
        try:
            yield self._searches(state.key, self.beam_at(state), wide)
        except (CancelledError, InputError):
            raise
        except BaseException:
            # An interrupt cancels the searches for good. A notebook may ask again, so start afresh.
            self._stop[0], self._stop = True, np.zeros(1, np.bool_)
            self._searches.cache_clear()
            raise

    def _new_search(self, key: StateKey, beam: int | None, wide: bool) -> Search:
        return Search(key, self.mask, beam, self._stop, wide)


shared_values: Callable[..., Values] = functools.lru_cache(8)(Values)


def legal_indices(state: State, guesses: Iterable[str]) -> list[int]:
    """The guesses' positions in the dictionary. Raises `InputError` for an illegal guess."""
    guesses = guesses.split() if isinstance(guesses, str) else guesses
    words = [state.dictionary.find(guess) for guess in guesses]
    for word in words:
        state.require_hints_kept(state.dictionary.words[word])
    return words


def best_play(state: State, mask: str = DICTIONARY, beam: int | None = None) -> Valued:
    """The most points that the candidates can total from here, and a guess that gets them.

    Args:
        state, mask, beam: as for `optimal_value`.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> state = wordguess.State.start("b", words)
        >>> best_play(state)
        Valued(total=600, guess='audio')
    """
    return shared_values(mask, beam).best(state)


def optimal_value(
    state: State, guess: str | None = None, mask: str = DICTIONARY, beam: int | None = None
) -> float:
    """The expected points of the best play from `state`, after `guess` if one is given.

    Args:
        state: an unfinished game. Each of its candidates is equally likely to be the target.
        guess: any legal word, even one that `mask` does not allow.
        mask: the words that the best play may use: `"dictionary"` for any, or `"consistent"` for
            candidates only.
        beam: try only about this many guesses in each state. That is quick, and gives a value that
            real play reaches. By default the value is exact.

    Example:
        >>> words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
        >>> state = wordguess.State.start("b", words)
        >>> optimal_value(state), optimal_value(state, "balls")
        (120.0, 110.0)
    """
    values = shared_values(mask, beam)
    total = values.best(state)[0] if guess is None else values.after(state, [guess])[0]
    return total / len(state.indices)


def action_values(
    state: State,
    mask: str = DICTIONARY,
    beam: int | None = None,
    progress: Progress = False,
    guesses: Iterable[str] | None = None,
) -> Array:
    """The `optimal_value` after each dictionary word: float64 (words,), NaN for an illegal one.

    In a large state this takes far longer than `best_guesses`.

    Args:
        state, mask, beam: as for `optimal_value`.
        progress: as for `compare`.
        guesses: value only these words, and leave NaN for all others.

    Example:
        >>> action_values(wordguess.State.start("b", ["bills", "bolls", "cobra"]))
        array([135., 135., 120.])
    """
    words = state.legal if guesses is None else np.array(legal_indices(state, guesses), np.int32)
    values = np.full(len(state.dictionary), np.nan)
    values[words] = shared_values(mask, beam).totals(state, words, progress) / len(state.indices)
    return values


def best_guesses(
    state: State,
    n: int,
    mask: str = DICTIONARY,
    beam: int | None = None,
    progress: Progress = False,
) -> list[tuple[str, float]]:
    """The best `n` of the guesses that the mask allows, as (word, expected points), best first.

    Args:
        n: how many guesses to find.
        state, mask, beam: as for `optimal_value`.
        progress: as for `compare`.

    Example:
        >>> best_guesses(wordguess.State.start("b", ["bills", "bolls", "cobra"]), 3)
        [('bills', 135.0), ('bolls', 135.0), ('cobra', 120.0)]
    """
    require_between("the number of guesses", n, 1)
    top = shared_values(mask, beam).top(state, n, progress=progress)
    return [(word, total / len(state.indices)) for total, word in top]
