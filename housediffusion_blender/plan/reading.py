"""A plan document, read into what the builder needs. Points are complex numbers: x + yj."""

import math
from dataclasses import dataclass, replace
from typing import Any

from ..catalog.definitions import CatalogError, keyword
from ..catalog.room_types import BASES, STAIRS, RoomType, RoomTypes, find_type, own_type, room_types
from ..house.geometry.loops import Loop, Segment, area, is_simple, simplified
from .errors import HouseError

Json = dict[str, Any]

OUTSIDE = "outside"
TOLERANCE = 0.003  # points of a plan that lie this close are the same
STOREYS = range(-1, 5)
FARTHEST = 10_000.0  # beyond this, Blender's single precision no longer holds a millimetre


@dataclass(frozen=True)
class Room:
    id: str
    type: RoomType
    storey: int
    polygon: Loop
    label: str
    tags: list[str]
    ceiling_height: float | None
    windows: bool

    @property
    def open_air(self) -> bool:
        return self.type.open_air


@dataclass(frozen=True)
class Link:
    """A door, an open link, stairs, or a window, which links its room to the outside."""

    kind: str
    between: tuple[str, str]
    segment: Segment | None
    tags: list[str]


@dataclass(frozen=True)
class Plan:
    rooms: list[Room]
    links: list[Link]

    def scaled(self, factor: complex) -> "Plan":
        """A factor that is not real also turns it."""
        rooms = [replace(room, polygon=[point * factor for point in room.polygon]) for room in self.rooms]
        links = [
            replace(link, segment=(link.segment[0] * factor, link.segment[1] * factor)) if link.segment else link
            for link in self.links
        ]
        return Plan(rooms, links)

    def storeys(self) -> dict[int, "Plan"]:
        """Each storey's rooms with the openings in their walls, lowest first."""
        level = {room.id: room.storey for room in self.rooms}
        storeys = {number: Plan([], []) for number in sorted(set(level.values()))}
        for room in self.rooms:
            storeys[room.storey].rooms.append(room)
        for link in self.links:
            if link.segment:
                storeys[next(level[side] for side in link.between if side in level)].links.append(link)
        return storeys

    def stacks(self) -> list[list[str]]:
        """The rooms that stairs join, each stack from the bottom up."""
        level = {room.id: room.storey for room in self.rooms}
        pairs = (sorted(link.between, key=level.__getitem__) for link in self.links if link.kind == "stairs")
        above = {lower: upper for lower, upper in pairs}  # noqa: C416
        stacks = [[room] for room in above if room not in above.values()]
        for stack in stacks:
            while stack[-1] in above:
                stack.append(above[stack[-1]])
        return stacks


def read_plan(document: Json) -> Plan:
    try:
        types = room_types((document.get("diagram") or {}).get("types"))
        rooms = [_room(room, types) for room in document["rooms"]]
        links = [_door(door) for door in document.get("doors") or []]
        links += [
            Link("window", (window["room"], OUTSIDE), _segment(window), []) for window in document.get("windows") or []
        ]
    except HouseError:
        raise
    except CatalogError as error:
        raise HouseError(str(error)) from error
    except KeyError as error:
        raise HouseError(f"This is not a plan: the key {error} is missing.") from error
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise HouseError(f"This is not a plan: {error}.") from error
    _check_ids(rooms, links)
    _check_storeys({room.id: room for room in rooms}, links)
    return Plan(rooms, links)


def _check_ids(rooms: list[Room], links: list[Link]) -> None:
    if not rooms:
        raise HouseError("The plan has no rooms.")
    known = {OUTSIDE}
    for room in rooms:
        if room.id in known:
            raise HouseError(f"The id '{room.id}' is taken; give each room its own.")
        known.add(room.id)
    for link in links:
        first, second = link.between
        if not known.issuperset(link.between) or first == second:
            raise HouseError(f"The {link.kind} between '{first}' and '{second}' does not join rooms of the plan.")


def _check_storeys(rooms: dict[str, Room], links: list[Link]) -> None:
    for link in links:
        first, second = link.between
        joined = [rooms[side] for side in link.between if side in rooms]
        climb = abs(joined[0].storey - joined[-1].storey)
        if link.kind == "stairs" and (climb != 1 or any(room.type.base != STAIRS for room in joined)):
            raise HouseError(f"Stairs join `stairs` rooms on consecutive storeys, unlike '{first}' and '{second}'.")
        if link.kind != "stairs" and climb:
            raise HouseError(f"'{first}' and '{second}' are on different storeys, which only stairs can join.")


def _point(pair: list[float]) -> complex:
    x, y = pair
    if not (abs(x) <= FARTHEST and abs(y) <= FARTHEST):
        raise HouseError(f"The point {pair} is not within {FARTHEST:,.0f} m of the plan's origin.")
    return complex(x, y)


def _segment(item: Json) -> Segment:
    start, end = map(_point, item["segment"])
    return start, end


def _tags(item: Json) -> list[str]:
    return [str(tag) for tag in item.get("tags") or []]


def _door(door: Json) -> Link:
    first, second = map(str, door["between"])
    kind = door.get("kind", "door")
    if kind not in {"door", "open", "stairs"}:
        raise HouseError(f"The link between '{first}' and '{second}' has the unknown kind '{kind}'.")
    return Link(kind, (first, second), None if kind == "stairs" else _segment(door), _tags(door))


def _room_type(room: Json, types: RoomTypes) -> RoomType:
    """A room's `base` is enough to build it, where the plan has lost its type's definition."""
    name, base = keyword(room["type"]), room.get("base")
    if base and name not in BASES and (name not in types or types[name].base != keyword(base)):
        return own_type(name, {"base": base})
    try:
        return find_type(name, types)
    except CatalogError as error:
        raise HouseError(f"Room '{room['id']}' has the {error}") from error


def _room(room: Json, types: RoomTypes) -> Room:
    name, kind, ceiling = str(room["id"]), _room_type(room, types), room.get("ceiling_height")
    if ceiling is not None and not 0 < ceiling < math.inf:
        raise HouseError(f"Room '{name}' has a ceiling height of {ceiling}; it must be above 0.")
    if (storey := room.get("storey", 0)) not in STOREYS:
        raise HouseError(f"Room '{name}' is on storey {storey}; storeys run from {STOREYS[0]} to {STOREYS[-1]}.")
    polygon = simplified([_point(pair) for pair in room["polygon"]], TOLERANCE)
    if len(polygon) < 3 or not is_simple([polygon]):
        raise HouseError(f"The polygon of room '{name}' crosses itself or has no area.")
    return Room(
        id=name,
        type=kind,
        storey=int(storey),
        polygon=polygon if area(polygon) > 0 else polygon[::-1],
        label=str(room.get("label") or kind.label),
        tags=_tags(room),
        ceiling_height=ceiling,
        windows=room.get("windows") is not False,
    )
