"""A dwelling as a data set has it: the inner faces of its rooms, in metres, and where its doors stand."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

import networkx as nx
import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from model_server.floorplan.diagram import OUTSIDE_ID
from model_server.floorplan.geometry import corners, largest_part, offset
from model_server.floorplan.plan import PlanDoor, PlanRoom
from model_server.floorplan.room_types import ROOM_TYPES

THICKEST_WALL = 0.45  # metres
NO_WALL = 0.04
SHORTEST_CONTACT = 0.8
HUBS = ("living_room", "corridor", "entrance")


class Dropped(Exception):
    """Why a dwelling is left out. Dwellings are counted by this text, so it names no room."""


@dataclass
class Survey:
    name: str
    rooms: list[tuple[str, BaseGeometry]] = field(default_factory=list)  # type and shape
    doors: list[BaseGeometry] = field(default_factory=list)
    entrances: list[BaseGeometry] = field(default_factory=list)

    def connected(self) -> tuple[list[PlanRoom], list[PlanDoor]]:
        """Rooms with ids, and the links that follow from what touches what."""
        seen, rooms, shapes = Counter[str](), [], dict[str, Polygon]()
        # A room that is drawn twice counts once, and the living room, which takes in what is unnamed, gives way.
        for kind, drawn in sorted(self.rooms, key=lambda room: room[0] == "living_room"):
            shape = largest_part(shapely.make_valid(drawn))
            if shape.area > 0.5 and not any(twins(shape, other) for other in shapes.values()):
                seen[kind] += 1
                shapes[name := f"{kind}_{seen[kind]}"] = shape
                rooms.append(PlanRoom(id=name, type=kind, polygon=corners(shape.simplify(0.01)).tolist()))
        if not rooms:
            raise Dropped("it has no rooms")
        links: dict[frozenset[str], PlanDoor] = {}
        for leaves, outside in ((self.doors, []), (self.entrances, [OUTSIDE_ID])):
            for leaf in (leaf for leaf in leaves if leaf.area):
                if len(ends := outside + _rooms_at(leaf, shapes)[: 2 - len(outside)]) == 2:
                    links.setdefault(frozenset(ends), PlanDoor(between=(ends[0], ends[1]), segment=_axis(leaf)))
        return rooms, [*links.values(), *_openings(rooms, shapes, links)]


def twins(a: Polygon, b: Polygon) -> bool:
    return a.intersection(b).area > 0.8 * max(a.area, b.area)


def _axis(leaf: BaseGeometry) -> tuple[tuple[float, float], tuple[float, float]]:
    box = shapely.get_coordinates(leaf.oriented_envelope)
    half = max(box[1] - box[0], box[2] - box[1], key=lambda side: float(np.hypot(*side))) / 2
    return tuple(box[:4].mean(0) - half), tuple(box[:4].mean(0) + half)


def _rooms_at(leaf: BaseGeometry, shapes: dict[str, Polygon]) -> list[str]:
    """The rooms in front of a door and behind it, most touched first."""
    reach = shapely.LineString(_axis(leaf)).buffer(THICKEST_WALL, cap_style="flat")
    touched = {name: shape.intersection(reach).area for name, shape in shapes.items()}
    return sorted((name for name in touched if touched[name] > 0.01), key=lambda name: -touched[name])


def _openings(
    rooms: list[PlanRoom], shapes: dict[str, Polygon], links: dict[frozenset[str], PlanDoor]
) -> list[PlanDoor]:
    """Rooms with no wall between them are open to each other; one with no way in, to its likeliest neighbour."""
    reached: nx.utils.UnionFind = nx.utils.UnionFind()
    found, offers = [], []
    for ends in links:
        reached.union(*(ends - {OUTSIDE_ID}))
    for a, b in combinations(rooms, 2):
        if frozenset((a.id, b.id)) not in links and shapes[a.id].dwithin(shapes[b.id], THICKEST_WALL):
            bare, walled = (
                shapes[a.id].boundary.intersection(offset(shapes[b.id], gap)).length - 2 * gap
                for gap in (NO_WALL, THICKEST_WALL)
            )
            offers.append((bare > SHORTEST_CONTACT, (a.type in HUBS) + (b.type in HUBS), walled, a, b))
    for wall_less, _, contact, a, b in sorted(offers, key=lambda offer: offer[:3], reverse=True):
        if wall_less or (contact > SHORTEST_CONTACT and reached[a.id] != reached[b.id]):
            reached.union(a.id, b.id)
            outdoors = ROOM_TYPES[a.type].open_air or ROOM_TYPES[b.type].open_air
            found.append(PlanDoor(between=(a.id, b.id), kind="door" if outdoors else "open"))
    return found
