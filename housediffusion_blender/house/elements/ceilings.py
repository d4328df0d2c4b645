"""Ceilings, with the lining of any stair's well up to the floor above. A tall room's lies in its highest void."""

from collections.abc import Iterator

from ...catalog.settings import SLAB
from ...plan.geometry.clearance import PLAY
from ...plan.geometry.offset import without_repeats
from ...plan.model import Room
from ..geometry.fill import fill
from ..geometry.regions import difference
from ..geometry.shape import Shape
from ..model.walls import face_loop, line_loop
from ..parts import Parent, Part
from ..surfaces import room_surface
from .element import WALKABLE_LOOKS, Element


class Ceilings(Element):
    looks = WALKABLE_LOOKS

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        if room.storeys == 1 and not room.open_air:
            yield parent.part("ceiling", self._ceiling(room), overhead=True)

    def in_void(self, void: Room, parent: Parent) -> Iterator[Part]:
        yield parent.part("band", self._band(void))
        yield from self.in_room(void, parent)

    def _ceiling(self, room: Room) -> Shape:
        storey = self.house.storey_of(room)
        height = storey.ceilings[room.id]
        wells = self.house.ceiling_wells(room.id)
        between_walls = without_repeats(face_loop(storey.rings[room.id]))
        faces = fill(difference([between_walls], wells, 2 * PLAY))
        shape = Shape()
        shape.walls(wells, height, height + SLAB, room_surface("wall", room.type))
        shape.level(faces, height, "ceiling", up=False)
        shape.solid(faces, height, height + SLAB / 2)
        return shape

    def _band(self, void: Room) -> Shape:
        """The wall of a tall room where the slab passes by. Its top is the sill of the overlooks."""
        ring = self.house.storey_of(void).rings[void.id]
        surface = room_surface("wall", void.type)
        shape = Shape()
        shape.walls([face_loop(ring)], -SLAB, 0.0, surface)
        shape.solid(shape.band([line_loop(ring)], [face_loop(ring)], 0.0, surface), -SLAB, 0.0)
        return shape
