"""The game tree of shortlisted guesses, which scores a policy exactly and values its choices."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wordguess.agents.features.encoding import typical_odds
from wordguess.agents.features.shortlist import LEAST_FALLBACK, NO_GUESSES, Shortlist, Shortlister
from wordguess.agents.measures.measures import Wins, split_state
from wordguess.agents.policy.network import Weights, choose_all, scores
from wordguess.agents.support.threads import thread_list
from wordguess.envs.game.puzzle import Puzzle
from wordguess.envs.game.rules import Score
from wordguess.envs.kernels.jit import Array
from wordguess.envs.starts import openings
from wordguess.envs.state import StateKey

_KEEP_STATES_UP_TO = 20_000
"""With more answers, only one opening's states are held at a time, to bound the memory."""
_CHECKED_UP_TO = 16
"""Only parts up to this size are checked for a candidate that tells all their words apart."""


class Lesson(NamedTuple):
    """A training example: the valued guesses of one decision, the policy's choice first."""

    features: Array
    """float32 (guesses, FEATURES)."""
    shortfalls: Array
    """(guesses,): how far each guess's total is behind the best one's, in typical steps of a
    word with the state's `typical_odds`."""
    candidates: int
    reached: bool
    """Whether the policy reaches this state, or would if it played the best known guesses."""


class _Outcome(NamedTuple):
    wins: Wins
    told_apart: int
    """The weight of the parts that need no decision, but are too large for the fallback."""
    children: list["_Node"]


@dataclass(eq=False, slots=True)
class _Node:
    key: StateKey
    size: int
    shortlist: Shortlist = NO_GUESSES
    outcomes: dict[int, _Outcome] = field(default_factory=dict)


Moves = dict[_Node, _Outcome]
Totals = dict[int, int]
"""Each valued guess's total points, by its shortlist position. The policy's choice is first."""


