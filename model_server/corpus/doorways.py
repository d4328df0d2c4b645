"""Where a synthetic plan's doors stand in their walls."""

import numpy as np
import shapely

from model_server.corpus.blocks import CONTACT
from model_server.floorplan.geometry import Tiling, Wall
from model_server.floorplan.layout import LATTICE, OUTSIDE, Conditioning
from model_server.floorplan.nooks import DOOR_REACH, nook_ends

# Widths and lengths in lattice cells.
JAMB, DOOR, FRONT_DOOR, BALCONY_DOOR, WIDE_OPENING = 1, 3, 4, 6, 10
CENTRED_FROM = 10  # a door between public rooms is centred on a wall of this length
PUBLIC = {"room", "corridor", "entrance", "courtyard", "dining_room"}
CAR_DEPTH, CAR_WALL = 5.25, 3.0  # metres


def door_wall(tiling: Tiling, a: int, b: int) -> Wall | None:
    """The longest wall between two rooms that can hold a door."""
    return max(_door_walls(tiling, a, b), key=lambda wall: wall.length, default=None)


def place_doors(tiling: Tiling, conditioning: Conditioning) -> np.ndarray | None:
    """A segment for each link; None if one finds no wall, or if a nook is left that leads nowhere."""
    walls = []
    for a, b, _ in conditioning.links:
        wall = _entrance_wall(tiling, a, conditioning.types[a]) if b == OUTSIDE else door_wall(tiling, a, b)
        if wall is None:
            return None
        walls.append(wall)
    doors = np.reshape([_door(tiling, conditioning, index, wall) for index, wall in enumerate(walls)], (-1, 2, 2))
    for room, end in nook_ends(tiling, doors, conditioning):
        if not _draw_door_towards(end, room, doors, walls, conditioning):
            return None
    return doors


def _door_walls(tiling: Tiling, a: int, b: int) -> list[Wall]:
    return [wall for wall in tiling.between(a, b) if wall.length >= CONTACT * LATTICE and not wall.direction.all()]


def _entrance_wall(tiling: Tiling, room: int, name: str) -> Wall | None:
    """A hall is entered at its end, and most rooms at their side."""
    if name == "garage":
        return _car_wall(tiling, room)
    if name in ("corridor", "entrance"):
        return min(_door_walls(tiling, room, OUTSIDE), key=lambda wall: wall.length, default=None)
    return door_wall(tiling, room, OUTSIDE)


def _car_wall(tiling: Tiling, garage: int) -> Wall | None:
    """An outer wall with a car's length behind it."""
    sides = np.ptp(tiling.loops[garage], axis=0)
    walls = _door_walls(tiling, garage, OUTSIDE)
    roomy = [wall for wall in walls if wall.length >= CAR_WALL and sides @ np.abs(wall.direction[::-1]) >= CAR_DEPTH]
    return min(roomy, key=lambda wall: wall.length, default=None)


def _door(tiling: Tiling, conditioning: Conditioning, index: int, wall: Wall) -> np.ndarray:
    """Wide openings and public doors are centred; others keep to the end that is nearer the room they open from."""
    a, b, kind = conditioning.links[index]
    names = {conditioning.types[end] for end in (a, b) if end != OUTSIDE}
    free = round(wall.length / LATTICE) - 2 * JAMB
    if kind == "open" or (b == OUTSIDE and "garage" in names):
        width, centred = WIDE_OPENING, True
    elif b == OUTSIDE:
        width, centred = FRONT_DOOR, "living_room" not in names  # the front door keeps clear of the seating
    elif "balcony" in names:
        width, centred = BALCONY_DOOR, True
    else:
        width, centred = DOOR, "stairs" not in names and names <= PUBLIC and free >= CENTRED_FROM - 2 * JAMB
    width = min(width, free)
    if centred:
        return _segment(wall, JAMB + (free - width) // 2, width)
    opens_from = tiling.loops[a if b == OUTSIDE else b].mean(0)
    return _at_end_nearer(opens_from, wall, width)


def _at_end_nearer(point: np.ndarray, wall: Wall, width: int) -> np.ndarray:
    far_end = (point - wall.start) @ wall.direction > wall.length / 2
    return _segment(wall, round(wall.length / LATTICE) - JAMB - width if far_end else JAMB, width)


def _segment(wall: Wall, start: int, width: int) -> np.ndarray:
    return wall.at(start * LATTICE, (start + width) * LATTICE)


def _draw_door_towards(
    end: np.ndarray, room: int, doors: np.ndarray, walls: list[Wall], conditioning: Conditioning
) -> bool:
    """Slide one of a room's doors to the end of its nook, if any can reach it."""
    for index, link in enumerate(conditioning.links):
        if room in (link.a, link.b):
            width = round(float(np.hypot(*(doors[index, 1] - doors[index, 0]))) / LATTICE)
            moved = _at_end_nearer(end, walls[index], width)
            if shapely.LineString(moved).distance(shapely.Point(end)) <= DOOR_REACH:
                doors[index] = moved
                return True
    return False
