"""Agents that learn nothing."""

import functools
from collections.abc import Callable

import numpy as np

from wordguess.agents.greedy import most_information, most_parts
from wordguess.agents.policy.funnel import best_by_estimate, funnel
from wordguess.agents.splits import is_settled
from wordguess.agents.state import State
from wordguess.envs.dictionary import Dictionary
from wordguess.envs.jit import Array
from wordguess.envs.masks import DICTIONARY, allows_probes

Rule = Callable[[Array, Array, int, bool], int]
"""From the letter columns, the candidates, the turn and whether probes are allowed, to a guess."""


def _greedy(pick: Callable[[Array, Array, Array], int]) -> Rule:
    def rule(columns: Array, candidates: Array, turn: int, probes: bool) -> int:
        others = np.arange(columns.shape[1] if probes else 0, dtype=np.int32)
        return pick(columns, candidates, np.concatenate([candidates, others]))  # Ties go first.

    return rule


def _best_by_deep_estimate(columns: Array, candidates: Array, turn: int, probes: bool) -> int:
    return int(funnel(columns, candidates, turn, probes, True)[0][0])


RULES: dict[str, Rule] = {
    "entropy": _greedy(most_information),
    "parts": _greedy(most_parts),
    "lookahead": best_by_estimate,
    "deep": _best_by_deep_estimate,
}


class RuleAgent:
    """Plays one of `RULES`, or the first candidate where nothing can do better."""

    def __init__(self, name: str, mask: str = DICTIONARY) -> None:
        self.mask = mask
        self._rule = RULES[name]
        self._probes = allows_probes(mask)

    def guess(self, state: State) -> str:
        if is_settled(state.turn, len(state.indices)):
            return state.candidates[0]
        return _apply(self._rule, self._probes, state.dictionary, state.packed, state.turn)


@functools.lru_cache(100_000)
def _apply(rule: Rule, probes: bool, dictionary: Dictionary, packed: bytes, turn: int) -> str:
    return dictionary.words[rule(dictionary.columns, np.frombuffer(packed, np.int32), turn, probes)]


class RandomAgent:
    """Plays a random candidate under either mask."""

    def __init__(self, mask: str = DICTIONARY, seed: int = 0) -> None:
        self.mask = mask
        # A stream of its own: the same seed also draws the targets.
        self._generator = np.random.default_rng(seed).spawn(1)[0]

    def guess(self, state: State) -> str:
        return state.dictionary.words[int(self._generator.choice(state.indices))]
