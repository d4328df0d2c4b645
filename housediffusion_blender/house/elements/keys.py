"""Where the keys lie."""

from collections.abc import Iterator

from ...catalog.key_colours import key_colour
from ...plan.model import Room
from ..furnishing import free_point
from ..naming import safe_name
from ..parts import Parent, Part, Properties
from .element import Element

_APART = 0.15  # metres between the keys of one room


class Keys(Element):
    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        """In a row on free floor, as near to the room's marker as may be."""
        for number, key in enumerate(room.keys):
            point = free_point(self.house, room, parent.origin) + _APART * (number - (len(room.keys) - 1) / 2)
            properties: Properties = {"marker": "key", "key": key, "colour": key_colour(key), "room": room.id}
            yield parent.marker(f"key_{safe_name(key)}", point, properties=properties)
