"""Giving holes and slits to the rooms beside them."""

from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import DECIMALS, TOLERANCE, corners, largest_part
from model_server.floorplan.validity import has_jog, too_narrow, without_slits

SPECK = 1e-4  # square metres
MOST_GROWTH = 0.4  # as a share of a room, to fill out an envelope
GROWTH_COST = 8  # doubling a room spoils it as much as so many more corners


def close_gaps(
    shapes: np.ndarray, footprint: Polygon | None = None, locked: frozenset[int] = frozenset()
) -> np.ndarray:
    """The rooms, grown over what they enclose, or over all that they leave of a footprint."""
    whole = shapely.union_all(shapes)
    filled = footprint or Polygon(largest_part(without_slits(whole)).exterior)
    if filled.area - whole.area < SPECK:
        return shapes
    # Offsetting leaves rounding errors, which would keep walls from meeting.
    filled = shapely.transform(filled, lambda points: points.round(DECIMALS))
    return _shared_out(shapely.make_valid(filled).difference(whole), shapes, locked, tidy_only=False)


def fill_out(shapes: np.ndarray, envelope: Polygon, locked: frozenset[int]) -> np.ndarray:
    """The rooms, grown out to an envelope where that changes them little. Any other gap stays as a notch."""
    gaps = envelope.difference(shapely.union_all(shapes))
    return _shared_out(gaps, shapes, locked, tidy_only=True, most_growth=MOST_GROWTH)


def _shared_out(
    gaps: Any, shapes: np.ndarray, locked: frozenset[int], tidy_only: bool, most_growth: float = np.inf
) -> np.ndarray:
    """A gap that no room can take whole and tidily is given away in slabs."""
    shapes = shapes.copy()
    for gap in _parts(gaps):
        if not _give(gap, shapes, locked, True, most_growth):
            for slab in _slabs(gap, shapes):
                _give(slab, shapes, locked, tidy_only, most_growth)
    return shapes


def _parts(shape: Any) -> list[Polygon]:
    return [part for part in shapely.get_parts(shape) if part.area > SPECK]


def _give(
    gap: Polygon, shapes: np.ndarray, locked: frozenset[int], tidy_only: bool, most_growth: float = np.inf
) -> bool:
    """Join a gap to the neighbour that it spoils least."""
    offers = []
    able = shapely.intersects(shapes, gap) & (gap.area <= most_growth * shapely.area(shapes))
    for room in set(np.flatnonzero(able).tolist()) - locked:
        grown = shapes[room].union(gap)
        if isinstance(grown, Polygon) and not grown.interiors:
            loop = corners(grown)
            untidy = has_jog(loop) or bool(too_narrow(grown))
            cost = len(loop) - len(corners(shapes[room])) + GROWTH_COST * gap.area / shapes[room].area
            offers.append((untidy, cost, room, grown))
    if not offers:
        return False
    untidy, _, room, grown = min(offers)
    if untidy and tidy_only:
        return False
    shapes[room] = grown
    return True


def _slabs(gap: Polygon, shapes: np.ndarray) -> list[Polygon]:
    """A gap cut across its length, wherever a room has a corner on it."""
    low, high = np.reshape(gap.bounds, (2, 2))
    axis = int(np.argmax(high - low))
    points = shapely.get_coordinates(shapes)
    touching = points[shapely.dwithin(gap, shapely.points(points), TOLERANCE), axis]
    slabs = []
    for start, end in pairwise(np.unique([low[axis], *touching, high[axis]])):
        low[axis], high[axis] = start, end
        slabs += _parts(gap.intersection(shapely.box(low[0], low[1], high[0], high[1])))
    return slabs
