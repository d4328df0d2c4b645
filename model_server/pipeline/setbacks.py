"""The outline of an upper storey: the one below it, or that without a whole wing or end."""

from collections.abc import Iterator
from math import log
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.comfort import MIN_COMPACTNESS
from model_server.floorplan.geometry import TOLERANCE, corners, largest_part, offset
from model_server.floorplan.loads import fillable
from model_server.floorplan.validity import is_sound_outline
from model_server.pipeline.storey_areas import AreaRange

LEAST_SETBACK = 1.5  # metres; a shallower one would read as a ledge
CUTS = 3  # at most, one after the other
KEPT_CUTS = 3  # of each round are cut again
CHECKED = 12  # of the best outlines, for one that rooms can fill
# An outline's merit is the share of its walls that stand on the outer walls below, less these:
SMALL_COST, LARGE_COST = 4.0, 2.5  # for each factor of e by which its area leaves the range
UNUSUAL_COST = 0.1  # and departs from the one aimed for
CORNER_COST = 0.02
SPOT_COST = 0.1  # for each spot that it should cover and does not
SPRAWL_COST = 0.5


class Site(NamedTuple):
    """What a storey finds below it."""

    floor: Any  # the shape that it may stand on
    corners: np.ndarray  # of the rooms below, on whose walls its own are best put
    fixed: Any  # its rooms that are placed already, as one shape
    pins: np.ndarray  # points that it must cover
    spots: np.ndarray  # and that it should
    groups: int  # of its other rooms, which need not touch each other


def outline_on(site: Site, areas: AreaRange) -> np.ndarray | None:
    """The best outline for a storey of some area, or None if the site offers none that rooms could fill."""
    whole = _sound(site.floor, site)
    if whole is not None and Polygon(whole).area <= areas.most:
        return whole
    band = offset(site.floor.boundary, TOLERANCE)
    shapes = [part for part in shapely.get_parts(site.floor) if _holds_what_is_placed(part, site)]
    offers = [(_merit(shape, band, site, areas), shape) for shape in shapes]
    for _ in range(CUTS):
        cut = [(_merit(rest, band, site, areas), rest) for shape in shapes for rest in _cuts(shape, site)]
        cut.sort(key=lambda offer: -offer[0])
        offers += cut
        shapes = [shape for _, shape in cut[:KEPT_CUTS] if shape.area > areas.most or shape.interiors]
    offers.sort(key=lambda offer: -offer[0])
    simple = [shape for _, shape in offers if not shape.interiors]
    return next((loop for shape in simple[:CHECKED] if (loop := _sound(shape, site)) is not None), whole)


def _sound(shape: Any, site: Site) -> np.ndarray | None:
    """The corners of as much of a shape as rooms can fill, if that is one sound outline."""
    if not site.fixed.is_empty:
        shape = fillable(shape, site.fixed, site.groups)
    if not isinstance(shape, Polygon) or shape.is_empty or shape.interiors:
        return None
    loop = corners(shape)
    return loop if is_sound_outline(loop) and _holds_what_is_placed(shape, site) else None


def _holds_what_is_placed(shape: Polygon, site: Site) -> bool:
    is_pinned = shapely.dwithin(shape, shapely.points(site.pins), TOLERANCE).all()
    return bool(is_pinned) and site.fixed.difference(shape).area < TOLERANCE


def _cuts(shape: Polygon, site: Site) -> Iterator[Polygon]:
    """A shape without each piece that the line of a wall below cuts off."""
    box = np.reshape(shape.bounds, (2, 2))
    for axis in (0, 1):
        lines = np.unique(site.corners[:, axis])
        for line in lines[(lines >= box[0, axis] + LEAST_SETBACK) & (lines <= box[1, axis] - LEAST_SETBACK)]:
            for side in (0, 1):
                half = box.copy()
                half[side, axis] = line
                for piece in shapely.get_parts(shape.intersection(shapely.box(*half.ravel()))):
                    depth = np.diff(np.reshape(piece.bounds, (2, 2))[:, axis]).item()
                    if depth >= LEAST_SETBACK and piece.intersection(site.fixed).area < TOLERANCE:
                        rest = largest_part(shape.difference(piece))
                        if rest.area and _holds_what_is_placed(rest, site):
                            yield rest


def _merit(shape: Polygon, band: Any, site: Site, areas: AreaRange) -> float:
    area = shape.area
    flush = shape.exterior.intersection(band).length / shape.exterior.length
    misfit = SMALL_COST * max(log(areas.least / area), 0) + LARGE_COST * max(log(area / areas.most), 0)
    bare_spots = np.count_nonzero(~shapely.contains_xy(shape, *site.spots.T))
    sprawls = area < MIN_COMPACTNESS * shape.convex_hull.area
    flaws = CORNER_COST * len(corners(shape)) + SPOT_COST * bare_spots + SPRAWL_COST * sprawls
    return float(flush - misfit - UNUSUAL_COST * abs(log(area / areas.aim)) - flaws)
