"""The one engine that prices moves, for values, rankings, rewards, reviews and reports.

A state is worth the total of its best guess, which `estimates.py` finds. Any other guess is worth
the sum of its parts, which are states in their turn. So a price depends on its move alone.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from lru import LRU

from wordguess.agents.solver.estimates import (
    EXACT_WORK,
    MOST_CANDIDATES,
    Effort,
    Found,
    effort_for,
    obvious,
    promising,
    search_state,
    split,
    unlisted_parts,
)
from wordguess.agents.solver.moves import Decision, Move, Valued
from wordguess.agents.solver.proofs import exact_ranking, proof
from wordguess.agents.solver.search import Search, merged, require_searchable
from wordguess.agents.support.display import Advance, Progress, scaled, track, unseen
from wordguess.agents.support.threads import thread_map
from wordguess.envs.game.puzzle import allows_probes, checked_mask
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State, StateKey

ALTERNATIVES = 3
"""How many of the best guesses a review or a report shows beside a move."""
_WORK_FOR_ANSWERS = 10 * EXACT_WORK
_KEPT_STATES = 300_000
_DECISIONS_TOGETHER = 256
_CANDIDATES_PER_TASK = 256

Result = TypeVar("Result")
Detail = TypeVar("Detail")
Question = tuple[StateKey, int]
"""A state, and how many of its best guesses to find."""
Word = int | str
"""A guess: its dictionary index, or its letters if the dictionary lacks it."""
Guess = tuple[StateKey, Word]


class Pricer:
    """Prices moves under one mask, and remembers the results. Threads may share an instance.

    `beam` is the width of the estimates. If it is `None`, every price is exact, whatever it takes.
    """

    def __init__(self, mask: str, beam: int | None) -> None:
        self.mask, self.beam, self._probes = checked_mask(mask), beam, allows_probes(mask)
        self._known: Any = LRU(_KEPT_STATES)

    def price(
        self,
        decisions: Iterable[Decision],
        shown: int = 1,
        advance: Advance = unseen,
        progress: Progress = False,
    ) -> dict[Decision, Move]:
        """Price the decisions on all cores. Each move lists up to `shown` of the best guesses.

        `advance` follows the pricing, and `progress` shows any proof that has to come first.
        """
        waiting, moves = list(dict.fromkeys(decisions)), dict[Decision, Move]()
        for rules in {state.rules for state, _ in waiting}:
            require_searchable(rules, self.beam)
        size = sum(len(state.packed) for state, _ in waiting)
        shown = min(shown, max((len(state.dictionary) for state, _ in waiting), default=1))
        for first in range(0, len(waiting), _DECISIONS_TOGETHER):
            some = waiting[first : first + _DECISIONS_TOGETHER]
            share = sum(len(state.packed) for state, _ in some) / size
            moves |= self._price(some, shown, scaled(advance, share), progress)
        return moves

    def ranking(
        self, state: State, n: int, progress: Progress = False
    ) -> tuple[list[Valued], bool]:
        """The best `n` of the guesses that the mask allows, and whether that is exact."""
        state.require_unfinished()
        require_searchable(state.rules, self.beam)
        n = min(n, len(state.dictionary))
        if n > 1 and (self.beam is None or state.settled):
            top = exact_ranking(state, self.mask, n, progress)
            return [Valued(total, state.dictionary.words[i]) for total, i in top], True
        with track(n > 1 and progress, "ranking guesses") as advance:
            move = self.price([(state, None)], n, advance, progress)[state, None]
        return list(move.top_totals), move.exact and n == 1

    def answers_first(self, state: State, top: Sequence[Valued]) -> list[Valued]:
        """As many guesses as `top` has, and as good, but with answers before obscure words.

        An answer is a word that people know, and that their game is sure to accept.
        """
        puzzle, words = state.puzzle, state.dictionary.words
        best = {guess: total for total, guess in top}
        has_obscure = any(guess not in puzzle.answer_list for guess in best)
        if has_obscure and (self.beam is None or self.ranking(state, 1)[1]):
            search, least = Search(state.key, self.mask), min(best.values())
            found = search.reaching(puzzle.answers, least, len(top), _WORK_FOR_ANSWERS)
            best |= {words[i]: total for total, i in found}
        order = sorted(best, key=lambda guess: (-best[guess], guess not in puzzle.answer_list))
        return [Valued(best[guess], guess) for guess in order[: len(top)]]

    def totals(self, state: State, words: Array, progress: Progress = False) -> Array:
        """The total after each of these legal guesses, which are dictionary indices."""
        state.require_unfinished()
        require_searchable(state.rules, self.beam)
        with track(progress, "valuing guesses") as advance:
            if self.beam is None or self.ranking(state, 1)[1]:
                # Exact totals do not depend on the method, so one search can serve all the words.
                wide = self._probes or not np.isin(words, state.indices).all()
                search = Search(state.key, self.mask, allowed=state.legal if wide else None)
                return search.totals(words, advance)
            decisions = [(state, state.dictionary.words[word]) for word in words.tolist()]
            moves = self.price(decisions, advance=advance)
        return np.array([moves[decision].total for decision in decisions])

    def uncapped(self, moves: Iterable[Move], advance: Advance) -> dict[Move, Move]:
        """Each move with the plain sum of its parts as its total, for working out unbiased luck.

        A priced move's total is capped at that of its own state. The sum is not, so the worth that
        a guess really reaches differs from its value by 0 on average, even if estimates are wrong.
        """
        asked = {m: (m.state.key, _word(m.state, m.guess)) if m.guess else None for m in moves}
        totals = self._sum_parts([*filter(None, dict.fromkeys(asked.values()))], advance)
        return {m: replace(m, total=totals[guess][0]) if guess else m for m, guess in asked.items()}

    def _effort(self, key: StateKey) -> Effort:
        return effort_for(key.puzzle, self._probes, self.beam)

    def _price(
        self, decisions: list[Decision], shown: int, advance: Advance, progress: Progress
    ) -> dict[Decision, Move]:
        keys = {state: state.key for state, _ in decisions}
        openings = self._openings([state for state in keys if not state.turn], progress)
        listing = [key for key in keys.values() if key.turn or len(openings[key].top) < shown]
        proven = openings if self.beam is None else {}
        searched = self._search_all([(k, shown) for k in listing], scaled(advance, 1 / 4), proven)
        found = {key: one for (key, _), one in searched.items()} | openings
        listed = {key: [word for _, word in one.top[:shown]] for key, one in found.items()}
        for key in openings.keys() & listing:
            listed[key] += [w for _, w in searched[key, shown].top if w not in listed[key]]

        asked = [(keys[s], _word(s, guess)) for s, guess in decisions if guess]
        asked += [(key, word) for key, words in listed.items() for word in words]
        others = [(key, word) for key, word in asked if word != listed[key][0]]
        totals = self._sum_parts(others, scaled(advance, 3 / 4))

        def priced(state: State, word: Word | None) -> tuple[int, bool]:
            """The total after a guess, or after giving up, and whether it is exact."""
            top, exact = found[keys[state]]
            most, best = top[0]
            if word is None or word == best:
                return (0 if word is None else most), exact
            total, parts_exact = totals[keys[state], word]
            # An estimate of a state can fall short of a guess in it, whose regret is then 0.
            if isinstance(word, int) and (
                self._probes or state.is_candidate(state.dictionary.words[word])
            ):
                total = min(total, most)
            return total, exact and parts_exact

        moves = {}
        for state, guess in decisions:
            words = state.dictionary
            top = [Valued(priced(state, i)[0], words.words[i]) for i in listed[keys[state]]]
            total, exact = priced(state, _word(state, guess) if guess else None)
            if guess and self._probes and guess not in words:  # It may beat every listed word.
                top.append(Valued(total, guess))
            top.sort(key=lambda valued: -valued.total)
            moves[state, guess] = Move(state, guess, total, tuple(top[:shown]), exact)
        return moves

    def _openings(self, states: list[State], progress: Progress) -> dict[StateKey, Found]:
        """The best guesses of openings, which get more care because every game begins in one."""
        found = {state.key: self._known.get(state.key.cached_as("opening")) for state in states}
        missing = [state for state in states if not found[state.key]]
        if self.beam is None:
            for state in missing:  # One proof at a time, as each needs every core and much memory.
                solution = proof(state, self.mask, progress)
                best = solution.total, state.dictionary.index[solution.opening]
                found[state.key] = Found([best], True)
            return found
        keys = [state.key for state in missing]
        questions = [(k, ALTERNATIVES if self._probes else self._effort(k).beam) for k in keys]
        for (key, n), (top, exact) in self._search_all(questions).items():
            # Searching each part alone is more accurate, so the best are priced again that way.
            again = self._summed(key, [] if exact else [word for _, word in top])
            found[key] = self._known[key.cached_as("opening")] = Found(merged(top, again, n), exact)
        return found

    def _summed(self, key: StateKey, words: list[int]) -> list[tuple[int, int]]:
        totals = self._sum_parts([(key, word) for word in words])
        return [(totals[key, word][0], word) for word in words]

    def _sum_parts(
        self, guesses: list[Guess], advance: Advance = unseen
    ) -> dict[Guess, tuple[int, bool]]:
        """Each guess's total over its parts, and whether all of those are exact."""
        totals = {(key, i): self._known.get(key.cached_as("after", i)) for key, i in guesses}
        missing = [guess for guess, total in totals.items() if total is None]

        def easy_parts(key: StateKey, word: Word) -> tuple[int, list[StateKey]]:
            if isinstance(word, str):
                return 0, unlisted_parts(key, word)
            # With a tenth of the work, a part is easy only if its search as a state would be exact.
            return split(key, word, self._probes, self._effort(key).exact_work // 10)

        splits = dict(self._on_all_cores(easy_parts, missing, unseen))
        found = self._search_all([(p, 1) for _, parts in splits.values() for p in parts], advance)
        for (key, word), (easy, parts) in splits.items():
            results = [found[part, 1] for part in parts]
            total = easy + sum(top[0][0] for top, _ in results)
            exact = all(exact for _, exact in results)
            totals[key, word] = self._known[key.cached_as("after", word)] = total, exact
        return totals

    def _search_all(
        self,
        questions: list[Question],
        advance: Advance = unseen,
        proven: dict[StateKey, Found] | None = None,
    ) -> dict[Question, Found]:
        """Answer the questions from memory, or else on all cores, the largest states first."""
        found, missing, stop = dict[Question, Found](), [], np.zeros(1, np.bool_)
        for key, n in dict.fromkeys(questions):
            if known := self._known.get(key.cached_as(n)) or obvious(key, n):
                found[key, n] = self._known[key.cached_as(n)] = known
            elif self.beam and len(key.candidates) > MOST_CANDIDATES:
                words = promising(key, max(n, ALTERNATIVES), self.mask)
                best, *others = merged([], self._summed(key, words[:ALTERNATIVES]), ALTERNATIVES)
                top = [best, *others, *self._summed(key, words[ALTERNATIVES:])]
                found[key, n] = self._known[key.cached_as(n)] = Found(top[:n], False)
            else:
                missing.append((key, n))

        def search(key: StateKey, n: int) -> Found:
            known = proven.get(key) if proven else None
            return search_state(key, n, mask=self.mask, beam=self.beam, stop=stop, proven=known)

        try:
            for (key, n), result in self._on_all_cores(search, missing, advance):
                found[key, n] = self._known[key.cached_as(n)] = result
                self._known[key.cached_as(1)] = Found(result.top[:1], result.exact)
        finally:
            stop[0] = True  # After an interrupt, this ends the searches that are still running.
        return found

    def _on_all_cores(
        self,
        function: Callable[[StateKey, Detail], Result],
        items: list[tuple[StateKey, Detail]],
        advance: Advance,
    ) -> Iterator[tuple[tuple[StateKey, Detail], Result]]:
        """Yield each item with its result, the largest states first. Small ones share a task."""
        tasks, sizes = list[list[tuple[StateKey, Detail]]](), list[int]()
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

        def run(task: list[tuple[StateKey, Detail]]) -> list[Result]:
            return [function(*item) for item in task]

        # A lone task runs on this thread, unless it is exact and so could block Ctrl-C for long.
        short = len(tasks) == 1 and self.beam is not None
        results = (run(task) for task in tasks) if short else thread_map(run, tasks)
        with closing(results):
            for task, size, found in zip(tasks, sizes, results, strict=True):
                yield from zip(task, found, strict=True)
                advance(size / total)


def _word(state: State, guess: str) -> Word:
    return state.dictionary.index.get(guess, guess)


pricer = functools.lru_cache(8)(Pricer)
"""The shared `Pricer` for a mask and a beam."""
