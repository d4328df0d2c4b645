"""Slots for the designer's own door and window objects, which the scene fills."""

from collections.abc import Iterator

from ...plan.model import Kind
from ..model.storey import BuiltOpening
from ..parts import Parent, Part
from .element import WALKABLE_LOOKS, Element


class KitSlots(Element):
    looks = WALKABLE_LOOKS

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        if opening.in_wall and opening.kind in self.house.from_kit:
            role = "kit_glass" if opening.kind == Kind.WINDOW else "kit_leaf"  # which says that it is not structure
            slot = opening.width, opening.wall_middle, opening.height
            yield parent.part(role, slot=slot, properties={"kit": opening.kind.value})
