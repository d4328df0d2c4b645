"""Putting each door on a wall between its two rooms, as near as it fits to where the model drew it."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from housediffusion_blender.catalog.room_types import RoomType
from housediffusion_blender.plan.model import Kind
from housediffusion_blender.plan.stairs.rule import WantedDoor, door_walls, holds_stair
from model_server.floorplan.doorways import blocked_floor, has_slanted_room
from model_server.floorplan.facades import FACING, door_sites
from model_server.floorplan.garages import CAR_DOOR, garages, takes_car
from model_server.floorplan.geometry import TOLERANCE, Tiling, Wall, length
from model_server.floorplan.layout import OUTSIDE, Conditioning, Link
from model_server.floorplan.validity import DOOR_MARGIN, MIN_DOOR, least_wall

JAMB = 0.15  # metres of wall kept beside a door where there is room
NARROW_DOOR = 0.8  # a door is narrower than this only where its wall is too short
NARROWEST_OPENING = 1.2  # likewise, of one without a leaf
STEP = 0.05  # doors start at multiples of this along their wall
# What a place for a door costs, in metres of distance from where it was drawn:
NARROWING_COST = 4.0  # for each metre of width that it loses
NO_CAR_COST = 100.0
BLOCKED_COST = 50.0  # for each square metre before it that a slanted wall cuts off
RECESS_COST = 0.7  # for each metre by which a front door lies back from the foremost wall
OFF_THE_FRONT_COST = 6.0  # for another door from the street that faces another way
OVER_A_ROOF_COST = 20.0  # for an upper entrance whose outside stair would need a bridge
SPOTS = 7  # along its wall are tried as well, where a car or a slant may need another place
STAIR_WAYS = 4  # how many ways of leaving room for a stair are tried

STREET_BASES = {"entrance", "stairs", "garage", "room"}  # their entrances are no back doors
BESIDE_FRONT_DOOR = 0.9  # metres from its middle to the ends of its wall
WHOLE_WALL = 100.0  # metres; an opening that is meant to be so wide takes all the wall that it finds

DoorWalls = dict[int, list[Wall]]  # the parts of their walls that some links may lie in


class _Wanted(NamedTuple):
    """A door to place."""

    kind: str
    middle: np.ndarray  # where it was drawn
    least: float  # width
    usual: float


def wall_needed(conditioning: Conditioning, link: int) -> float:
    """The length of wall that a door is given room for."""
    return max(conditioning.controls.widths.get(link, 0), NARROW_DOOR) + 2 * JAMB


def free_stretches(walls: Iterable[Wall], openings: Iterable[np.ndarray]) -> list[Wall]:
    """What is left of some walls between the openings that lie in them."""
    stretches = list(walls)
    for opening in openings:
        stretches = [stretch for wall in stretches for stretch in _beside(wall, opening)]
    return stretches


def place_doors(tiling: Tiling, drawn: np.ndarray, conditioning: Conditioning) -> np.ndarray | None:
    """A segment for each link, or None if one finds no wall."""
    walls = {link: door_sites(tiling, conditioning, link) for link in range(len(conditioning.links))}
    return _moved(tiling, drawn, conditioning, walls, np.zeros((len(walls), 2, 2)))


def clear_of_stair(
    tiling: Tiling, drawn: np.ndarray, conditioning: Conditioning, room: int, doors: np.ndarray, held: DoorWalls
) -> np.ndarray | None:
    """The doors, with a stairwell's moved to where they leave room for the gentlest stair. None if none fits.

    `held` gains the parts of walls that they are held to, for any other stairwell that they open into.
    """
    stairwell = conditioning.controls.stairwells[room]
    loop = tiling.loops[room].tolist()
    links = conditioning.ways_out(room)
    wanted = [_beside_stairs(tiling, conditioning, link, held.get(link)) for link in links]
    is_certain = len(links) == len(stairwell.floors) == 1  # each way was tried with just such a door
    for way in islice(door_walls(loop, stairwell.doors, stairwell.floor, wanted, stairwell.form), STAIR_WAYS):
        parts = {link: _as_walls(own, room, conditioning.links[link]) for link, own in zip(links, way, strict=True)}
        moved = _moved(tiling, drawn, conditioning, parts, doors)
        if moved is not None and (is_certain or holds_stair(loop, stairwell.with_doors(moved[links]), stairwell.form)):
            held |= parts
            return _opened_up(tiling, conditioning, room, moved)
    return None


def _opened_up(tiling: Tiling, conditioning: Conditioning, room: int, doors: np.ndarray) -> np.ndarray:
    """The doors, with a grand staircase open to its hall from corner to corner, if it may stand behind that."""
    stairwell, links = conditioning.controls.stairwells[room], conditioning.ways_out(room)
    for number in links:
        link = conditioning.links[number]
        if _is_showpiece(link, conditioning) and number not in conditioning.controls.widths:
            wall = next(wall for wall in tiling.between(*link.ends) if len(_beside(wall, doors[number])) > 1)
            wider = doors.copy()
            wider[number] = wall.at(0, wall.length)
            if holds_stair(tiling.loops[room].tolist(), stairwell.with_doors(wider[links]), stairwell.form):
                doors = wider
    return doors


def _moved(
    tiling: Tiling, drawn: np.ndarray, conditioning: Conditioning, walls: DoorWalls, doors: np.ndarray
) -> np.ndarray | None:
    """The doors, with some of them put into these walls."""
    moved = _placed(tiling, drawn, conditioning, walls, doors.copy(), packed=False)
    return _placed(tiling, drawn, conditioning, walls, doors.copy(), packed=True) if moved is None else moved


def _beside_stairs(tiling: Tiling, conditioning: Conditioning, number: int, walls: list[Wall] | None) -> WantedDoor:
    segments = [wall.at(0, wall.length).tolist() for wall in walls or door_sites(tiling, conditioning, number)]
    return WantedDoor(segments, least_wall(Kind.DOOR, conditioning.controls.widths.get(number, NARROW_DOOR)))


def _as_walls(segments: Iterable[Iterable[Iterable[float]]], room: int, link: Link) -> list[Wall]:
    """Segments that have a room on their left, as walls that have the link's first room there."""
    ends = [np.array(segment) if room == link.a else np.array(segment)[::-1] for segment in segments]
    return [Wall(start, (end - start) / length(end - start), length(end - start)) for start, end in ends]


