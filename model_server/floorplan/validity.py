"""What makes a storey valid. Each fault is a short phrase."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from shapely import Point, Polygon

from model_server.floorplan.geometry import TOLERANCE, Tiling, is_square, offset, turns, wall_lengths
from model_server.floorplan.layout import Controls

MIN_PASSAGE = 1.0
MIN_WALL = 0.3
MIN_DOOR = 0.7
DOOR_MARGIN = 0.1
AREA_TOLERANCE = 0.1
MIN_TURN = 15  # degrees
HALF_PASSAGE = MIN_PASSAGE / 2 - TOLERANCE


def too_narrow(shapes: Any) -> Any:
    """Whether each shape has a neck or a part under a passage wide."""
    cores = offset(shapes, -HALF_PASSAGE)
    whole = shapely.get_type_id(cores) == shapely.GeometryType.POLYGON
    return ~whole | (shapely.area(offset(cores, HALF_PASSAGE)) <= 0.99 * shapely.area(shapes))


def without_slits(shape: Any) -> Any:
    return offset(offset(shape, HALF_PASSAGE), -HALF_PASSAGE)


def has_slit(shape: Any) -> bool:
    return bool(without_slits(shape).area - shape.area > 0.1)


def has_jog(loop: np.ndarray) -> bool:
    return bool(wall_lengths(loop).min() < MIN_WALL - TOLERANCE)


def shape_fault(storey: Tiling) -> str | None:
    """The first reason why rooms do not tile one outline, or None."""
    shapes = storey.shapes
    simple = (shapely.get_type_id(shapes) == shapely.GeometryType.POLYGON) & shapely.is_valid(shapes)
    if not simple.all() or shapely.get_num_interior_rings(shapes).any() or shapely.is_empty(shapes).any():
        return "a room is not one simple polygon"
    whole = storey.whole
    if not isinstance(whole, Polygon):
        return "the rooms are apart"
    if whole.interiors:
        return "the rooms enclose a hole"
    if shapely.area(shapes).sum() - whole.area > TOLERANCE**2:
        return "rooms overlap"
    if too_narrow(shapes).any():
        return "a room is too narrow"
    if any(map(has_jog, [*storey.loops, storey.outline])):
        return "a wall is too short"
    if has_slit(whole) or turns(storey.outline).min() < MIN_TURN - 180:  # a hairline crack has next to no area
        return "the outline has a slit"
    return None


def missed_controls(storey: Tiling, controls: Controls) -> Iterator[tuple[str, int | None]]:
    """Each control that is not met, with its room."""
    for room, count in controls.corners.items():
        angles = np.abs(turns(storey.loops[room]))
        if len(angles) != count or angles.min() <= MIN_TURN:
            yield "corners", room
    for room, area in controls.areas.items():
        if abs(storey.shapes[room].area - area) >= AREA_TOLERANCE * area:
            yield "area", room
    for room, point in controls.pins.items():
        if storey.shapes[room].distance(Point(point)) > TOLERANCE:
            yield "pinned", room
    for room, loop in controls.locks.items():
        if storey.shapes[room].hausdorff_distance(Polygon(loop)) > TOLERANCE:
            yield "polygon", room
    if controls.footprint is not None and storey.whole.hausdorff_distance(Polygon(controls.footprint)) > 10 * TOLERANCE:
        yield "footprint", None
    if controls.support is not None and not offset(Polygon(controls.support), TOLERANCE).covers(storey.whole):
        yield "storey", None
    if controls.angled and all(map(is_square, storey.loops)):
        yield "angled_walls", None
