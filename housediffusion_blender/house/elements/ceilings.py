"""Ceilings, with the lining of any stair's well up to the floor above."""

from collections.abc import Iterator

from ...catalog.settings import SLAB
from ...plan.geometry.clearance import PLAY
from ...plan.geometry.offset import without_repeats
from ...plan.model import Room
from ..geometry.fill import fill
from ..geometry.regions import difference
from ..geometry.shape import Shape
from ..model.walls import face_loop
from ..parts import Parent, Part
from ..surfaces import room_surface
from .element import WALKABLE_LOOKS, Element


class Ceilings(Element):
    looks = WALKABLE_LOOKS

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        if room.open_air:
            return
        storey = self.house.storey_of(room)
        height = storey.ceilings[room.id]
        wells = self.house.ceiling_wells(room.id)
        between_walls = without_repeats(face_loop(storey.rings[room.id]))
        faces = fill(difference([between_walls], wells, 2 * PLAY))
        shape = Shape()
        shape.walls(wells, height, height + SLAB, room_surface("wall", room.type))
        shape.level(faces, height, "ceiling", up=False)
        shape.solid(faces, height, height + SLAB / 2)
        yield parent.part("ceiling", shape, overhead=True)
