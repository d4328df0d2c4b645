"""A diagram for a kind of building, from a seed."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from random import Random
from typing import Any, TypeVar

from ..definitions import CatalogError
from ..room_types import room_types
from . import find_kind
from .reading import MOST_STOREYS, OUTSIDE, BuildingKind
from .storey import Door, Room, Storey

Json = dict[str, Any]
Choice = TypeVar("Choice")

SIZES = {"small": 0.0, "medium": 0.5, "large": 1.0}
LARGEST_SIZE = 3.0  # for a footprint; counts go on growing beyond a large building's
FITTING_DRAWS = 24
CLOSE_FIT = 1.06  # a storey whose area is within this factor of the one wanted is taken at once
TIGHTEST, LOOSEST = 0.8, 1.5  # a footprint's area, over what its rooms need
AREA_SPREAD = 0.08  # of the logarithm of a type's area, between buildings of one size
KEY_NAMES = ("iron", "brass", "silver", "gold", "copper", "bone")


class Misfit(CatalogError):
    """A kind does not suit a footprint, or a number of storeys."""


def invent(
    kind: BuildingKind | str,
    seed: int = 0,
    size: float | None = None,
    storeys: int | None = None,
    footprint: Sequence[Sequence[float]] | None = None,
) -> Json:
    """An ordinary diagram. The size runs from 0 to 1; a footprint overrules it. What is not given, the seed picks."""
    kind = find_kind(kind) if isinstance(kind, str) else kind
    rng, usual_size, usual_storeys = _seeded(kind, seed)
    if footprint:
        choices = [storeys] if storeys else [usual_storeys, *kind.storeys]
        building, ground = _suiting(kind, rng, choices, area_inside(footprint))
    else:
        building = _Building(kind, rng, storeys or usual_storeys)
        ground = building.ground(usual_size if size is None else size)
    diagram = _written(kind, building.storeys_on(ground))
    if footprint:
        diagram["footprint"] = [list(point) for point in footprint]
    elif kind.massing:
        diagram["massing"] = kind.massing
    return diagram


def ground_area(kind: BuildingKind, seed: int) -> float:
    """About how much ground the building covers that a seed alone gives."""
    rng, size, storeys = _seeded(kind, seed)
    return _Building(kind, rng, storeys).ground(size).area()


def _seeded(kind: BuildingKind, seed: int) -> tuple[Random, float, int]:
    """A seed's source of chance, and the size and the number of storeys that it picks."""
    rng = Random(f"{kind.name} {seed}")
    return rng, rng.random(), weighted_choice(rng, kind.storeys)


def weighted_choice(rng: Random, weights: Mapping[Choice, float]) -> Choice:
    """One of the keys, each as likely as its weight."""
    return rng.choices(list(weights), list(weights.values()))[0]


def area_inside(loop: Sequence[Sequence[float]]) -> float:
    """The area of a polygon, whichever way round it runs."""
    return abs(sum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise([*loop, loop[0]]))) / 2


class _Building:
    def __init__(self, kind: BuildingKind, rng: Random, storeys: int) -> None:
        if storeys > 1 and not kind.upper:
            raise Misfit(f"The kind '{kind.name}' has no upper storeys. Ask for 1.")
        if not 1 <= storeys <= MOST_STOREYS:
            raise Misfit(f"A building has 1 to {MOST_STOREYS} storeys.")
        self.kind = kind
        self.rng = rng
        self.storeys = storeys
        self.has_basement = bool(kind.basement) and rng.random() < kind.basement_odds

    def ground(self, size: float) -> Storey:
        areas = {
            name: area.at(size) * self.rng.lognormvariate(0, AREA_SPREAD) for name, area in self.kind.areas.items()
        }
        types = room_types(_own_types(self.kind, areas))
        has_stairs = self.storeys > 1 or self.has_basement
        return Storey(types, self.rng, size, self.storeys, has_stairs).on_the_ground().follow(self.kind.ground)

    def ground_of(self, area: float) -> Storey:
        return self._nearest(area, self.ground)

    def storeys_on(self, ground: Storey) -> dict[int, Storey]:
        """All of the building's storeys, by their level. An upper one is made to cover the one below."""
        if self.storeys > 1 and not ground.stairs:
            raise Misfit(f"The rules of the kind '{self.kind.name}' made no stairs. Let them always make some.")
        storeys = {0: ground}
        tall = [room for room in ground.rooms if room.tall]
        area = self.kind.upper_share * ground.area(indoors=True)
        beside_tall = min(area, ground.area(indoors=True) - sum(map(ground.area_of, tall)))
        for level in range(1, self.storeys):
            if level == 1:
                storeys[level] = self._upper(ground, beside_tall, tall)
            elif self.kind.repeat and (level > 2 or not tall):
                storeys[level] = storeys[level - 1]
            else:
                storeys[level] = self._upper(storeys[level - 1], area, [])
        if self.has_basement and ground.stairs:
            storeys[-1] = self._like(ground, min(ground.size, 1)).reached_by(ground.stairs[:1], [])
            storeys[-1].follow(self.kind.basement)
        return storeys

    def _upper(self, below: Storey, area: float, overlooked: list[Room]) -> Storey:
        stairs = [room.below or room for room in below.stairs]

        def draw(size: float) -> Storey:
            return self._like(below, size).reached_by(stairs, overlooked).follow(self.kind.upper)

        return self._nearest(area, draw)

    def _like(self, other: Storey, size: float) -> Storey:
        return Storey(other.types, self.rng, size, self.storeys, has_stairs=True)

    def _nearest(self, area: float, draw: Callable[[float], Storey]) -> Storey:
        """The storey that comes nearest to an area. Each draw steers the size of the next."""
        size = SIZES["medium"]
        misses = {}
        for _ in range(FITTING_DRAWS):
            storey = draw(size)
            miss = math.log(max(area, 1) / max(storey.area(), 1))
            misses[storey] = abs(miss)
            if abs(miss) < math.log(CLOSE_FIT):
                break
            size = min(max(size + miss, 0), LARGEST_SIZE)
        return min(misses, key=misses.__getitem__)


