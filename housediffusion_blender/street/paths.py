"""The paths from a building's doors to its street."""

from collections.abc import Iterator

from ..plan.geometry.loops import Segment, contains, crosses, midpoint, sides
from ..plan.model import OUTSIDE, Plan

WIDER = 0.4  # than its door
_ALONG_THE_STREET = 0.9  # the least share of a door's width that runs east
_OUTSIDE_THE_DOOR = -0.1j


def paths_of(plan: Plan, to_road: float) -> Iterator[tuple[Segment, float]]:
    """The middle and the width of each. They run south to the road, from the doors that face it."""
    walls = [sides(room.polygon) for room in plan.rooms if room.storey == 0]
    on_the_ground = {room.id for room in plan.rooms if room.storey == 0}
    for door in plan.doors:
        if door.segment and OUTSIDE in door.between and on_the_ground.intersection(door.between):
            width, start = abs(door.segment[1] - door.segment[0]), midpoint(*door.segment) + _OUTSIDE_THE_DOOR
            path = start, complex(start.real, -to_road)
            is_blocked = any(contains(room, start) or any(crosses(*path, *wall) for wall in room) for room in walls)
            if abs((door.segment[1] - door.segment[0]).real) > _ALONG_THE_STREET * width and not is_blocked:
                yield path, width + WIDER
