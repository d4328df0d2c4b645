"""Changes to a diagram, shared by the viewport tool and the panel."""

import math
from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np

from ..plan.model import OUTSIDE
from .arrange import GAP, radius_of
from .naming import automatic_id, free_id
from .polygons import pointing
from .properties import FORMAT, Diagram, Door, Room

_COPIED_OF_ROOM = (
    "label",
    "tags_json",
    "area",
    "min_width",
    "corners",
    "ceiling_height",
    "windows",
    "storey",
    "storeys",
    "stair",
)
_COPIED_OF_DOOR = ("kind", "width", "tags_json", "heading", "key", "one_way", "secret")
_GOLDEN_ANGLE = 2.4  # radians
_SPOTS = 4000  # that are tried for a new bubble
_SPOT_SPACING = 0.8  # metres
_ARROW_SIDES = 16  # that are tried for a new entrance


def selected_rooms(diagram: Diagram) -> list[Room]:
    return [room for room in diagram.rooms if room.select]


def chosen_rooms(diagram: Diagram) -> list[Room]:
    """The selected rooms, or else the active one."""
    return selected_rooms(diagram) or ([diagram.active_room] if diagram.active_room else [])


def rooms_on_show(diagram: Diagram) -> list[Room]:
    """Those of the storey on show."""
    return [room for room in diagram.rooms if diagram.shows(room)]


def with_linked_stairs(diagram: Diagram, names: Iterable[str]) -> set[str]:
    """These rooms, and the stairs above and below any of them."""
    found = set(names)
    flights = [set(door.between) for door in diagram.doors if door.kind == "stairs"]
    while joined := [ends for ends in flights if ends & found and ends - found]:
        found.update(*joined)
    return found & set(diagram.rooms.keys())


def has_selection(diagram: Diagram) -> bool:
    return any(item.select for item in (*diagram.rooms, *diagram.doors))


def select(diagram: Diagram, chosen: Iterable[Any]) -> None:
    """Select just these rooms and doors, and make the last of each active."""
    chosen = list(chosen)
    for items, index_name in ((list(diagram.rooms), "room_index"), (list(diagram.doors), "door_index")):
        if among := [item for item in chosen if item in items]:
            setattr(diagram, index_name, items.index(among[-1]))
    for item in (*diagram.rooms, *diagram.doors):
        item.select = item in chosen


def add_room(diagram: Diagram, room_type: str, at: Any = None) -> Room:
    """Add and select a room on the storey on show. Without a position, it goes to free ground near the active room."""
    diagram.format = FORMAT
    name = free_id(diagram.rooms.keys(), room_type)
    room = diagram.rooms.add()
    room.name = name
    room.type = room_type
    room.storey = diagram.storey
    room.at = np.round(_free_ground(diagram, room) if at is None else at, 2)
    select(diagram, [room])
    return room


def add_room_off(diagram: Diagram, neighbour: str, room_type: str, kind: str = "door") -> Room:
    """Add a room beside another, with a door between them."""
    select(diagram, [diagram.rooms[neighbour]])
    room = add_room(diagram, room_type)
    connect(diagram, neighbour, room.name).kind = kind
    return room


def first_of(rooms: list[Room], bases: Iterable[str]) -> Room:
    """The first room of the first of these bases that there is, or else the first room."""
    matches = (room for base in bases for room in rooms if room.room_type.base == base)
    return next(matches, rooms[0])


def retype(diagram: Diagram, room: Room, room_type: str) -> None:
    """Give a room another type. An automatic id stays true: `bedroom_2`, made a study, becomes `study_1`."""
    diagram.format = FORMAT
    old_type = room.type
    room.type = room_type
    if not room.is_stairs:
        room.stair = ""
    if room.is_stairs or room.room_type.open_air:
        room.storeys = 1
    if room_type != old_type and automatic_id(room.name, [old_type]):
        old_name = room.name
        room.name = free_id(diagram.rooms.keys(), room_type)
        for door in diagram.doors:
            door.start, door.end = (room.name if side == old_name else side for side in door.between)


def connect(diagram: Diagram, start: str, end: str, heading: float | None = None) -> Door:
    """The door between two rooms, or a room and the outside; made if there is none yet."""
    door = next((door for door in diagram.doors if {*door.between} == {start, end}), None)
    if door is None:
        door = diagram.doors.add()
        door.start, door.end = start, end
        sides = [diagram.rooms[side] for side in door.between if side != OUTSIDE]
        if all(side.is_stairs for side in sides) and sides[0].storey != sides[-1].storey:
            door.kind = "stairs"
        elif sides[0].rises_into(sides[-1].storey) or sides[-1].rises_into(sides[0].storey):
            door.kind = "overlook"
        if OUTSIDE in door.between:
            door.heading = _open_side(diagram, sides[0])
    if heading is not None:
        door.heading = heading
    select(diagram, [door])
    return door


