"""A dwelling as a data set has it: the inner faces of its rooms, in metres, and where its doors stand."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from housediffusion_blender.catalog.room_types import ROOM_TYPES
from model_server.floorplan.diagram import OUTSIDE_ID
from model_server.floorplan.geometry import corners, largest_part, offset
from model_server.floorplan.plan import Plan, PlanDoor, PlanRoom, Segment

# In metres, and square metres.
THICKEST_WALL = 0.45
NO_WALL = 0.04  # rooms that lie this close have no wall between them
SHORTEST_CONTACT = 0.8
SMALLEST_ROOM = 0.5
SLIGHTEST_BEND = 0.01
SLIGHTEST_TOUCH = 0.01

SAME_ROOM_OVERLAP = 0.8
HUBS = ("living_room", "corridor", "entrance")

Shapes = dict[str, Polygon]  # by room id


class Dropped(Exception):
    """Why a dwelling is left out. Dwellings are counted by this text, so it names no room."""


class Contact(NamedTuple):
    """Two neighbours with no door between them. The greater it sorts, the likelier they are open to each other."""

    has_no_wall: bool
    hubs: int
    length: float
    between: tuple[str, str]


@dataclass
class Dwelling:
    name: str
    rooms: list[tuple[str, BaseGeometry]] = field(default_factory=list)  # type and shape
    doors: list[BaseGeometry] = field(default_factory=list)
    entrances: list[BaseGeometry] = field(default_factory=list)

    def as_plan(self) -> Plan:
        """Rooms with ids, and the doors that follow from what touches what. Its walls are not yet on centre lines."""
        types, shapes = self._distinct_rooms()
        if not shapes:
            raise Dropped("it has no rooms")
        rooms = [
            PlanRoom(id=name, type=types[name], polygon=corners(shape.simplify(SLIGHTEST_BEND)).tolist())
            for name, shape in shapes.items()
        ]
        doors = self._drawn_doors(shapes)
        return Plan(rooms=rooms, doors=doors + _implied_doors(types, shapes, doors))

    def _distinct_rooms(self) -> tuple[dict[str, str], Shapes]:
        """Types and shapes by id. A room that is drawn twice counts once."""
        types: dict[str, str] = {}
        shapes: Shapes = {}
        counts = Counter[str]()
        # The living room takes in what is unnamed, so it comes last and gives way.
        for kind, drawn in sorted(self.rooms, key=lambda room: room[0] == "living_room"):
            shape = largest_part(shapely.make_valid(drawn))
            if shape.area > SMALLEST_ROOM and not any(coincide(shape, other) for other in shapes.values()):
                counts[kind] += 1
                name = f"{kind}_{counts[kind]}"
                types[name] = kind
                shapes[name] = shape
        return types, shapes

    def _drawn_doors(self, shapes: Shapes) -> list[PlanDoor]:
        """One for each pair of rooms, since doors too are drawn twice."""
        inner = [(leaf, _rooms_at(leaf, shapes)[:2]) for leaf in self.doors if leaf.area]
        outer = [(leaf, [OUTSIDE_ID, *_rooms_at(leaf, shapes)[:1]]) for leaf in self.entrances if leaf.area]
        doors: dict[frozenset[str], PlanDoor] = {}
        for leaf, ends in inner + outer:
            if len(ends) == 2:
                doors.setdefault(frozenset(ends), PlanDoor(between=(ends[0], ends[1]), segment=_axis(leaf)))
        return list(doors.values())


def coincide(a: Polygon, b: Polygon) -> bool:
    """Whether two shapes are the same room."""
    return a.intersection(b).area > SAME_ROOM_OVERLAP * max(a.area, b.area)


def _axis(leaf: BaseGeometry) -> Segment:
    """The long middle line of a door's rectangle."""
    box = shapely.get_coordinates(leaf.oriented_envelope)[:4]
    long_side = max(box[1] - box[0], box[2] - box[1], key=lambda side: float(np.hypot(*side)))
    middle = box.mean(0)
    return tuple(middle - long_side / 2), tuple(middle + long_side / 2)


def _rooms_at(leaf: BaseGeometry, shapes: Shapes) -> list[str]:
    """The rooms in front of a door and behind it, most touched first."""
    reach = shapely.LineString(_axis(leaf)).buffer(THICKEST_WALL, cap_style="flat")
    touched = {name: shape.intersection(reach).area for name, shape in shapes.items()}
    return sorted((name for name in touched if touched[name] > SLIGHTEST_TOUCH), key=lambda name: -touched[name])


def _implied_doors(types: dict[str, str], shapes: Shapes, drawn: list[PlanDoor]) -> list[PlanDoor]:
    """Rooms with no wall between them are open to each other; one with no way in, to its likeliest neighbour."""
    parts: nx.utils.UnionFind = nx.utils.UnionFind()  # the groups of rooms that can reach each other
    for door in drawn:
        parts.union(*(end for end in door.between if end != OUTSIDE_ID))
    joined = {frozenset(door.between) for door in drawn}
    contacts = [
        Contact(
            has_no_wall=_length_alongside(shapes[a], shapes[b], NO_WALL) > SHORTEST_CONTACT,
            hubs=sum(types[end] in HUBS for end in (a, b)),
            length=_length_alongside(shapes[a], shapes[b], THICKEST_WALL),
            between=(a, b),
        )
        for a, b in combinations(shapes, 2)
        if frozenset((a, b)) not in joined and shapes[a].dwithin(shapes[b], THICKEST_WALL)
    ]
    doors = []
    for contact in sorted(contacts, reverse=True):
        a, b = contact.between
        if contact.has_no_wall or (contact.length > SHORTEST_CONTACT and parts[a] != parts[b]):
            parts.union(a, b)
            leads_outdoors = any(ROOM_TYPES[types[end]].open_air for end in (a, b))
            doors.append(PlanDoor(between=(a, b), kind="door" if leads_outdoors else "open"))
    return doors


def _length_alongside(a: Polygon, b: Polygon, gap: float) -> float:
    """How much of a's outline lies within the gap of b, less the ends that only turn the corner."""
    return a.boundary.intersection(offset(b, gap)).length - 2 * gap
