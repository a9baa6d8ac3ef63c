"""Sending fewer requests at once to a server whose requests share one context."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wordguess.envs.game.errors import log


class Gate:
    """Lets any number of requests through at once, until `narrow` lowers that limit."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._limit, self._running, self._most = math.inf, 0, 0

    @contextmanager
    def passing(self) -> Iterator[float]:
        """Wait for room for one request. Yields the limit under which it is sent."""
        with self._changed:
            self._changed.wait_for(lambda: self._running < self._limit)
            self._running += 1
            self._most, limit = max(self._most, self._running), self._limit
        try:
            yield limit
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def narrow(self, limit: float) -> bool:
        """Halve the `limit` under which a request failed. Returns `False` if it was sent alone."""
        with self._changed:
            crowd = int(min(limit, self._most))
            if 1 <= crowd // 2 < self._limit:
                self._limit = crowd // 2
                log.info(
                    f"The server's context is full, so requests now go {self._limit} at a time"
                )
        return crowd > 1