def _beside(wall: Wall, opening: np.ndarray) -> list[Wall]:
    """The two ends of a wall that an opening lies in, or else the whole wall."""
    (x0, y0), (x1, y1) = (opening - wall.start).tolist()
    dx, dy = wall.direction.tolist()
    low, high = sorted((x0 * dx + y0 * dy, x1 * dx + y1 * dy))
    if abs(x0 * dy - y0 * dx) > TOLERANCE or low < -TOLERANCE or high > wall.length + TOLERANCE:
        return [wall]
    return [wall.part(0, low), wall.part(high, wall.length)]


def _placed(
    tiling: Tiling, drawn: np.ndarray, conditioning: Conditioning, walls: DoorWalls, doors: np.ndarray, packed: bool
) -> np.ndarray | None:
    """With `packed`, doors that join the same two rooms are narrow, and keep to the end of their wall."""
    types, controls = conditioning.room_types(), conditioning.controls
    main = min(controls.front_doors, default=None) if controls.composes else None
    for_cars = {number for entrances in garages(conditioning).values() for number in entrances}
    placed: dict[tuple[int, int], list[np.ndarray]] = {}
    for number in walls:
        link = conditioning.links[number]
        asked = controls.widths.get(number)
        least = max(asked or 0, MIN_DOOR)
        usual = least if asked else _usual_width(link, types, drawn[number])
        if number in for_cars and not asked:
            usual = max(usual, CAR_DOOR)
        if not asked and _is_showpiece(link, conditioning):
            usual = WHOLE_WALL
        door = _Wanted(link.kind, drawn[number].mean(0), least, usual)
        siblings = placed.setdefault(link.ends, [])
        crowded = packed and any(later.ends == link.ends for later in conditioning.links[number + 1 :])

        slanted = has_slanted_room(tiling, link)
        offers = []
        for wall in free_stretches(walls[number], siblings):
            if wall.length < least_wall(door.kind, door.least) - TOLERANCE:
                continue
            is_centred = number == main and number not in for_cars
            own = door._replace(middle=_front_door_place(tiling, wall)) if is_centred else door
            segments = [_segment(wall, own, crowded)]
            if (slanted or number in for_cars) and not crowded:
                spots = wall.at(*np.linspace(0, wall.length, SPOTS))
                segments += [_segment(wall, door._replace(middle=spot), crowded) for spot in spots]
            for segment in segments:
                narrowing = usual - length(segment[1] - segment[0])
                cost = length(segment.mean(0) - door.middle) + NARROWING_COST * narrowing
                if number in for_cars and not takes_car(tiling, link.a, segment):
                    cost += NO_CAR_COST
                if link.b == OUTSIDE and controls.composes:
                    cost += _entrance_cost(tiling, conditioning, number, wall, doors)
                if slanted:
                    cost += BLOCKED_COST * blocked_floor(tiling, link, segment)
                offers.append((cost, segment))
        if not offers:
            return None
        doors[number] = min(offers, key=lambda offer: offer[0])[1]
        siblings.append(doors[number])
    return doors


