"""All that the furnishing of one room depends on. It is given in a frame in which the longest wall is level."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from ...catalog.settings import Settings
from ...plan.geometry.loops import Loop, Segment, area, distance, sides, unit
from ...plan.geometry.offset import offset, without_repeats
from ...plan.model import OUTSIDE, Kind, Room
from ...plan.stairs.forms import Stretch
from ..model.columns import columns_in
from ..model.house import House
from ..model.leaves import HANDLE_DEPTH, RIGHT_ANGLE, Leaf
from ..model.storey import BuiltOpening
from ..model.walls import face_loop

Corners = tuple[complex, ...]

_ON_THE_WALL = 0.1  # of a window's middle, from the line of an open-air room that it looks into
_DIGITS = 4
_LANE = 1.15  # times a door's width
_WIDE = 1.5  # an opening of so many lanes may have low furniture before the rest of it
_ODD_TURN = 1 - 0.37j  # so that no usual wall is square to the way that tells its ends apart


@dataclass(frozen=True)
class Window:
    ends: Segment  # with the room on the left, on the wall's line
    sill: float


@dataclass(frozen=True)
class Site:
    """Loops run counter-clockwise, and segments have the room on their left."""

    outline: Corners  # the faces of its walls
    ceiling: float
    open_air: bool
    doorways: tuple[Segment, ...]  # the one that people come in by is first
    lanes: tuple[Segment, ...]  # of each, the least that must stay free: all of a door, one end of a wide opening
    overlooks: tuple[Segment, ...]
    sweeps: tuple[Corners, ...]  # of door leaves
    stairs: tuple[Corners, ...]  # their flights and landings, and the holes that they come up through
    columns: tuple[Corners, ...]
    landings: tuple[Corners, ...]  # the free floor at their ends
    windows: tuple[Window, ...]
    player_width: float
    player_height: float
    way: float  # the width that is kept free from door to door
    door_height: float

    @cached_property
    def area(self) -> float:
        return area(list(self.outline))


@dataclass(frozen=True)
class Frame:
    """Where a site lies in the plan."""

    origin: complex
    axis: complex

    def inside(self, point: complex) -> complex:
        local = (point - self.origin) / self.axis
        return complex(round(local.real, _DIGITS), round(local.imag, _DIGITS))

    def outside(self, point: complex) -> complex:
        return self.origin + point * self.axis

    def loop(self, points: Loop) -> Corners:
        return tuple(map(self.inside, points))

    def segment(self, ends: Segment) -> Segment:
        return self.inside(ends[0]), self.inside(ends[1])


class Survey:
    """Reads the sites of a house's rooms."""

    def __init__(self, house: House) -> None:
        self._house = house
        self._openings: dict[str, list[BuiltOpening]] = defaultdict(list)
        self._leaves: dict[str, list[Leaf]] = defaultdict(list)
        self._planned_windows: dict[str, list[Segment]] = defaultdict(list)
        for opening in (opening for storey in house.storeys.values() for opening in storey.openings):
            self._openings[opening.room].append(opening)
            self._openings[opening.beyond].append(opening)
        for leaf in (leaf for leaves in house.leaves.values() for leaf in leaves):
            self._leaves[leaf.room].append(leaf)
        for planned in house.plan.openings:
            if planned.kind == Kind.WINDOW and planned.segment:
                self._planned_windows[planned.between[0]].append(planned.segment)
        self._steps_in = self._count_steps_in()

    def site(self, room: Room) -> tuple[Site, Frame]:
        house, settings = self._house, self._house.settings
        outline = outline_of(house, room)
        start, end = max(sides(outline), key=lambda side: round(abs(side[1] - side[0]), _DIGITS))
        frame = Frame(start, unit(end - start))
        storey = house.storey_of(room)
        openings = [one for one in self._openings[room.id] if one.kind != Kind.OVERLOOK or _is_above(house, one, room)]
        doors = sorted((one for one in openings if one.planned.is_walked), key=self._steps_to)
        overlooks = [one for one in openings if one.kind == Kind.OVERLOOK]
        flights, landings = _stairs_in(house, room)
        windows = self._windows_around(room, storey.openings) if room.open_air else self._windows_of(room, openings)
        way = max(settings.least_door(frame.axis), settings.player_width)
        doorways = [_on_the_face(door, room, settings) for door in doors]
        site = Site(
            outline=frame.loop(outline),
            ceiling=house.height_of(room),
            open_air=room.open_air,
            doorways=tuple(map(frame.segment, doorways)),
            lanes=tuple(frame.segment(_lane(door, ends, settings)) for door, ends in zip(doors, doorways, strict=True)),
            overlooks=tuple(frame.segment(_on_the_face(one, room, settings)) for one in overlooks),
            sweeps=tuple(frame.loop(loop) for leaf in self._leaves[room.id] for loop in _swept(leaf, settings)),
            stairs=tuple(frame.loop(stretch.base) for stretch in flights),
            columns=tuple(map(frame.loop, columns_in(house, room))),
            landings=tuple(frame.loop(stretch.base) for stretch in landings),
            windows=tuple(Window(frame.segment(ends), sill) for ends, sill in windows),
            player_width=settings.player_width,
            player_height=settings.player_height,
            way=way,
            door_height=settings.door_height,
        )
        return site, frame

    def _count_steps_in(self) -> dict[str, int]:
        """How many doors lie between the outside and each room."""
        steps = {OUTSIDE: 0}
        waiting = list(steps)
        for here in waiting:
            for there in self._house.connections.get(here, ()):
                if there not in steps:
                    steps[there] = steps[here] + 1
                    waiting.append(there)
        return steps

    def _steps_to(self, door: BuiltOpening) -> int:
        return min(self._steps_in.get(side, 0) for side in door.planned.between)

    def _windows_of(self, room: Room, openings: list[BuiltOpening]) -> list[tuple[Segment, float]]:
        """A window that is switched off or built smaller keeps its place free, so the furniture does not change."""
        built = [one for one in openings if one.kind == Kind.WINDOW and one.planned.storey in (None, room.storey)]
        windows = [((one.cut.start, one.cut.end), one.cut.low) for one in built]
        whole = {one.planned.segment for one in built if _covers(one, one.planned.segment)}
        walls = sides(room.polygon)
        for start, end in self._planned_windows[room.id]:
            if (start, end) not in whole:
                wall = min(walls, key=lambda side: distance((start + end) / 2, *side))
                runs_along = ((end - start) / (wall[1] - wall[0])).real > 0
                windows.append(((start, end) if runs_along else (end, start), self._house.settings.door_height))
        return windows

    @staticmethod
    def _windows_around(room: Room, openings: list[BuiltOpening]) -> list[tuple[Segment, float]]:
        walls = sides(room.polygon)
        windows = (one for one in openings if one.kind == Kind.WINDOW)
        facing = (one for one in windows if any(distance(one.centre, *wall) < _ON_THE_WALL for wall in walls))
        return [((one.cut.end, one.cut.start), one.cut.low) for one in facing]


