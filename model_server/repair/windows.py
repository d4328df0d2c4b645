"""The stretches of wall that could take a window. Where the windows go is settled for the whole building."""

from collections.abc import Iterable

import numpy as np

from model_server.floorplan.comfort import daylight_walls
from model_server.floorplan.geometry import TOLERANCE, Tiling, Wall
from model_server.floorplan.layout import Conditioning
from model_server.repair.doors import free_stretches

PIER = 0.3  # metres of wall kept between a window and a corner or door
FACET_PIER = 0.2  # on a slanted wall that has no room for that, such as a facet of a curve
NARROWEST = 0.6
STAIR_HALL = 3.2  # metres; in a narrower stairwell, the upper flight runs along one of the long walls


def window_walls(tiling: Tiling, doors: Iterable[np.ndarray], conditioning: Conditioning, room: int) -> list[Wall]:
    """Those of one room, between its doors and clear of its stair."""
    walls = daylight_walls(tiling, conditioning, room)
    if room in conditioning.controls.stairwells:
        size = np.ptp(tiling.loops[room], axis=0)
        along = [wall for wall in walls if abs(wall.direction[size.argmax()]) > TOLERANCE]
        if along and size.min() < STAIR_HALL:
            walls = [wall for wall in walls if wall.direction @ along[0].direction > -1 + TOLERANCE]
    return [wall for wall in free_stretches(walls, doors) if wall.length >= NARROWEST + 2 * pier(wall) - TOLERANCE]


def pier(wall: Wall) -> float:
    """How much of each end of a stretch stays wall."""
    return FACET_PIER if wall.length < NARROWEST + 2 * PIER and is_slanted(wall) else PIER


def is_slanted(wall: Wall) -> bool:
    """Whether a wall follows neither axis."""
    return bool(min(map(abs, wall.direction.tolist())) > TOLERANCE)


def rooms_with_windows(conditioning: Conditioning) -> list[int]:
    """Those that get any, if they have a wall for one."""
    types = conditioning.room_types()
    return [room for room in conditioning.indoors() if types[room].windows and room not in conditioning.controls.blind]


def glazed_rooms(tiling: Tiling, doors: np.ndarray, conditioning: Conditioning) -> set[int]:
    """The rooms that need daylight and will have a window."""
    types = conditioning.room_types()
    wanting = (room for room in rooms_with_windows(conditioning) if types[room].needs_daylight)
    return {room for room in wanting if window_walls(tiling, doors[conditioning.links_of(room)], conditioning, room)}
