"""Timing, memory, and the cost that ours is held against."""

import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np
import psutil
import torch

# The paper's configuration: 26.5M weights of width 512, four plans padded to 100 corners, 1,000 steps.
PAPER_WEIGHTS, PAPER_WIDTH, PAPER_TOKENS, PAPER_STEPS = 26_500_000, 512, 400, 1000

Item = TypeVar("Item")


def seconds(action: Callable[[Item], object], items: Iterable[Item]) -> list[float]:
    times = []
    for item in items:
        start = time.perf_counter()
        action(item)
        times.append(time.perf_counter() - start)
    return times


def summary(times: Sequence[float], paper: float | None = None) -> dict[str, float]:
    median, slow = np.percentile(times, [50, 95])
    figures = {"median_ms": round(1000 * median), "p95_ms": round(1000 * slow)}
    return figures | ({"times_faster": round(paper / median)} if paper else {})


def paper_seconds() -> float:
    """A floor under the paper's cost on this processor: its matrix products and nothing else."""
    matrices = torch.randn(PAPER_WEIGHTS // PAPER_WIDTH**2, PAPER_WIDTH, PAPER_WIDTH)
    tokens = torch.randn(PAPER_TOKENS, PAPER_WIDTH)
    return PAPER_STEPS * len(matrices) * float(np.median(seconds(tokens.mm, [*matrices] * 5)))


def peak_mib(pid: int) -> int:
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].partition("kB")[0] or 0) >> 10
    memory = psutil.Process(pid).memory_info()
    return int(getattr(memory, "peak_wset", memory.rss)) >> 20  # macOS keeps no peak


def cold(command: Sequence[str], folder: Path) -> dict[str, float]:
    """One run of a command, with the peak memory of its largest process."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, psutil.Error):  # it may end meanwhile
                peak = max(peak, *(peak_mib(one.pid) for one in (process, *process.children())))
            time.sleep(0.02)
    return {"ms": round(1000 * (time.perf_counter() - start)), "peak_mib": peak, "exit_status": process.returncode}
