"""The states that shortlists lead to: a policy's exact score, and the value of its every choice."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wordguess.agents.measures.counting import hint_of, marks_table, partition, spelling_of
from wordguess.agents.measures.points import is_settled
from wordguess.agents.policy.network import Weights, choose
from wordguess.agents.policy.shortlist import LEAST_FALLBACK, Shortlist, Shortlister
from wordguess.agents.state import openings
from wordguess.agents.threads import thread_map
from wordguess.envs.game.marks import WIN
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array, as_int, kernel

_KEEP_STATES_UP_TO = 20_000
"""With more answers, only one opening's states are held at a time, to bound the memory."""

Wins = tuple[int, int, int]
"""The wins that need no further decision: with this guess, the next, and the one after."""


@kernel
def _split(spec: Spec, candidates: Array, guess: int, turn: int) -> tuple[Wins, Array, Array]:
    """The sure wins, and the parts that need a decision, as words and their spans with hints."""
    word = np.full(1, guess, np.int32)
    table, spelling = marks_table(spec, candidates, word), spelling_of(spec, word, spec.hard)
    grouped, edges = partition(table, np.arange(len(candidates)).astype(np.int32), as_int(0))
    spans = np.empty((len(edges), 3), np.int64)
    now = following = later = count = 0
    for p in range(len(edges) - 1):
        size = as_int(edges[p + 1] - edges[p])
        if table[grouped[edges[p]], 0] == WIN:
            now += 1
        elif is_settled(spec.points, turn + 1, size):
            following, later = following + 1, later + size - 1
        else:
            spans[count, 0], spans[count, 1] = edges[p], edges[p + 1]
            spans[count, 2] = hint_of(table, spelling, grouped[edges[p]], as_int(0))
            count += 1
    return (now, following, later), candidates[grouped], spans[:count]


class Lesson(NamedTuple):
    """A decision whose guesses have been valued."""

    features: Array
    """float32 (guesses, FEATURES)."""
    shortfalls: Array
    """(guesses,): how far each guess's total is behind the shortlist's best, in typical steps."""
    candidates: int


class Score(NamedTuple):
    wins: list[int]
    losses: int
    mean: float
    fallback_share: float
    """Of all guesses, those that the entropy rule played."""

    @property
    def mean_guesses(self) -> float:
        """A loss counts as one guess more than the rules allow."""
        outcomes = [*self.wins, self.losses]
        return sum(turn * count for turn, count in enumerate(outcomes, 1)) / sum(outcomes)


@dataclass(eq=False, slots=True)
class _Node:
    candidates: Array
    turn: int
    hint: int
    shortlist: Shortlist | None = None
    outcomes: dict[int, tuple[Wins, list["_Node"]]] = field(default_factory=dict)


