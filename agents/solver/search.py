"""Searching one state and the states below it."""

import itertools
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing
from typing import Any

import numpy as np
from lru import LRU

from wordguess.agents.measures.counting import (
    count_all_parts,
    marks_table,
    parts_in_table,
    spelling_of,
    subtable,
)
from wordguess.agents.measures.heads import count_heads, odds_for
from wordguess.agents.measures.subsets import part_numbers
from wordguess.agents.solver.bounds import first_bounds, ranked_guesses
from wordguess.agents.solver.branch import GUESSES_TOGETHER, best_total
from wordguess.agents.solver.memo import zobrist_keys
from wordguess.agents.solver.problem import NO_LIMIT, Problem
from wordguess.agents.support.display import Advance, unseen
from wordguess.agents.support.threads import thread_map
from wordguess.envs.game.errors import InputError, require_whole
from wordguess.envs.game.puzzle import Puzzle, allows_probes
from wordguess.envs.game.rules import Rules
from wordguess.envs.kernels.feedback import code_type
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import StateKey

MAX_TABLE_BYTES = 4 * 10**9
_MAX_MEMO_BITS = 23
_BULK_ABOVE, _MAX_BULK_BYTES = 250, 10**9
"""Bounding in bulk needs a second table, which is worth building only for a large proof."""
_CELLS_FOR_THREADS = 20_000
_COPY_ABOVE, _KEPT_BYTES = 12, 10**8
_whole_tables: "LRU[str, Array]" = LRU(2)
MOST_TOLD_APART = 64
"""In a larger state, it is not worth looking for a guess that tells all the candidates apart."""


Ranked = list[tuple[int, int]]
"""Pairs of a total and its guess's dictionary index, the best first."""


def require_searchable(rules: Rules, beam: int | None = None) -> None:
    if list(rules.points) != sorted(rules.points, reverse=True):
        raise InputError(
            f"the solver's bounds need points that never rise with the guesses, not {rules.points}"
        )
    require_whole("the beam", beam, 1)


def require_within_limit(candidates: int, guesses: int) -> None:
    if candidates * guesses > MAX_TABLE_BYTES:
        raise InputError(
            f"{candidates:,} candidates by {guesses:,} guesses are over the solver's limit of "
            f"{MAX_TABLE_BYTES:,} pairs"
        )


def merged(known: Ranked, found: Iterable[tuple[int, int]], n: int) -> Ranked:
    """The best `n` guesses of both, each with its higher total. On a tie the earlier one leads."""
    best: dict[int, int] = {}
    for total, guess in sorted([*known, *found], key=lambda pair: -pair[0]):
        best.setdefault(guess, total)
    return [(total, guess) for guess, total in best.items()][:n]


def allowed_guesses(key: StateKey, mask: str) -> Array:
    """The dictionary indices of all the guesses that the mask allows, the candidates among them."""
    return key.puzzle.legal(key.hint) if allows_probes(mask) else key.candidates.copy()


def _whole_table(puzzle: Puzzle) -> Array:
    """The marks of every word for every answer. Copying from it is quicker than marking again."""
    if (table := _whole_tables.get(puzzle.fingerprint)) is None:
        words = np.arange(len(puzzle.dictionary), dtype=np.int32)
        table = marks_table(puzzle.spec, puzzle.answers.copy(), words)
        _whole_tables[puzzle.fingerprint] = table
    return table


def _ordered_table(root: StateKey, allowed: Array, one_will_do: bool) -> tuple[Array, Array, Array]:
    """The guesses, how many parts each makes, and the table of their marks.

    The candidates come first, in the order of their odds, and then the other `allowed` words, most
    parts first. If `one_will_do`, the words may end soon after one that tells all candidates apart.
    """
    puzzle, spec = root.puzzle, root.puzzle.spec
    candidates = puzzle.likeliest_first(root.candidates)
    size, words = len(candidates), len(puzzle.dictionary)
    guesses = np.concatenate([candidates, np.delete(allowed, allowed.searchsorted(candidates))])
    whole_bytes = words * len(puzzle.answers) * np.dtype(code_type(spec.blank)).itemsize
    # An opening is searched only once, so it is not worth building the whole table for.
    copies = root.turn and len(allowed) == words > size > _COPY_ABOVE and whole_bytes <= _KEPT_BYTES
    if copies:
        whole, rows = _whole_table(puzzle), puzzle.answers.searchsorted(candidates).astype(np.int32)
        parts = parts_in_table(whole, rows)[guesses]
    else:
        enough = 1 if one_will_do and len(guesses) > size else len(guesses) + 1
        parts = count_all_parts(spec, candidates, guesses, enough)
    order = np.concatenate([np.arange(size), size + np.argsort(~parts[size:], kind="stable")])
    guesses = guesses[order]
    table = subtable(whole, rows, guesses) if copies else marks_table(spec, candidates, guesses)
    return guesses, parts[order], table