def join(diagram: Diagram, start: str, end: str) -> None:
    """Connect two rooms. Stairs that are newly joined to a tall room open onto it, as its grand staircase."""
    count = len(diagram.doors)
    door = connect(diagram, start, end)
    stairs, hall = sorted((diagram.rooms[start], diagram.rooms[end]), key=lambda room: not room.is_stairs)
    if len(diagram.doors) > count and stairs.is_stairs and hall.storeys > 1 and stairs.storey == hall.storey:
        door.kind = "open"
        open_stairwell(diagram, stairs.name)
        select(diagram, [diagram.doors[count]])


def open_stairwell(diagram: Diagram, stairs: str) -> None:
    """Give a stairwell an overlook on each storey that it shares with a tall room that it opens onto."""
    well = with_linked_stairs(diagram, [stairs])
    openings = [{*door.between} for door in diagram.doors if door.kind == "open"]
    halls = {name for ends in openings if ends & well for name in ends - well if name in diagram.rooms}
    for hall, landing in sorted(product(halls, well)):
        if diagram.rooms[hall].rises_into(diagram.rooms[landing].storey):
            connect(diagram, landing, hall)


def choose_stair(diagram: Diagram, stairs: Room, form: str) -> None:
    """For all the rooms of its stairwell. An empty form leaves it to the builder."""
    for name in with_linked_stairs(diagram, [stairs.name]):
        diagram.rooms[name].stair = form


def copy_room(diagram: Diagram, name: str, at: Any) -> Room:
    """Add a room like another, without its pin, its lock and its keys."""
    copy = add_room(diagram, diagram.rooms[name].type, at)
    _copy(diagram.rooms[name], copy, _COPIED_OF_ROOM)
    return copy


def copy_door(diagram: Diagram, index: int, start: str, end: str) -> Door:
    """Add a door like another between two rooms."""
    door = diagram.doors.add()
    door.start, door.end = start, end
    _copy(diagram.doors[index], door, _COPIED_OF_DOOR)
    return door


def remove(diagram: Diagram, rooms: Iterable[str], doors: Iterable[int] = ()) -> None:
    """Remove rooms by id, and doors by place. A room takes its doors with it."""
    rooms = set(rooms)
    doors = set(doors)
    for index in reversed(range(len(diagram.doors))):
        if index in doors or rooms.intersection(diagram.doors[index].between):
            diagram.doors.remove(index)
    for name in rooms:
        diagram.rooms.remove(diagram.rooms.find(name))
    diagram.room_index = max(0, min(diagram.room_index, len(diagram.rooms) - 1))
    diagram.door_index = max(0, min(diagram.door_index, len(diagram.doors) - 1))
    select(diagram, [])


def remove_selected(diagram: Diagram) -> None:
    doors = [index for index, door in enumerate(diagram.doors) if door.select]
    remove(diagram, [room.name for room in selected_rooms(diagram)], doors)


def duplicate(diagram: Diagram, in_place: bool) -> None:
    """Copy the selected rooms and the doors among them, and select the copies. Pins and locks are not copied."""
    copies = {}
    # Adding to a collection moves its items, so they are looked up afresh after each addition.
    for name in [room.name for room in selected_rooms(diagram)]:
        copies[name] = copy_room(diagram, name, diagram.rooms[name].at[:] if in_place else None).name
    for index in range(len(diagram.doors)):
        start, end = diagram.doors[index].between
        if start in copies and end in copies:
            copy_door(diagram, index, copies[start], copies[end])
    select(diagram, [diagram.rooms[name] for name in copies.values()])


def circles(rooms: Iterable[Room]) -> tuple[np.ndarray, np.ndarray]:
    """The bubbles' centres and radii."""
    rows = np.array([(*room.at, radius_of(room.bubble_area)) for room in rooms]).reshape(-1, 3)
    return rows[:, :2], rows[:, 2]


def _copy(source: Any, target: Any, names: Iterable[str]) -> None:
    for name in names:
        setattr(target, name, getattr(source, name))


def _clearance(spots: np.ndarray, others: list[Room]) -> np.ndarray:
    """From each spot to the nearest rim."""
    centres, radii = circles(others)
    return (np.linalg.norm(spots[:, None] - centres, axis=2) - radii).min(1, initial=np.inf)


def _free_ground(diagram: Diagram, room: Room) -> np.ndarray:
    others = [other for other in rooms_on_show(diagram) if other != room]
    turns = np.arange(_SPOTS)  # a sunflower spiral, nearest spots first
    spiral = _SPOT_SPACING * np.sqrt(turns)[:, None] * pointing(_GOLDEN_ANGLE * turns)
    spots = spiral + (diagram.active_room or room).at[:]
    enough = radius_of(room.bubble_area) + GAP
    return spots[np.minimum(_clearance(spots, others), enough).argmax()]


def _open_side(diagram: Diagram, room: Room) -> float:
    others = [other for other in rooms_on_show(diagram) if other != room]
    angles = np.linspace(0, math.tau, _ARROW_SIDES, endpoint=False) - math.pi / 2  # south first
    tips = room.at[:] + (radius_of(room.bubble_area) + GAP) * pointing(angles)
    return float(angles[_clearance(tips, others).argmax()])
