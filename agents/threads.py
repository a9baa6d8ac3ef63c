"""Running kernels on several cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on all cores, or `NUMBA_NUM_THREADS`. An interrupt does not wait for running items."""
    pool = ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def thread_list(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`list(thread_map(...))` for many quick items, which a task each would slow down."""
    if len(items) < 2:
        return list(map(function, items))
    results: dict[int, Result] = {}
    waiting = list(reversed(range(len(items))))

    def work(_: int) -> None:
        while True:
            try:
                i = waiting.pop()
            except IndexError:
                return
            results[i] = function(items[i])

    try:
        list(thread_map(work, range(min(numba.config.NUMBA_NUM_THREADS, len(items)))))
    finally:
        waiting.clear()
    return [results[i] for i in range(len(items))]
