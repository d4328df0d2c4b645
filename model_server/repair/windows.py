"""Windows that suit each room, in the walls that face the open air."""

from typing import NamedTuple

import numpy as np

from model_server.floorplan.comfort import daylight_walls
from model_server.floorplan.geometry import TOLERANCE, Tiling
from model_server.floorplan.layout import Conditioning
from model_server.repair.doors import free_stretches

PIER = 0.3  # metres of wall kept between a window and a corner or door
NARROWEST = 0.6
BAY = 3.5  # a longer wall takes one window for each stretch of this length


class Glazing(NamedTuple):
    width: float
    floor_area: float  # that one window lights


GLAZING = {
    "living_room": Glazing(2.0, 14),
    "dining_room": Glazing(1.8, 12),
    "kitchen": Glazing(1.2, 12),
    "bedroom": Glazing(1.5, 13),
    "study": Glazing(1.4, 12),
    "room": Glazing(1.4, 14),
    "bathroom": Glazing(0.6, 20),
    "utility": Glazing(0.8, 20),
    "entrance": Glazing(0.6, 20),
    "corridor": Glazing(0.8, 15),
    "stairs": Glazing(0.8, 20),
}


def place_windows(storey: Tiling, doors: np.ndarray, conditioning: Conditioning) -> list[tuple[int, np.ndarray]]:
    """Each window's room and segment. A wall that is too short has none."""
    windows = []
    for room, name in enumerate(conditioning.types):
        if name not in GLAZING or room in conditioning.controls.blind:
            continue
        own_doors = [door for door, link in zip(doors, conditioning.links, strict=True) if room in (link.a, link.b)]
        bays = []
        for wall in free_stretches(daylight_walls(storey, conditioning.types, room), own_doors):
            count = max(int(wall.length / BAY), 1)
            bay = wall.length / count
            width = min(GLAZING[name].width, bay - 2 * PIER)
            if width >= NARROWEST - TOLERANCE:
                bays += [(bay, wall.at((k + 0.5) * bay - width / 2, (k + 0.5) * bay + width / 2)) for k in range(count)]
        wanted = max(round(storey.shapes[room].area / GLAZING[name].floor_area), 1)
        windows += [(room, segment) for _, segment in sorted(bays, key=lambda bay: -bay[0])[:wanted]]
    return windows
