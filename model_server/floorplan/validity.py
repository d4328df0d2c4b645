"""What makes a storey valid."""

from itertools import pairwise, starmap
from math import dist
from typing import Any

import numpy as np
import shapely
from shapely import Polygon

from housediffusion_blender.plan.model import Kind
from model_server.floorplan.geometry import TOLERANCE, Tiling, is_square, offset, turns

MIN_PASSAGE = 1.0  # metres
MIN_WALL = 0.3
MIN_DOOR = 0.7
DOOR_MARGIN = 0.1  # from a door to a corner
AREA_TOLERANCE = 0.1  # as a share of the area that was asked for
MIN_TURN = 15  # degrees; a lesser turn is not a clear corner, and a sharper notch is a crack
NARROW_SHARE = 0.01  # of a room's area may be narrower than a passage, as in its sharp corners
SLIT_AREA = 0.1  # square metres
HALF_PASSAGE = MIN_PASSAGE / 2 - TOLERANCE


def least_wall(kind: str, width: float | None) -> float:
    """The shortest wall that takes a door of some kind, and of at least some width."""
    margin = 0 if kind == Kind.OPEN else DOOR_MARGIN
    return max(width or 0, MIN_DOOR) + 2 * margin


def too_narrow(shapes: Any) -> Any:
    """Whether each shape has a neck or a part under a passage wide."""
    cores = offset(shapes, -HALF_PASSAGE)
    whole = shapely.get_type_id(cores) == shapely.GeometryType.POLYGON
    return ~whole | (shapely.area(offset(cores, HALF_PASSAGE)) <= (1 - NARROW_SHARE) * shapely.area(shapes))


def without_narrows(shape: Any) -> Any:
    """A shape without its parts under a passage wide."""
    return offset(offset(shape, -HALF_PASSAGE), HALF_PASSAGE)


def without_slits(shape: Any) -> Any:
    """A shape with its gaps under a passage wide filled."""
    return offset(offset(shape, HALF_PASSAGE), -HALF_PASSAGE)


def has_slit(shape: Polygon, loop: np.ndarray) -> bool:
    """Whether an outline has a gap under a passage wide, or a hairline crack, which has next to no area."""
    angles = turns(loop)
    if (angles < 0).sum() == 0:
        return False
    return bool(without_slits(shape).area - shape.area > SLIT_AREA or angles.min() < MIN_TURN - 180)


def has_jog(loop: np.ndarray) -> bool:
    """Whether a wall is too short to build."""
    points = loop.tolist()
    return min(starmap(dist, pairwise(points + points[:1]))) < MIN_WALL - TOLERANCE


def is_sound_outline(loop: np.ndarray) -> bool:
    """Whether the rooms of a valid storey could fill a loop."""
    if len(loop) < 3:
        return False
    shape = Polygon(loop)
    return shape.is_valid and not (has_jog(loop) or too_narrow(shape) or has_slit(shape, loop))


def _is_wide_rectangle(loop: np.ndarray) -> bool:
    return len(loop) == 4 and is_square(loop) and min(map(abs, (loop[0] - loop[2]).tolist())) >= MIN_PASSAGE


def shape_fault(tiling: Tiling) -> str | None:
    """The first reason why rooms do not tile one outline, as a short phrase, or None."""
    shapes = tiling.shapes
    simple = (shapely.get_type_id(shapes) == shapely.GeometryType.POLYGON) & shapely.is_valid(shapes)
    if not simple.all() or shapely.get_num_interior_rings(shapes).any() or shapely.is_empty(shapes).any():
        return "a room is not one simple polygon"
    whole = tiling.whole
    if not isinstance(whole, Polygon):
        return "the rooms are apart"
    if whole.interiors:
        return "the rooms enclose a hole"
    if shapely.area(shapes).sum() - whole.area > TOLERANCE**2:
        return "rooms overlap"
    irregular = [not _is_wide_rectangle(loop) for loop in tiling.loops]
    if any(irregular) and too_narrow(shapes[irregular]).any():
        return "a room is too narrow"
    if any(map(has_jog, [*tiling.loops, tiling.outline])):
        return "a wall is too short"
    if any(turns(loop).max() > 180 - MIN_TURN for loop in tiling.loops if not is_square(loop)):
        return "a room ends in a spike"
    if has_slit(whole, tiling.outline):
        return "the outline has a slit"
    return None
