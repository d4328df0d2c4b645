"""Long work is a generator that yields wherever it would wait: a timer steps it, a script runs it to its end."""

import time
from collections.abc import Callable, Generator
from typing import Any, TypeVar

T = TypeVar("T")
Steps = Generator[None, None, T]
Json = dict[str, Any]
Progress = Callable[[float, str], None]  # the share that is done, and the stage in words


class Failure(Exception):
    """Work that cannot go on. The message is for the user and names the cause."""


def pause(seconds: float) -> Steps[None]:
    """Steps that take so long."""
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
