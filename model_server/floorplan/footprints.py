"""The outline that a diagram's ground storey fills: its footprint, tidied if need be."""

from functools import lru_cache

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.diagram import Diagram, Point
from model_server.floorplan.geometry import TOLERANCE, corners, largest_part, offset
from model_server.floorplan.tidying import tidied
from model_server.floorplan.validity import is_sound_outline

CROSSED_SHARE = 0.01  # of its area may be lost where a traced outline crosses itself
ON_WALL = 2 * TOLERANCE
LOST_CONTACT = 0.1  # metres of a locked room's wall


def used_footprint(diagram: Diagram) -> list[Point] | None:
    """Counter-clockwise corners; None if the diagram has no footprint, or one that cannot be tidied."""
    if not diagram.footprint:
        return None
    points = tuple(map(tuple, diagram.footprint))
    loop = _tidied(points)
    if any(room.polygon or room.pinned for room in diagram.rooms) and Polygon(points).is_valid:
        asked = corners(Polygon(points))
        if is_sound_outline(asked) and (loop is None or _strands_a_room(diagram, asked, loop)):
            loop = asked
    return None if loop is None else [(x, y) for x, y in loop.tolist()]


def on_used_footprint(diagram: Diagram) -> Diagram:
    """A copy of a diagram, with the outline that is used in place of its footprint."""
    return diagram.model_copy(update={"footprint": used_footprint(diagram)})


def area_inside(points: list[Point] | tuple[Point, ...]) -> Polygon | None:
    """The polygon of an outline, or None if it has no area or crosses itself by more than a slip of the hand."""
    shape = Polygon(points)
    parts = shape if shape.is_valid else shapely.make_valid(shape, method="structure", keep_collapsed=False)
    body = largest_part(parts)
    return Polygon(body.exterior) if body.area > (1 - CROSSED_SHARE) * parts.area else None


@lru_cache(maxsize=32)  # a live drag asks for the same one many times a second
def _tidied(points: tuple[Point, ...]) -> np.ndarray | None:
    shape = area_inside(points)
    return None if shape is None else tidied(shape)


def _strands_a_room(diagram: Diagram, asked: np.ndarray, tidy: np.ndarray) -> bool:
    """Whether tidying pulls an outline away from a room that is locked against it, or past a lock or a pin."""
    locks = [Polygon(room.polygon) for room in diagram.rooms if room.polygon and Polygon(room.polygon).is_valid]
    pins = [shapely.Point(room.at) for room in diagram.rooms if room.pinned and room.at]
    before, after = (offset(Polygon(loop), ON_WALL) for loop in (asked, tidy))
    cut_off = any(before.covers(fixed) and not after.covers(fixed) for fixed in (*locks, *pins))
    return cut_off or _contact(asked, locks) > _contact(tidy, locks) + LOST_CONTACT


def _contact(loop: np.ndarray, locks: list[Polygon]) -> float:
    """The length of the locked rooms' walls that lie on an outline."""
    band = Polygon(loop).exterior.buffer(ON_WALL)
    return sum(lock.exterior.intersection(band).length for lock in locks)
