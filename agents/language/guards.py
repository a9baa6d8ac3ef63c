"""Guards around a model's requests, which keep a server's faults out of the model's score."""

import math
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wordguess.envs.game.errors import log

Message = dict[str, str]

_LONG_CHAT = 2000
"""A chat of this many characters may not fit a small context. A terse game has about 1,300."""
_PADDING_BYTES = 64


class Gate:
    """Limits the requests that are sent at once, for a server at which they share one context.

    There is no limit until `narrow` is called.
    """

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
        """Halve the `limit` after a request failed under it. Returns `False` if it went alone."""
        with self._changed:
            crowd = int(min(limit, self._most))
            if 1 <= crowd // 2 < self._limit:
                self._limit = crowd // 2
                log.info(
                    f"The server's context is full, so requests now go {self._limit} at a time"
                )
        return crowd > 1


class DropDetector:
    """Finds out whether a server silently drops the start of a chat that outgrows its context.

    Ollama does. A falling count of tokens does not show it, as other servers count only the tokens
    that they have not cached, and a long reply can hide the fall. So a chat that is longer than any
    before is sent once more, with random padding at its start. No cache has that text, and so the
    count rises, unless the server has dropped the start.
    """

    def __init__(self, count_tokens: Callable[[list[Message]], int]) -> None:
        self._count_tokens, self._lock = count_tokens, threading.Lock()
        self._longest_whole = self._most_in_first_turn = 0
        self._counts, self._counts_whole_chats = set[int](), False

    def start_was_dropped(self, messages: list[Message], tokens: int) -> bool:
        """Whether the start of this chat was dropped, given the server's count of its `tokens`."""
        size = sum(len(str(message["content"])) for message in messages)
        with self._lock:
            self._counts.add(tokens)
            if all(message["role"] != "assistant" for message in messages):
                self._most_in_first_turn = max(self._most_in_first_turn, tokens)
                return False
            self._counts_whole_chats |= tokens > self._most_in_first_turn
            # Some servers make their counts up, and some count only the last message.
            can_tell = len(self._counts) > 1 and (self._counts_whole_chats or size >= _LONG_CHAT)
            if not (tokens and can_tell and size > self._longest_whole):
                return False
        if 0 < self._count_tokens(_padded(messages)) <= tokens:
            return True
        with self._lock:
            self._longest_whole = max(self._longest_whole, size)
        return False


def _padded(messages: list[Message]) -> list[Message]:
    """The chat with padding before its first turn. A system prompt is never dropped."""
    first = next(i for i, message in enumerate(messages) if message["role"] != "system")
    content = f"{secrets.token_hex(_PADDING_BYTES)}\n{messages[first]['content']}"
    return [*messages[:first], messages[first] | {"content": content}, *messages[first + 1 :]]


class FirstAnswer:
    """Tells whether a model has ever answered, which is what makes a refusal its own fault."""

    def __init__(self, answered: bool) -> None:
        self._changed = threading.Condition()
        self._answered, self._running = answered, 0

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Count a request as under way."""
        with self._changed:
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def note_answer(self) -> None:
        with self._changed:
            self._answered = True

    def has_come(self) -> bool:
        """Whether there has been an answer, or is one to any request that is still under way."""
        with self._changed:
            self._changed.wait_for(lambda: self._answered or not self._running)
            return self._answered
