"""The stair rule: a stairwell is sound if the least stair that is still proper fits in it at true size.

No preset needs more floor, for its scale, than that stair. So where the builder finds nothing better, it builds
this very one, and a stairwell that passes here never gets a ladder.

Points are pairs of x and y, in the plan's metres. `doors` holds the segments of a stairwell's doors, a list for
each storey from the bottom up; a storey that is not drawn yet has an empty one. `form` is one of `FORMS`,
where the designer has chosen.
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
from ..model import Kind, Plan
from .choosing import STEEPEST, Site, Window
from .fitting import Floor, distinct_floors, doors_are_joined, fitting_stairs, leaves_a_way, placements, serves
from .forms import L_SHAPED, SPIRAL, STRAIGHT, U_SHAPED, Stair, StairSize, run_at, spiral_radius
from .stairwells import chosen_form, is_grand

Points = Iterable[Iterable[float]]  # a polygon, or the two ends of a segment
Wall = tuple[tuple[float, float], tuple[float, float]]

_TRUE_SIZE = Settings()
WALL_DEPTH = _TRUE_SIZE.inner_depth
_WAY = _TRUE_SIZE.door_width
_LEAST = StairSize(_TRUE_SIZE.risers, run_at(STEEPEST, _TRUE_SIZE.rise), _WAY, _WAY)
_USUAL = StairSize(_TRUE_SIZE.risers, _TRUE_SIZE.step_run, _WAY, _TRUE_SIZE.stair_width)

_NARROWEST_ROOM = 1.0
# Rooms that hold the usual stair of each form, with their doors at its ends.
_USUAL_ROOMS = {U_SHAPED: (2.2, 4.3), STRAIGHT: (2.2, 6.4), L_SHAPED: (3.7, 4.4), SPIRAL: (3.0, 4.0)}
_DOORS_AT_A_LANDING = 3
# These also have a passage beside it.
_USUAL_HALLS = {U_SHAPED: (3.4, 4.6), STRAIGHT: (2.4, 6.6), L_SHAPED: (4.2, 5.2), SPIRAL: (4.0, 4.4)}
_DOORS_IN_A_HALL = 5
_WALL_PER_DOOR = 1.2


class WantedDoor(NamedTuple):
    """A door that is yet to be placed."""

    walls: Sequence[Points]  # the segments of the stairwell's boundary that it could lie in
    length: float  # of wall that it needs


def holds_stair(polygon: Points, doors: Sequence[Sequence[Points]], form: str | None = None) -> bool:
    """Whether rooms of this polygon, one above the other, hold a proper stair between their doors."""
    return _least_stair(_floors(polygon, doors), form) is not None


def door_walls(
    polygon: Points,
    doors: Sequence[Sequence[Points]],
    storey: int,
    wanted: Sequence[WantedDoor],
    form: str | None = None,
) -> Iterator[list[list[Wall]]]:
    """Ways to add doors to a storey, counted from the bottom one, and leave room for a stair: the gentlest first.

    Each way gives, for each wanted door, the parts of its walls that it may lie in.
    """
    loop = _loop(polygon)
    floors = _floors(polygon, doors)
    offers = [[_along_boundary(loop, _segment(wall)) for wall in door.walls] for door in wanted]
    seen = []
    for size in (_USUAL, _LEAST):
        for stair in placements(floors, replace(size, form=form)):
            way = []
            for door, walls in zip(wanted, offers, strict=True):
                parts = [part for wall in walls for part in _clear_of(stair, wall, door.length)]
                if not parts:
                    break
                way.append(parts)
            else:
                way = _reached(way, loop, floors, storey, stair)
                found = [[_wall(part) for part in parts] for parts in way]
                if all(way) and found not in seen and serves(floors, stair):
                    seen.append(found)
                    yield found


def usual_size(door_widths: Iterable[float], form: str | None = None) -> tuple[float, float]:
    """The width and length to aim for, given the doors of a stairwell's busiest storey."""
    count = sum(math.ceil(width / _WALL_PER_DOOR) for width in door_widths)
    if count <= _DOORS_AT_A_LANDING:
        return _USUAL_ROOMS[form or U_SHAPED]
    width, length = _USUAL_HALLS[form or U_SHAPED]
    return width, length + _WALL_PER_DOOR * math.ceil(max(count - _DOORS_IN_A_HALL, 0) / 2)


def least_size(storeys: int, form: str | None = None) -> tuple[float, float]:
    """The width and length of the smallest room that holds a stair through so many storeys."""
    walls = 2 * WALL_DEPTH
    whole_flight = (_LEAST.risers - 1) * _LEAST.run + 2 * _WAY + walls  # with the floor or landing at its ends
    half_flight = (_LEAST.risers // 2 - 1) * _LEAST.run + 2 * _WAY + walls
    if form == SPIRAL:
        return 2 * spiral_radius(_LEAST) + walls, 2 * spiral_radius(_LEAST) + walls
    if form == L_SHAPED:
        return half_flight, half_flight
    if form != U_SHAPED and storeys <= 2:  # one straight flight; a third storey needs a way back past it
        return _NARROWEST_ROOM, whole_flight
    return 2 * _WAY + walls, whole_flight if form == STRAIGHT else half_flight


def least_stair_in(plan: Plan, stairwell: list[str]) -> Stair | None:
    """The stair by which a stairwell of a plan passes the rule, if it does."""
    return _least_stair(_floors_in(plan, stairwell), chosen_form(plan, stairwell))


def usual_stair_in(plan: Plan, stairwell: list[str]) -> Stair | None:
    """The stair that a stairwell of a plan gets at true size, as far as the plan alone can tell."""
    rooms = {room.id: room for room in plan.rooms}
    floors = _floors_in(plan, stairwell)
    windows, halls = [], []
    for name, floor in zip(stairwell[:-1], floors, strict=False):
        room = rooms[name]
        sill = _TRUE_SIZE.door_height - _TRUE_SIZE.window_height * room.type.window_height
        for opening in plan.openings:
            if opening.segment and name in opening.between:
                (face,) = _on_faces(room.polygon, floor.walls, [opening.segment])
                if opening.kind == Kind.WINDOW:
                    windows.append(Window(face, sill, _TRUE_SIZE.door_height))
                elif is_grand(opening, rooms):
                    halls.append(face)
    site = Site(distinct_floors(floors), list(dict.fromkeys(windows)), next(iter(halls), None), _TRUE_SIZE)
    return next(site.proper_stairs(_WAY, chosen_form(plan, stairwell)), None) or least_stair_in(plan, stairwell)


def _floors_in(plan: Plan, stairwell: list[str]) -> list[Floor]:
    polygons = {room.id: room.polygon for room in plan.rooms}
    doors = plan.doors
    return [
        _floor(polygons[room], [door.segment for door in doors if door.segment and room in door.between])
        for room in stairwell
    ]


def _least_stair(floors: list[Floor], form: str | None) -> Stair | None:
    floors = distinct_floors(floors)
    return next(fitting_stairs(floors, replace(_LEAST, form=form)), None) if doors_are_joined(floors, _WAY) else None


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
