"""Windows that suit each room, in the walls that face the open air."""

from collections.abc import Iterator

import numpy as np

from model_server.floorplan.comfort import daylight_walls
from model_server.floorplan.geometry import TOLERANCE, Tiling, Wall
from model_server.floorplan.layout import Conditioning
from model_server.repair.doors import free_stretches

PIER = 0.3  # metres of wall kept between a window and a corner or door
FACET_PIER = 0.2  # on a slanted wall that has no room for that, such as a facet of a curve
NARROWEST = 0.6
BAY = 3.5  # a longer wall takes one window for each stretch of this length


def place_windows(tiling: Tiling, doors: np.ndarray, conditioning: Conditioning) -> list[tuple[int, np.ndarray]]:
    """Each window's room and segment. A wall that is too short has none."""
    types = conditioning.room_types()
    windows = []
    for room in conditioning.indoors():
        if not types[room].windows or room in conditioning.controls.blind:
            continue
        walls = free_stretches(daylight_walls(tiling, conditioning, room), doors[conditioning.links_of(room)])
        bays = [bay for wall in walls for bay in _bays(wall, types[room].window_width)]
        wanted = max(round(tiling.shapes[room].area / types[room].area_per_window), 1)
        windows += [(room, segment) for _, segment in sorted(bays, key=lambda bay: -bay[0])[:wanted]]
    return windows


def _bays(wall: Wall, usual_width: float) -> Iterator[tuple[float, np.ndarray]]:
    """The length of each stretch of a wall that takes a window, and that window."""
    count = max(int(wall.length / BAY), 1)
    bay = wall.length / count
    width = min(usual_width, bay - 2 * PIER)
    if width < NARROWEST and np.abs(wall.direction).min() > TOLERANCE:
        width = min(NARROWEST, bay - 2 * FACET_PIER)
    if width >= NARROWEST - TOLERANCE:
        for middle in (np.arange(count) + 0.5) * bay:
            yield bay, wall.at(middle - width / 2, middle + width / 2)
