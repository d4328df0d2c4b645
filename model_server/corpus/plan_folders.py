"""A folder of plan files, to train on or to compare with."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from model_server.corpus.examples import Example, envelope_of
from model_server.errors import BadInput
from model_server.floorplan.check import checked
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import Tiling, polygons
from model_server.floorplan.layout import Layout
from model_server.floorplan.plan import MAX_PLAN_BYTES, BuildablePlan, Plan
from model_server.floorplan.reading import opened, parse


def json_files(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.rglob("*") if path.suffix.lower() == ".json" and not path.name.startswith(".")
    )


def read_plans(folder: Path) -> Iterator[Plan]:
    if not (paths := json_files(folder)):
        raise BadInput(f"{folder}: there are no plan files here. `housediffusion data import` writes some.")
    for path in paths:
        with opened(path, MAX_PLAN_BYTES) as data:
            plan = parse(BuildablePlan, data)
            checked(plan.bare_diagram())
        yield plan


def read_examples(folder: Path) -> list[Example]:
    return [example for plan in read_plans(folder) for example in examples_in(plan)]


def examples_in(plan: Plan) -> Iterator[Example]:
    """Each storey, turned to follow the axes."""
    frame = Frame.of([room.polygon for room in plan.rooms])
    for level, part in plan.bare_diagram().storeys().items():
        ids = {room.id for room in part.rooms}
        tiling = Tiling(polygons(frame.aligned([room.polygon for room in plan.rooms if room.storey == level])))
        doors = [door.segment for door in plan.doors if door.kind != "stairs" and ids & {*door.between}]
        segments = frame.into(np.array(doors).reshape(-1, 2, 2))
        conditioning = part.conditioning()
        yield Example(conditioning, Layout(tiling.loops, segments, envelope_of(tiling, conditioning)), tiling.outline)
