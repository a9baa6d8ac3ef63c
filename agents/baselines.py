"""Agents that learn nothing."""

import functools
from collections.abc import Callable

import numpy as np

from wordguess.agents.measures.funnel import best_by_estimate, funnel
from wordguess.agents.measures.greedy import most_information, most_parts
from wordguess.agents.measures.playouts import play_out_funnel
from wordguess.agents.state import Key, State
from wordguess.envs.game.errors import require_between
from wordguess.envs.game.masks import DICTIONARY, allows_probes
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array

Heuristic = Callable[[Spec, Array, int, bool], int]
"""From the puzzle, the candidates, the turn and whether probes are allowed, to a guess."""


def _greedy(pick: Callable[[Spec, Array, Array], int]) -> Heuristic:
    def heuristic(spec: Spec, candidates: Array, turn: int, probes: bool) -> int:
        others = np.arange(spec.columns.shape[1] if probes else 0, dtype=np.int32)
        return pick(spec, candidates, np.concatenate([candidates, others]))  # Ties go first.

    return heuristic


def _best_by_deep_estimate(spec: Spec, candidates: Array, turn: int, probes: bool) -> int:
    return int(funnel(spec, candidates, turn, probes, True)[0][0])


def _best_by_play_out(spec: Spec, candidates: Array, turn: int, probes: bool) -> int:
    return int(play_out_funnel(spec, candidates, turn)[0][0])


BASELINES: dict[str, Heuristic] = {
    "entropy": _greedy(most_information),
    "parts": _greedy(most_parts),
    "lookahead": best_by_estimate,
    "deep": _best_by_deep_estimate,
    "playout": _best_by_play_out,
}


class Baseline:
    """Plays one of `BASELINES`, or the first candidate where nothing can do better."""

    deterministic = True

    def __init__(self, name: str, mask: str = DICTIONARY) -> None:
        self.mask = mask
        self._heuristic = BASELINES[name]
        self._probes = allows_probes(mask)

    def guess(self, state: State) -> str:
        if state.settled:
            return state.candidates[0]
        return state.dictionary.words[_apply(self._heuristic, self._probes, state.key)]


@functools.lru_cache(100_000)
def _apply(heuristic: Heuristic, probes: bool, key: Key) -> int:
    puzzle, packed, turn = key
    return heuristic(puzzle.spec, np.frombuffer(packed, np.int32), turn, probes)


class RandomAgent:
    """Plays a random candidate under either mask."""

    deterministic = False

    def __init__(self, mask: str = DICTIONARY, seed: int = 0) -> None:
        self.mask = mask
        require_between("the seed", seed, 0)
        # A stream of its own: the same seed also draws the targets.
        self._generator = np.random.default_rng(seed).spawn(1)[0]

    def guess(self, state: State) -> str:
        return state.dictionary.words[int(self._generator.choice(state.indices))]
