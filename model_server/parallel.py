"""Work spread over the processor's cores."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

import psutil

MOST_WORKERS = 61  # Windows allows no more

Item = TypeVar("Item")
Result = TypeVar("Result")


def spread(work: Callable[[Item], Result], items: Iterable[Item], most_workers: int | None = None) -> Iterator[Result]:
    """Results in order. Items are taken only as workers come free, so memory stays flat."""
    workers = min(os.cpu_count() or 1, most_workers or MOST_WORKERS, max(psutil.virtual_memory().available >> 29, 1))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
