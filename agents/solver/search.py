"""Searching one state and the states below it."""

import itertools
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np

from wordguess.agents.measures.counting import count_all_parts, marks_table
from wordguess.agents.solver.bounds import Problem, ranked_guesses
from wordguess.agents.solver.branch import best_total, guess_totals
from wordguess.agents.state import Key
from wordguess.agents.threads import thread_map
from wordguess.envs.game.errors import InputError, require_between
from wordguess.envs.game.masks import allows_probes
from wordguess.envs.game.rules import Rules
from wordguess.envs.kernels.jit import Array

MAX_TABLE_BYTES = 4 * 10**9
_MAX_MEMO_BITS = 23
_GUESSES_A_TASK = 16


class Standing(NamedTuple):
    """How far the search of one state has come."""

    tried: int = 0
    """How many guesses, in order of their bounds, are dealt with."""
    total: int = -1
    guess: int = -1
    """The best of them, as a position in the dictionary."""


def require_searchable(rules: Rules, beam: int | None = None) -> None:
    if list(rules.points) != sorted(rules.points, reverse=True):
        raise InputError(
            f"the solver's bounds need points that never rise with the guesses, not {rules.points}"
        )
    require_between("the beam", beam, 1)


class Search:
    """The best play in the state `root` and every state that can follow it, in total points.

    With a `beam`, a state tries only that many guesses and some ties, and nothing is proven.
    A `wide` search can value any word at the root, whatever the mask.
    Once the flag in `stop`, bool (1,), is set, the search ends with `CancelledError`.
    """

    def __init__(
        self,
        root: Key,
        mask: str,
        beam: int | None = None,
        stop: Array | None = None,
        wide: bool = False,
    ) -> None:
        puzzle, spec = root[0], root[0].spec
        require_searchable(puzzle.rules, beam)
        self._root = root
        self._candidates = candidates = np.frombuffer(root[1], np.int32).copy()
        own, probes = len(candidates), allows_probes(mask)
        everything = np.arange(len(puzzle.dictionary), dtype=np.int32)
        others = np.delete(everything, candidates) if probes or wide else everything[:0]
        guesses = np.concatenate([candidates, others])
        if own * len(guesses) > MAX_TABLE_BYTES:
            raise InputError(
                f"{own:,} candidates by {len(guesses):,} guesses are over the solver's limit of "
                f"{MAX_TABLE_BYTES:,} pairs"
            )
        parts = count_all_parts(spec, candidates, guesses)
        parts[own:] *= probes
        order = np.concatenate([np.arange(own), own + np.argsort(~parts[own:], kind="stable")])
        self._guesses = guesses[order]
        self._columns = np.empty(len(everything), np.int64)
        self._columns[self._guesses] = np.arange(len(guesses))
        bits = min(2 * own.bit_length() + 3, _MAX_MEMO_BITS)
        self._problem = Problem(
            table=marks_table(spec, candidates, self._guesses),
            ceilings=np.maximum.accumulate(parts[order][::-1])[::-1].copy(),
            points=spec.points,
            keys=np.random.default_rng(0).integers(-(2**63), 2**63, (own + len(spec.points), 2)),
            memo=np.zeros((1 << bits, 3), np.int64),
            stop=np.zeros(1, np.bool_) if stop is None else stop,
            probes=probes,
            beam=min(beam or len(guesses), len(guesses)),
        )

    def best(self, state: Key) -> tuple[int, int]:
        """The best total of an unsettled state, and the first guess by bound that reaches it."""
        rows, turn = self._rows(state), state[2]
        return self._best_of(rows, turn, *ranked_guesses(self._problem, rows, turn, -1), -1)

    def totals(self, words: Array, floor: int = -1) -> Array:
        """The root's total after each of these words' positions, and at least `floor`."""
        rows, turn = self._rows(self._root), self._root[2]
        found = guess_totals(self._problem, rows, turn, self._columns[words], floor)
        if self._problem.stop[0]:
            raise CancelledError
        return found

    def standings(self, start: Standing) -> Iterator[tuple[Standing, float]]:
        """Search the root on all cores, from `start` on: each standing, and its share of all."""
        rows, turn = self._rows(self._root), self._root[2]
        guesses, bounds = ranked_guesses(self._problem, rows, turn, -1)
        floor = start.total

        def attempt(task: slice) -> tuple[int, int]:
            # One below the best finds ties too, so the answer does not depend on timing.
            nonlocal floor
            found = self._best_of(rows, turn, guesses[task], bounds[task], floor - 1)
            floor = max(floor, found[0])
            return found

        # Single guesses come first: the floor is low then, and so each takes long.
        cuts = [*range(_GUESSES_A_TASK), *range(_GUESSES_A_TASK, len(guesses), _GUESSES_A_TASK)]
        cuts = [cut for cut in cuts if start.tried <= cut < len(guesses)] + [len(guesses)]
        tasks = [slice(first, last) for first, last in itertools.pairwise(cuts)]
        best = start.total, start.guess
        yield start, start.tried / len(guesses)
        try:
            for task, found in zip(tasks, thread_map(attempt, tasks), strict=True):
                best = max(best, found, key=lambda pair: pair[0])
                yield Standing(task.stop, *best), task.stop / len(guesses)
        except BaseException:
            self._problem.stop[0] = True
            raise

    def _best_of(
        self, rows: Array, turn: int, guesses: Array, bounds: Array, floor: int
    ) -> tuple[int, int]:
        total, guess = best_total(self._problem, rows, turn, guesses, bounds, floor)
        if self._problem.stop[0]:
            raise CancelledError
        return total, int(self._guesses[guess])

    def _rows(self, state: Key) -> Array:
        return np.searchsorted(self._candidates, np.frombuffer(state[1], np.int32)).astype(np.int32)
