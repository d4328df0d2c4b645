"""Controls that no plan can meet, alone or together."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from math import prod

import numpy as np
import shapely
from shapely import LineString, Point, Polygon

from housediffusion_blender.plan.model import Kind
from housediffusion_blender.plan.stairs.forms import FORMS
from housediffusion_blender.plan.stairs.rule import holds_stair, least_size, usual_size
from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, Room, Void
from model_server.floorplan.facades import facing, open_walls
from model_server.floorplan.footprints import area_inside, on_used_footprint, used_footprint
from model_server.floorplan.geometry import TOLERANCE, corners, offset, wall_lines, walls_of
from model_server.floorplan.layout import Massing
from model_server.floorplan.misses import is_wide
from model_server.floorplan.reading import Problem, listed
from model_server.floorplan.tidying import REACH
from model_server.floorplan.validity import (
    AREA_TOLERANCE,
    MIN_PASSAGE,
    MIN_WALL,
    has_jog,
    least_wall,
    too_narrow,
    without_narrows,
)

SLACK = 2 * TOLERANCE  # coordinates are often rounded to millimetres
AREA_SLACK = 0.001  # as a share of the footprint
MAX_FOOTPRINT_WALLS = 128  # once it is tidied
CROSSED = "crosses itself or has no area. List its corners in order."


def malformed(diagram: Diagram) -> Iterator[Problem]:
    """Controls that are wrong by themselves."""
    for room in diagram.rooms:
        if room.pinned and room.at is None:
            yield _about(f"Room '{room.id}' is pinned but has no 'at'. Add one, or unpin it.", room)
        if room.polygon and (flaw := _flaw(Polygon(room.polygon))):
            yield _about(f"The polygon of room '{room.id}' {flaw}", room)
        if room.min_width and _area_range(room)[1] < room.min_width**2:
            cause = f"Room '{room.id}' is too small to be {room.min_width:g} m wide"
            yield _about(f"{cause}. Make it larger, or lower its 'min_width'.", room)
    if diagram.massing is Massing.BOX and diagram.angled_walls and not diagram.footprint:
        yield _about("A 'massing' of box has no corner to cut for 'angled_walls'. Drop one.")
    if diagram.footprint and (flaw := _footprint_flaw(diagram)):
        yield _about(f"The footprint {flaw}")
    elif diagram.party_walls:
        yield from _stray_party_walls(diagram)


def contradictions(diagram: Diagram) -> Iterator[Problem]:
    """Controls that rule each other out."""
    diagram = on_used_footprint(diagram)
    for level, part in diagram.storeys().items():
        locks = {room.id: Polygon(room.polygon) for room in part.rooms if room.polygon}
        yield from _against_locks(part, locks)
        yield from _doors_of_locks(part, locks)
        if level == 0 and len(locks) == len(part.rooms):
            yield from _detached_units(part, locks)
        if diagram.footprint and level >= 0:
            yield from _against_footprint(part, locks, Polygon(diagram.footprint))
    yield from _closed_front(diagram)
    yield from _top_heavy(diagram)
    for column in diagram.stairwells():
        yield from _unlike_stairs(column)
        yield from _cramped_stairs(column)


def _about(message: str, *rooms: Room) -> Problem:
    return Problem(message=message, rooms=[room.id for room in rooms])


def _flaw(shape: Polygon) -> str | None:
    if not shape.is_valid:
        return CROSSED
    if too_narrow(offset(shape, SLACK / 2)):
        return f"has a part under {MIN_PASSAGE:g} m wide. Widen it."
    if has_jog(corners(shape) * (1 + SLACK / MIN_WALL)):
        return f"has a wall under {MIN_WALL:g} m long. Remove one of its corners."
    return None


def _footprint_flaw(diagram: Diagram) -> str | None:
    too_many = f"has over {MAX_FOOTPRINT_WALLS} walls, even when tidied. Simplify it."
    rough = LineString(diagram.footprint).simplify(REACH, preserve_topology=False)
    if shapely.get_num_points(rough) > 2 * MAX_FOOTPRINT_WALLS:  # tidying so many would take long, and in vain
        return too_many
    if used := used_footprint(diagram):
        return too_many if len(used) > MAX_FOOTPRINT_WALLS else None
    shape = area_inside(diagram.footprint or [])
    if shape is None:
        return CROSSED
    if without_narrows(shape).is_empty:
        return f"is under {MIN_PASSAGE:g} m wide. Lengths are in metres: enlarge it."
    return f"is too ragged to tidy, or all but encloses a yard. Remove its necks and gaps under {MIN_PASSAGE:g} m."


def _stray_party_walls(diagram: Diagram) -> Iterator[Problem]:
    if not diagram.footprint:
        yield _about("'party_walls' lie on a footprint, and there is none. Add one, or drop them.")
        return
    band = shapely.LinearRing(diagram.footprint).buffer(REACH)
    for number, wall in enumerate(diagram.party_walls or (), 1):
        if wall[0] == wall[1] or not band.covers(LineString(wall)):
            yield _about(f"Party wall {number} does not run along the footprint. Give two points of one of its walls.")


def _area_range(room: Room) -> tuple[float, float]:
    if room.polygon:
        area = Polygon(room.polygon).area
        return area, area
    if room.area:
        return room.area * (1 - AREA_TOLERANCE), room.area * (1 + AREA_TOLERANCE)
    return max(MIN_PASSAGE, room.min_width or 0) ** 2, np.inf


def _against_locks(part: Diagram, locks: dict[str, Polygon]) -> Iterator[Problem]:
    for locked in (room for room in part.rooms if room.polygon):
        shape = locks[locked.id]
        subject = f"Room '{locked.id}' is locked to a polygon"
        if locked.area and abs(shape.area / locked.area - 1) > AREA_TOLERANCE:
            yield _about(f"{subject} of {shape.area:.1f} m², but its 'area' is {locked.area:g} m². Drop one.", locked)
        if locked.corners and locked.corners != (count := len(corners(shape))):
            yield _about(f"{subject} of {count} corners, but its 'corners' is {locked.corners}. Drop one.", locked)
        if locked.pinned and shape.distance(Point(locked.at or ())) > SLACK:
            yield _about(f"{subject} that does not cover its pin. Move the pin, or drop one.", locked)
        if locked.min_width and not is_wide(shape, locked.min_width):
            yield _about(f"{subject} narrower than its 'min_width' of {locked.min_width:g} m. Drop one.", locked)
        core = offset(shape, -SLACK)
        for other in (room for room in part.rooms if room is not locked):
            if other.id in locks and other.id > locked.id and core.intersects(locks[other.id]):
                yield _about(f"The locked rooms '{locked.id}' and '{other.id}' overlap. Unlock one.", locked, other)
            elif other.pinned and core.contains(Point(other.at or ())):
                message = f"The pin of room '{other.id}' lies in the locked room '{locked.id}'. Move the pin."
                yield _about(message, other, locked)


def _doors_of_locks(part: Diagram, locks: dict[str, Polygon]) -> Iterator[Problem]:
    needs: dict[tuple[str, ...], float] = defaultdict(float)
    for door in part.doors:
        pair = tuple(sorted(door.between))
        needs[pair] = max(needs[pair], least_wall(door.kind, door.width))
    for (a, b), need in needs.items():
        rooms = [end for end in (a, b) if end in locks]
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


def _detached_units(part: Diagram, locks: dict[str, Polygon]) -> Iterator[Problem]:
    """A unit needs no door to the others, but it must touch them."""
    bodies = shapely.get_parts(shapely.union_all([offset(shape, SLACK) for shape in locks.values()]))
    main = max(bodies, key=lambda body: body.area)
    apart = [name for name, shape in locks.items() if not main.intersects(shape)]
    inner_doors = (door.between for door in part.doors if OUTSIDE_ID not in door.between)
    if apart and not any((a in apart) != (b in apart) for a, b in inner_doors):  # such a door has its own message
        message = f"No wall joins {listed(apart)} to the other locked rooms. Move them together, or make two houses."
        yield Problem(message=message, rooms=apart)


def _longest_wall_within(loop: np.ndarray, region: Polygon) -> float:
    stretches = shapely.get_parts(shapely.intersection(wall_lines(loop), region))
    return float(shapely.length(stretches).max(initial=0))


def _against_footprint(part: Diagram, locks: dict[str, Polygon], footprint: Polygon) -> Iterator[Problem]:
    """The ground storey fills the footprint, and those above stand on it."""
    least, most = np.sum([_area_range(room) for room in part.rooms], 0)
    sized = [room for room in part.rooms if room.area or room.polygon] or part.rooms
    names = listed(room.id for room in sized)
    has = f"the footprint has {footprint.area:.1f} m²"
    if least > (1 + AREA_SLACK) * footprint.area:
        yield _about(f"With {names}, the rooms need {least:.1f} m², but {has}. Shrink them, or enlarge it.", *sized)
    if part.footprint and most < (1 - AREA_SLACK) * footprint.area:
        yield _about(f"{names} cover {most:.1f} m² at most, but {has}. Leave one area free, or shrink it.", *sized)
    reach = offset(footprint, SLACK)
    for room in part.rooms:
        if room.pinned and not reach.covers(Point(room.at or ())):
            yield _about(f"The pin of room '{room.id}' lies outside the footprint. Move it inside.", room)
        if room.id in locks and not reach.covers(locks[room.id]):
            yield _about(f"The locked room '{room.id}' reaches outside the footprint. Unlock it, or move it.", room)


def _top_heavy(diagram: Diagram) -> Iterator[Problem]:
    """A storey that cannot stand on the one below, however far that one's rooms grow."""
    types = diagram.room_types()
    wells = diagram.stairwells()
    passing = {room.id for well in wells for room in well[:-1]}  # stairs that go on upwards
    arriving = {room.id for well in wells for room in well[1:]}
    for (level, lower), (_, upper) in pairwise(diagram.storeys().items()):
        covered = passing.union(room.id for room in upper.rooms)
        bearers = [room for room in lower.rooms if room.id not in covered and not types[room.id].open_air]
        carried = [room for room in upper.rooms if room.id not in arriving and not isinstance(room, Void)]
        most = sum(_area_range(room)[1] for room in bearers)
        least = sum(_area_range(room)[0] for room in carried)
        if level >= 0 and least > most:
            cause = f"Storey {level + 1} needs {least:.1f} m² to stand on, beside its stairs and any tall rooms"
            cure = f"Give storey {level} another room or larger ones, or the storey above fewer."
            yield _about(f"{cause}, but storey {level} has {most:.1f} m² at most. {cure}", *bearers, *carried)


