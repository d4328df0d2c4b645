"""`housediffusion evaluate`: a report and two picture sheets."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

from rich.progress import track

from model_server.console import messages
from model_server.corpus.graphs import graph_hash
from model_server.corpus.plan_folders import examples_in, read_plans
from model_server.errors import BadInput
from model_server.evaluation import measures
from model_server.evaluation.distances import Drawing, FeatureExtractor, against_real
from model_server.evaluation.measures import Figures
from model_server.evaluation.novelty import nearest_in_corpus, trained_graphs
from model_server.evaluation.percentiles import MEDIAN, percentile
from model_server.evaluation.unseen import inner_loops, unseen_diagrams
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.geometry import Tiling, polygons
from model_server.floorplan.likeness import Picture
from model_server.floorplan.plan import Plan
from model_server.floorplan.reading import MAX_BYTES, documents_in, naming, parse
from model_server.floorplan.svg import draw_sheet
from model_server.outputs import Outputs
from model_server.pipeline.generate import Generator
from model_server.pipeline.requests import Request

DEFAULT_DIAGRAMS = 60
LEAST_REAL_PLANS = 4  # two for the reference, and two to hold against it
MOST_REAL_PLANS = 10_000
SHEET_PLANS = 12
DECIMALS = 4
REPORT_FILE = "report.json"


@dataclass
class Evaluation:
    """The command's arguments."""

    diagrams: list[Path]
    out: Path
    corpus: Path
    count: int
    seed: int
    rooms: int | None
    real: Path | None
    features: str
    raw_only: bool
    sampler_steps: int | None

    @property
    def kinds(self) -> list[str]:
        """What is drawn: raw samples, and finished plans."""
        return ["raw"] if self.raw_only else ["raw", "plans"]


class Results:
    """What the model drew for the diagrams so far."""

    def __init__(self) -> None:
        self.by_room_count: dict[int, list[Figures]] = defaultdict(list)
        self.sizes: dict[str, list[Figures]] = defaultdict(list)  # by room type
        self.firsts: dict[str, list[Plan | None]] = defaultdict(list)  # by kind, one for each diagram
        self.pictures: list[tuple[list[str], Picture]] = []

    def add_samples(self, diagram: Diagram, samples: list[Plan]) -> None:
        self.firsts["raw"].append(next(iter(samples), None))
        self.by_room_count[len(diagram.rooms)] += measures.sample_figures(diagram.conditioning(), samples)

    def add_plans(self, request: Request, plans: list[Plan], samples_drawn: int) -> None:
        conditioning = request.diagram.conditioning()
        self.firsts["plans"].append(next(iter(plans), None))
        rows = self.by_room_count[len(request.diagram.rooms)]
        rows.append({"valid": len(plans) / request.count, "samples_per_plan": samples_drawn / request.count})
        for plan in plans:
            rows.append(measures.plan_figures(conditioning, plan))
            storey = Tiling(polygons(measures.layout_of(plan).rooms))
            self.pictures.append((conditioning.types, Picture.of(storey.shapes, conditioning.types)))
            for name, figures in measures.dimensions(storey, conditioning.types):
                self.sizes[name].append(figures)


