"""Holding rooms of the plan on show where they are."""

import json
from collections.abc import Iterable

import numpy as np
from bpy.types import Object

from ..client.steps import Json
from ..scene.roots import plan_of
from .document import as_document, fingerprint
from .properties import Room, diagram_of, variants_of


def built_polygons(root: Object) -> dict[str, list[list[float]]]:
    """Of the diagram's rooms that stand in the house, by id."""
    rooms, plan = diagram_of(root).rooms, plan_of(root) or {"rooms": []}
    return {
        built["id"]: built["polygon"]
        for built in plan["rooms"]
        if built["id"] in rooms and rooms[built["id"]].storey == built.get("storey", 0)
    }


def is_locked_to(room: Room, polygon: list[list[float]] | None) -> bool:
    """Whichever corner comes first, and give or take rounding."""
    if not (room.polygon_json and polygon):
        return False
    apart = np.linalg.norm(np.array(json.loads(room.polygon_json))[:, None] - polygon, axis=2)
    return bool(max(apart.min(0).max(), apart.min(1).max()) < 0.005)


def set_locks(root: Object, names: Iterable[str], locked: bool) -> None:
    diagram, polygons, shown = diagram_of(root), built_polygons(root), variants_of(root).shown
    up_to_date = shown and shown.asked == fingerprint(as_document(diagram))
    for name in names:
        if not locked:
            diagram.rooms[name].polygon_json = ""
        elif name in polygons:
            diagram.rooms[name].polygon_json = json.dumps(polygons[name])
    if shown and up_to_date:  # the plan on show meets its own locks
        shown.asked = fingerprint(as_document(diagram))


def toggle(root: Object, names: list[str]) -> None:
    """Lock them where they stand; if they all are already, unlock them."""
    rooms, polygons = diagram_of(root).rooms, built_polygons(root)
    set_locks(root, names, any(not is_locked_to(rooms[name], polygons[name]) for name in names if name in polygons))


def holding(root: Object) -> list[str]:
    """The rooms that are locked just where they stand in the house."""
    rooms = diagram_of(root).rooms
    return [name for name, polygon in built_polygons(root).items() if is_locked_to(rooms[name], polygon)]


def with_built_rooms_locked(root: Object) -> Json:
    """The diagram's document, in which only the rooms that the house lacks are free."""
    document, polygons = as_document(diagram_of(root)), built_polygons(root)
    for room in document["rooms"]:
        if room["id"] in polygons:
            room.setdefault("polygon", polygons[room["id"]])
    return document