def _closed_front(diagram: Diagram) -> Iterator[Problem]:
    """Party walls that leave no wall for an entrance."""
    if not (diagram.footprint and diagram.party_walls):
        return
    controls = diagram.storeys()[0].conditioning().controls
    walls = open_walls(walls_of(Polygon(diagram.footprint)), controls)
    where = "the footprint"
    if controls.front is not None:
        walls, where = facing(walls, controls.front), f"the {diagram.front} front"
    if controls.front_doors and all(wall.length < least_wall(Kind.DOOR, None) for wall in walls):
        yield _about(f"The 'party_walls' leave no wall of {where} for an entrance. Shorten or drop one.")


def _unlike_stairs(column: list[Room]) -> Iterator[Problem]:
    for a, b in combinations(column, 2):
        (low_a, high_a), (low_b, high_b) = _area_range(a), _area_range(b)
        differences = {
            "polygon": a.polygon and b.polygon and Polygon(a.polygon).hausdorff_distance(Polygon(b.polygon)) > SLACK,
            "stair": a.stair and b.stair and a.stair != b.stair,
            "corners": a.corners and b.corners and a.corners != b.corners,
            "area": not (a.polygon and b.polygon) and max(low_a, low_b) > min(high_a, high_b),
        }
        for key in (key for key, differs in differences.items() if differs):
            message = f"The stairs '{a.id}' and '{b.id}' lie one above the other, but differ in '{key}'. Set it on one."
            yield _about(message, a, b)


def _cramped_stairs(column: list[Room]) -> Iterator[Problem]:
    """Controls that leave no room for a stair, even before there are doors."""
    form = next((room.stair for room in column if room.stair), None)
    stair = FORMS[form] if form else "stair"
    least = prod(least_size(len(column), form))
    width, length = usual_size([], form)
    for room in column:
        if room.polygon and not holds_stair(room.polygon, [[] for _ in column], form):
            cure = f"Unlock it, or make it about {width:g} m by {length:g} m."
            yield _about(f"No {stair} fits in the polygon of room '{room.id}'. {cure}", room)
        elif not room.polygon and _area_range(room)[1] < least:
            cure = f"A stair needs {least:.1f} m², and an easy one {width * length:.1f} m². Raise or drop its 'area'."
            yield _about(f"No {stair} fits in the {room.area:g} m² of room '{room.id}'. {cure}", room)