class GameTree:
    """One puzzle's states, found as they are needed and kept, so that asking again is quick.

    Threads may find a state twice, and find the same. With `shared`, shortlists come through the
    cache that the features environment uses.
    """

    def __init__(self, puzzle: Puzzle, shortlister: Shortlister, shared: bool = False) -> None:
        self.puzzle, self._shortlister = puzzle, shortlister
        self._make = shortlister.cached if shared else shortlister.build
        self._nodes: dict[tuple[bytes, int, int], _Node] = {}

    def prepare_openings(self) -> None:
        """Make the shortlists after every opening, on all cores, if they can be kept."""
        if len(self.puzzle.answers) <= _KEEP_STATES_UP_TO:
            (roots,) = self._roots()
            self._prepare(roots)
            pairs = [(root, i) for root in roots for i in range(len(self._features(root)))]
            self._prepare(list({part for pair in pairs for part in self._outcome(*pair)[1]}))

    def score(self, weights: Weights) -> Score:
        """The policy's result over every answer."""
        rules, words = self.puzzle.rules, len(self.puzzle.answers)
        fallback = max(self._shortlister.fallback, LEAST_FALLBACK)
        wins, asked = [0] * (rules.max_guesses + 2), 0
        for level in self._roots():
            while level:
                self._prepare(level)
                following = []
                for node in level:
                    sure, children = self._outcome(node, choose(weights, self._features(node)))
                    for turn, count in enumerate(sure, node.turn):
                        wins[turn] += count
                    if len(node.candidates) > fallback and rules.max_guesses > 1:
                        asked += len(node.candidates)
                    following += children
                level = following
        del wins[rules.max_guesses :]
        losses = words - sum(wins)
        guesses = sum(turn * n for turn, n in enumerate(wins, 1)) + losses * rules.max_guesses
        return Score(wins, losses, float(np.dot(wins, rules.points)) / words, 1 - asked / guesses)

    def decisions(self, weights: Weights, rivals: int = 0) -> list[Lesson]:
        """Each real decision that the policy reaches, also after the `rivals` best openings.

        An opening that the policy follows up badly looks worse than it is, and would stay so if
        its states were never learned.
        """
        return [found for roots in self._roots() for found in self._below(roots, weights, rivals)]

    def _below(self, level: list[_Node], weights: Weights, rivals: int) -> Iterator[Lesson]:
        points, step = self.puzzle.spec.points.tolist(), self.puzzle.rules.typical_step
        totals: dict[_Node, int] = {}

        def total_of(node: _Node) -> int:
            if node not in totals:
                totals[node] = total_after(node, choose(weights, self._features(node)))
            return totals[node]

        def total_after(node: _Node, choice: int) -> int:
            (now, following, later), children = self._outcome(node, choice)
            first, second, third = points[node.turn : node.turn + 3]
            sure: int = now * first + following * second + later * third
            return sure + sum(map(total_of, children))

        def values_of(node: _Node) -> list[int]:
            return [total_after(node, i) for i in range(len(self._features(node)))]

        # A puzzle may have only one opening, so there the threads share its guesses.
        self._prepare(level)
        pairs = [(root, i) for root in level for i in range(len(self._features(root)))]
        list(thread_map(lambda pair: total_after(*pair), pairs))
        while level:
            following: dict[_Node, None] = {}
            for node, listed in zip(level, thread_map(values_of, level), strict=True):
                features, values = self._features(node), np.array(listed)
                if values.min() < values.max():
                    yield Lesson(features, (values.max() - values) / step, len(node.candidates))
                best = np.argsort(-values, kind="stable")[: 0 if node.turn else rivals].tolist()
                for choice in sorted({choose(weights, features), *best}):
                    following |= dict.fromkeys(self._outcome(node, choice)[1])
            level = list(following)

    def _roots(self) -> Iterator[list[_Node]]:
        if len(self.puzzle.answers) <= _KEEP_STATES_UP_TO:
            yield [self._node(state.packed, 0) for state in openings(self.puzzle)]
            return
        for state in openings(self.puzzle):
            yield [self._node(state.packed, 0)]
            self._nodes.clear()

    def _prepare(self, nodes: list[_Node]) -> None:
        """Make the shortlists that are missing, on all cores."""
        missing = [node for node in nodes if node.shortlist is None]
        list(thread_map(self._shortlist, sorted(missing, key=lambda node: -len(node.candidates))))

    def _node(self, packed: bytes, turn: int, hint: int = 0) -> _Node:
        node = _Node(np.frombuffer(packed, np.int32), turn, hint)
        return self._nodes.setdefault((packed, turn, hint), node)

    def _shortlist(self, node: _Node) -> Shortlist:
        if node.shortlist is None:
            node.shortlist = self._make(
                (self.puzzle, node.candidates.tobytes(), node.turn, node.hint)
            )
        return node.shortlist

    def _features(self, node: _Node) -> Array:
        return self._shortlist(node).features

    def _outcome(self, node: _Node, choice: int) -> tuple[Wins, list[_Node]]:
        if choice not in node.outcomes:
            guess = self._shortlist(node).guesses[choice]
            sure, words, spans = _split(self.puzzle.spec, node.candidates, guess, node.turn)
            children = [
                self._node(words[a:b].tobytes(), node.turn + 1, hint)
                for a, b, hint in spans.tolist()
            ]
            node.outcomes[choice] = sure, children
        return node.outcomes[choice]