def _is_showpiece(link: Link, conditioning: Conditioning) -> bool:
    """An overlook, or the opening through which stairs rise from a tall room."""
    controls = conditioning.controls
    if link.kind != Kind.OPEN or controls.tall.isdisjoint(link.ends) or conditioning.links.count(link) > 1:
        return False
    return any(room in controls.voids or room in controls.stairwells for room in link.ends)


def _front_door_place(tiling: Tiling, wall: Wall) -> np.ndarray:
    """The middle of the building's front, if a wall reaches well past it, and else that of the wall."""
    along = (tiling.outline - wall.start) @ wall.direction
    middle = (along.min() + along.max()) / 2
    return wall.at(middle if BESIDE_FRONT_DOOR <= middle <= wall.length - BESIDE_FRONT_DOOR else wall.length / 2)[0]


def _entrance_cost(tiling: Tiling, conditioning: Conditioning, number: int, wall: Wall, placed: np.ndarray) -> float:
    """The front door belongs in the foremost wall, other street doors beside it, and upper ones over the ground."""
    if (support := conditioning.controls.support) is not None:
        before = wall.at(wall.length / 2)[0] + DOOR_MARGIN * wall.outward
        return OVER_A_ROOF_COST * bool(shapely.contains_xy(shapely.Polygon(support), *before))
    main = min(conditioning.controls.front_doors, default=number)
    if number == main:
        return RECESS_COST * float(((tiling.outline - wall.start) @ wall.outward).max())
    is_back_door = conditioning.types[conditioning.links[number].a] not in STREET_BASES
    if number < main or (is_back_door and number not in conditioning.controls.front_doors):
        return 0.0
    along = placed[main, 1] - placed[main, 0]
    return OFF_THE_FRONT_COST * bool(along @ wall.direction < FACING * length(along))


def _segment(wall: Wall, door: _Wanted, crowded: bool) -> np.ndarray:
    """A door's place in a wall that is long enough for it."""
    widest = max(wall.length - 2 * JAMB, min(NARROW_DOOR, wall.length - 2 * DOOR_MARGIN))
    width = door.least if crowded else max(min(door.usual, widest), door.least)
    margin = min(JAMB, (wall.length - width) / 2)
    drawn_start = (door.middle - wall.start) @ wall.direction - width / 2
    start = 0 if crowded else round(drawn_start / STEP) * STEP
    start = min(max(start, margin), wall.length - width - margin)
    return wall.at(start, start + width)


def _usual_width(link: Link, types: list[RoomType], drawn: np.ndarray) -> float:
    if link.kind == Kind.OPEN:
        return max(round(length(drawn[1] - drawn[0]), 1), NARROWEST_OPENING)
    if link.b == OUTSIDE:
        return types[link.a].entrance_width
    return min(types[link.a].door_width, types[link.b].door_width)
