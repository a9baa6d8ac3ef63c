"""The one rule that prices a move, for rewards, reviews, regret and the report.

A state is worth the total of its best guess. That is exact if the search ends within `EXACT_WORK`.
Otherwise it is estimated: by a beam with any word, and by play-outs with consistent words.
Any other guess is worth the sum of its parts, which are states in their turn.

Each state is searched from scratch on one thread, and its work is counted, not timed. So a price
depends neither on the machine nor on what was priced before.
"""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple, TypeVar

import numpy as np

from wordguess.agents.measures.counting import count_all_parts
from wordguess.agents.measures.playouts import play_out_totals
from wordguess.agents.solver.bounds import NO_LIMIT
from wordguess.agents.solver.moves import Decision, Move
from wordguess.agents.solver.parts import split
from wordguess.agents.solver.search import (
    MOST_TOLD_APART,
    Ranked,
    Search,
    merged,
    require_searchable,
    within_limit,
)
from wordguess.agents.solver.values import StateCache, Valued, proof
from wordguess.agents.support.progress import Advance, Progress
from wordguess.agents.support.threads import thread_map
from wordguess.envs.game.masks import allows_probes, checked_mask
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.points import is_settled
from wordguess.envs.state import State, StateKey

QUICK_BEAM = 20
ALTERNATIVES = 3
"""How many of the best guesses a review or a report shows beside a move."""
EXACT_WORK = 10**7
"""The work that an exact search gets in each state, in the unit of `bounds.spend`."""
WORK_PER_BEAM = 5 * 10**7
"""A beam gets this much work for each guess of its width. If that finds nothing, play-outs do."""
_KEPT_STATES = 300_000
_DECISIONS_TOGETHER = 256
_CANDIDATES_PER_TASK = 256


class Found(NamedTuple):
    """What the search of one state found."""

    top: Ranked
    exact: bool


Result = TypeVar("Result")
Question = tuple[StateKey, int]
"""A state, and how many of its best guesses to find."""