def _suiting(kind: BuildingKind, rng: Random, storeys: list[int], area: float) -> tuple[_Building, Storey]:
    """A building with the first of these numbers of storeys whose ground storey can fill an area."""
    for count in dict.fromkeys(storeys):
        building = _Building(kind, rng, count)
        ground = building.ground_of(area)
        if TIGHTEST <= area / ground.area() <= LOOSEST:
            return building, ground
    verdict = "small" if area < ground.area() else "large"
    raise Misfit(f"A footprint of {area:.0f} m² is too {verdict} for the kind '{kind.name}'.")


def _own_types(kind: BuildingKind, areas: Mapping[str, float]) -> Json:
    return {**kind.types} | {
        name: {**kind.types.get(name, {}), "area": max(round(area), 1)} for name, area in areas.items()
    }


def _written(kind: BuildingKind, storeys: dict[int, Storey]) -> Json:
    writer = _Writer()
    for level, storey in storeys.items():
        writer.add_rooms(level, storey)
        writer.add_doors(level, storey)
    used = {room["type"] for room in writer.rooms.values()}
    own = _own_types(kind, {name: storeys[0].types[name].typical_area for name in kind.areas})
    types = {name: definition for name, definition in own.items() if name in used}
    diagram = {
        "version": 1,
        "name": kind.label,
        "types": types,
        "rooms": [*writer.rooms.values()],
        "doors": writer.doors,
    }
    return {key: value for key, value in diagram.items() if value != {}}


class _Writer:
    """Gives the rooms their ids, and writes them and their doors as a diagram holds them."""

    def __init__(self) -> None:
        self.rooms: dict[tuple[int, Room], Json] = {}  # by level too, since one storey may stand on several
        self.doors: list[Any] = []
        self._types: Counter[str] = Counter()
        self._stairs: dict[tuple[int, Room], str] = {}  # by level, and the stairwell's room on the ground
        self._keys = 0

    def add_rooms(self, level: int, storey: Storey) -> None:
        for room in storey.rooms:
            self._types[room.type] += 1
            written: Json = {"id": f"{room.type}_{self._types[room.type]}", "type": room.type}
            optional = {"storey": level, "label": room.label, "storeys": 2 if room.tall else None}
            written |= {key: value for key, value in optional.items() if value}
            if not room.windows:
                written["windows"] = False
            self.rooms[level, room] = written

    def add_doors(self, level: int, storey: Storey) -> None:
        for room in storey.stairs:
            self._stairs[level, room.below or room] = self._id(level, room)
            if room.below:
                nearer_the_ground = level - 1 if level > 0 else level + 1
                ends = [self._stairs[nearer_the_ground, room.below], self._id(level, room)]
                self.doors.append({"between": ends, "kind": "stairs"})
        self.doors += [self._door(level, door) for door in storey.doors]
        for room in storey.rooms:
            if room.overlooks:
                self.doors.append({"between": [self._id(level, room), self._id(0, room.overlooks)], "kind": "overlook"})

    def _door(self, level: int, door: Door) -> Any:
        ends = [self._id(level, door.a), self._id(level, door.b)]
        if door.key_in:
            turn, name = divmod(self._keys, len(KEY_NAMES))
            key = f"{KEY_NAMES[name]} {turn + 1}" if turn else KEY_NAMES[name]
            self._keys += 1
            self.rooms[level, door.key_in].setdefault("keys", []).append(key)
            return {"between": ends, "key": key}
        if door.on_front:
            return {"between": ends, "tags": ["front"]}
        if door.secret:
            return {"between": ends, "secret": True}
        return {"between": ends, "kind": "open"} if door.open else ends

    def _id(self, level: int, room: Room) -> str:
        return self.rooms[level, room]["id"] if (level, room) in self.rooms else OUTSIDE
