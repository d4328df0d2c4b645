"""The floor on both sides of a door, which a slanted wall must not lean over."""

import numpy as np
import shapely

from model_server.floorplan.geometry import Tiling, is_square, left_of, length
from model_server.floorplan.layout import OUTSIDE, Link

APRON = 1.0  # metres before a door; a navigation mesh keeps half of that from every wall
PINCHED = 0.1  # square metres of it that a wall must take to be in the way


def has_slanted_room(tiling: Tiling, link: Link) -> bool:
    """Whether a wall of either of a door's rooms follows no axis."""
    return not all(is_square(tiling.loops[room]) for room in link.ends if room != OUTSIDE)


def blocked_floor(tiling: Tiling, link: Link, door: np.ndarray) -> float:
    """The area before a door that lies beyond its rooms' walls. The link's first room is on the door's left."""
    depth = APRON * left_of(door[1] - door[0]) / length(door[1] - door[0])
    sides = [(room, way * depth) for room, way in ((link.a, 1), (link.b, -1)) if room != OUTSIDE]
    aprons = shapely.polygons([[*door, *(door + reach)[::-1]] for _, reach in sides])
    return float(shapely.area(shapely.difference(aprons, tiling.shapes[[room for room, _ in sides]])).sum())
