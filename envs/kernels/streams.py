"""Where the vector environment's targets come from."""

from typing import Any

import numpy as np
from gymnasium.utils import seeding

from wordguess.envs.game.odds import Urn
from wordguess.envs.kernels.jit import Array, kernel

_DRAWN_AHEAD = 1000


class TargetStreams:
    """Draws each slot's targets, in the order that a single environment with its seed would."""

    def __init__(self, pool: Urn, count: int) -> None:
        self._pool = pool
        self._streams: dict[int, tuple[np.random.Generator, int]] = {}
        self._drawn = np.zeros((_DRAWN_AHEAD, count), np.int32)
        self._used = np.full(count, _DRAWN_AHEAD)
        self._before: dict[int, Any] = {}
        """The state of each slot's generator before it drew ahead."""

    def stream(self, slot: int) -> tuple[np.random.Generator, int]:
        """A slot's generator and seed, made on first use so that earlier copies get their own."""
        if slot not in self._streams:
            self._streams[slot] = seeding.np_random()
        return self._streams[slot]

    def seed(self, slot: int, seed: int) -> None:
        self._streams[slot] = seeding.np_random(seed)
        self._used[slot] = _DRAWN_AHEAD

    def draw(self, flags: Array, targets: Array) -> None:
        """Put the flagged slots' next targets in `targets`."""
        for slot in _take(self._drawn, self._used, flags, targets):
            generator = self.stream(slot)[0]
            self._before[slot] = generator.bit_generator.state
            self._drawn[:, slot] = self._pool.draw(generator, _DRAWN_AHEAD)
            targets[slot], self._used[slot] = self._drawn[0, slot], 1

    def draw_from(self, pool: Urn, slot: int) -> int:
        """Draw a slot's next target from another pool, after undoing the unused early draws."""
        if len(pool) == 1:  # Such a draw takes nothing from the generator.
            return int(pool.words[0])
        generator = self.stream(slot)[0]
        if self._used[slot] < _DRAWN_AHEAD:
            generator.bit_generator.state = self._before[slot]
            self._pool.draw(generator, self._used[slot])
            self._used[slot] = _DRAWN_AHEAD
        return int(pool.draw(generator))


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
