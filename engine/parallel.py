"""The one thread pool. It pays off for work that releases the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_pool = ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="engine")


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`[work(item) for item in items]` on all cores.

    The caller works too and never waits for a thread that has not begun, so calls can nest or overlap.
    """
    waiting = deque(enumerate(items))
    results: dict[int, Result] = {}

    def drain() -> None:
        while True:
            try:
                index, item = waiting.popleft()
            except IndexError:
                return
            try:
                results[index] = work(item)
            except BaseException:
                waiting.clear()
                raise

    helpers = [_pool.submit(drain) for _ in range(min(CORES, len(waiting)) - 1)]
    try:
        drain()
    finally:
        begun = [helper for helper in helpers if not helper.cancel()]
        wait(begun)
    for helper in begun:
        helper.result()
    return [results[index] for index in range(len(results))]
