"""`housediffusion evaluate`: a report and two picture sheets."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from statistics import mean, median
from typing import Any

from rich.progress import track

from model_server.console import messages
from model_server.data import programmes
from model_server.data.diagrams import unseen_diagrams
from model_server.errors import BadInput
from model_server.evaluation import measures
from model_server.evaluation.novelty import nearest_in_corpus
from model_server.files import write_text
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.geometry import Storey, polygons
from model_server.floorplan.likeness import ALIKE, Picture, likeness
from model_server.floorplan.plan import Plan
from model_server.floorplan.reading import MAX_BYTES, opened, parse
from model_server.floorplan.svg import draw_sheet
from model_server.generate import Generator
from model_server.orders import Order
from model_server.repair.mending import Mended, mend

DEFAULT_DIAGRAMS = 60
SHEET_PLANS = 12

Figures = dict[str, float]


def evaluate(
    paths: list[Path], out: Path, corpus: Path, count: int, seed: int, weights: Path, device: str
) -> dict[str, Any]:
    families = programmes.open_flat, programmes.hall_flat, programmes.house, programmes.level
    diagrams = [diagram for path in paths for diagram in _read(path)]
    diagrams = diagrams or list(islice(unseen_diagrams(*families), DEFAULT_DIAGRAMS))
    generator = Generator(weights, device)
    by_rooms: dict[int, list[Figures]] = defaultdict(list)
    sizes: dict[str, list[Figures]] = defaultdict(list)
    sheets: dict[str, list[Plan]] = {"raw": [], "plans": []}
    pictures: list[Picture] = []
    for diagram in track(diagrams, "Evaluating", console=messages, transient=True):
        brief, rows = diagram.brief(), by_rooms[len(diagram.rooms)]
        raw = generator.generate(Order(diagram=diagram, count=count, seed=seed, raw=True)).plans
        outcome = generator.generate(Order(diagram=diagram, count=count, seed=seed))
        sheets["raw"] += raw[:1]
        sheets["plans"] += outcome.plans[:1]
        rows += _sample_figures(diagram, raw)
        rows.append({"valid": len(outcome.plans) / count, "samples_per_plan": outcome.samples / count})
        for plan in outcome.plans:
            layout = measures.layout_of(plan)
            storey = Storey(polygons(layout.rooms))
            comfortable = not (plan.report and plan.report.remarks)
            rows.append({"repaired_compatibility": measures.compatibility(layout, brief), "comfortable": comfortable})
            pictures.append(Picture.of(storey.shapes, brief.types))
            for name, figures in measures.dimensions(storey, brief.types):
                sizes[name].append(figures)
    report = {
        "weights": generator.fingerprint,
        "diagrams": len(diagrams),
        "all": _summary((row for rows in by_rooms.values() for row in rows), mean),
        "nearest_training_plan": nearest_in_corpus(pictures, corpus),
        "by_room_count": {rooms: _summary(rows, mean) for rooms, rows in sorted(by_rooms.items())},
        "median_sizes": {name: _summary(rows, median) for name, rows in sorted(sizes.items())},
    }
    write_text(out / "report.json", json.dumps(report, indent=2) + "\n")
    for name, plans in sheets.items():
        write_text(out / f"{name}.svg", draw_sheet(plans[:SHEET_PLANS]))
    return report


def _read(path: Path) -> list[Diagram]:
    with opened(path, 16 * MAX_BYTES) as data:
        documents = filter(bytes.strip, data.splitlines()) if path.suffix.lower() == ".jsonl" else [data]
        if diagrams := [checked(parse(Diagram, document)) for document in documents]:
            return diagrams
    raise BadInput(f"{path}: it holds no diagram.")


def _sample_figures(diagram: Diagram, raw: list[Plan]) -> Iterable[Figures]:
    """Variety is the share of repaired samples that are unlike every earlier one, before ranking has its say."""
    brief, earlier = diagram.brief(), list[Picture]()
    for layout in map(measures.layout_of, raw):
        result = mend(layout, brief)
        yield {
            "raw_compatibility": measures.compatibility(layout, brief),
            "raw_overlap": measures.overlap(layout),
            "raw_walls_aligned": measures.aligned_share(layout),
            "survive_repair": isinstance(result, Mended),
        }
        if isinstance(result, Mended):
            picture = Picture.of(result.storey.shapes, brief.types)
            yield {"kept_from_model": result.kept, "variety": all(likeness(picture, old) <= ALIKE for old in earlier)}
            earlier.append(picture)


def _summary(rows: Iterable[Figures], average: Callable[[list[float]], float]) -> Figures:
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(float(value))
    return {name: round(average(values), 4) for name, values in columns.items()}
