"""Long work is a generator that yields wherever it would wait: a timer steps it, a script runs it to its end."""

import time
from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
Steps = Generator[None, None, T]
Json = dict[str, Any]


class Failure(Exception):
    """Work that cannot go on. The message is for the user and names the cause."""


def pause(seconds: float) -> Steps[None]:
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        yield


def finish(steps: Steps[T]) -> T:
    """Run the work to its end. This blocks, so it is for scripts only."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value
        time.sleep(0.002)
