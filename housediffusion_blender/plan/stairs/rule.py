"""The stair rule: a stairwell is sound if the least stair that is still proper fits in it at true size.

No preset needs more floor, for its scale, than that stair. So where the builder finds nothing better, it builds
this very one, and a stairwell that passes here never gets a ladder.

Points are pairs of x and y, in the plan's metres. `doors` holds the segments of a stairwell's doors, a list for
each storey from the bottom up; a storey that is not drawn yet has an empty one.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...catalog.settings import Settings
from ..geometry.clearance import Span, blocked_shifts, free_spans
from ..geometry.loops import Loop, Segment, area, distance, dot, sides, simplified, unit
from ..geometry.offset import offset, without_repeats
from ..limits import TOLERANCE
from ..model import Plan
from .fitting import Floor, doors_are_joined, fitting_stairs, leaves_a_way, placements
from .forms import Stair, StairSize, run_at

Points = Iterable[Iterable[float]]  # a polygon, or the two ends of a segment
Wall = tuple[tuple[float, float], tuple[float, float]]

STEEPEST = 43  # degrees; anything steeper is a ladder

_TRUE_SIZE = Settings()
WALL_DEPTH = _TRUE_SIZE.inner_depth
_WAY = _TRUE_SIZE.door_width
_LEAST = StairSize(_TRUE_SIZE.risers, run_at(STEEPEST, _TRUE_SIZE.rise), _WAY, _WAY)
_USUAL = StairSize(_TRUE_SIZE.risers, _TRUE_SIZE.step_run, _WAY, _TRUE_SIZE.stair_width)

_NARROWEST_ROOM = 1.0
_USUAL_ROOM = (2.2, 4.3)  # holds the usual U, with its doors at the landing
_DOORS_AT_A_LANDING = 3
_USUAL_HALL = (3.4, 4.6)  # also has a passage beside the U
_DOORS_IN_A_HALL = 5
_WALL_PER_DOOR = 1.2


class WantedDoor(NamedTuple):
    """A door that is yet to be placed."""

    walls: Sequence[Points]  # the segments of the stairwell's boundary that it could lie in
    length: float  # of wall that it needs


def holds_stair(polygon: Points, doors: Sequence[Sequence[Points]]) -> bool:
    """Whether rooms of this polygon, one above the other, hold a proper stair between their doors."""
    return _least_stair(_floors(polygon, doors)) is not None


def door_walls(
    polygon: Points, doors: Sequence[Sequence[Points]], storey: int, wanted: Sequence[WantedDoor]
) -> Iterator[list[list[Wall]]]:
    """Ways to add doors to a storey, counted from the bottom one, and leave room for a stair: the gentlest first.

    Each way gives, for each wanted door, the parts of its walls that it may lie in.
    """
    loop = _loop(polygon)
    floors = _floors(polygon, doors)
    offers = [[_along_boundary(loop, _segment(wall)) for wall in door.walls] for door in wanted]
    seen = []
    for size in (_USUAL, _LEAST):
        for stair in placements(floors, size):
            way = []
            for door, walls in zip(wanted, offers, strict=True):
                parts = [part for wall in walls for part in _clear_of(stair, wall, door.length)]
                if not parts:
                    break
                way.append(parts)
            else:
                way = _reached(way, loop, floors, storey, stair)
                found = [[_wall(part) for part in parts] for parts in way]
                if all(way) and found not in seen and _serves(floors, stair):
                    seen.append(found)
                    yield found


def usual_size(door_widths: Iterable[float]) -> tuple[float, float]:
    """The width and length to aim for, given the doors of a stairwell's busiest storey."""
    count = sum(math.ceil(width / _WALL_PER_DOOR) for width in door_widths)
    if count <= _DOORS_AT_A_LANDING:
        return _USUAL_ROOM
    width, length = _USUAL_HALL
    return width, length + _WALL_PER_DOOR * math.ceil(max(count - _DOORS_IN_A_HALL, 0) / 2)


