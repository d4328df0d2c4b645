"""Which outer walls may have openings: none in a party wall, and the front doors on the front."""

from collections.abc import Iterable

import numpy as np

from model_server.floorplan.geometry import TOLERANCE, Tiling, Wall, as_complex, as_points
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls, Side

PARTY_REACH = 0.35  # metres; tidying may move a footprint's wall this far from a party wall that lay on it
PARALLEL = np.cos(np.radians(15))
FACING = np.cos(np.radians(45)) - TOLERANCE  # a wall that is turned no further from a side faces it
SIDES = [as_points(side.outward) for side in Side]


def open_walls(walls: Iterable[Wall], controls: Controls) -> list[Wall]:
    """What is left of some outer walls beside the party walls."""
    stretches = list(walls)
    for party_wall in () if controls.party_walls is None else as_complex(controls.party_walls).tolist():
        stretches = [stretch for wall in stretches for stretch in _beside_party_wall(wall, *party_wall)]
    return stretches


def outer_walls(tiling: Tiling, controls: Controls, room: int) -> list[Wall]:
    """A room's walls that have open ground before them."""
    return open_walls(tiling.between(room, OUTSIDE), controls)


def facing(walls: Iterable[Wall], side: np.ndarray) -> list[Wall]:
    """The outer walls that face some way."""
    return [wall for wall in walls if wall.outward @ side >= FACING]


def front_of(tiling: Tiling, conditioning: Conditioning) -> np.ndarray | None:
    """The way that the front doors have to face: as is set, or the way that the most of their rooms can."""
    controls = conditioning.controls
    if not controls.any_front:
        return controls.front
    rooms = [outer_walls(tiling, controls, conditioning.links[number].a) for number in controls.front_doors]
    return max(SIDES, key=lambda side: sum(bool(facing(walls, side)) for walls in rooms))


def door_sites(tiling: Tiling, conditioning: Conditioning, number: int) -> list[Wall]:
    """The walls that a door may lie in. A lenient storey gives up the front rather than the door."""
    link, controls = conditioning.links[number], conditioning.controls
    if link.b != OUTSIDE:
        return tiling.between(*link.ends)
    walls = outer_walls(tiling, controls, link.a)
    if number not in controls.front_doors or (front := front_of(tiling, conditioning)) is None:
        return walls
    return facing(walls, front) or (walls if controls.lenient else [])


def _beside_party_wall(wall: Wall, start: complex, end: complex) -> list[Wall]:
    origin, heading = complex(*wall.start), complex(*wall.direction)
    low, high = sorted(((point - origin) / heading for point in (start, end)), key=lambda point: point.real)
    first, last = max(low.real, 0), min(high.real, wall.length)
    if last - first < TOLERANCE or high.real - low.real < PARALLEL * abs(high - low):
        return [wall]
    across = low.imag + (high.imag - low.imag) * ((first + last) / 2 - low.real) / (high.real - low.real)
    if abs(across) > PARTY_REACH:
        return [wall]
    return [part for part in (wall.part(0, first), wall.part(last, wall.length)) if part.length > TOLERANCE]