class GameTree:
    """One puzzle's states, expanded on demand and cached, so that scoring again is quick.

    With `shared`, shortlists come through the cache that the features environment uses.
    """

    def __init__(self, puzzle: Puzzle, shortlister: Shortlister, shared: bool = False) -> None:
        self.puzzle, self._fallback = puzzle, max(shortlister.fallback, LEAST_FALLBACK)
        self._make = shortlister.cached if shared else shortlister.build
        self._nodes: dict[StateKey, _Node] = {}

    def prepare_openings(self) -> None:
        """Make the shortlists of the openings and their children, unless there are too many."""
        if len(self.puzzle.answers) <= _KEEP_STATES_UP_TO:
            (roots,) = self._roots()
            self._prepare(roots)
            self._prepare(self._after({n: range(len(n.shortlist.guesses)) for n in roots}))

    def score(self, weights: Weights) -> tuple[Score, float]:
        """The policy's score over every answer, and the share of guesses that the fallback made.

        Both count each answer by its odds.
        """
        rules, weight = self.puzzle.rules, self.puzzle.weight_of(self.puzzle.answers)
        wins, asked = [0] * (rules.max_guesses + 2), 0
        for roots in self._roots():
            for node, outcome in self._play(roots, weights, ()).items():
                for turn, count in enumerate(outcome.wins, node.key.turn):
                    wins[turn] += count
                if node.size > self._fallback and rules.max_guesses > 1:
                    asked += node.key.weight + outcome.told_apart
        del wins[rules.max_guesses :]
        score = Score(rules, wins, weight - sum(wins))
        guesses_made = score.total_guesses - score.losses
        return score, 1 - asked / guesses_made

    def lessons(self, weights: Weights, rivals: int = 1, width: int | None = None) -> list[Lesson]:
        """A lesson for each decision that the policy reaches, or that good other guesses lead to.

        A guess that the policy follows up badly looks worse than it is, and would stay so if its
        states were never valued. So the `rivals` best openings are explored, and a third as many
        guesses at each later turn. A `width` keeps only so many of the policy's favourite guesses.
        """
        lessons, step = [], self.puzzle.rules.typical_step
        for level in self._roots():
            valued, reached = self._value(level, weights, rivals, width), set[_Node]()
            while level := [node for node in level if node in valued]:
                reached.update(level)
                level = self._after({node: _promising(valued[node], 1) for node in level})
            for node, by_guess in valued.items():
                totals = np.array([*by_guess.values()])
                if totals.min() < totals.max():
                    unit = typical_odds(self.puzzle.spec.odds[node.key.candidates])
                    shortfalls = (totals.max() - totals) / (step * unit)
                    features = node.shortlist.features[[*by_guess]]
                    lessons.append(Lesson(features, shortfalls, node.size, node in reached))
        return lessons

    def _value(
        self, level: list[_Node], weights: Weights, rivals: int, width: int | None
    ) -> dict[_Node, Totals]:
        """Value the guesses of the states that the policy's guesses and the best ones lead to.

        A guess is first valued by playing the policy out. Where that finds a better guess in a
        later state, the earlier states are valued again with it.
        """
        points = self.puzzle.spec.points.tolist()
        worth: dict[_Node, int] = {}
        valued: dict[_Node, Totals] = {}

        def total(turn: int, outcome: _Outcome) -> int:
            now, following, later = outcome.wins
            sure = now * points[turn] + following * points[turn + 1] + later * points[turn + 2]
            return sum(map(worth.__getitem__, outcome.children), sure)

        def totals(node: _Node, guesses: Iterable[int]) -> Totals:
            return {i: total(node.key.turn, node.outcomes[i]) for i in guesses}

        self._prepare(level)
        while level:
            liked = {node: _favourites(weights, node)[:width] for node in level}
            for node, outcome in reversed(self._play(self._after(liked), weights, worth).items()):
                worth[node] = total(node.key.turn, outcome)
            valued |= {node: totals(node, guesses) for node, guesses in liked.items()}
            level = self._after(
                {n: _promising(valued[n], max(rivals // 3**n.key.turn, 1)) for n in level}
            )
        for node in reversed(valued):
            valued[node] = totals(node, valued[node])
            worth[node] = max(valued[node].values())
        return valued

    def _play(self, level: list[_Node], weights: Weights, known: Container[_Node]) -> Moves:
        """The policy's moves from `level` down to the `known` states, with parents first."""
        moves: Moves = {}
        while level := [node for node in dict.fromkeys(level) if node not in known]:
            self._prepare(level)
            choices = choose_all(weights, [node.shortlist.features for node in level])
            outcomes = list(map(self._outcome, level, choices))
            moves.update(zip(level, outcomes, strict=True))
            level = [child for outcome in outcomes for child in outcome.children]
        return moves

    def _after(self, guesses: Mapping[_Node, Iterable[int]]) -> list[_Node]:
        """The states that follow each state's guesses, which are given as positions in its
        shortlist."""
        outcomes = (self._outcome(node, i) for node in guesses for i in guesses[node])
        return list({child: None for outcome in outcomes for child in outcome.children})

    def _roots(self) -> Iterator[list[_Node]]:
        if len(self.puzzle.answers) <= _KEEP_STATES_UP_TO:
            yield [self._node(state.key) for state in openings(self.puzzle)]
            return
        for state in openings(self.puzzle):
            yield [self._node(state.key)]
            self._nodes.clear()

    def _prepare(self, nodes: list[_Node]) -> None:
        """Make the shortlists that are missing, on all cores."""

        def make(node: _Node) -> None:
            node.shortlist = self._make(node.key)

        missing = [node for node in nodes if node.shortlist is NO_GUESSES]
        thread_list(make, sorted(missing, key=lambda node: -node.size))

    def _node(self, key: StateKey) -> _Node:
        return self._nodes.get(key) or self._nodes.setdefault(key, _Node(key, len(key.candidates)))

    def _outcome(self, node: _Node, choice: int) -> _Outcome:
        if choice not in node.outcomes:
            guess = int(node.shortlist.guesses[choice])
            wins, told_apart, parts = split_state(node.key, guess, _CHECKED_UP_TO, self._fallback)
            node.outcomes[choice] = _Outcome(wins, told_apart, list(map(self._node, parts)))
        return node.outcomes[choice]


def _favourites(weights: Weights, node: _Node) -> list[int]:
    """The positions of a state's shortlist, in the order of the policy's scores."""
    order: list[int] = np.argsort(-scores(weights, node.shortlist.features), kind="stable").tolist()
    return order


def _promising(totals: Totals, count: int) -> list[int]:
    """The policy's choice and the `count` best guesses. Ties go to those that it prefers."""
    return [next(iter(totals)), *sorted(totals, key=lambda i: -totals[i])[:count]]
