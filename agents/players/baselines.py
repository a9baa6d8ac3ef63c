"""The heuristics, and the random agent."""

from collections.abc import Callable, Hashable

import numpy as np
from lru import LRU

from wordguess.agents.features.shortlist import Shortlister
from wordguess.agents.measures.funnel import best_by_estimate, most_information, most_parts
from wordguess.agents.measures.playouts import MIXED_ROWS
from wordguess.agents.protocol import Player
from wordguess.envs.game.errors import require_whole
from wordguess.envs.game.puzzle import CONSISTENT, DICTIONARY
from wordguess.envs.game.rules import Rules
from wordguess.envs.kernels.feedback import Spec
from wordguess.envs.kernels.jit import Array
from wordguess.envs.state import State, StateKey

Heuristic = Callable[[StateKey, str], int]
"""A function from a state and a mask to its guess's dictionary index."""
_cache: "LRU[Hashable, str]" = LRU(50_000)


def _greedy(pick: Callable[[Spec, Array, Array], int]) -> Heuristic:
    def heuristic(key: StateKey, mask: str) -> int:
        # The candidates come first, so that they win ties.
        guesses = np.concatenate([key.puzzle.likeliest_first(key.candidates), key.probes(mask)])
        return pick(key.puzzle.spec, key.candidates, guesses)

    return heuristic


def _best_by_estimate(key: StateKey, mask: str) -> int:
    return best_by_estimate(key.puzzle.spec, key.candidates, key.turn, key.probes(mask))


def _best_by_deep_estimate(key: StateKey, mask: str) -> int:
    return int(Shortlister(mask, playout=False).cached(key).guesses[0])


def _best_by_play_out(key: StateKey, mask: str) -> int:
    return int(Shortlister(mask if key.puzzle.rules.hard else CONSISTENT).cached(key).guesses[0])


def _best_by_cautious_play_out(key: StateKey, mask: str) -> int:
    return int(Shortlister(mask, shortlist=MIXED_ROWS, mixed=True).cached(key).guesses[0])


BASELINES: dict[str, Heuristic] = {
    "entropy": _greedy(most_information),
    "parts": _greedy(most_parts),
    "lookahead": _best_by_estimate,
    "deep": _best_by_deep_estimate,
    "playout": _best_by_play_out,
    "cautious": _best_by_cautious_play_out,
}


def rival_of(shortlister: Shortlister, rules: Rules) -> str:
    """The one of `BASELINES` that a policy has to beat, as it ranks such shortlists by default."""
    if shortlister.mixed:
        return "cautious"
    return "deep" if shortlister.mask == DICTIONARY and not rules.hard else "playout"


class Baseline(Player):
    """Plays one of `BASELINES`, or the likeliest candidate where nothing can do better."""

    deterministic = repeatable = threaded = True
    can_forfeit = False

    def __init__(self, kind: str, mask: str | None = None) -> None:
        super().__init__(kind, mask)
        self._kind = kind

    def guess(self, state: State) -> str:
        if state.settled:
            return state.likeliest
        key = state.key
        if (guess := _cache.get(name := key.cached_as(self._kind, self.mask))) is None:
            guess = _cache[name] = state.dictionary.words[BASELINES[self._kind](key, self.mask)]
        return guess


class RandomAgent(Player):
    """Plays a candidate under either mask, drawn by its odds."""

    deterministic = can_forfeit = False

    def __init__(self, mask: str = DICTIONARY, seed: int = 0) -> None:
        super().__init__("random", usual_mask=mask)
        require_whole("the seed", seed, 0)
        # A separate random stream, as the same seed also draws the targets.
        self._generator = np.random.default_rng(seed).spawn(1)[0]

    def guess(self, state: State) -> str:
        return state.dictionary.words[int(state.puzzle.urn(state.indices).draw(self._generator))]