class Pricer:
    """Prices moves under one mask, and remembers the results. Threads may share an instance.

    `beam` is the width of the estimates. If it is `None`, every price is exact, whatever it takes.
    """

    def __init__(self, mask: str, beam: int | None) -> None:
        self.mask, self.beam, self._probes = checked_mask(mask), beam, allows_probes(mask)
        self._known = StateCache(_KEPT_STATES)

    def price(
        self,
        decisions: Iterable[Decision],
        shown: int = 1,
        advance: Advance = lambda share: None,
        progress: Progress = False,
    ) -> dict[Decision, Move]:
        """Price the decisions on all cores. Each move lists up to `shown` of the best guesses.

        `advance` follows the pricing, and `progress` shows any proof that has to come first.
        """
        waiting, moves = list(dict.fromkeys(decisions)), dict[Decision, Move]()
        for rules in {state.rules for state, _ in waiting}:
            require_searchable(rules, self.beam)
        size = sum(len(state.packed) for state, _ in waiting)
        for first in range(0, len(waiting), _DECISIONS_TOGETHER):
            some = waiting[first : first + _DECISIONS_TOGETHER]
            share = sum(len(state.packed) for state, _ in some) / size
            moves |= self._price(some, shown, _scaled(advance, share), progress)
        return moves

    def top(self, state: State, n: int) -> tuple[Valued, ...]:
        """The best guess of a state, and up to `n - 1` more good ones, the better first."""
        return self.price([(state, None)], n)[state, None].top_totals

    def mean_outcomes(
        self, decisions: Iterable[Decision], advance: Advance
    ) -> dict[Decision, float]:
        """For each decision, the mean worth of all the states that it can reach, a win included.

        Unlike `Move.value`, this is never cut down to the worth of the decision's own state. So
        what a guess really reaches differs from it by 0 on average, even if estimates are wrong.
        """
        asked = {(s, guess): (s.key, s.dictionary.index[guess]) for s, guess in decisions if guess}
        totals = self._sum_parts(list(dict.fromkeys(asked.values())), advance)
        return {(s, guess): totals[key][0] / len(s.indices) for (s, guess), key in asked.items()}

    def _price(
        self, decisions: list[Decision], shown: int, advance: Advance, progress: Progress
    ) -> dict[Decision, Move]:
        keys = {state: state.key for state, _ in decisions}
        found = self._search_openings([state for state in keys if not state.turn], progress)
        # An opening's search may have ranked enough guesses already.
        found |= {(key, shown): one for (key, _), one in found.items() if len(one.top) >= shown}
        questions = [(key, n) for key in keys.values() for n in (1, shown) if (key, n) not in found]
        found |= self._search_all(questions, _scaled(advance, 1 / 4))

        listed = {}
        for state, key in keys.items():
            ranked = [found[key, 1].top[0], *found[key, shown].top[:shown]]
            listed[state] = list(dict.fromkeys(word for _, word in ranked))[:shown]
        played = [(state, state.dictionary.index[guess]) for state, guess in decisions if guess]
        offered = [(state, word) for state, words in listed.items() for word in words]
        others = [
            (keys[state], word) for state, word in played + offered if word != listed[state][0]
        ]
        totals = self._sum_parts(others, _scaled(advance, 3 / 4))

        def priced(state: State, word: int | None) -> tuple[int, bool]:
            """The total after a guess, or after giving up, and whether it is exact."""
            top, exact = found[keys[state], 1]
            most, best = top[0]
            if word is None or word == best:
                return (0 if word is None else most), exact
            total, parts_exact = totals[keys[state], word]
            # An estimate of a state can fall short of a guess in it, whose regret is then 0.
            if self._probes or state.is_candidate(state.dictionary.words[word]):
                total = min(total, most)
            return total, exact and parts_exact

        moves = {}
        for state, guess in decisions:
            words = state.dictionary
            top = [Valued(priced(state, word)[0], words.words[word]) for word in listed[state]]
            top.sort(key=lambda valued: -valued.total)
            total, exact = priced(state, words.index[guess] if guess else None)
            moves[state, guess] = Move(state, guess, total, tuple(top), exact)
        return moves

    def _search_openings(self, states: list[State], progress: Progress) -> dict[Question, Found]:
        """The best guesses of openings, which get more care because every game begins in one."""
        found = {(state.key, 1): self._known.find(state.key, "opening") for state in states}
        missing = [state for state in states if not found[state.key, 1]]
        if self.beam is None:
            for state in missing:  # One proof at a time, as each needs every core and much memory.
                solution = proof(state, self.mask, progress)
                best = solution.total, state.dictionary.index[solution.opening]
                found[state.key, 1] = Found([best], True)
            return found
        # An estimate is too low by more than its parts' are, so the contenders are added up anew.
        n = ALTERNATIVES if self._probes else self.beam
        for (key, _), (top, exact) in self._search_all([(s.key, n) for s in missing]).items():
            totals = self._sum_parts([] if exact else [(key, word) for _, word in top])
            anew = [(total, word) for (_, word), (total, _) in totals.items()]
            found[key, 1] = self._known.put(key, "opening", Found(merged(top, anew, n), exact))
        return found

    def _sum_parts(
        self, guesses: list[tuple[StateKey, int]], advance: Advance = lambda share: None
    ) -> dict[tuple[StateKey, int], tuple[int, bool]]:
        """Each guess's total over its parts, and whether all of those are exact."""
        totals = {(key, word): self._known.find(key, ("after", word)) for key, word in guesses}
        missing = [guess for guess, total in totals.items() if total is None]
        # An easy part gets far less work than a state, so its own search is sure to be exact too.
        easy_parts = functools.partial(split, probes=self._probes, work=EXACT_WORK // 10)
        splits = dict(self._on_all_cores(easy_parts, missing, lambda share: None))
        found = self._search_all([(p, 1) for _, parts in splits.values() for p in parts], advance)
        for (key, word), (easy, parts) in splits.items():
            results = [found[part, 1] for part in parts]
            total = easy + sum(top[0][0] for top, _ in results)
            exact = all(exact for _, exact in results)
            totals[key, word] = self._known.put(key, ("after", word), (total, exact))
        return totals

    def _search_all(
        self, questions: list[Question], advance: Advance = lambda share: None
    ) -> dict[Question, Found]:
        """Answer the questions from memory, or else on all cores, the largest states first."""
        found, missing, stop = dict[Question, Found](), [], np.zeros(1, np.bool_)
        for question in dict.fromkeys(questions):
            if known := self._known.find(*question) or _obvious(*question):
                found[question] = known
            else:
                missing.append(question)
        try:
            search = functools.partial(self._search, stop=stop)
            for question, result in self._on_all_cores(search, missing, advance):
                found[question] = self._known.put(*question, result)
        finally:
            stop[0] = True  # After an interrupt, this ends the searches that are still running.
        return found

    def _search(self, key: StateKey, n: int, stop: Array) -> Found:
        """The rule itself: an exact search while its work lasts, and then an estimate."""
        if self.beam is None and n == 1:
            search = Search(key, self.mask, None, stop, only_best=True)
            return Found(*search.within(NO_LIMIT, n, None, []))
        beam, top = self.beam or QUICK_BEAM, Ranked()
        size = len(key.candidates)
        if within_limit(size, len(key.puzzle.dictionary) if self._probes else size):
            search = Search(key, self.mask, beam, stop, only_best=n == 1)
            top, ended = search.within(EXACT_WORK, n, None, top)
            if ended:
                return Found(top, True)
            if self._probes:
                top, _ = search.within(min(beam * WORK_PER_BEAM, NO_LIMIT), n, beam, top)
                if top:
                    return Found(top, False)
        totals, words = play_out_totals(
            key.puzzle.spec, key.candidates, key.turn, key.probes(self.mask), max(beam, n)
        )
        return Found(merged(top, zip(totals.tolist(), words.tolist(), strict=True), n), False)

    def _on_all_cores(
        self,
        function: Callable[[StateKey, int], Result],
        items: list[tuple[StateKey, int]],
        advance: Advance,
    ) -> Iterator[tuple[tuple[StateKey, int], Result]]:
        """Yield each item with its result, the largest states first. Small ones share a task."""
        tasks, sizes = list[list[tuple[StateKey, int]]](), list[int]()
        for item in sorted(items, key=lambda item: -len(item[0].packed)):
            if not tasks or sizes[-1] >= _CANDIDATES_PER_TASK:
                tasks.append([])
                sizes.append(0)
            tasks[-1].append(item)
            sizes[-1] += len(item[0].candidates)
        if not tasks:
            advance(1)
            return
        total = sum(sizes)

        def run(task: list[tuple[StateKey, int]]) -> list[Result]:
            return [function(*item) for item in task]

        # A lone task gains nothing from a thread, unless it may keep Ctrl-C waiting for long.
        short = len(tasks) == 1 and self.beam is not None
        results = (run(task) for task in tasks) if short else thread_map(run, tasks)
        with closing(results):
            for task, size, found in zip(tasks, sizes, results, strict=True):
                yield from zip(task, found, strict=True)
                advance(size / total)


pricer = functools.lru_cache(8)(Pricer)
"""The shared `Pricer` for a mask and a beam."""


def _obvious(key: StateKey, n: int) -> Found | None:
    """The answer if it needs no search: the state is settled, or a candidate tells all apart."""
    spec, candidates = key.puzzle.spec, key.candidates
    best = candidates[:n]
    if not is_settled(spec.points, key.turn, len(candidates)):
        if n > 1 or len(candidates) > MOST_TOLD_APART:
            return None
        candidates = candidates.copy()  # A read-only array would compile the kernel once more.
        best = candidates[count_all_parts(spec, candidates, candidates, 1) == len(candidates)][:1]
    now, then = spec.points[key.turn : key.turn + 2].tolist()
    top = [(now + (len(candidates) - 1) * then, word) for word in best.tolist()]
    return Found(top, True) if top else None


def _scaled(advance: Advance, factor: float) -> Advance:
    return lambda share: advance(share * factor)
