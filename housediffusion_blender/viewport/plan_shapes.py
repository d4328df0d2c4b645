"""A plan's rooms as triangles and edges."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils.geometry import tessellate_polygon

from ..client.steps import Json
from . import colours


@dataclass(frozen=True)
class PlanShapes:
    triangles: np.ndarray
    tints: np.ndarray  # for each triangle
    walls: np.ndarray
    doors: np.ndarray
    middles: dict[str, np.ndarray]  # for each room, a point for its label
    areas: dict[str, float]


def shapes_of(rooms: list[Json], doors: Any, alpha: float = 1.0) -> PlanShapes:
    triangles, tints, walls, middles, areas = [], [], [], {}, {}
    for room in rooms:
        polygon = np.array(room["polygon"], dtype=float)
        pieces = polygon[tessellate_polygon([[(x, y, 0) for x, y in polygon]]) or [(0, 0, 0)]]
        sizes = np.abs(np.linalg.det(pieces[:, 1:] - pieces[:, :1])) / 2 + 1e-9
        triangles.append(pieces)
        tints += [colours.of_room(room["type"], alpha)] * len(pieces)
        walls.append(np.stack([polygon, np.roll(polygon, -1, 0)], 1))
        middles[room["id"]], areas[room["id"]] = np.average(pieces.mean(1), 0, sizes), float(sizes.sum())
    segments = np.reshape(doors, (-1, 2, 2))
    return PlanShapes(np.concatenate(triangles), np.array(tints), np.concatenate(walls), segments, middles, areas)


def door_segments(plan: Json) -> list[Any]:
    return [door["segment"] for door in plan["doors"] if door.get("segment")]
