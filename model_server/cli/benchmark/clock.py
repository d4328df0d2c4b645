"""Timing, memory, and the cost that ours is held against."""

import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import TypeVar

import psutil
import torch

from model_server.evaluation.percentiles import MEDIAN, percentile

# The paper's configuration, drawing four plans that are padded to 100 corners each.
PAPER_WEIGHTS = 26_500_000
PAPER_WIDTH = 512
PAPER_TOKENS = 400
PAPER_STEPS = 1000
TIMED_STEPS = 5
PERCENTILES = {"median_ms": MEDIAN, "p95_ms": 95}
POLL_SECONDS = 0.02
KIB = 2**10
MIB = 2**20

Item = TypeVar("Item")


def seconds(action: Callable[[Item], object], items: Iterable[Item]) -> list[float]:
    """How long the action takes on each item."""
    times = []
    for item in items:
        start = time.perf_counter()
        action(item)
        times.append(time.perf_counter() - start)
    return times


def summary(times: Sequence[float], paper: float | None = None) -> dict[str, float]:
    """The number of cases, the slowest, and each percentile that there are enough cases for."""
    figures: dict[str, float] = {"cases": len(times)}
    for name, rank in PERCENTILES.items():
        if (value := percentile(times, rank)) is not None:
            figures[name] = round(1000 * value)
    figures["slowest_ms"] = round(1000 * max(times))
    if paper and (usual := percentile(times, MEDIAN)):
        figures["times_faster"] = round(paper / usual)
    return figures


def paper_seconds() -> float:
    """A floor under the paper's cost on this processor: its matrix products and nothing else."""
    matrices = list(torch.randn(PAPER_WEIGHTS // PAPER_WIDTH**2, PAPER_WIDTH, PAPER_WIDTH))
    tokens = torch.randn(PAPER_TOKENS, PAPER_WIDTH)
    one_product = median(seconds(tokens.mm, matrices * TIMED_STEPS))
    return PAPER_STEPS * len(matrices) * one_product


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
