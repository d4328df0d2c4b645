"""Figures for one sample or plan."""

from collections.abc import Iterator

import numpy as np
import shapely

from model_server.floorplan.comfort import compactness
from model_server.floorplan.connections import joins
from model_server.floorplan.geometry import TOLERANCE, Tiling, enclosed
from model_server.floorplan.layout import Conditioning, Layout, following
from model_server.floorplan.likeness import ALIKE, Picture, likeness
from model_server.floorplan.plan import Plan
from model_server.floorplan.validity import MIN_WALL
from model_server.repair.repairing import Repaired, repair

Figures = dict[str, float]


def sample_figures(conditioning: Conditioning, samples: list[Plan]) -> Iterator[Figures]:
    """Variety is the share of repaired samples that are unlike every earlier one, before ranking has its say."""
    earlier: list[Picture] = []
    for layout in map(layout_of, samples):
        result = repair(layout, conditioning)
        yield {
            "raw_compatibility": compatibility(layout, conditioning),
            "raw_overlap": overlap(layout),
            "raw_walls_aligned": aligned_share(layout),
            "survive_repair": isinstance(result, Repaired),
        }
        if isinstance(result, Repaired):
            picture = Picture.of(result.tiling.shapes, conditioning.types)
            yield {"kept_from_model": result.kept, "variety": all(likeness(picture, old) <= ALIKE for old in earlier)}
            earlier.append(picture)


def plan_figures(conditioning: Conditioning, plan: Plan) -> Figures:
    """The figures of a finished plan."""
    return {
        "repaired_compatibility": compatibility(layout_of(plan), conditioning),
        "comfortable": not (plan.report and plan.report.remarks),
        "fallback": not (plan.source and plan.source.method == "model"),
        "patches": (plan.source and plan.source.patches) or 0,
    }


def layout_of(plan: Plan) -> Layout:
    """The loops and door segments of a plan of one storey."""
    doors = np.array([door.segment for door in plan.doors], float).reshape(-1, 2, 2)
    return Layout([np.array(room.polygon) for room in plan.rooms], doors)


def compatibility(layout: Layout, conditioning: Conditioning) -> int:
    """The paper's measure: missing plus extra connections."""
    _, missing, extra = joins(layout, conditioning)
    return len(missing) + len(extra)


def overlap(layout: Layout) -> float:
    """The share of room area that is covered twice."""
    shapes = enclosed(layout.rooms)
    return float(1 - shapely.union_all(shapes).area / max(shapely.area(shapes).sum(), TOLERANCE))


def aligned_share(layout: Layout) -> float:
    """The share of walls that are exactly horizontal or vertical, and that no wall alongside just misses."""
    starts = np.concatenate(layout.rooms)  # [walls, 2]
    ends = np.concatenate([following(loop) for loop in layout.rooms])
    runs = np.abs(ends - starts)
    walls = np.arange(len(starts))
    axis = runs.argmax(1)  # the one that each wall follows more nearly
    low = np.minimum(starts, ends)[walls, axis]
    high = np.maximum(starts, ends)[walls, axis]
    across = ((starts + ends) / 2)[walls, 1 - axis]

    common_length = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)  # [walls, walls]
    alongside = (axis[:, None] == axis) & (common_length > TOLERANCE)
    distance = np.abs(across[:, None] - across)
    just_missed = (alongside & (distance > TOLERANCE) & (distance < MIN_WALL)).any(1)
    on_axis = runs.min(1) < TOLERANCE
    return float((on_axis & ~just_missed).mean())


def dimensions(storey: Tiling, types: list[str]) -> Iterator[tuple[str, Figures]]:
    """Each room's sizes under its type, then the outline's."""
    for name, shape, loop in zip(types, storey.shapes, storey.loops, strict=True):
        yield name, _sizes(shape.area, loop)
    yield "outline", _sizes(storey.whole.area, storey.outline) | {"compactness": compactness(storey)}


def _sizes(area: float, loop: np.ndarray) -> Figures:
    """Width and aspect are the bounding box's."""
    width, length = sorted(np.ptp(loop, axis=0))
    return {"area": area, "width": width, "aspect": length / width, "corners": len(loop)}
