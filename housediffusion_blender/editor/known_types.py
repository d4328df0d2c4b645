"""The room types of one diagram or plan: the catalog's, and the designer's own."""

import json
from functools import lru_cache

from ..catalog.definitions import CatalogError
from ..catalog.room_types import ROOM_TYPES, RoomType, RoomTypes, room_types
from ..client.steps import Json

ANY_USE = "room"  # the base that stands in for a type that this release does not know


@lru_cache(maxsize=64)
def with_own(types_json: str) -> RoomTypes:
    """The catalog, with the types that a diagram's `types` defines."""
    try:
        return room_types(json.loads(types_json or "{}"))
    except CatalogError:  # drawing must go on; the server's check names the fault
        return ROOM_TYPES


def types_in(document: Json) -> RoomTypes:
    """Those of a diagram, or of a plan."""
    diagram = document.get("diagram") or document
    return with_own(json.dumps(diagram.get("types") or {}))


def type_of(room: Json, types: RoomTypes) -> RoomType:
    """That of a room in a document. A plan without its diagram gives only the base of a designer's type."""
    return types.get(room["type"]) or ROOM_TYPES.get(room.get("base", ANY_USE), ROOM_TYPES[ANY_USE])
