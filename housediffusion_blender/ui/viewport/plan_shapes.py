"""A plan's rooms as triangles and edges."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from mathutils.geometry import tessellate_polygon

from ...client.steps import Json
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
        spokes = (self.triangles - point) @ [1, 1j]
        turns = (spokes.conj() * np.roll(spokes, -1, 1)).imag
        inside = np.flatnonzero((turns > 0).all(1) | (turns < 0).all(1))
        return self.owners[inside[0]] if len(inside) else None


def shapes_of(rooms: list[Json], doors: Any, alpha: float = 1.0) -> PlanShapes:
    triangles, walls = [np.empty((0, 3, 2))], [np.empty((0, 2, 2))]
    tints, owners, middles, areas = [], [], {}, {}
    for room in rooms:
        polygon = np.array(room["polygon"], dtype=float)
        pieces = polygon[tessellate_polygon([[(x, y, 0) for x, y in polygon]]) or [(0, 0, 0)]]
        sizes = np.abs(np.linalg.det(pieces[:, 1:] - pieces[:, :1])) / 2 + 1e-9
        triangles.append(pieces)
        tints += [colours.of_room(room["type"], alpha)] * len(pieces)
        owners += [room["id"]] * len(pieces)
        walls.append(np.stack([polygon, np.roll(polygon, -1, 0)], 1))
        middles[room["id"]], areas[room["id"]] = np.average(pieces.mean(1), 0, sizes), float(sizes.sum())
    segments = np.reshape(doors, (-1, 2, 2))
    return PlanShapes(
        np.concatenate(triangles), np.reshape(tints, (-1, 4)), owners, np.concatenate(walls), segments, middles, areas
    )


def rooms_on(plan: Json, storey: int) -> list[Json]:
    return [room for room in plan["rooms"] if room.get("storey", 0) == storey]


def doors_on(plan: Json, storey: int) -> list[Json]:
    """Those that stand in a wall, so not the stairs."""
    names = {room["id"] for room in rooms_on(plan, storey)}
    return [door for door in plan["doors"] if door.get("segment") and names.intersection(door["between"])]


def storey_shapes(plan: Json, storey: int, alpha: float = 1.0) -> PlanShapes:
    return shapes_of(rooms_on(plan, storey), [door["segment"] for door in doors_on(plan, storey)], alpha)


@lru_cache(maxsize=256)
def stored_shapes(plan_json: str, storey: int) -> PlanShapes:
    return storey_shapes(json.loads(plan_json), storey)
