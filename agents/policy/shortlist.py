"""The guesses that the network chooses among."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordguess.agents.greedy import most_information
from wordguess.agents.policy.features import encode
from wordguess.agents.policy.funnel import funnel
from wordguess.agents.splits import is_settled
from wordguess.agents.state import State
from wordguess.envs.dictionary import Dictionary
from wordguess.envs.errors import InputError
from wordguess.envs.jit import Array
from wordguess.envs.masks import DICTIONARY, allows_probes

_CACHED_STATES = 40_000


class Shortlist(NamedTuple):
    guesses: Array
    """int32 (guesses,), indices into the dictionary, the best estimate first."""
    features: Array
    """float32 (guesses, FEATURES)."""


@dataclass(frozen=True)
class Shortlister:
    """Makes shortlists. One of a single guess leaves the network nothing to decide."""

    mask: str = DICTIONARY
    fallback: int = 2
    """With at most this many candidates, or one guess left, the entropy rule plays one."""
    lookahead: bool = True

    def __post_init__(self) -> None:
        allows_probes(self.mask)
        if self.fallback < 0:
            raise InputError(f"fallback must be at least 0, not {self.fallback}")

    def falls_back(self, state: State) -> bool:
        return len(state.indices) <= self.fallback or state.guesses_left == 1

    def guesses(self, state: State) -> Array:
        """The shortlist's guesses, without the cost of features where the choice is plain."""
        if is_settled(state.turn, len(state.indices)):
            return state.indices[:1]
        return self(state).guesses

    def __call__(self, state: State) -> Shortlist:
        """The shortlist, shared with other callers and so read-only."""
        return _cached(self, state.dictionary, state.packed, state.turn)

    def build(self, dictionary: Dictionary, packed: bytes, turn: int) -> Shortlist:
        """The shortlist, past the cache."""
        columns, indices = dictionary.columns, np.frombuffer(packed, np.int32)
        size = len(indices)
        offered = indices
        if is_settled(turn, size):
            offered = indices[:1]
        elif size <= self.fallback:
            at = np.searchsorted(indices, most_information(columns, indices, indices))
            offered = indices[at : at + 1]
        guesses, measures = funnel(columns, offered, turn, allows_probes(self.mask), self.lookahead)
        features = encode(measures, len(offered), turn)
        guesses.flags.writeable = features.flags.writeable = False
        return Shortlist(guesses, features)


_cached = functools.lru_cache(_CACHED_STATES)(Shortlister.build)
