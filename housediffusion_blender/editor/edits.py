"""Changes to a diagram, shared by the viewport tool and the panel."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from .arrange import GAP, radius_of
from .naming import OUTSIDE, free_id
from .properties import FORMAT, Diagram, Door, Room

_COPIED_OF_ROOM = ("label", "tags_json", "area", "corners", "ceiling_height", "windows", "storey")
_COPIED_OF_DOOR = ("kind", "width", "tags_json", "heading")


def selected_rooms(diagram: Diagram) -> list[Room]:
    return [room for room in diagram.rooms if room.select]


def rooms_on_show(diagram: Diagram) -> list[Room]:
    return [room for room in diagram.rooms if diagram.shows(room)]


def with_linked_stairs(diagram: Diagram, names: Iterable[str]) -> set[str]:
    """These rooms, and the stairs above and below any of them."""
    found, links = set(names), [set(door.between) for door in diagram.doors if door.kind == "stairs"]
    while joined := [link for link in links if link & found and link - found]:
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
    """On the storey on show. Without a position, it goes to free ground near the active room."""
    diagram.format = FORMAT
    name = free_id(diagram.rooms.keys(), room_type)
    room = diagram.rooms.add()
    room.name, room.type, room.storey = name, room_type, diagram.storey
    room.at = np.round(_free_ground(diagram, room) if at is None else at, 2)
    select(diagram, [room])
    return room


def connect(diagram: Diagram, start: str, end: str, heading: float | None = None) -> Door:
    """The door between two rooms, or a room and the outside; made if there is none yet."""
    door = next((door for door in diagram.doors if {*door.between} == {start, end}), None)
    if door is None:
        door = diagram.doors.add()
        door.start, door.end = start, end
        sides = [diagram.rooms[side] for side in door.between if side != OUTSIDE]
        if {side.type for side in sides} == {"stairs"} and sides[0].storey != sides[-1].storey:
            door.kind = "stairs"
        if OUTSIDE in door.between:
            door.heading = _open_side(diagram, sides[0])
    if heading is not None:
        door.heading = heading
    select(diagram, [door])
    return door


def remove(diagram: Diagram, rooms: Iterable[str], doors: Iterable[int] = ()) -> None:
    """A room takes its doors with it."""
    rooms, doors = set(rooms), set(doors)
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
        copy = add_room(diagram, diagram.rooms[name].type, diagram.rooms[name].at[:] if in_place else None)
        _copy(diagram.rooms[name], copy, _COPIED_OF_ROOM)
        copies[name] = copy.name
    for index in range(len(diagram.doors)):
        start, end = diagram.doors[index].between
        if start in copies and end in copies:
            door = diagram.doors.add()
            door.start, door.end = copies[start], copies[end]
            _copy(diagram.doors[index], door, _COPIED_OF_DOOR)
    select(diagram, [diagram.rooms[name] for name in copies.values()])


def circles(rooms: Iterable[Room]) -> tuple[np.ndarray, np.ndarray]:
    """The bubbles' centres and radii."""
    rows = np.array([(*room.at, radius_of(room.bubble_area)) for room in rooms]).reshape(-1, 3)
    return rows[:, :2], rows[:, 2]


def _copy(source: Any, target: Any, names: Iterable[str]) -> None:
    for name in names:
        setattr(target, name, getattr(source, name))


def _clearance(spots: np.ndarray, others: list[Room]) -> np.ndarray:
    centres, radii = circles(others)
    return (np.linalg.norm(spots[:, None] - centres, axis=2) - radii).min(1, initial=np.inf)


def _free_ground(diagram: Diagram, room: Room) -> np.ndarray:
    others = [other for other in rooms_on_show(diagram) if other != room]
    turns = np.arange(4000)  # a sunflower spiral, nearest spots first
    spiral = 0.8 * np.sqrt(turns)[:, None] * np.column_stack([np.cos(2.4 * turns), np.sin(2.4 * turns)])
    spots = spiral + (diagram.active_room or room).at[:]
    return spots[np.minimum(_clearance(spots, others), radius_of(room.bubble_area) + GAP).argmax()]


def _open_side(diagram: Diagram, room: Room) -> float:
    angles = np.linspace(0, math.tau, 16, endpoint=False) - math.pi / 2
    tips = room.at[:] + (radius_of(room.bubble_area) + GAP) * np.column_stack([np.cos(angles), np.sin(angles)])
    return float(angles[_clearance(tips, [other for other in rooms_on_show(diagram) if other != room]).argmax()])
