"""Running kernels on several cores."""

import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba

_NAME = "wordguess"

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result, None, None]:
    """`map` on all cores, or `NUMBA_NUM_THREADS`. An interrupt does not wait for running items.

    Called from one of this module's threads, it starts no more, as the cores are already busy.
    """
    if threading.current_thread().name.startswith(_NAME):
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS, _NAME)
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def thread_list(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """A faster `list(thread_map(...))` for many quick items, with one task for each thread."""
    if len(items) < 2:
        return list(map(function, items))
    results, waiting = dict[int, Result](), iter(range(len(items)))

    def work(_: int) -> None:
        for i in waiting:  # The threads share this iterator, so each item is taken once.
            results[i] = function(items[i])

    try:
        list(thread_map(work, range(min(numba.config.NUMBA_NUM_THREADS, len(items)))))
    finally:
        list(waiting)  # After a failure, this leaves the other threads nothing more to take.
    return [results[i] for i in range(len(items))]


def in_background(function: Callable[[], object]) -> None:
    """Call a function on one thread of its own, which does not keep the program from ending."""
    threading.Thread(target=function, name=_NAME, daemon=True).start()
