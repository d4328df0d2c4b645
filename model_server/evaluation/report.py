"""`housediffusion evaluate`: a report and two picture sheets."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mean, median
from typing import Any

from rich.progress import track

from model_server.console import messages
from model_server.corpus import programmes
from model_server.corpus.diagrams import unseen_diagrams
from model_server.corpus.plan_folders import examples_in, read_plans
from model_server.errors import BadInput
from model_server.evaluation import measures
from model_server.evaluation.distances import Drawing, FeatureExtractor, against_real
from model_server.evaluation.novelty import nearest_in_corpus
from model_server.files import write_text
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.geometry import Tiling, polygons
from model_server.floorplan.likeness import ALIKE, Picture, likeness
from model_server.floorplan.plan import Plan
from model_server.floorplan.reading import MAX_BYTES, documents_in, naming, parse
from model_server.floorplan.svg import draw_sheet
from model_server.pipeline.generate import Generator
from model_server.pipeline.requests import Request
from model_server.repair.repairing import Repaired, repair

DEFAULT_DIAGRAMS = 60
MOST_REAL_PLANS = 10_000
SHEET_PLANS = 12

Figures = dict[str, float]


@dataclass
class Evaluation:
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


def evaluate(generator: Generator, asked: Evaluation) -> dict[str, Any]:
    generator.steps = asked.sampler_steps
    diagrams, real = _diagrams(asked, asked.rooms or generator.training.get("hold_out"))
    extractor = FeatureExtractor(asked.features, generator.device) if real else None
    by_rooms: dict[int, list[Figures]] = defaultdict(list)
    sizes: dict[str, list[Figures]] = defaultdict(list)
    firsts: dict[str, list[list[Plan]]] = defaultdict(list)
    pictures: list[Picture] = []
    for number, diagram in enumerate(track(diagrams, "Evaluating", console=messages, transient=True)):
        conditioning, rows = diagram.conditioning(), by_rooms[len(diagram.rooms)]
        request = Request(diagram=diagram, count=asked.count, seed=asked.seed, batch=number)
        raw = generator.generate(request.model_copy(update={"raw": True})).plans
        firsts["raw"].append(raw[:1])
        rows += _sample_figures(diagram, raw)
        if asked.raw_only:
            continue
        outcome = generator.generate(request)
        firsts["plans"].append(outcome.plans[:1])
        rows.append({"valid": len(outcome.plans) / asked.count, "samples_per_plan": outcome.samples / asked.count})
        for plan in outcome.plans:
            rows.append(_plan_figures(diagram, plan))
            storey = Tiling(polygons(measures.layout_of(plan).rooms))
            pictures.append(Picture.of(storey.shapes, conditioning.types))
            for name, figures in measures.dimensions(storey, conditioning.types):
                sizes[name].append(figures)
    drawings = {kind: [list(map(_drawing, some)) for some in plans] for kind, plans in firsts.items()}
    report = {
        "weights": generator.fingerprint,
        "diagrams": len(diagrams),
        "all": _summary((row for rows in by_rooms.values() for row in rows), mean),
        "against_real": extractor and against_real(extractor, real, drawings),
        "nearest_training_plan": nearest_in_corpus(pictures, asked.corpus) if pictures else None,
        "by_room_count": {rooms: _summary(rows, mean) for rooms, rows in sorted(by_rooms.items())},
        "median_sizes": {name: _summary(rows, median) for name, rows in sorted(sizes.items())},
    }
    write_text(asked.out / "report.json", json.dumps(report, indent=2) + "\n")
    for kind, plans in firsts.items():
        write_text(asked.out / f"{kind}.svg", draw_sheet([plan for some in plans[:SHEET_PLANS] for plan in some]))
    return report


def _diagrams(asked: Evaluation, rooms: int | None) -> tuple[list[Diagram], list[Drawing]]:
    """Diagrams of one storey, and their real plans if they have any."""

    def wanted(diagram: Diagram) -> bool:
        return rooms in (None, len(diagram.rooms))

    real = []
    if asked.real and asked.diagrams:
        raise BadInput("With --real, the diagrams are those of the real plans. Leave out the diagram files.")
    if asked.real:
        level = (plan for plan in read_plans(asked.real) if not any(room.storey for room in plan.rooms))
        plans = list(islice((plan for plan in level if wanted(plan.bare_diagram())), MOST_REAL_PLANS))
        if len(plans) < 4:
            raise BadInput(
                f"{asked.real}: only {len(plans)} plans of one storey are left to compare with. Give four or more."
            )
        diagrams = [plan.bare_diagram() for plan in plans]
        real = [(layout, conditioning.types) for plan in plans for conditioning, layout, _ in examples_in(plan)]
    elif asked.diagrams:
        diagrams = [diagram for path in asked.diagrams for diagram in _read(path) if wanted(diagram)]
    else:
        unseen = unseen_diagrams(programmes.open_flat, programmes.hall_flat, programmes.house, programmes.level)
        diagrams = list(islice(filter(wanted, islice(unseen, 5000)), DEFAULT_DIAGRAMS))
    if not diagrams:
        raise BadInput("There is no diagram to evaluate. Give others, or change --rooms.")
    return diagrams, real


def _read(path: Path) -> list[Diagram]:
    """Each storey counts as a diagram."""
    with naming(path):
        diagrams = [checked(parse(Diagram, data)) for data in documents_in(path, MAX_BYTES)]
    return [
        part.model_copy(update={"rooms": [room.model_copy(update={"storey": 0}) for room in part.rooms]})
        for diagram in diagrams
        for part in diagram.storeys().values()
    ]


def _drawing(plan: Plan) -> Drawing:
    return measures.layout_of(plan), [room.type for room in plan.rooms]


def _plan_figures(diagram: Diagram, plan: Plan) -> Figures:
    return {
        "repaired_compatibility": measures.compatibility(measures.layout_of(plan), diagram.conditioning()),
        "comfortable": not (plan.report and plan.report.remarks),
        "fallback": not (plan.source and plan.source.method == "model"),
    }


def _sample_figures(diagram: Diagram, raw: list[Plan]) -> Iterable[Figures]:
    """Variety is the share of repaired samples that are unlike every earlier one, before ranking has its say."""
    conditioning, earlier = diagram.conditioning(), list[Picture]()
    for layout in map(measures.layout_of, raw):
        result = repair(layout, conditioning)
        yield {
            "raw_compatibility": measures.compatibility(layout, conditioning),
            "raw_overlap": measures.overlap(layout),
            "raw_walls_aligned": measures.aligned_share(layout),
            "survive_repair": isinstance(result, Repaired),
        }
        if isinstance(result, Repaired):
            picture = Picture.of(result.storey.shapes, conditioning.types)
            yield {"kept_from_model": result.kept, "variety": all(likeness(picture, old) <= ALIKE for old in earlier)}
            earlier.append(picture)


def _summary(rows: Iterable[Figures], average: Callable[[list[float]], float]) -> Figures:
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(float(value))
    return {name: round(average(values), 4) for name, values in columns.items()}
