"""Secret doors: a shut panel that is flush with both faces of its wall, and has their surfaces."""

import cmath
from collections.abc import Iterator

from ..geometry.shape import Shape
from ..model.storey import BuiltOpening
from ..parts import Parent, Part
from ..surfaces import room_surface
from .element import WALKABLE_LOOKS, Element
from .faces import facade_surface
from .interiors import add_skirting, add_wainscot


class SecretDoors(Element):
    looks = WALKABLE_LOOKS

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        """Its shape is in the storey's frame, as the walls' are, so that their textures run on across it."""
        if not (opening.planned.secret and opening.in_wall):
            return
        storey, cut, shape = self.house.storeys[parent.storey], opening.cut, Shape()
        sides = (opening.room, cut.start, cut.end), (opening.beyond, cut.end, cut.start)
        for (room, start, end), depth in zip(sides, opening.depths, strict=True):
            out = 1j * depth * (end - start) / opening.width
            is_indoors = room in storey.rings
            surface = (
                room_surface("wall", storey.spaces[room].type) if is_indoors else facade_surface(self.house, storey)
            )
            shape.wall(start + out, end + out, 0.0, opening.height, surface)
            if is_indoors:
                for add in (add_skirting, add_wainscot):
                    add(shape, [(start + out, end + out)], storey.spaces[room], self.house)
        panel = parent.part("secret_leaf", shape, turn=-cmath.phase(opening.direction))
        panel.origin = opening.centre
        yield panel
