"""Nooks: narrow parts of a room that end blind."""

import numpy as np
import shapely

from model_server.floorplan.geometry import TOLERANCE, Tiling, turns, wall_lengths
from model_server.floorplan.layout import OUTSIDE, Conditioning, following

WIDEST, SHALLOWEST = 2.0, 1.5  # metres; anything wider or shallower is an alcove
DOOR_REACH = 1.75  # a door this near its end gives a nook its purpose


def nook_ends(tiling: Tiling, doors: np.ndarray, conditioning: Conditioning) -> list[tuple[int, np.ndarray]]:
    """Each room that has a nook, with the middle of the wall that ends it. One that ends at a window is no nook."""
    found = []
    for room, loop in enumerate(tiling.loops):
        if len(loop) == 4 and conditioning.types[room] != "corridor":
            continue
        lengths = wall_lengths(loop)
        convex = turns(loop) > 0
        depths = np.minimum(np.roll(lengths, 1), following(lengths))
        ends = convex & following(convex) & (lengths <= WIDEST) & (depths >= SHALLOWEST)
        own = [index for index, link in enumerate(conditioning.links) if room in (link.a, link.b)]
        segments = shapely.MultiLineString(doors[own].tolist())
        for middle in ((loop + following(loop)) / 2)[ends]:
            near_a_door = segments.dwithin(shapely.Point(middle), DOOR_REACH)
            if not near_a_door and not _on_outer_wall(tiling, room, middle):
                found.append((room, middle))
    return found


def _on_outer_wall(tiling: Tiling, room: int, point: np.ndarray) -> bool:
    walls = [wall.at(0, wall.length) for wall in tiling.between(room, OUTSIDE)]
    return any(shapely.LineString(wall).distance(shapely.Point(point)) < TOLERANCE for wall in walls)
