"""Controls that no plan can meet, alone or together."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import shapely
from shapely import Point, Polygon

from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, Room
from model_server.floorplan.geometry import TOLERANCE, corners, offset
from model_server.floorplan.reading import Problem, listed
from model_server.floorplan.validity import (
    AREA_TOLERANCE,
    DOOR_MARGIN,
    MIN_DOOR,
    MIN_PASSAGE,
    MIN_WALL,
    has_jog,
    has_slit,
    too_narrow,
)

SLACK = 2 * TOLERANCE  # coordinates are often rounded to millimetres


def malformed(diagram: Diagram) -> Iterator[Problem]:
    for room in diagram.rooms:
        if room.pinned and room.at is None:
            yield _about(f"Room '{room.id}' is pinned but has no 'at'. Add one, or unpin it.", room)
        if room.polygon and (flaw := _flaw(Polygon(room.polygon))):
            yield _about(f"The polygon of room '{room.id}' {flaw}", room)
    if diagram.footprint:
        outline = Polygon(diagram.footprint)
        if flaw := _flaw(outline):
            yield _about(f"The footprint {flaw}")
        elif has_slit(outline):
            yield _about(f"The footprint has a gap under {MIN_PASSAGE:g} m wide. Widen it, or close it.")


def contradictions(diagram: Diagram) -> Iterator[Problem]:
    for level, part in diagram.storeys().items():
        locks = {room.id: Polygon(room.polygon) for room in part.rooms if room.polygon}
        yield from _against_locks(part, locks)
        yield from _doors_of_locks(part, locks)
        if diagram.footprint and level >= 0:
            yield from _against_footprint(part, locks, Polygon(diagram.footprint))
    for column in diagram.stairwells():
        yield from _unlike_stairs(column)


def _about(message: str, *rooms: Room) -> Problem:
    return Problem(message=message, rooms=[room.id for room in rooms])


def _flaw(shape: Polygon) -> str | None:
    if not shape.is_valid:
        return "crosses itself or has no area. List its corners in order."
    if too_narrow(offset(shape, SLACK / 2)):
        return f"has a part under {MIN_PASSAGE:g} m wide. Widen it."
    if has_jog(corners(shape) * (1 + SLACK / MIN_WALL)):
        return f"has a wall under {MIN_WALL:g} m long. Remove one of its corners."
    return None


def _area_range(room: Room) -> tuple[float, float]:
    if room.polygon:
        return (Polygon(room.polygon).area,) * 2
    if room.area:
        return room.area * (1 - AREA_TOLERANCE), room.area * (1 + AREA_TOLERANCE)
    return MIN_PASSAGE**2, np.inf


def _against_locks(part: Diagram, locks: dict[str, Polygon]) -> Iterator[Problem]:
    for locked in (room for room in part.rooms if room.polygon):
        shape, subject = locks[locked.id], f"Room '{locked.id}' is locked to a polygon"
        if locked.area and abs(shape.area / locked.area - 1) > AREA_TOLERANCE:
            yield _about(f"{subject} of {shape.area:.1f} m², but its 'area' is {locked.area:g}. Drop one.", locked)
        if locked.corners and locked.corners != (count := len(corners(shape))):
            yield _about(f"{subject} of {count} corners, but its 'corners' is {locked.corners}. Drop one.", locked)
        if locked.pinned and shape.distance(Point(locked.at or ())) > SLACK:
            yield _about(f"{subject} that does not cover its pin. Move the pin, or drop one.", locked)
        core = offset(shape, -SLACK)
        for other in (room for room in part.rooms if room is not locked):
            if other.id in locks and other.id > locked.id and core.intersects(locks[other.id]):
                yield _about(f"The locked rooms '{locked.id}' and '{other.id}' overlap. Unlock one.", locked, other)
            elif other.pinned and core.contains(Point(other.at or ())):
                message = f"The pin of room '{other.id}' lies in the locked room '{locked.id}'. Move the pin."
                yield _about(message, other, locked)


def _doors_of_locks(part: Diagram, locks: dict[str, Polygon]) -> Iterator[Problem]:
    needs = defaultdict(list)
    for door in part.doors:
        needs[tuple(sorted(door.between))].append(
            max(door.width or 0, MIN_DOOR) + 2 * DOOR_MARGIN * (door.kind != "open")
        )
    for (a, b), lengths in needs.items():
        rooms, need = [end for end in (a, b) if end in locks], max(lengths)
        if len(rooms) == 2:
            region = offset(locks[b], SLACK)
            cause = f"The locked rooms {listed(rooms)} share no wall"
        elif rooms and OUTSIDE_ID in (a, b) and part.footprint:
            region = Polygon(part.footprint).exterior.buffer(SLACK)
            cause = f"The locked room '{rooms[0]}' has no wall on the footprint"
        elif rooms:
            others = shapely.union_all([shape for name, shape in locks.items() if name != rooms[0]])
            region = offset(locks[rooms[0]], 1).difference(offset(others, SLACK))
            cause = f"The locked room '{rooms[0]}' has no free wall"
        else:
            continue
        if _longest_wall_within(corners(locks[rooms[0]]), region) < need - 3 * SLACK:
            message = f"{cause} of the {need:.2f} m that the door from '{a}' to '{b}' needs. Unlock, or remove it."
            yield Problem(message=message, rooms=rooms, doors=[(a, b)])


def _longest_wall_within(loop: np.ndarray, region: Polygon) -> float:
    walls = shapely.linestrings(np.stack([loop, np.roll(loop, -1, 0)], 1))
    return float(shapely.length(shapely.get_parts(shapely.intersection(walls, region))).max(initial=0))


def _against_footprint(part: Diagram, locks: dict[str, Polygon], footprint: Polygon) -> Iterator[Problem]:
    """The ground storey fills the footprint, and those above stand on it."""
    least, most = np.sum([_area_range(room) for room in part.rooms], 0)
    sized = [room for room in part.rooms if room.area or room.polygon] or part.rooms
    names, has = listed(room.id for room in sized), f"the footprint has {footprint.area:.1f} m²"
    if least > 1.001 * footprint.area:
        yield _about(f"With {names}, the rooms need {least:.1f} m², but {has}. Shrink them, or enlarge it.", *sized)
    if part.footprint and most < 0.999 * footprint.area:
        yield _about(f"{names} cover {most:.1f} m² at most, but {has}. Leave one area free, or shrink it.", *sized)
    reach = offset(footprint, SLACK)
    for room in part.rooms:
        if room.pinned and not reach.covers(Point(room.at or ())):
            yield _about(f"The pin of room '{room.id}' lies outside the footprint. Move it inside.", room)
        if room.id in locks and not reach.covers(locks[room.id]):
            yield _about(f"The locked room '{room.id}' reaches outside the footprint. Unlock it, or move it.", room)


def _unlike_stairs(column: list[Room]) -> Iterator[Problem]:
    for a, b in combinations(column, 2):
        (low_a, high_a), (low_b, high_b) = _area_range(a), _area_range(b)
        differences = {
            "polygon": a.polygon and b.polygon and Polygon(a.polygon).hausdorff_distance(Polygon(b.polygon)) > SLACK,
            "corners": a.corners and b.corners and a.corners != b.corners,
            "area": not (a.polygon and b.polygon) and max(low_a, low_b) > min(high_a, high_b),
        }
        for key in filter(differences.__getitem__, differences):
            message = f"The stairs '{a.id}' and '{b.id}' lie one above the other, but differ in '{key}'. Set it on one."
            yield _about(message, a, b)
