"""One storey's rooms and doors, made by following a kind's rules."""

import math
from collections import ChainMap
from dataclasses import dataclass, field
from random import Random

from ..room_types import STAIRS, RoomTypes
from .reading import ONE_STOREY, OUTSIDE, BySize, Rule, is_stairs

MOST_ROOMS = 60
COUNT_SPREAD = 0.15  # a count that depends on the size strays by up to this share of its range
PARENT_JITTER = 2.5  # doors; a room opens off the candidate that has fewest, give or take so many
LOOP_DOORS = range(2, 5)  # how far apart two rooms are that a further door may join
STAIRWELL = 12.0  # square metres, with the landings
PASSAGE_PER_ROOM = 0.62  # square metres of corridor for each metre of the side of a room that it serves


@dataclass(eq=False)
class Room:
    type: str
    name: str = ""
    label: str | None = None
    windows: bool = True
    tall: bool = False
    neighbours: list["Room"] = field(default_factory=list, repr=False)
    below: "Room | None" = None  # the ground storey's room of the same stairwell
    overlooks: "Room | None" = None
    hall: "Room | None" = None  # the tall room that a stairwell stands open to


@dataclass
class Door:
    a: Room  # the one that is reached first
    b: Room
    open: bool = False
    secret: bool = False
    on_front: bool = False  # a further unit's own front door
    key_in: Room | None = None  # it is locked, and its key lies there


Scope = ChainMap[str, list[Room]]  # rooms by name; a rule inside another sees its own room's rooms first


