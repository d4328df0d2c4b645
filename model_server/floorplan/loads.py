"""What a storey offers the one above it, and where that falls short."""

from typing import Any

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import DECIMALS, TOLERANCE, Tiling, offset
from model_server.floorplan.layout import Conditioning
from model_server.floorplan.validity import MIN_PASSAGE, without_narrows

LOST_SHARE = 0.03  # of a storey's floor may be out of reach of the rooms above


def bearing_floor(tiling: Tiling, conditioning: Conditioning) -> Any:
    """The part of a storey that rooms may stand on."""
    load = conditioning.controls.load
    rooms = [room for room in conditioning.indoors() if not (load and room in load.spared)]
    return tiling.whole if len(rooms) == len(tiling.shapes) else shapely.union_all(tiling.shapes[rooms])


def fillable(floor: Any, fixed: Any, groups: int) -> Any:
    """A floor without the nooks that fixed rooms cut off from so many groups of other rooms."""
    free = floor.difference(offset(fixed, TOLERANCE / 10))
    pieces = sorted(shapely.get_parts(without_narrows(free)), key=lambda piece: -piece.area)[:groups]
    lost = free.difference(offset(shapely.union_all(pieces) if pieces else Polygon(), TOLERANCE))
    # Along a slanted wall, sharp corners are no nooks.
    nooks = [part for part in shapely.get_parts(lost) if part.area > TOLERANCE and part.dwithin(fixed, TOLERANCE)]
    if not nooks:
        return floor
    rest = floor.difference(offset(shapely.union_all(nooks), 2 * TOLERANCE)).union(fixed)
    return _on_corners_of(rest, np.concatenate([shapely.get_coordinates(floor), shapely.get_coordinates(fixed)]))


def load_fault(tiling: Tiling, conditioning: Conditioning) -> str | None:
    """Why a storey is a poor start for the others, or None."""
    for pair in conditioning.controls.touching:
        if all(wall.length < MIN_PASSAGE for wall in tiling.between(*pair)):
            return "parts two rooms that meet on another storey"
    if not (load := conditioning.controls.load):
        return None
    floor = bearing_floor(tiling, conditioning)
    if floor.area < load.area and conditioning.controls.footprint is None:
        return "is too small for the storey above"
    if load.placed and not shapely.covers(offset(floor, TOLERANCE), load.placed).all():
        return "does not reach under the locks and pins above"
    if not load.rising or not load.groups:
        return None
    rising = tiling.shapes[sorted(load.rising)]
    fixed = shapely.union_all(rising)
    usable = fillable(floor, fixed, load.groups)
    free = offset(usable.difference(fixed), TOLERANCE)
    contacts = shapely.length(shapely.intersection(shapely.boundary(rising), free))
    if usable.area < (1 - LOST_SHARE) * floor.area or contacts.min() < MIN_PASSAGE:
        return "has stairs or a tall room that cut the storey above in two"
    return None


def _on_corners_of(shape: Any, corners: np.ndarray) -> Any:
    """A shape whose coordinates are moved onto those of some corners, where offsetting left them just beside."""

    def moved(points: np.ndarray) -> np.ndarray:
        gaps = np.abs(points[:, None] - corners)  # [points, corners, 2]
        nearest = np.take_along_axis(corners, gaps.argmin(1), 0)
        return np.where(gaps.min(1) < 5 * TOLERANCE, nearest, points).round(DECIMALS)

    return shapely.buffer(shapely.make_valid(shapely.transform(shape, moved)), 0)