def outline_of(house: House, room: Room) -> Loop:
    """Around the floor that a room's walls and railings leave."""
    if room.open_air:
        return without_repeats(offset([room.polygon], house.settings.outer_depth)[0][0])
    return without_repeats(face_loop(house.storey_of(room).rings[room.id]))


def _is_above(house: House, overlook: BuiltOpening, room: Room) -> bool:
    return overlook in house.storey_of(room).openings


def _covers(window: BuiltOpening, planned: Segment | None) -> bool:
    return all(distance(end, window.cut.start, window.cut.end) < 10**-_DIGITS for end in planned or ())


def _on_the_face(door: BuiltOpening, room: Room, settings: Settings) -> Segment:
    start, end = (door.cut.start, door.cut.end) if door.room == room.id else (door.cut.end, door.cut.start)
    depth = settings.outer_depth if room.open_air else door.depths[0 if door.room == room.id else 1]
    inwards = 1j * unit(end - start) * depth
    return start + inwards, end + inwards


def _lane(door: BuiltOpening, ends: Segment, settings: Settings) -> Segment:
    """The rooms on both sides choose the same end."""
    width = _LANE * settings.least_door(door.direction)
    if door.kind != Kind.OPEN or OUTSIDE in door.planned.between or door.width < _WIDE * width:
        return ends
    start, end = ends
    step = unit(end - start) * width
    return (start, start + step) if (step * _ODD_TURN).real > 0 else (end - step, end)


def _stairs_in(house: House, room: Room) -> tuple[list[Stretch], list[Stretch]]:
    """Its stair's stretches, and the floor at those of its ends that lie in this room."""
    up, down = house.stairs_up.get(room.id), house.stairs_down.get(room.id)
    stair = up or down
    landings = [end for end in (down and down.head, up and up.foot) if end]
    return stair.stretches if stair else [], landings


def _swept(leaf: Leaf, settings: Settings) -> list[Loop]:
    """Convex loops around all that a leaf and its handles pass over."""
    reach = leaf.setback + leaf.width + HANDLE_DEPTH / 2
    way = leaf.shut * leaf.turn  # so that the loops can be drawn as for a leaf that opens counter-clockwise

    def placed(*points: complex) -> Loop:
        loop = [leaf.axis + way * complex(leaf.turn * point.real, point.imag) for point in points]
        return loop[:: leaf.turn]

    bulge = 0.42 * reach  # the sides of an octagon around the circle
    quarter = [reach, complex(reach, bulge), complex(bulge, reach)]
    if settings.leaf_angle <= RIGHT_ANGLE or leaf.swing <= RIGHT_ANGLE:
        return [placed(-HANDLE_DEPTH, *quarter, complex(-HANDLE_DEPTH, reach))]
    return [placed(-reach, *quarter, complex(-bulge, reach), complex(-reach, bulge))]