class Storey:
    """The size runs from 0, small, to 1, large, and beyond for a footprint that asks for it."""

    def __init__(self, types: RoomTypes, rng: Random, size: float, storeys: int, has_stairs: bool) -> None:
        self.types = types
        self.rng = rng
        self.size = size
        self.storeys = storeys  # of the building, above ground
        self.has_stairs = has_stairs
        self.outside = Room(OUTSIDE)
        self.rooms: list[Room] = []
        self.doors: list[Door] = []
        self.stairs: list[Room] = []
        self.scope: Scope = ChainMap({})
        self._overlooked: list[Room] = []

    def on_the_ground(self) -> "Storey":
        """Let its rooms open to the outside."""
        self.scope[OUTSIDE] = [self.outside]
        return self

    def reached_by(self, stairs: list[Room], overlooked: list[Room]) -> "Storey":
        """Start it with the ground's stairwells. Its rooms may look into some tall rooms below."""
        self.stairs = [self._place(Room(room.type, room.name, below=room), self.scope) for room in stairs]
        for room, below in zip(self.stairs, stairs, strict=True):
            room.overlooks = below.hall if below.hall in overlooked else None
        self._overlooked = overlooked
        return self

    def follow(self, rules: tuple[Rule, ...]) -> "Storey":
        """Add the rules' rooms. A stairwell that none of them opens off is left out."""
        self._follow(rules, self.scope, [])
        self.stairs = [room for room in self.stairs if room.neighbours]
        self.rooms = [room for room in self.rooms if room.neighbours]
        return self

    def area(self, indoors: bool = False) -> float:
        """About how much floor its rooms need."""
        rooms = [room for room in self.rooms if not (indoors and self.types[room.type].open_air)]
        return sum(map(self.area_of, rooms))

    def area_of(self, room: Room) -> float:
        """A corridor grows with the rooms that it serves."""
        room_type = self.types[room.type]
        if room_type.base == STAIRS:
            return max(room_type.typical_area, STAIRWELL)
        if room_type.base != "corridor":
            return room_type.typical_area
        served = [self.types[other.type].typical_area for other in room.neighbours if other is not self.outside]
        return max(room_type.typical_area, PASSAGE_PER_ROOM * sum(map(math.sqrt, served)))

    def _follow(self, rules: tuple[Rule, ...], scope: Scope, holders: list[Room]) -> None:
        for rule in rules:
            if not self._applies(rule, scope):
                continue
            for _ in range(self._count(rule.count)):
                parents = _named(rule.off, scope) or _named(rule.else_off, scope) if rule.off else holders
                if parents and len(self.rooms) < MOST_ROOMS:
                    self._add(rule, self._least_used(parents), scope)

    def _applies(self, rule: Rule, scope: Scope) -> bool:
        if rule.when and (rule.when == ONE_STOREY) != (self.storeys == 1):
            return False
        if is_stairs(rule, self.types) and not (self.has_stairs and OUTSIDE in scope):
            return False
        return not _named(rule.unless, scope) and self._chance(rule.odds.at(min(self.size, 1)))

    def _add(self, rule: Rule, parent: Room, scope: Scope) -> None:
        earlier = [room for room in self.rooms if self.types[room.type].traffic < 2]  # no key lies in a passage
        for passage, odds in rule.through.items():
            if self._chance(odds):
                between = self._place(Room(passage, passage, windows=rule.windows), scope)
                self._join(Door(parent, between))
                parent = between
        room = self._place(Room(self.rng.choice(rule.type), rule.name, rule.label, rule.windows), scope)
        door = Door(parent, room)
        if earlier and self._chance(rule.locked):
            door.key_in = self.rng.choice(earlier)
        elif self._chance(rule.secret):
            door.secret = True
        else:
            door.open = parent is not self.outside and self._chance(rule.open)
        door.on_front = parent is self.outside and bool(self.doors)
        self._join(door)
        if is_stairs(rule, self.types):
            self.stairs.append(room)
            room.hall = parent if door.open and parent.tall else None
        room.tall = OUTSIDE in scope and self._chance(rule.tall.at(min(self.size, 1)))
        room.overlooks = next((tall for tall in self._overlooked if tall.name in rule.overlooks), None)
        self._overlooked = [tall for tall in self._overlooked if tall is not room.overlooks]
        for name, odds in rule.also.items():
            if self._chance(odds):
                self._add_further_door(room, scope.get(name, []))
        self._follow(rule.rooms, scope.new_child({rule.name: [room]}), [room])

    def _place(self, room: Room, scope: Scope) -> Room:
        self.rooms.append(room)
        scope.maps[0].setdefault(room.name, []).append(room)
        return room

    def _join(self, door: Door) -> None:
        self.doors.append(door)
        door.a.neighbours.append(door.b)
        door.b.neighbours.append(door.a)

    def _add_further_door(self, room: Room, others: list[Room]) -> None:
        """Join a room to one of the others, if that is near and leaves the storey easy to lay out."""
        apart = _doors_apart(room, self.outside)
        for other in self.rng.sample(others, len(others)):
            is_near = other not in apart or other is self.outside or apart[other] in LOOP_DOORS
            door = Door(other, room)
            if is_near and other not in room.neighbours and _is_series_parallel([*self.doors, door]):
                self._join(door)
                return

    def _least_used(self, rooms: list[Room]) -> Room:
        return min(rooms, key=lambda room: len(room.neighbours) + self.rng.uniform(0, PARENT_JITTER))

    def _count(self, count: BySize) -> int:
        size = max(self.size + self.rng.uniform(-COUNT_SPREAD, COUNT_SPREAD), 0)
        return math.floor(count.at(size) + self.rng.random())

    def _chance(self, odds: float) -> bool:
        return self.rng.random() < odds


def _named(names: tuple[str, ...], scope: Scope) -> list[Room]:
    return [room for name in names for room in scope.get(name, ())]


def _doors_apart(start: Room, outside: Room) -> dict[Room, int]:
    """How many doors lie between a room and each that can be reached from it indoors."""
    apart = {start: 0}
    reached = [start]
    for room in reached:
        for other in room.neighbours:
            if other not in apart and other is not outside:
                apart[other] = apart[room] + 1
                reached.append(other)
    return apart


def _is_series_parallel(doors: list[Door]) -> bool:
    """Whether nothing is left when rooms with at most two neighbours are bridged, one by one. No such doors cross."""
    graph: dict[Room, set[Room]] = {}
    for door in doors:
        graph.setdefault(door.a, set()).add(door.b)
        graph.setdefault(door.b, set()).add(door.a)
    while room := next((room for room, others in graph.items() if len(others) <= 2), None):
        others = graph.pop(room)
        for other in others:
            graph[other] = (graph[other] | others) - {room, other}
    return not graph
