"""Between the stored diagram and its JSON document."""

import hashlib
import json
from typing import Any

from ..client.steps import Json
from .arrange import Arrangement
from .properties import FORMAT, Diagram

# Keys that are left out while they have these values.
_ROOM_DEFAULTS: Json = {
    "label": "",
    "tags": [],
    "area": 0,
    "min_width": 0,
    "corners": 0,
    "ceiling_height": 0,
    "windows": True,
    "pinned": False,
    "storey": 0,
    "storeys": 1,
    "stair": "",
    "keys": [],
}
_DOOR_DEFAULTS: Json = {"kind": "door", "width": 0, "tags": [], "key": "", "one_way": False, "secret": False}
_DIAGRAM_DEFAULTS: Json = {"name": "", "follow_sketch": False, "angled_walls": False, "massing": "", "front": ""}
_STORED_AS = {"keys": "key_names"}  # Blender's property groups have a `keys` of their own


def as_document(diagram: Diagram) -> Json:
    """The diagram as a file holds it, and as the server takes it."""
    document: Json = {"version": 1, **_changed(diagram, _DIAGRAM_DEFAULTS)}
    if own_types := diagram.own_types:
        document["types"] = own_types
    document |= {"rooms": [], "doors": []}
    for room in diagram.rooms:
        entry = {"id": room.name, "type": room.type, **_changed(room, _ROOM_DEFAULTS), "at": [*map(_plain, room.at)]}
        if room.polygon_json:
            entry["polygon"] = room.polygon
        document["rooms"].append(entry)
    for door in diagram.doors:
        between = list(door.between)
        more = _changed(door, _DOOR_DEFAULTS)
        document["doors"].append({"between": between, **more} if more else between)
    if diagram.footprint_json:
        document["footprint"] = diagram.footprint
    if diagram.party_walls_json:
        document["party_walls"] = diagram.party_walls
    return document


def load(diagram: Diagram, document: Json, arrangement: Arrangement) -> None:
    """Replace the diagram with a document that the server has read, or that ships with the add-on."""
    diagram.rooms.clear()
    diagram.doors.clear()
    diagram.format = FORMAT
    _assign(diagram, document, _DIAGRAM_DEFAULTS)
    diagram.footprint_json = _stored(document.get("footprint"))
    diagram.party_walls_json = _stored(document.get("party_walls"))
    diagram.types_json = _stored(document.get("types"))
    for entry in document["rooms"]:
        room = diagram.rooms.add()
        room.name = entry["id"]
        room.type = entry["type"]
        room.polygon_json = _stored(entry.get("polygon"))
        _assign(room, entry, _ROOM_DEFAULTS)
    for entry in document.get("doors", []):
        long_form = entry if isinstance(entry, dict) else {"between": entry}
        door = diagram.doors.add()
        door.start, door.end = long_form["between"]
        _assign(door, long_form, _DOOR_DEFAULTS)
    place(diagram, arrangement)
    diagram.storey = min((room.storey for room in diagram.rooms), key=abs, default=0)
    diagram.door_index = diagram.room_index = 0


def place(diagram: Diagram, arrangement: Arrangement) -> None:
    """Move the bubbles, and the arrows of the entrances."""
    for room, point in zip(diagram.rooms, arrangement.points, strict=True):
        room.at = point
    for index, heading in arrangement.headings.items():
        diagram.doors[index].heading = heading


def fingerprint(document: Json) -> str:
    """Equal for documents that ask for the same house, wherever their free bubbles lie."""
    if not document.get("follow_sketch"):
        rooms = [room if room.get("pinned") else {**room, "at": None} for room in document["rooms"]]
        document = {**document, "rooms": rooms}
    return digest(json.dumps(document))


def digest(text: str) -> str:
    """A short hash."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _changed(item: Any, defaults: Json) -> Json:
    values = {key: getattr(item, _STORED_AS.get(key, key)) for key in defaults}
    return {key: _plain(value) for key, value in values.items() if value != defaults[key]}


def _assign(item: Any, entry: Json, defaults: Json) -> None:
    for key, default in defaults.items():
        setattr(item, _STORED_AS.get(key, key), default if entry.get(key) is None else entry[key])


def _plain(value: Any) -> Any:
    """Blender's floats have seven digits: 7.1 comes back as 7.099999904."""
    return float(f"{value:.7g}") if isinstance(value, float) else value


def _stored(value: Any) -> str:
    return json.dumps(value) if value else ""
