"""The guesses that the network chooses among."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from lru import LRU

from wordguess.agents.features.encoding import FEATURES, encode
from wordguess.agents.measures.funnel import SHORTLIST, funnel, most_information
from wordguess.agents.measures.playouts import FINALISTS, mixed_funnel, play_out_funnel
from wordguess.agents.support.threads import thread_list
from wordguess.envs.game.errors import InputError, require_whole
from wordguess.envs.game.puzzle import CONSISTENT, DICTIONARY, allows_probes, checked_mask
from wordguess.envs.kernels.jit import Array
from wordguess.envs.kernels.points import is_settled
from wordguess.envs.state import State, StateKey

MOST_ROWS = 384
LEAST_FALLBACK = 2
"""With two candidates, the likelier is a best guess. So a lower `fallback` would change nothing."""
EARLIER_SETTINGS: dict[str, Any] = {
    "playout": False,
    "finalists": 40,
    "shortlist": 24,
    "mixed": False,
}
"""How shortlists were made before these settings existed, for stored files that lack them."""
_cache: "LRU[Hashable, Shortlist]" = LRU(30_000)
"""The latest shortlists, which take about 100 MiB at the usual width."""


class Shortlist(NamedTuple):
    guesses: Array
    """int32 (guesses,), indices into the dictionary, the best estimate first."""
    features: Array
    """float32 (guesses, FEATURES)."""


NO_GUESSES = Shortlist(np.empty(0, np.int32), np.empty((0, FEATURES), np.float32))


@dataclass(frozen=True)
class Shortlister:
    """Makes the shortlist of a state. A shortlist of one guess is played without the network."""

    mask: str = DICTIONARY
    fallback: int = LEAST_FALLBACK
    """With at most this many candidates, the entropy rule picks one of them as the only guess."""
    lookahead: bool = True
    playout: bool = True
    """Whether play-outs take the deep estimate's place, with consistent words or in hard mode."""
    finalists: int = FINALISTS
    """How many guesses get a wide play-out, and so can reach a shortlist of the usual width."""
    shortlist: int = SHORTLIST
    """The most guesses on a shortlist."""
    mixed: bool = False
    """Whether cautious play-outs rank the shortlist, and the deep estimate chooses half of it."""

    def __post_init__(self) -> None:
        checked_mask(self.mask)
        require_whole("`fallback=`", self.fallback, 0)
        require_whole("`finalists=`", self.finalists, 1)
        require_whole("`shortlist=`", self.shortlist, 1, MOST_ROWS)
        if self.mixed and not (self.lookahead and self.playout):
            raise InputError("`mixed=` draws on the look-ahead and the play-outs, so it needs both")

    def many(self, states: Sequence[State]) -> list[Shortlist]:
        """Each state's shortlist, made on all cores."""
        keys = [state.key for state in states]
        distinct = list(dict.fromkeys(keys))
        made = dict(zip(distinct, thread_list(self.cached, distinct), strict=True))
        return [made[key] for key in keys]

    def cached(self, key: StateKey) -> Shortlist:
        """A state's shortlist, which is shared with other callers and so read-only."""
        ranking = self.lookahead, self.mixed, self._finalists_in(key)
        settings = self.mask, self.fallback, self.shortlist, *ranking
        if (found := _cache.get(name := key.cached_as(settings))) is None:
            found = _cache[name] = self.build(key)
        return found

    def _finalists_in(self, key: StateKey) -> int:
        """How many guesses get a wide play-out, or 0 where no play-outs are made."""
        scarce_probes = key.puzzle.rules.hard or not allows_probes(self.mask)
        plays_out = self.mixed or (self.playout and self.lookahead and scarce_probes)
        return self.finalists if plays_out else 0

    def build(self, key: StateKey) -> Shortlist:
        """Compute a shortlist, bypassing the cache."""
        spec, rules, indices, turn = key.puzzle.spec, key.puzzle.rules, key.candidates, key.turn
        size = len(indices)
        offered = indices
        if is_settled(spec.points, turn, size):
            offered = key.puzzle.likeliest_first(indices)[:1]
        elif size <= self.fallback:
            guess = most_information(spec, indices, key.puzzle.likeliest_first(indices))
            at = np.searchsorted(indices, guess)
            offered = indices[at : at + 1]
        allowed = key.probes(self.mask if len(offered) > 1 else CONSISTENT)
        offered.flags.writeable = False  # A writable array would compile the kernels once more.
        if self._finalists_in(key):
            guesses, measures = (mixed_funnel if self.mixed else play_out_funnel)(
                spec, offered, turn, allowed, self.finalists, self.shortlist
            )
        else:
            guesses, measures = funnel(spec, offered, turn, allowed, self.lookahead, self.shortlist)
        features = encode(
            measures, spec.odds[offered], turn, rules.typical_points, rules.typical_step
        )
        guesses.flags.writeable = features.flags.writeable = False
        return Shortlist(guesses, features)
