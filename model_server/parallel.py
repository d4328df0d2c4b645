"""Work spread over the processor's cores, in processes that never outlive this one."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import NoReturn, TypeVar

import psutil

from model_server.errors import Failure

MOST_WORKERS = 61  # Windows allows no more
WORKER_BYTES = 2**29
ITEMS_AHEAD = 2  # for each worker
CRASHED = "A worker process ended without an answer, perhaps for lack of memory. Close other programs, and try again."

Item = TypeVar("Item")
Result = TypeVar("Result")


def _give_up(item: object) -> NoReturn:
    raise Failure(CRASHED)


def spread(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    most_workers: int = MOST_WORKERS,
    on_crash: Callable[[Item], Result] = _give_up,
) -> Iterator[Result]:
    """Results in order. Items are taken only as workers come free, so memory stays flat.

    If a worker dies, each unfinished item is tried again alone. `on_crash` answers for one that kills its worker again.
    """
    workers = min(os.cpu_count() or 1, most_workers, max(psutil.virtual_memory().available // WORKER_BYTES, 1))
    remaining = iter(items)
    while True:
        unfinished: deque[Item] = deque()
        try:
            yield from _in_one_pool(work, remaining, workers, unfinished)
            return
        except BrokenProcessPool:
            for item in unfinished:
                yield _alone(work, item, on_crash)


def _in_one_pool(
    work: Callable[[Item], Result], items: Iterator[Item], workers: int, unfinished: deque[Item]
) -> Iterator[Result]:
    futures: deque[Future[Result]] = deque()

    def oldest_result() -> Result:
        result = futures.popleft().result()
        unfinished.popleft()
        return result

    with _pool(workers) as pool:
        for item in items:
            unfinished.append(item)
            futures.append(pool.submit(work, item))
            if len(futures) > ITEMS_AHEAD * workers:
                yield oldest_result()
        while futures:
            yield oldest_result()


def _alone(work: Callable[[Item], Result], item: Item, on_crash: Callable[[Item], Result]) -> Result:
    try:
        with _pool(1) as pool:
            return pool.submit(work, item).result()
    except BrokenProcessPool:
        return on_crash(item)


@contextmanager
def _pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_end_with_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """However the parent ends, even when it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
