"""The massing model: one closed volume for each room."""

from collections.abc import Iterator

from ...catalog.settings import MASSING
from ...plan.geometry.loops import reversed_loops
from ...plan.geometry.offset import offset, without_repeats
from ...plan.model import Room
from ..geometry.fill import fill
from ..geometry.shape import Shape
from ..parts import Parent, Part
from ..surfaces import room_surface
from .element import Element

_SEAM = 0.015  # keeps the faces of neighbouring volumes apart
_OPEN_AIR_HEIGHT = 0.3


class Volumes(Element):
    looks = (MASSING,)

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        (inset,), _ = offset([room.polygon], _SEAM)
        loops = [without_repeats(inset)]
        faces = fill(loops)
        walls_top = (room.storeys - 1) * self.settings.storey_height + self.house.storeys[room.top_storey].wall_height
        top = _OPEN_AIR_HEIGHT if room.open_air else walls_top
        surface = room_surface("volume", room.type)
        shape = Shape()
        shape.walls(reversed_loops(loops), 0.0, top, surface)
        shape.level(faces, top, surface)
        shape.level(faces, 0.0, surface, up=False)
        shape.solid(faces, 0.0, top)
        yield parent.part("volume", shape)
