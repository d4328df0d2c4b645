"""Random diagrams, for the evaluation, the benchmark and the tests."""

from collections.abc import Callable, Container, Iterator
from itertools import count
from math import dist
from random import Random

import networkx as nx
import numpy as np
import shapely
from shapely import Polygon

from housediffusion_blender.catalog.room_types import BASES
from model_server.corpus.programmes import Programme, ground_floor, upper_floor
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, Door, Room
from model_server.floorplan.geometry import TOLERANCE, corners, enclosed, offset
from model_server.floorplan.layout import OUTSIDE, Conditioning, Link
from model_server.floorplan.plan import Plan
from model_server.floorplan.reading import Refusal

MOST_DOOR_ATTEMPTS = 6  # for each room; a planar graph has under three doors a room
FURTHER_ENTRANCE_ODDS = 0.1
FIXED_ROOM_ODDS = 0.35  # that a room is pinned or locked


def random_diagrams(*families: Callable[[Random], Programme], seed: int = 0) -> Iterator[Diagram]:
    """An endless series, taking the families by turns. The corpus has other seeds, but may have the same graphs."""
    for number in count():
        family = families[number % len(families)]
        conditioning = family(Random(f"unseen {seed} {number}")).conditioning
        name = getattr(family, "__name__", "plan").replace("_", " ")
        try:
            yield checked(diagram_of(conditioning, f"{name} {number + 1}"))
        except Refusal:
            continue


def diagram_of(conditioning: Conditioning, name: str | None = None) -> Diagram:
    """Its rooms and doors, without controls. A room's id is its type, numbered where there are several."""
    types = conditioning.types
    rooms = []
    for index, kind in enumerate(types):
        number = types[: index + 1].count(kind)
        rooms.append(Room(id=kind if types.count(kind) == 1 else f"{kind}_{number}", type=kind))
    ids = {index: room.id for index, room in enumerate(rooms)} | {OUTSIDE: OUTSIDE_ID}
    doors = [Door.model_validate({"between": (ids[a], ids[b]), "kind": kind}) for a, b, kind in conditioning.links]
    return Diagram(name=name, rooms=rooms, doors=doors)


def two_storeys(rng: Random) -> Diagram:
    """A house with its day rooms below and its bedrooms above."""
    rooms: list[Room] = []
    doors: list[Door] = []
    for storey, (family, suffix) in enumerate([(ground_floor, ""), (upper_floor, "_up")]):
        part = diagram_of(family(rng).conditioning)
        ids = {room.id: room.id + suffix for room in part.rooms} | {OUTSIDE_ID: OUTSIDE_ID}
        rooms += [room.model_copy(update={"id": ids[room.id], "storey": storey}) for room in part.rooms]
        doors += [Door(between=(ids[door.between[0]], ids[door.between[1]]), kind=door.kind) for door in part.doors]
    doors.append(Door(between=("stairs", "stairs_up"), kind="stairs"))
    return checked(Diagram(rooms=rooms, doors=doors))


def any_planar(rng: Random, rooms: int) -> Diagram:
    """A random tree of rooms of any base, with anything from no further doors to nearly all that planarity allows."""
    graph: nx.Graph = nx.Graph((room, rng.randrange(room)) for room in range(1, rooms))
    density = rng.random() ** 3  # most are sparse
    for _ in range(round(MOST_DOOR_ATTEMPTS * rooms * density) + rng.randint(0, 1)):
        a = rng.randrange(rooms)
        is_entrance = OUTSIDE not in graph or rng.random() < FURTHER_ENTRANCE_ODDS
        b = OUTSIDE if is_entrance else rng.randrange(rooms)
        if a != b and nx.is_planar(nx.Graph([*graph.edges, (a, b)])):
            graph.add_edge(a, b)
    links = [Link(max(edge), min(edge)) for edge in graph.edges]
    return diagram_of(Conditioning(rng.choices(list(BASES), k=rooms), links))


def with_controls_of(plan: Plan, kinds: Container[str], rng: Random) -> Diagram:
    """A plan's diagram with some controls that the plan meets. The kinds are the diagram's keys."""
    diagram = plan.bare_diagram()
    for room, drawn in zip(diagram.rooms, plan.rooms, strict=True):
        shape = Polygon(drawn.polygon)
        spot = shape.point_on_surface()
        is_fixed = rng.random() < FIXED_ROOM_ODDS
        room.at = (spot.x, spot.y)
        if "area" in kinds:
            room.area = round(shape.area, 1)
        if "corners" in kinds:
            room.corners = len(drawn.polygon)
        if "pinned" in kinds and is_fixed:
            room.pinned = True
        if "polygon" in kinds and is_fixed:
            room.polygon = drawn.polygon
    for door, placed in zip(diagram.doors, plan.doors, strict=True):
        if "width" in kinds and placed.segment:
            door.width = round(dist(*placed.segment), 3)
    if "footprint" in kinds:
        diagram.footprint = _ground_outline(plan).round(6).tolist()
    if "follow_sketch" in kinds:
        diagram.follow_sketch = True
    return Diagram.model_validate(diagram.model_dump(warnings=False))


def _ground_outline(plan: Plan) -> np.ndarray:
    """The rooms are grown and shrunk again, which closes the cracks that rounding leaves between them."""
    rooms = enclosed([np.array(room.polygon) for room in plan.rooms if room.storey == 0])
    whole = shapely.union_all(offset(rooms, TOLERANCE))
    return corners(offset(whole, -TOLERANCE).simplify(TOLERANCE))
