"""Figures for one drawing or plan."""

from collections.abc import Iterator

import numpy as np
import shapely

from model_server.floorplan.comfort import compactness
from model_server.floorplan.connections import joins
from model_server.floorplan.geometry import TOLERANCE, Tiling, enclosed
from model_server.floorplan.layout import Conditioning, Layout, following
from model_server.floorplan.plan import Plan
from model_server.floorplan.validity import MIN_WALL


def layout_of(plan: Plan) -> Layout:
    doors = np.array([door.segment for door in plan.doors], float).reshape(-1, 2, 2)
    return Layout([np.array(room.polygon) for room in plan.rooms], doors)


def compatibility(layout: Layout, conditioning: Conditioning) -> int:
    _, missing, extra = joins(layout, conditioning)
    return len(missing) + len(extra)


def overlap(layout: Layout) -> float:
    """The share of room area that is covered twice."""
    shapes = enclosed(layout.rooms)
    return float(1 - shapely.union_all(shapes).area / max(shapely.area(shapes).sum(), TOLERANCE))


def aligned_share(layout: Layout) -> float:
    """The share of walls that are exactly horizontal or vertical, and that no wall alongside just misses."""
    starts, ends = np.concatenate(layout.rooms), np.concatenate([following(loop) for loop in layout.rooms])
    runs, walls = np.abs(ends - starts), np.arange(len(starts))
    along = runs.argmax(1)
    low, high = np.minimum(starts, ends)[walls, along], np.maximum(starts, ends)[walls, along]
    position = ((starts + ends) / 2)[walls, 1 - along]
    alongside = (along[:, None] == along) & (
        np.minimum(high[:, None], high) - np.maximum(low[:, None], low) > TOLERANCE
    )
    distance = np.abs(position[:, None] - position)
    missed = (alongside & (distance > TOLERANCE) & (distance < MIN_WALL)).any(1)
    return float(((runs.min(1) < TOLERANCE) & ~missed).mean())


def dimensions(storey: Tiling, types: list[str]) -> Iterator[tuple[str, dict[str, float]]]:
    """Each room's sizes by its type, then the outline's. Width and aspect are the bounding box's."""
    for name, shape, loop in zip(
        [*types, "outline"], [*storey.shapes, storey.whole], [*storey.loops, storey.outline], strict=True
    ):
        width, length = sorted(np.ptp(loop, axis=0))
        sizes = {"area": shape.area, "width": width, "aspect": length / width, "corners": len(loop)}
        yield name, sizes | ({"compactness": compactness(storey)} if name == "outline" else {})
