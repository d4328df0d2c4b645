"""Holding rooms of the plan on show where they are."""

import json
from collections.abc import Iterable

from bpy.types import Object

from ..client.steps import Json
from ..scene.roots import plan_of
from .document import as_document, fingerprint
from .polygons import are_alike
from .properties import Room, diagram_of, variants_of


def built_polygons(root: Object) -> dict[str, list[list[float]]]:
    """The polygons of the diagram's rooms that stand in the house, by id."""
    rooms = diagram_of(root).rooms
    plan = plan_of(root) or {"rooms": []}
    return {
        built["id"]: built["polygon"]
        for built in plan["rooms"]
        if built["id"] in rooms and rooms[built["id"]].storey == built.get("storey", 0)
    }


def set_locks(root: Object, names: Iterable[str], locked: bool) -> None:
    """Lock rooms where they stand in the house, or unlock them. A hole in the footprint keeps its courtyard."""
    diagram = diagram_of(root)
    polygons = built_polygons(root)
    shown = variants_of(root).shown
    up_to_date = shown and shown.asked == fingerprint(as_document(diagram))
    for name in names:
        if diagram.rooms[name].fills_hole:
            continue
        if not locked:
            diagram.rooms[name].polygon_json = ""
        elif name in polygons:
            diagram.rooms[name].polygon_json = json.dumps(polygons[name])
    if shown and up_to_date:  # the plan on show meets its own locks
        shown.asked = fingerprint(as_document(diagram))


def toggle(root: Object, names: list[str]) -> None:
    """Lock them where they stand; if they all are already, unlock them."""
    rooms = diagram_of(root).rooms
    free = built_polygons(root).keys() - holding(root)
    set_locks(root, names, locked=any(name in free and not rooms[name].fills_hole for name in names))


def locked_by_hand(root: Object) -> list[str]:
    """The rooms that can be unlocked."""
    return [room.name for room in diagram_of(root).rooms if room.polygon_json and not room.fills_hole]


def holding(root: Object) -> list[str]:
    """The rooms that are locked just where they stand in the house."""
    locked = [room for room in diagram_of(root).rooms if room.polygon_json]
    plan = (locked and plan_of(root)) or {"rooms": []}
    built = {(room["id"], room.get("storey", 0)): room["polygon"] for room in plan["rooms"]}

    def stands(room: Room) -> bool:
        if (room.name, room.storey) in built:
            return are_alike(room.polygon, built[room.name, room.storey])
        # Another type has given it another id.
        return any(are_alike(room.polygon, polygon) for (_, storey), polygon in built.items() if storey == room.storey)

    return [room.name for room in locked if stands(room)]


def held_elsewhere(root: Object) -> list[str]:
    """The rooms that were locked on another variant than the one that is built."""
    held = holding(root)
    return [name for name in locked_by_hand(root) if name not in held]


def with_built_rooms_locked(root: Object) -> Json:
    """The diagram's document, in which only the rooms that the house lacks are free."""
    document = as_document(diagram_of(root))
    polygons = built_polygons(root)
    for room in document["rooms"]:
        if room["id"] in polygons:
            room.setdefault("polygon", polygons[room["id"]])
    return document
