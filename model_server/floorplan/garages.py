"""What a garage needs: a door that a car fits through, and its length of free ground on both sides of that door."""

import numpy as np
from shapely import LineString, Polygon

from model_server.floorplan.geometry import TOLERANCE, Tiling, left_of, length
from model_server.floorplan.layout import OUTSIDE, Conditioning

GARAGE = "garage"  # the base of the rooms that hold a car
CAR_LENGTH = 5.0  # metres from the door's wall to the one opposite
CAR_WIDTH = 1.8
CAR_DOOR = 2.2
LEAST_AREA = 14.0  # a garage that is asked to be smaller is not meant for a car


def garages(conditioning: Conditioning) -> dict[int, list[int]]:
    """The rooms that should hold a car, each with the numbers of its doors to the outside."""
    areas = conditioning.usual_areas() if GARAGE in conditioning.types else []
    return {
        room: [number for number in conditioning.links_of(room) if conditioning.links[number].b == OUTSIDE]
        for room, base in enumerate(conditioning.types)
        if base == GARAGE and areas[room] >= LEAST_AREA
    }


def takes_car(tiling: Tiling, room: int, door: np.ndarray) -> bool:
    """Whether a car can stand before a door, which has the room on its left, and drive straight in."""
    width = length(door[1] - door[0])
    if width < CAR_DOOR - TOLERANCE:
        return False
    inward = left_of(door[1] - door[0]) / width
    inside, outside = (_car(door.mean(0), heading) for heading in (inward, -inward))
    return tiling.shapes[room].covers(inside) and not tiling.whole.intersects(outside)


def _car(start: np.ndarray, heading: np.ndarray) -> Polygon:
    """The ground that a car takes, from just beyond a point."""
    axis = LineString(start + np.outer([2 * TOLERANCE, CAR_LENGTH - TOLERANCE], heading))
    return axis.buffer(CAR_WIDTH / 2, cap_style="flat")
