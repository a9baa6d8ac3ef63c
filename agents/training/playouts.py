"""The exact value of each shortlisted guess when the policy plays on from it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wordguess.agents.policy.network import Weights, choose
from wordguess.agents.policy.shortlist import Shortlist, Shortlister
from wordguess.agents.splits import is_settled, marks_table, partition, settled_points
from wordguess.envs.dictionary import Dictionary
from wordguess.envs.jit import Array, as_int, kernel
from wordguess.envs.rules import WIN, points


@kernel
def _split(columns: Array, candidates: Array, guess: int, turn: int) -> tuple[int, Array, Array]:
    """The points that need no further decision, and the other parts as words and their spans."""
    table = marks_table(columns, candidates, np.full(1, guess, np.int32))
    grouped, edges = partition(table, np.arange(len(candidates)).astype(np.int32), as_int(0))
    spans = np.empty((len(edges), 2), np.int64)
    sure = count = 0
    for p in range(len(edges) - 1):
        size = as_int(edges[p + 1] - edges[p])
        if table[grouped[edges[p]], 0] == WIN:
            sure += points(turn)
        elif is_settled(turn + 1, size):
            sure += settled_points(turn + 1, size)
        else:
            spans[count, 0], spans[count, 1] = edges[p], edges[p + 1]
            count += 1
    return sure, candidates[grouped], spans[:count]


class Decision(NamedTuple):
    features: Array
    """float32 (guesses, FEATURES)."""
    shortfalls: Array
    """int64 (guesses,): the total points by which each guess is behind the shortlist's best."""
    candidates: int


@dataclass(eq=False, slots=True)
class _Node:
    packed: bytes
    turn: int
    shortlist: Shortlist
    outcomes: dict[int, tuple[int, list["_Node"]]] = field(default_factory=dict)


class Playouts:
    """The games of one initial. States are kept, so that valuing them again is quick."""

    def __init__(self, dictionary: Dictionary, initial: str, shortlister: Shortlister) -> None:
        self._dictionary, self._shortlister = dictionary, shortlister
        self._opening = dictionary.starting_with(initial).tobytes()
        self._nodes: dict[tuple[bytes, int], _Node] = {}

    def decisions(self, weights: Weights, rivals: int = 0) -> list[Decision]:
        """Each real decision that the policy reaches, also after the `rivals` best openings.

        An opening that the policy follows up badly looks worse than it is, and would stay so if
        its states were never learned.
        """
        totals: dict[_Node, int] = {}

        def total_of(node: _Node) -> int:
            if node not in totals:
                totals[node] = total_after(node, choose(weights, node.shortlist.features))
            return totals[node]

        def total_after(node: _Node, choice: int) -> int:
            sure, children = self._outcome(node, choice)
            return sure + sum(map(total_of, children))

        found: dict[_Node, Decision] = {}

        def visit(node: _Node, rivals: int) -> None:
            features = node.shortlist.features
            values = np.array([total_after(node, i) for i in range(len(features))])
            if values.min() < values.max():
                size = len(np.frombuffer(node.packed, np.int32))
                found[node] = Decision(features, values.max() - values, size)
            best = np.argsort(-values, kind="stable")[:rivals].tolist()
            for choice in sorted({choose(weights, features), *best}):
                for child in self._outcome(node, choice)[1]:
                    visit(child, 0)

        visit(self._node(self._opening, 0), rivals)
        return list(found.values())

    def _node(self, packed: bytes, turn: int) -> _Node:
        if (packed, turn) not in self._nodes:
            shortlist = self._shortlister.build(self._dictionary, packed, turn)
            self._nodes[packed, turn] = _Node(packed, turn, shortlist)
        return self._nodes[packed, turn]

    def _outcome(self, node: _Node, choice: int) -> tuple[int, list[_Node]]:
        if choice not in node.outcomes:
            candidates, guess = np.frombuffer(node.packed, np.int32), node.shortlist.guesses[choice]
            sure, words, spans = _split(self._dictionary.columns, candidates, guess, node.turn)
            children = [self._node(words[a:b].tobytes(), node.turn + 1) for a, b in spans.tolist()]
            node.outcomes[choice] = sure, children
        return node.outcomes[choice]
