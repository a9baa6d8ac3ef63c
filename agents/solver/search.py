"""Searching one state and the states below it."""

from collections.abc import Callable

import numpy as np

from wordguess.agents.solver.bounds import Problem, ranked_guesses
from wordguess.agents.solver.branch import best_total
from wordguess.agents.splits import count_all_parts, is_settled, marks_table, settled_points
from wordguess.agents.state import State
from wordguess.agents.threads import thread_map
from wordguess.envs.errors import InputError
from wordguess.envs.jit import Array
from wordguess.envs.masks import allows_probes
from wordguess.envs.rules import MAX_GUESSES

_MAX_MEMO_BITS = 23
_GUESSES_A_TASK = 16


class Search:
    """The best play in `root` and every state that can follow it. Values are total points.

    With a `beam`, a state tries only that many guesses and their ties, and nothing is proven.
    """

    def __init__(self, root: State, mask: str, beam: int | None = None) -> None:
        if beam is not None and beam < 1:
            raise InputError(f"the beam must be at least 1, not {beam}")
        self._candidates = candidates = root.indices
        columns, probes = root.dictionary.columns, allows_probes(mask)
        everything = np.arange(len(root.dictionary), dtype=np.int32)
        others = np.delete(everything, candidates) if probes else everything[:0]
        guesses = np.concatenate([candidates, others])
        parts = count_all_parts(columns, candidates, guesses)
        own = len(candidates)
        order = np.concatenate([np.arange(own), own + np.argsort(~parts[own:], kind="stable")])
        self._guesses = guesses[order]
        bits = min(2 * own.bit_length() + 3, _MAX_MEMO_BITS)
        self._problem = Problem(
            table=marks_table(columns, candidates, self._guesses),
            ceilings=np.maximum.accumulate(parts[order][::-1])[::-1].copy(),
            keys=np.random.default_rng(0).integers(-(2**63), 2**63, (own + MAX_GUESSES, 2)),
            memo=np.zeros((1 << bits, 3), np.int64),
            probes=probes,
            beam=beam or len(guesses),
        )

    def best(self, state: State) -> tuple[int, str]:
        """The best total, and the first guess in order of their bounds that reaches it."""
        if is_settled(state.turn, len(state.indices)):
            return settled_points(state.turn, len(state.indices)), state.candidates[0]
        rows = self._rows(state)
        guesses, bounds = ranked_guesses(self._problem, rows, state.turn, -1)
        total, guess = best_total(self._problem, rows, state.turn, guesses, bounds, -1)
        return total, state.dictionary.words[self._guesses[guess]]

    def best_on_all_cores(
        self, state: State, advance: Callable[[float], None] = lambda share: None
    ) -> tuple[int, str]:
        """`best` for a large state. `advance` is told each share of the work that is done."""
        if is_settled(state.turn, len(state.indices)):
            advance(1)
            return self.best(state)
        rows = self._rows(state)
        guesses, bounds = ranked_guesses(self._problem, rows, state.turn, -1)
        best = 0

        def attempt(task: slice) -> tuple[int, int]:
            # One below the best finds ties too, so the answer does not depend on timing.
            nonlocal best
            found = best_total(
                self._problem, rows, state.turn, guesses[task], bounds[task], best - 1
            )
            best = max(best, found[0])
            return found

        # Single guesses come first: the floor is low then, and so each takes long.
        cuts = [*range(_GUESSES_A_TASK), *range(_GUESSES_A_TASK, len(guesses), _GUESSES_A_TASK)]
        tasks = [slice(a, b) for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
        results = []
        for result in thread_map(attempt, tasks):
            results.append(result)
            advance(1 / len(tasks))
        total, guess = max(results, key=lambda result: result[0])
        return total, state.dictionary.words[self._guesses[guess]]

    def _rows(self, state: State) -> Array:
        return np.searchsorted(self._candidates, state.indices).astype(np.int32)
