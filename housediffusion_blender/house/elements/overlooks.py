"""The railing in an overlook."""

from collections.abc import Iterator

from ...catalog.settings import FINISHED
from ...plan.model import Kind
from ..model.storey import BuiltOpening
from ..parts import Parent, Part
from .element import WALKABLE_LOOKS, Element
from .railings import railing


class Overlooks(Element):
    looks = WALKABLE_LOOKS

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        if opening.kind != Kind.OVERLOOK:
            return
        half = complex(opening.width / 2)
        shape = railing([(-half, half)], self.settings, indoors=True)
        yield parent.part("railings", shape, snags=self.settings.look == FINISHED)