def least_size(storeys: int) -> tuple[float, float]:
    """The width and length of the smallest room that holds a stair through so many storeys."""
    walls = 2 * WALL_DEPTH
    if storeys <= 2:  # one straight flight; a third storey would need a way back past it
        return _NARROWEST_ROOM, (_LEAST.risers - 1) * _LEAST.run + 2 * _WAY + walls
    return 2 * _WAY + walls, (_LEAST.risers // 2 - 1) * _LEAST.run + 2 * _WAY + walls


def least_stair_in(plan: Plan, stairwell: list[str]) -> Stair | None:
    """The stair by which a stairwell of a plan passes the rule, if it does."""
    polygons = {room.id: room.polygon for room in plan.rooms}
    floors = [
        _floor(polygons[room], [door.segment for door in plan.doors if door.segment and room in door.between])
        for room in stairwell
    ]
    return _least_stair(floors)


def _least_stair(floors: list[Floor]) -> Stair | None:
    return next(fitting_stairs(floors, _LEAST), None) if doors_are_joined(floors, _WAY) else None


def _serves(floors: list[Floor], stair: Stair) -> bool:
    return all(leaves_a_way(floors, number, stair) for number in range(len(floors)))


def _reached(
    way: list[list[Segment]], loop: Loop, floors: list[Floor], storey: int, stair: Stair
) -> list[list[Segment]]:
    """Only the parts of walls from which one can walk to the stair. Stops at the first door that has none."""
    kept: list[list[Segment]] = []
    for parts in way:
        kept.append([])
        for part in parts:
            trial = list(floors)
            trial[storey] = replace(floors[storey], doors=_on_faces(loop, floors[storey].walls, [part]))
            if leaves_a_way(trial, storey, stair):
                kept[-1].append(part)
        if not kept[-1]:
            break
    return kept


def _clear_of(stair: Stair, wall: Segment, length: float) -> list[Segment]:
    """The parts of a wall, at least so long, that have free floor in front of them."""
    start, end = wall
    direction = unit(end - start)
    apron = (1j * WALL_DEPTH, 1j * (WALL_DEPTH + _WAY))  # without width, so that it slides along the wall
    blocked: list[Span] = []
    for stretch in stair.stretches:
        outline = [(corner - start) / direction for corner in stretch.base]
        if crossings := [shift for span in blocked_shifts(apron, sides(outline)) for shift in span]:
            blocked.append((min(crossings), max(crossings)))
    free = free_spans((0.0, abs(end - start)), blocked)
    spans = [(low, high) for low, high in free if high - low > length - TOLERANCE]
    return [(start + low * direction, start + high * direction) for low, high in spans]


def _floors(polygon: Points, doors: Sequence[Sequence[Points]]) -> list[Floor]:
    loop = _loop(polygon)
    return [_floor(loop, [_segment(door) for door in own]) for own in doors]


def _floor(loop: Loop, doors: list[Segment]) -> Floor:
    (faces,), _ = offset([loop], WALL_DEPTH)
    walls = without_repeats(faces)
    return Floor(walls, _on_faces(loop, walls, doors))


def _on_faces(loop: Loop, walls: Loop, doors: list[Segment]) -> list[Segment]:
    """Doors moved from the lines of the plan to the faces of their walls, and cut to them."""
    moved = []
    for door in doors:
        middle = sum(door) / 2
        direction = _wall_direction(loop, middle)
        start, end = min(sides(walls), key=lambda face: distance(middle + 1j * direction * WALL_DEPTH, *face))
        along = unit(end - start)
        low, high = sorted(dot(point - start, along) for point in door)
        low = min(max(low, 0.0), abs(end - start) - TOLERANCE)
        high = max(min(high, abs(end - start)), low + TOLERANCE)
        moved.append((start + low * along, start + high * along))
    return moved


def _wall_direction(loop: Loop, point: complex) -> complex:
    start, end = min(sides(loop), key=lambda side: distance(point, *side))
    return unit(end - start)


def _along_boundary(loop: Loop, wall: Segment) -> Segment:
    """With the room on its left."""
    start, end = wall
    return wall if dot(end - start, _wall_direction(loop, (start + end) / 2)) > 0 else (end, start)


def _loop(polygon: Points) -> Loop:
    loop = simplified([complex(x, y) for x, y in polygon], TOLERANCE)
    return loop if area(loop) > 0 else loop[::-1]


def _segment(ends: Points) -> Segment:
    start, end = (complex(x, y) for x, y in ends)
    return start, end


def _wall(segment: Segment) -> Wall:
    start, end = ((round(point.real, 6), round(point.imag, 6)) for point in segment)
    return start, end
