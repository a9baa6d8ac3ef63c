"""Where the vector environment's targets come from."""

import numpy as np
from gymnasium.utils import seeding

from wordguess.envs.game.puzzle import draw
from wordguess.envs.kernels.jit import Array, kernel

_DRAWN_AHEAD = 1000


class TargetStreams:
    """Draws each slot's targets, in the order that a single environment with its seed would."""

    def __init__(self, pool: Array, count: int) -> None:
        self._pool = pool
        self._streams: dict[int, tuple[np.random.Generator, int]] = {}
        self._drawn = np.zeros((_DRAWN_AHEAD, count), np.int32)
        self._used = np.full(count, _DRAWN_AHEAD)

    def stream(self, slot: int) -> tuple[np.random.Generator, int]:
        """A slot's generator and its seed. It is made lazily, so that unused copies differ."""
        if slot not in self._streams:
            self._streams[slot] = seeding.np_random()
        return self._streams[slot]

    def seed(self, slot: int, seed: int) -> None:
        self._streams[slot] = seeding.np_random(seed)
        self._used[slot] = _DRAWN_AHEAD

    def draw(self, flags: Array, targets: Array) -> None:
        """Put the flagged slots' next targets in `targets`."""
        for slot in _take(self._drawn, self._used, flags, targets):
            self._drawn[:, slot] = draw(self._pool, self.stream(slot)[0], _DRAWN_AHEAD)
            targets[slot], self._used[slot] = self._drawn[0, slot], 1


@kernel
def _take(drawn: Array, used: Array, flags: Array, targets: Array) -> list[int]:
    """Give each flagged slot its next pre-drawn target. Returns the slots that have none left."""
    empty = []
    for slot in range(len(flags)):
        if flags[slot] and used[slot] == _DRAWN_AHEAD:
            empty.append(slot)
        elif flags[slot]:
            targets[slot] = drawn[used[slot], slot]
            used[slot] += 1
    return empty
