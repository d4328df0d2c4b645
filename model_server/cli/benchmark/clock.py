"""Timing and memory."""

import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

from model_server.evaluation.percentiles import MEDIAN, percentile

PERCENTILES = {"median_ms": MEDIAN, "p95_ms": 95}
POLL_SECONDS = 0.02
KIB = 2**10
MIB = 2**20

Item = TypeVar("Item")


def seconds(
    action: Callable[[Item], object], items: Iterable[Item], clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """How long the action takes on each item."""
    times = []
    for item in items:
        start = clock()
        action(item)
        times.append(clock() - start)
    return times


def summary(times: Sequence[float], paper: float | None = None) -> dict[str, float]:
    """The number of cases, the slowest, and each percentile that there are enough cases for."""
    figures: dict[str, float] = {"cases": len(times)}
    for name, rank in PERCENTILES.items():
        if (value := percentile(times, rank)) is not None:
            figures[name] = round(1000 * value, 1)
    figures["slowest_ms"] = round(1000 * max(times), 1)
    if paper and (usual := percentile(times, MEDIAN)):
        figures["times_faster"] = round(paper / usual)
    return figures


def peak_mib(pid: int) -> int:
    """The most memory that a process has held. macOS keeps no peak, so there it is what it holds now."""
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        kibibytes = status.read_text().partition("VmHWM:")[2].partition("kB")[0]
        return int(kibibytes or 0) // KIB  # a process that has ended has no such line
    memory = psutil.Process(pid).memory_info()
    return int(getattr(memory, "peak_wset", memory.rss)) // MIB


def cold(command: Sequence[str], folder: Path) -> dict[str, float]:
    """One run of a command, with the peak memory of its largest process."""
    peak = 0
    start = time.perf_counter()
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, psutil.Error):  # it may end meanwhile
                peak = max(peak, *(peak_mib(one.pid) for one in (process, *process.children())))
            time.sleep(POLL_SECONDS)
    return {"ms": round(1000 * (time.perf_counter() - start)), "peak_mib": peak, "exit_status": process.returncode}
