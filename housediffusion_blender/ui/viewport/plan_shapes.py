"""A plan's rooms as triangles and edges."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ...catalog.room_types import ROOM_TYPES, RoomTypes
from ...client.steps import Json
from ...editor.known_types import type_of, types_in
from ...editor.polygons import covering, point_inside, triangle_areas, triangles_of, walls_of
from . import colours


@dataclass(frozen=True)
class PlanShapes:
    triangles: np.ndarray
    tints: np.ndarray  # for each triangle
    owners: list[str]  # for each triangle, its room
    walls: np.ndarray
    doors: np.ndarray
    middles: dict[str, np.ndarray]  # for each room, a point for its label
    areas: dict[str, float]

    def room_at(self, point: np.ndarray) -> str | None:
        """The id of the room that holds a point."""
        inside = np.flatnonzero(covering(self.triangles, point))
        return self.owners[inside[0]] if len(inside) else None


def shapes_of(rooms: list[Json], doors: Any = (), types: RoomTypes = ROOM_TYPES, alpha: float = 1.0) -> PlanShapes:
    """Of rooms that have polygons, and of doors' segments."""
    triangles = [np.empty((0, 3, 2))]
    walls = [np.empty((0, 2, 2))]
    tints = []
    owners = []
    middles = {}
    areas = {}
    for room in rooms:
        pieces = triangles_of(room["polygon"])
        triangles.append(pieces)
        tints += [colours.of_type(type_of(room, types), alpha)] * len(pieces)
        owners += [room["id"]] * len(pieces)
        walls.append(walls_of(room["polygon"]))
        middles[room["id"]] = point_inside(room["polygon"])
        areas[room["id"]] = float(triangle_areas(pieces).sum())
    segments = np.reshape(doors, (-1, 2, 2))
    return PlanShapes(
        np.concatenate(triangles), np.reshape(tints, (-1, 4)), owners, np.concatenate(walls), segments, middles, areas
    )


def rooms_on(plan: Json, storey: int) -> list[Json]:
    """Those of one storey of a plan or a diagram."""
    return [room for room in plan["rooms"] if room.get("storey", 0) == storey]


def doors_on(plan: Json, storey: int) -> list[Json]:
    """Those that stand in a wall, so not the stairs. An overlook is on its upper room's storey."""
    storeys = {room["id"]: room.get("storey", 0) for room in plan["rooms"]}
    in_walls = (door for door in plan.get("doors", []) if door.get("segment"))
    return [door for door in in_walls if max(storeys[side] for side in door["between"] if side in storeys) == storey]


def storey_shapes(plan: Json, storey: int, alpha: float = 1.0) -> PlanShapes:
    """Of one storey of a plan."""
    segments = [door["segment"] for door in doors_on(plan, storey)]
    return shapes_of(rooms_on(plan, storey), segments, types_in(plan), alpha)


@lru_cache(maxsize=256)
def stored_shapes(plan_json: str, storey: int) -> PlanShapes:
    """Of one storey of a plan as a .blend holds it."""
    return storey_shapes(json.loads(plan_json), storey)
