"""The benchmark's parts."""

import importlib.util
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch

from model_server.cli.benchmark.cases import diagrams_by_feature, dragged
from model_server.cli.benchmark.clock import cold, paper_seconds, peak_mib, seconds, summary
from model_server.corpus import programmes
from model_server.corpus.diagrams import unseen_diagrams
from model_server.corpus.synthesis import synthesise
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.plan import Plan
from model_server.pipeline.generate import Generator
from model_server.pipeline.requests import Request
from model_server.service.local_server import COMMAND, LocalServer
from model_server.training.process_group import ProcessGroup
from model_server.training.recipes import CONFIGURATIONS
from model_server.training.trainer import Trainer

Figures = dict[str, Any]


def run_benchmark(parts: list[str], repeats: int, weights: Path, device: str) -> Figures:
    paper, generator = paper_seconds(), Generator(weights, device)
    options = ["--weights", str(weights.absolute()), "--device", device]
    features, plans = diagrams_by_feature(generator, repeats)
    ten_rooms = next(diagram for diagram in unseen_diagrams(programmes.house) if len(diagram.rooms) == 10)
    house = generator.generate(Request(diagram=ten_rooms)).plans[0].as_json()
    measures = {
        "http": lambda: _http(features, plans, options, paper),
        "commands": lambda: _commands(features, house, options, 10 * repeats),
        "blender": lambda: _blender(house, options),
        "training": lambda: _training(repeats, generator.device),
    }
    machine = {"device": generator.device.type, "threads": torch.get_num_threads(), "paper_seconds": round(paper, 1)}
    return machine | {part: measures[part]() for part in parts or measures}


def _http(features: dict[str, list[Diagram]], plans: list[Plan], options: list[str], paper: float) -> Figures:
    """Four plans from a warm server. Its peak memory is the highest so far."""
    report: Figures = {}
    with LocalServer(*options) as server:

        def measure(name: str, orders: list[Request]) -> None:
            jobs: list[Figures] = []
            times = seconds(lambda body: jobs.append(server.run(**body)), [request.as_json() for request in orders])
            drawn = sum(plan["source"]["method"] == "model" for job in jobs for plan in job["plans"])
            share = round(drawn / sum(request.count for request in orders), 2)
            report[name] = summary(times, paper) | {"drawn_by_model": share, "peak_mib": peak_mib(server.process.pid)}

        measure("cold_start", [Request(diagram=features["flats"][0])])
        measure("live", [dragged(plan) for plan in plans])
        measure("like", [Request(diagram=plan.bare_diagram(), like=plan) for plan in plans[::2]])
        for name, diagrams in features.items():
            measure(name, [Request(diagram=diagram) for diagram in diagrams])
        grabs = [(plan, plan.rooms[0].polygon[0]) for plan in plans]
        edits = [
            {"plan": plan.as_json(), "what": "wall", "grab": (x, y), "to": (x + 0.4, y + 0.4)} for plan, (x, y) in grabs
        ]
        report["edit"] = summary(seconds(lambda edit: server.call("POST", "/v1/edits", edit), edits))
    return report


def _commands(features: dict[str, list[Diagram]], house: Figures, options: list[str], bulk: int) -> Figures:
    """Each in a new process, on the first diagram of its feature."""
    generate = [*COMMAND, "generate", *options]
    commands = {
        "import_torch": [sys.executable, "-c", "import torch"],
        "help": [*COMMAND, "--help"],
        "refusal": [*generate, "missing.json"],
        **{name: [*generate, f"{name}.json"] for name in features if not name.endswith("_rooms")},
        f"bulk_{bulk}": [*generate, "flats.json", "--count", str(bulk)],
    }
    for ending in ("glb", "fbx", "obj", "blend") if importlib.util.find_spec("bpy") else ():
        commands[f"build_{ending}"] = [*COMMAND, "build", "house.json", "--out", f"house.{ending}"]
    with tempfile.TemporaryDirectory() as folder:
        for name, document in {"house": house, **{name: some[0].as_json() for name, some in features.items()}}.items():
            Path(folder, f"{name}.json").write_text(json.dumps(document), encoding="utf-8")
        return {name: cold(command, Path(folder)) for name, command in commands.items()}


def _blender(house: Figures, options: list[str]) -> Figures | None:
    if not importlib.util.find_spec("bpy"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        plan, report = Path(folder, "plan.json"), Path(folder, "report.json")
        plan.write_text(json.dumps(house))
        command = [sys.executable, "-m", "model_server.cli.benchmark.in_blender", str(plan), str(report), *options]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=600)
        return dict(json.loads(report.read_bytes()))


def _training(repeats: int, device: torch.device) -> Figures:
    examples = [synthesise(seed) for seed in range(10 * repeats)]  # this also compiles the layout methods
    trainer = Trainer(examples, *CONFIGURATIONS["standard"], ProcessGroup(device))
    return {
        "corpus_plan": summary(seconds(synthesise, range(10 * repeats, 20 * repeats))),
        "step": summary(seconds(lambda _: trainer.advance(), range(max(repeats // 2, 2)))),
    }
