"""Floors. They reach the walls' lines, so that they meet in the doorways."""

from collections.abc import Iterator

from ...catalog.settings import SLAB
from ...plan.model import Room
from ..geometry.fill import fill
from ..geometry.shape import Shape
from ..parts import Parent, Part
from ..surfaces import room_surface
from .element import WALKABLE_LOOKS, Element


class Floors(Element):
    looks = WALKABLE_LOOKS

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        faces = fill([room.polygon, *self.house.floor_wells(room.id)])
        shape = Shape()
        shape.level(faces, 0.0, room_surface("floor", room.type))
        shape.solid(faces, -SLAB / 2, 0.0)
        yield parent.part("floor", shape)