def evaluate(generator: Generator, asked: Evaluation) -> dict[str, Any]:
    """Measure a model, write the report and the sheets into `asked.out`, and return the report."""
    outputs = Outputs(asked.out, "evaluate")
    outputs.check([REPORT_FILE, *(f"{kind}.svg" for kind in asked.kinds)])
    trained_on = trained_graphs(generator.model.training, asked.corpus)
    diagrams, real = _diagrams(asked, asked.rooms or generator.model.training.get("hold_out"), trained_on or set())
    extractor = FeatureExtractor(asked.features, generator.model.device) if real else None
    results = _draw(generator, diagrams, asked)

    conditionings = [diagram.conditioning() for diagram in diagrams]
    drawings = {
        kind: [
            (measures.layout_of(plan), conditioning.types) if plan else None
            for plan, conditioning in zip(plans, conditionings, strict=True)
        ]
        for kind, plans in results.firsts.items()
    }
    room_counts = Counter(len(diagram.rooms) for diagram in diagrams)
    report = {
        "weights": generator.model.fingerprint,
        "diagrams": len(diagrams),
        "unseen": None if trained_on is None else sum(graph_hash(one) not in trained_on for one in conditionings),
        "with_inner_loops": sum(inner_loops(one) > 0 for one in conditionings),
        "all": _means(row for rows in results.by_room_count.values() for row in rows),
        "against_real": against_real(extractor, real, drawings) if extractor else None,
        "nearest_training_plan": nearest_in_corpus(results.pictures, asked.corpus) if results.pictures else None,
        "by_room_count": {
            rooms: {"diagrams": room_counts[rooms], **_means(rows)}
            for rooms, rows in sorted(results.by_room_count.items())
        },
        "median_sizes": {name: {"count": len(rows), **_medians(rows)} for name, rows in sorted(results.sizes.items())},
    }

    sheets = {kind: list(filter(None, plans))[:SHEET_PLANS] for kind, plans in results.firsts.items()}
    outputs.set_aside()
    outputs.write(REPORT_FILE, json.dumps(report, indent=2) + "\n")
    for kind, plans in sheets.items():
        if plans:
            outputs.write(f"{kind}.svg", draw_sheet(plans))
    outputs.drop_set_aside()
    return report


def _draw(generator: Generator, diagrams: list[Diagram], asked: Evaluation) -> Results:
    generator.steps = asked.sampler_steps
    results = Results()
    for number, diagram in enumerate(track(diagrams, "Evaluating", console=messages, transient=True)):
        request = Request(diagram=diagram, count=asked.count, seed=asked.seed, batch=number)
        results.add_samples(diagram, generator.generate(request.model_copy(update={"raw": True})).plans)
        if not asked.raw_only:
            outcome = generator.generate(request)
            results.add_plans(request, outcome.plans, outcome.samples)
    return results


def _diagrams(asked: Evaluation, rooms: int | None, trained_on: set[int]) -> tuple[list[Diagram], list[Drawing]]:
    """Diagrams of one storey, and their real plans if they have any."""
    real: list[Drawing] = []
    if asked.real and asked.diagrams:
        raise BadInput("With --real, the diagrams are those of the real plans. Leave out the diagram files.")
    if asked.real:
        plans = _real_plans(asked.real, rooms)
        diagrams = [plan.bare_diagram() for plan in plans]
        real = [(layout, conditioning.types) for plan in plans for conditioning, layout, _ in examples_in(plan)]
    elif asked.diagrams:
        diagrams = [one for path in asked.diagrams for one in _storeys_in(path) if rooms in (None, len(one.rooms))]
    else:
        diagrams = unseen_diagrams(trained_on, DEFAULT_DIAGRAMS, rooms)
    if not diagrams:
        raise BadInput("There is no diagram to evaluate. Give others, or change --rooms.")
    return diagrams, real


def _real_plans(folder: Path, rooms: int | None) -> list[Plan]:
    of_one_storey = (plan for plan in read_plans(folder) if not any(room.storey for room in plan.rooms))
    plans = list(islice((plan for plan in of_one_storey if rooms in (None, len(plan.rooms))), MOST_REAL_PLANS))
    if len(plans) < LEAST_REAL_PLANS:
        raise BadInput(
            f"{folder}: only {len(plans)} plans of one storey are left to compare with. "
            f"Give {LEAST_REAL_PLANS} or more."
        )
    return plans


def _storeys_in(path: Path) -> list[Diagram]:
    """Each storey of a file's diagrams, as a diagram on the ground."""
    with naming(path):
        diagrams = [checked(parse(Diagram, data)) for data in documents_in(path, MAX_BYTES)]
    return [
        storey.model_copy(update={"rooms": [room.model_copy(update={"storey": 0}) for room in storey.rooms]})
        for diagram in diagrams
        for storey in diagram.storeys().values()
    ]


def _means(rows: Iterable[Figures]) -> Figures:
    return {name: round(mean(values), DECIMALS) for name, values in _columns(rows).items()}


def _medians(rows: Iterable[Figures]) -> Figures:
    """Empty where there are too few rows."""
    medians = {name: percentile(values, MEDIAN) for name, values in _columns(rows).items()}
    return {name: round(median, DECIMALS) for name, median in medians.items() if median is not None}


def _columns(rows: Iterable[Figures]) -> dict[str, list[float]]:
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(float(value))
    return columns
