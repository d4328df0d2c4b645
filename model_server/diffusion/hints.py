"""The controls, as numbers on each loop. A control's first column says whether it is given."""

from math import log

import numpy as np

from model_server.floorplan.layout import Conditioning, signed_area

UNIT = 4.0  # metres; gives a home's coordinates about unit variance
HOME_ROOMS, HOME_AREA = 9, 150.0

AREA, SKETCH, PIN, WIDTH = slice(0, 2), slice(2, 5), slice(5, 8), slice(8, 10)
FIXED, ROOM_COUNT = 10, 11
SPACE = slice(12, 14)  # the footprint's area against the rooms'
LOG_AREA, LOG_SCALE = 14, 15
MIN_WIDTH = slice(16, 18)
EXACT_CORNERS = 18
FRONT, FRONT_DOOR = slice(19, 21), 21
PARTY_SIDES = 22  # the first of four: west, east, south and north
HINTS = 26


def scale_of(area: float) -> float:
    """How many times as far across as a home a plan of so many square metres is, and at least 1."""
    return max(area / HOME_AREA, 1) ** 0.5


def loop_hints(conditioning: Conditioning, loops: int, origin: np.ndarray) -> np.ndarray:
    """[loops, HINTS], for the rooms, then the doors, then any outline."""
    controls, rooms = conditioning.controls, len(conditioning.types)
    hints = np.zeros((loops, HINTS), np.float32)
    hints[:, ROOM_COUNT] = log(rooms / HOME_ROOMS)
    area = sum(conditioning.usual_areas())
    if controls.footprint is not None:
        footprint_area = abs(signed_area(controls.footprint))
        hints[:, SPACE] = 1, 3 * log(footprint_area / area)
        area = footprint_area
    hints[:, LOG_SCALE] = log(scale_of(area))
    if controls.areas:
        sized, sides = list(controls.areas), np.sqrt(list(controls.areas.values())) / UNIT
        hints[sized, AREA.start] = 1
        hints[sized, AREA.start + 1] = 2 * sides - 2
        hints[sized, LOG_AREA] = 2 * np.log(sides)
    for columns, points in ((SKETCH, controls.sketch), (PIN, controls.pins)):
        if points:
            hints[list(points), columns.start] = 1
            hints[list(points), columns.start + 1 : columns.stop] = (np.array([*points.values()]) - origin) / UNIT
    for link, width in controls.widths.items():
        hints[rooms + link, WIDTH] = 1, width - 1
    for room, width in controls.min_widths.items():
        hints[room, MIN_WIDTH] = 1, 2 * log(width / 2)
    hints[list(controls.corners), EXACT_CORNERS] = 1
    if controls.front is not None and controls.front_doors:
        hints[:, FRONT] = controls.front
        hints[[rooms + link for link in controls.front_doors], FRONT_DOOR] = 1
    if controls.party_walls is not None and controls.footprint is not None:
        hints[:, PARTY_SIDES + _sides_of(controls.party_walls, controls.footprint)] = 1
    return hints


def _sides_of(walls: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """For each wall, [walls, 2, 2], on which side of an outline it lies, from 0 to 3."""
    axis = np.abs(walls[:, 1] - walls[:, 0]).argmin(1)
    from_middle = walls.mean(1) - (outline.min(0) + outline.max(0)) / 2
    return 2 * axis + (from_middle[np.arange(len(walls)), axis] > 0)
