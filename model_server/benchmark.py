"""`housediffusion bench`: time and memory of each feature through each interface, on diagrams that are new to it."""

import importlib.util
import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import psutil
import torch

from model_server.data import programmes
from model_server.data.diagrams import unseen_diagrams
from model_server.data.synthesis import synthesise
from model_server.diffusion.config import Config
from model_server.floorplan.diagram import Diagram
from model_server.generate import Generator
from model_server.local_server import COMMAND, LocalServer
from model_server.orders import Order
from model_server.training.trainer import Recipe, Trainer

# The paper's configuration: 26.5M weights of width 512, four plans padded to 100 corners, 1,000 steps.
PAPER_WEIGHTS, PAPER_WIDTH, PAPER_TOKENS, PAPER_STEPS = 26_500_000, 512, 400, 1000
DIAGRAM_SEED = 1

Item = TypeVar("Item")


def run_benchmark(repeats: int, weights: Path, device: str) -> dict[str, Any]:
    paper, generator = _paper_seconds(), Generator(weights, device)
    options = ["--weights", str(weights.absolute()), "--device", device]
    sets = {
        "flats": _diagrams(repeats, programmes.open_flat, programmes.hall_flat),
        "houses_and_levels": _diagrams(repeats, programmes.house, programmes.level),
        "large": _diagrams(max(repeats // 7, 1), programmes.keep),
    }
    report: dict[str, Any] = {"device": generator.device.type, "threads": torch.get_num_threads()}
    report["paper_seconds"] = round(paper, 1)
    ten_rooms = next(diagram for diagram in unseen_diagrams(programmes.house) if len(diagram.rooms) == 10)
    plan = generator.generate(Order(diagram=ten_rooms)).plans[0].as_json()
    with LocalServer(*options) as server:
        server.run(diagram=ten_rooms.as_json())
        for name, diagrams in sets.items():
            report[name] = {
                "in_process": _timings(lambda diagram: generator.generate(Order(diagram=diagram)), diagrams, paper),
                "http": _timings(lambda diagram: server.run(diagram=diagram.as_json()), diagrams, paper),
                "server_peak_mib": _peak_mib(server.process.pid),
            }
    report["command_line_seconds"] = _commands(ten_rooms, options)
    if importlib.util.find_spec("bpy"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as blender:
            report |= blender.submit(_inside_blender, plan).result()
    return report | _training(repeats, generator.device)


def _diagrams(count: int, *families: Any) -> list[Diagram]:
    return list(islice(unseen_diagrams(*families, seed=DIAGRAM_SEED), count))


def _seconds(action: Callable[[Item], object], items: Iterable[Item]) -> list[float]:
    times = []
    for item in items:
        start = time.perf_counter()
        action(item)
        times.append(time.perf_counter() - start)
    return times


def _timings(action: Callable[[Diagram], object], diagrams: list[Diagram], paper: float) -> dict[str, float]:
    median, slow = np.percentile(_seconds(action, diagrams), [50, 95])
    return {"median_ms": round(1000 * median), "p95_ms": round(1000 * slow), "times_faster": round(paper / median)}


def _paper_seconds() -> float:
    """A floor under the paper's cost on this processor: its matrix products and nothing else."""
    matrices = torch.randn(PAPER_WEIGHTS // PAPER_WIDTH**2, PAPER_WIDTH, PAPER_WIDTH)
    tokens = torch.randn(PAPER_TOKENS, PAPER_WIDTH)
    return PAPER_STEPS * len(matrices) * float(np.median(_seconds(tokens.mm, [*matrices] * 5)))


def _peak_mib(pid: int) -> int:
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) >> 10
    memory = psutil.Process(pid).memory_info()
    return int(getattr(memory, "peak_wset", memory.rss)) >> 20  # macOS keeps no peak


def _commands(diagram: Diagram, options: list[str]) -> dict[str, float]:
    commands = {
        "import_torch": [sys.executable, "-c", "import torch"],
        "help": [*COMMAND, "--help"],
        "generate": [*COMMAND, "generate", "home.json", *options],
    }
    if importlib.util.find_spec("bpy"):
        commands["build"] = [*COMMAND, "build", "out/home-1.json", "--out", "home.glb"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "home.json").write_text(json.dumps(diagram.as_json()), encoding="utf-8")
        times = _seconds(
            lambda words: subprocess.run(words, cwd=folder, capture_output=True, check=True), commands.values()
        )
    return {name: round(seconds, 2) for name, seconds in zip(commands, times, strict=True)}


def _inside_blender(plan: dict[str, Any]) -> dict[str, Any]:
    import bpy  # noqa: F401  (it makes Blender's other modules importable)

    from housediffusion_blender.editor import benchmark as editor
    from housediffusion_blender.house import benchmark as house

    return {"house": house.measure(plan), "editor": editor.measure()}


def _training(repeats: int, device: torch.device) -> dict[str, float]:
    examples = [synthesise(seed) for seed in range(10 * repeats)]  # this also compiles the layout methods
    corpus = np.mean(_seconds(synthesise, range(10 * repeats, 20 * repeats)))
    trainer = Trainer(examples, Config(), Recipe(steps=100), device)
    step = np.median(_seconds(lambda _: trainer.advance(), range(5)))
    return {"corpus_ms_per_plan": round(1000 * float(corpus), 1), "training_ms_per_step": round(1000 * float(step))}
