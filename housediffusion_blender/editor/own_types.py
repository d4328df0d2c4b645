"""Adding, changing and removing the room types that a designer defines for one house."""

import json

from ..catalog.definitions import CatalogError, keyword
from ..catalog.room_types import ROOM_TYPES, room_types
from ..client.steps import Failure, Json
from . import edits
from .properties import FORMAT, Diagram


def define(diagram: Diagram, definition: Json) -> str:
    """Add a type, which is named after its label. Returns the name."""
    name = keyword(definition["label"])
    if not name:
        raise Failure("Give the room type a name.")
    if name in diagram.own_types:
        raise Failure(f"This house has a type called '{definition['label']}' already.")
    _store(diagram, {**diagram.own_types, name: definition})
    return name


def change(diagram: Diagram, name: str, changes: Json) -> str:
    """Returns the type's name, which follows a new label. The keys that the panel does not show are kept."""
    before = diagram.room_types[name]
    definition = {"base": before.base, **diagram.own_types[name], **changes}
    if changes.get("area", before.typical_area) != before.typical_area:
        definition.pop("area_range", None)  # it follows from the area again
    label = changes.get("label", before.label)
    if label == before.label or keyword(label) == name:
        _store(diagram, {**diagram.own_types, name: definition})
        return name
    new_name = define(diagram, definition)
    _remove(diagram, name, successor=new_name)
    return new_name


def remove(diagram: Diagram, name: str) -> None:
    """Its rooms become the catalog's type of that name, or else its base."""
    _remove(diagram, name, successor=name if name in ROOM_TYPES else diagram.room_types[name].base)


def _remove(diagram: Diagram, name: str, successor: str) -> None:
    for room in diagram.rooms:
        if room.type == name:
            edits.retype(diagram, room, successor)
    _store(diagram, {other: definition for other, definition in diagram.own_types.items() if other != name})


def _store(diagram: Diagram, own: Json) -> None:
    try:
        room_types(own)
    except CatalogError as error:
        raise Failure(str(error)) from error
    diagram.format = FORMAT
    diagram.types_json = json.dumps(own) if own else ""
