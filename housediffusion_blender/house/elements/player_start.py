"""Where the player starts. It also reports the rooms that cannot be reached from there."""

import cmath
from collections.abc import Iterator

from ...plan.access import entrance, starting_room
from ...plan.geometry.loops import contains, distance, sides
from ...plan.model import Room
from ..model.access import access_fault
from ..model.storey import BuiltOpening, Storey
from ..parts import Parent, Part, Properties
from .element import Element

_STEP_INSIDE = 0.5  # at scale 1
_CLEAR_OF_WALLS = 0.85  # as a share of that step


class PlayerStart(Element):
    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        """Just inside the entrance, looking in along its y axis. Without an entrance, in the first room."""
        room = storey.rooms.get(starting_room(self.house.plan))
        if not room:
            return
        planned = entrance(self.house.plan)
        door = next((opening for opening in storey.openings if opening.planned is planned), None)
        properties: Properties = {"marker": "player_start", "type": "player_start", "tags": []}
        properties |= {"width": self.settings.player_width, "height": self.settings.player_height}
        yield parent.marker(
            "player_start",
            self._inside(door, room) if door else self.house.standing_point(room),
            turn=cmath.phase(door.direction) if door else 0.0,
            properties=properties | {"connections": [room.id]},
            problem=access_fault(self.house),
        )

    def _inside(self, door: BuiltOpening, room: Room) -> complex:
        """A step inside a door, unless a wall is in the way."""
        step = _STEP_INSIDE * self.settings.scale
        point = door.centre + 1j * door.direction * step
        walls = sides(room.polygon)
        is_free = contains(walls, point) and min(distance(point, *wall) for wall in walls) > _CLEAR_OF_WALLS * step
        return point if is_free else self.house.standing_point(room)
