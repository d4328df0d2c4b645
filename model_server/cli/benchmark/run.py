"""The benchmark's parts."""

import json
import subprocess
import sys
import tempfile
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch

from model_server.cli.benchmark import cases
from model_server.cli.benchmark.clock import cold, peak_mib, seconds, summary
from model_server.cli.benchmark.paper import paper_seconds
from model_server.errors import Failure
from model_server.floorplan.plan import Plan
from model_server.pipeline.generate import Generator
from model_server.pipeline.requests import Request
from model_server.service.local_server import COMMAND, LocalServer

# A part's module, and the extra that has it.
EXTRAS = {"blender": ("bpy", "blender"), "streets": ("bpy", "blender"), "training": ("numba", "train")}
COLD_COUNT = 4
PLANS_PER_REPEAT = 10  # in the bulk run, and for the corpus
STREET_SIZES = (1, 10)  # buildings for each repeat
BUILD_FORMATS = ("glb", "fbx", "obj", "blend")
MOST_BLENDER_SECONDS = 120  # for each repeat

Figures = dict[str, Any]


def run_benchmark(parts: list[str], repeats: int, weights: Path, device: str) -> Figures:
    """Figures for the parts that are named, or else for all that are installed."""
    for part in parts:
        if cure := _missing_extra(part):
            raise Failure(cure)
    # Loading the weights leaves torch one thread, so what runs on all of them is noted first.
    threads = torch.get_num_threads()
    paper = paper_seconds()
    generator = Generator(weights, device)
    options = ["--weights", str(weights.absolute()), "--device", device]
    flats = cases.flat_plans(generator, repeats)
    house = cases.house_plan(generator).as_json()
    measures = {
        "http": lambda: _http(flats, options, paper),
        "commands": lambda: _commands(flats, house, options),
        "blender": lambda: _blender(house, repeats, options),
        "streets": lambda: _streets(repeats, options),
        "training": lambda: _training(repeats, generator.model.device, threads),
    }
    report: Figures = {"device": generator.model.device.type, "threads": threads, "paper_seconds": round(paper, 1)}
    for part in parts or measures:
        cure = _missing_extra(part)
        report[part] = {"skipped": cure} if cure else measures[part]()
    return report


def _missing_extra(part: str) -> str | None:
    """What to install, if the part cannot run."""
    if part not in EXTRAS:
        return None
    module, extra = EXTRAS[part]
    if find_spec(module):
        return None
    return f"The benchmark's part '{part}' needs an extra: pip install '.[{extra}]' in the checkout."


def _yield(asked: int, plans: list[Figures]) -> Figures:
    """What a time bought. It stands beside every time, since giving up early is quick too."""
    by_model = sum(plan["source"]["method"] == "model" for plan in plans)
    return {"plans_asked": asked, "plans_found": len(plans), "plans_by_model": by_model}


def _http(flats: list[Plan], options: list[str], paper: float) -> Figures:
    """Four plans from a warm server. Its peak memory is the highest so far."""
    with LocalServer(*options) as server:

        def measure(requests: list[Request], against: float | None = None) -> Figures:
            plans: list[Figures] = []
            bodies = [request.as_json() for request in requests]
            times = seconds(lambda body: plans.extend(server.run(**body)["plans"]), bodies)
            asked = sum(request.count for request in requests)
            return summary(times, against) | _yield(asked, plans) | {"peak_mib": peak_mib(server.process.pid)}

        report = {
            "cold_start": measure([Request(diagram=flats[0].bare_diagram())]),
            "live": measure([cases.dragged(plan) for plan in flats]),
            "like": measure([Request(diagram=plan.bare_diagram(), like=plan) for plan in flats], paper),
        }
        for name, diagrams in cases.diagrams_by_feature(flats).items():
            report[name] = measure([Request(diagram=diagram) for diagram in diagrams], paper)

        statuses: list[int] = []
        edits = [cases.wall_edit(plan) for plan in flats]
        times = seconds(lambda edit: statuses.append(server.call("POST", "/v1/edits", edit)[0]), edits)
        report["edit"] = summary(times) | {"accepted": statuses.count(HTTPStatus.OK)}
    return report


def _commands(flats: list[Plan], house: Figures, options: list[str]) -> Figures:
    """Each runs once in a new process, on the first diagram of its feature."""
    features = cases.diagrams_by_feature(flats)
    bulk = PLANS_PER_REPEAT * len(flats)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def generate(feature: str, count: int) -> Figures:
            (folder / f"{feature}.json").write_text(json.dumps(features[feature][0].as_json()))
            out = Path(tempfile.mkdtemp(dir=folder))
            command = [*COMMAND, "generate", f"{feature}.json", "--count", str(count), "--out", str(out), *options]
            figures = cold(command, folder)
            return figures | _yield(count, [json.loads(path.read_bytes()) for path in out.glob("*.json")])

        report = {
            "import_torch": cold([sys.executable, "-c", "import torch"], folder),
            "help": cold([*COMMAND, "--help"], folder),
            "refusal": cold([*COMMAND, "generate", "missing.json", *options], folder),
            **{feature: generate(feature, COLD_COUNT) for feature in features},
            f"bulk_{bulk}": generate("flats", bulk),
        }
        if not _missing_extra("blender"):
            (folder / "house.json").write_text(json.dumps(house))
            for ending in BUILD_FORMATS:
                report[f"build_{ending}"] = cold([*COMMAND, "build", "house.json", "--out", f"house.{ending}"], folder)
    return report


def _blender(house: Figures, repeats: int, options: list[str]) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        plan = Path(folder, "plan.json")
        report = Path(folder, "report.json")
        plan.write_text(json.dumps(house))
        program = [sys.executable, "-m", "model_server.cli.benchmark.in_blender"]
        command = [*program, str(plan), str(report), str(repeats), *options]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=MOST_BLENDER_SECONDS * repeats)
        return dict(json.loads(report.read_bytes()))


def _streets(repeats: int, options: list[str]) -> Figures:
    counts = [str(size * repeats) for size in STREET_SIZES]
    command = [sys.executable, "-m", "model_server.cli.benchmark.street", *counts, *options]
    run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=MOST_BLENDER_SECONDS * repeats)
    reports = [json.loads(line) for line in run.stdout.splitlines() if line.startswith("{")]  # Blender prints too
    return {count: figures for report in reports for count, figures in report.items()}


def _training(repeats: int, device: torch.device, threads: int) -> Figures:
    # These need the train extra.
    from model_server.corpus.synthesis import synthesise
    from model_server.training.process_group import ProcessGroup
    from model_server.training.recipes import CONFIGURATIONS
    from model_server.training.trainer import Trainer

    torch.set_num_threads(threads)
    plans = PLANS_PER_REPEAT * repeats
    examples = [synthesise(seed) for seed in range(plans)]  # this also compiles the layout methods
    trainer = Trainer(examples, *CONFIGURATIONS["standard"], ProcessGroup(device))
    steps = trainer.run()
    return {
        "corpus_plan": summary(seconds(synthesise, range(plans, 2 * plans))),
        "step": summary(seconds(lambda _: float(next(steps)), range(repeats))),
    }
