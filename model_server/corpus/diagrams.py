"""Diagrams of the corpus's kinds that no model has trained on, for measuring."""

from collections.abc import Callable, Container, Iterator
from itertools import count
from math import dist
from random import Random

import networkx as nx
import numpy as np
import shapely
from shapely import Polygon

from model_server.corpus.programmes import Programme, ground_floor, upper_floor
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, Door, Room
from model_server.floorplan.geometry import TOLERANCE, corners, enclosed, offset
from model_server.floorplan.layout import OUTSIDE, Conditioning, Link
from model_server.floorplan.plan import Plan
from model_server.floorplan.reading import Refusal
from model_server.floorplan.room_types import ROOM_TYPES


def diagram_of(conditioning: Conditioning, name: str | None = None) -> Diagram:
    types = conditioning.types
    ids = [kind if types.count(kind) == 1 else f"{kind}_{types[: k + 1].count(kind)}" for k, kind in enumerate(types)]
    ends = [*ids, OUTSIDE_ID]
    rooms = [Room(id=room, type=kind) for room, kind in zip(ids, types, strict=True)]
    doors = [Door.model_validate({"between": (ends[a], ends[b]), "kind": kind}) for a, b, kind in conditioning.links]
    return Diagram(name=name, rooms=rooms, doors=doors)


def two_storeys(rng: Random) -> Diagram:
    """A house with its day rooms below and its bedrooms above."""
    rooms, doors, stairs = [], [], []
    for level, family in enumerate((ground_floor, upper_floor)):
        part = diagram_of(family(rng).conditioning)
        ids = {room.id: f"{room.id}_up" if level else room.id for room in part.rooms} | {OUTSIDE_ID: OUTSIDE_ID}
        rooms += [room.model_copy(update={"id": ids[room.id], "storey": level}) for room in part.rooms]
        doors += [Door(between=(ids[door.between[0]], ids[door.between[1]]), kind=door.kind) for door in part.doors]
        stairs.append(ids["stairs"])
    return checked(Diagram(rooms=rooms, doors=[*doors, Door(between=(stairs[0], stairs[1]), kind="stairs")]))


def any_planar(rng: Random, rooms: int) -> Diagram:
    """A random tree of rooms of any type, with anything from no further doors to nearly all that planarity allows."""
    graph: nx.Graph = nx.Graph((room, rng.randrange(room)) for room in range(1, rooms))
    for _ in range(round(6 * rooms * rng.random() ** 3) + rng.randint(0, 1)):
        a, b = rng.randrange(rooms), OUTSIDE if OUTSIDE not in graph or rng.random() < 0.1 else rng.randrange(rooms)
        if a != b and nx.is_planar(nx.Graph([*graph.edges, (a, b)])):
            graph.add_edge(a, b)
    links = [Link(max(edge), min(edge)) for edge in graph.edges]
    return diagram_of(Conditioning(rng.choices(list(ROOM_TYPES), k=rooms), links))


def with_controls_of(plan: Plan, kinds: Container[str], rng: Random) -> Diagram:
    """A plan's diagram with some controls that the plan meets. The kinds are the diagram's keys."""
    diagram = plan.bare_diagram()
    for room, drawn in zip(diagram.rooms, plan.rooms, strict=True):
        spot = (shape := Polygon(drawn.polygon)).point_on_surface()
        room.at, chosen = (spot.x, spot.y), rng.random() < 0.35
        room.area = round(shape.area, 1) if "area" in kinds else None
        room.corners = len(drawn.polygon) if "corners" in kinds else None
        room.pinned = True if chosen and "pinned" in kinds else None
        room.polygon = drawn.polygon if chosen and "polygon" in kinds else None
    for door, placed in zip(diagram.doors, plan.doors, strict=True):
        door.width = round(dist(*placed.segment), 3) if placed.segment and "width" in kinds else None
    if "footprint" in kinds:
        ground = offset(enclosed([np.array(room.polygon) for room in plan.rooms if not room.storey]), TOLERANCE)
        diagram.footprint = corners(offset(shapely.union_all(ground), -TOLERANCE).simplify(TOLERANCE)).round(6).tolist()
    diagram.follow_sketch = True if "follow_sketch" in kinds else None
    return Diagram.model_validate(diagram.model_dump(warnings=False))


def unseen_diagrams(*families: Callable[[Random], Programme], seed: int = 0) -> Iterator[Diagram]:
    """An endless series, taking the families by turns."""
    for number in count():
        family = families[number % len(families)]
        conditioning = family(Random(f"unseen {seed} {number}")).conditioning
        name = getattr(family, "__name__", "plan").replace("_", " ")
        try:
            yield checked(diagram_of(conditioning, f"{name} {number + 1}"))
        except Refusal:
            continue