class Search:
    """The best play in the state `root` and every state that can follow it, in total points.

    With a `beam`, a state tries only that many guesses and some ties, and nothing is proven.
    `allowed` are the words that it can value at the root, by default those that the mask allows.
    With `only_best`, the search may leave out guesses that cannot beat the best one.
    Once the flag in `stop`, bool (1,), is set, the search ends with `CancelledError`.
    """

    def __init__(
        self,
        root: StateKey,
        mask: str,
        beam: int | None = None,
        stop: Array | None = None,
        allowed: Array | None = None,
        only_best: bool = False,
    ) -> None:
        puzzle, spec = root.puzzle, root.puzzle.spec
        require_searchable(puzzle.rules, beam)
        self._root, self.exact = root, beam is None
        size, probes = len(root.candidates), allows_probes(mask)
        if allowed is None:
            allowed = allowed_guesses(root, mask)
        require_within_limit(size, len(allowed))
        # A probe that tells all candidates apart does so in every part too, if it stays legal.
        one_will_do = only_best and not spec.hard and size <= MOST_TOLD_APART
        self._guesses, parts, table = _ordered_table(root, allowed, one_will_do)
        odds, rows = odds_for(spec, self._guesses[:size]), np.arange(size, dtype=np.int32)
        self._row_of = rows[np.argsort(self._guesses[:size])]
        """The table's row for each of the root's candidates, in their own order."""
        heads = count_heads(table, odds, rows, 0, parts)
        self._bounds = first_bounds(spec.points, root.turn, odds, size, heads)
        parts[size:] *= probes
        bits = min(size.bit_length() + min(size, beam or size).bit_length() + 3, _MAX_MEMO_BITS)
        in_bulk = probes and not beam and size > _BULK_ABOVE and table.nbytes <= _MAX_BULK_BYTES
        self._problem = Problem(
            table=table,
            odds=odds,
            numbered=part_numbers(table) if in_bulk else None,
            ceilings=np.maximum.accumulate(parts[::-1])[::-1].copy(),
            points=spec.points,
            win=spec.win,
            spelling=spelling_of(spec, self._guesses, True) if spec.hard and probes else None,
            keys=zobrist_keys(size + len(spec.points)),
            memo=np.zeros((1 << bits, 3), np.int64),
            stop=np.zeros(1, np.bool_) if stop is None else stop,
            work=np.array([NO_LIMIT]),
            probes=probes,
            beam=min(beam or NO_LIMIT, len(parts)),
        )

    def best(self, state: StateKey) -> tuple[int, int]:
        """The best total of an unsettled state, and the first guess by bound that reaches it."""
        rows, turn, hint = self._rows(state), state.turn, state.hint * self._problem.probes
        guesses, bounds = ranked_guesses(self._problem, rows, turn, hint, -1)
        total, guess = best_total(self._problem, rows, turn, guesses, bounds, -1, bounds[:0])
        self._raise_if_cancelled()
        return total, int(self._guesses[guess])

    def within(self, work: int, n: int, beam: int | None, known: Ranked) -> tuple[Ranked, bool]:
        """The root's best `n` guesses that so much `work` finds, and whether the search ended.

        It uses this `beam` and one thread. The result includes what is `known` from an earlier
        call, whose beam must have been no narrower.
        """
        width = min(beam or NO_LIMIT, len(self._guesses))
        self._problem = self._problem._replace(work=np.array([work]), beam=width)
        found = self._above(self._contenders(n), known[-1][0] if len(known) == n else -1, n)
        return merged(known, found, n), bool(self._problem.work[0] >= 0)

    def reaching(self, words: Array, total: int, n: int, work: int) -> Ranked:
        """The best `n` of `words` that total at least so much, as far as this `work` finds them."""
        self._problem = self._problem._replace(work=np.array([work]))
        columns = np.flatnonzero(np.isin(self._guesses, words))
        by_bound = columns[np.argsort(-self._bounds[columns], kind="stable")]
        return merged([], self._above(by_bound, max(total - 1, -1), n), n)

    def totals(self, words: Array, advance: Advance = unseen) -> Array:
        """The root's total after each of `words`, which are dictionary indices."""
        columns = np.empty(len(self._root.puzzle.dictionary), np.int64)
        columns[self._guesses] = np.arange(len(self._guesses))
        guesses, found = columns[words], list[int]()

        def attempt(task: slice) -> Ranked:
            return self._above(guesses[task], -1, task.stop - task.start)

        with closing(self._map(attempt, self._tasks(0, len(guesses)))) as results:
            for ranked in results:
                found += [total for total, _ in ranked]
                advance(len(ranked) / len(guesses))
        return np.array(found, np.int64)

    def rankings(self, n: int, tried: int, top: Ranked) -> Iterator[tuple[int, Ranked, float]]:
        """Find the root's best `n` guesses, given the `top` of those that were `tried` before.

        Guesses are tried in order of their bounds, which also breaks ties. Each step yields the new
        `tried` and `top`, and the fraction of the guesses that are done. The first step comes
        before any search, and after all compiling.
        """
        guesses = self._contenders(n)
        found, lock = [total for total, _ in top], threading.Lock()

        def attempt(task: slice) -> Ranked:
            # A floor just below the last place keeps ties, so thread timing changes no answer.
            with lock:
                floor = max(found[-1] - 1, -1) if len(found) == n else -1
            ranked = self._above(guesses[task], floor, min(n, task.stop - task.start))
            with lock:
                found[:] = sorted([*found, *(total for total, _ in ranked)], reverse=True)[:n]
            return ranked

        tasks = self._tasks(tried, len(guesses))
        self._above(guesses[:0], -1, 1)  # This compiles the search, so that no later step has to.
        yield tried, top, tried / len(guesses)
        with closing(self._map(attempt, tasks)) as results:
            for task, better in zip(tasks, results, strict=True):
                top = merged(top, better, n)
                yield task.stop, top, task.stop / len(guesses)

    def _contenders(self, n: int) -> Array:
        """The guesses that may be among the best `n`, in order of their bounds."""
        problem, rows = self._problem, self._rows(self._root)
        guesses = ranked_guesses(problem, rows, self._root.turn, 0, -1)[0]
        if n == 1:
            return guesses
        order = np.argsort(-self._bounds[: None if problem.probes else len(rows)], kind="stable")
        return order[(np.arange(len(order)) < problem.beam + 2 * n) | np.isin(order, guesses)]

    def _tasks(self, first: int, count: int) -> list[slice]:
        """Cut the guesses into tasks. The first are small, as good guesses take the longest."""
        threads = self._problem.table.size >= _CELLS_FOR_THREADS
        cuts = [first]
        while cuts[-1] < count:
            size = min(1 + cuts[-1] // 4, GUESSES_TOGETHER) if threads else count
            cuts.append(min(cuts[-1] + size, count))
        return [slice(*pair) for pair in itertools.pairwise(cuts)]

    def _map(
        self, attempt: Callable[[slice], Any], tasks: list[slice]
    ) -> Generator[Any, None, None]:
        """Run the tasks. If the caller fails or is interrupted, stop the kernels still running."""
        try:
            yield from thread_map(attempt, tasks) if len(tasks) > 1 else map(attempt, tasks)
        except BaseException:
            self._problem.stop[0] = True
            raise

    def _above(self, guesses: Array, floor: int, n: int) -> Ranked:
        """Total the guesses in order, dropping any that cannot beat `floor` or `n` earlier ones."""
        rows, turn = self._rows(self._root), self._root.turn
        totals = self._bounds[guesses]
        best_total(self._problem, rows, turn, guesses, totals, floor, np.full(n, floor))
        self._raise_if_cancelled()
        kept = totals >= 0
        return list(zip(totals[kept].tolist(), self._guesses[guesses[kept]].tolist(), strict=True))

    def _raise_if_cancelled(self) -> None:
        if self._problem.stop[0]:
            raise CancelledError

    def _rows(self, state: StateKey) -> Array:
        return np.sort(self._row_of[self._root.candidates.searchsorted(state.candidates)])
