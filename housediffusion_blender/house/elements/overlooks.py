"""The railing in an overlook."""

from collections.abc import Iterator

from ...catalog.settings import FINISHED
from ...plan.model import Kind
from ..model.storey import BuiltOpening
from ..parts import Parent, Part
from .element import WALKABLE_LOOKS, Element
from .railings import balustrade, parapet

_SHARE_OF_WALL = 0.4  # a parapet's thickness, which keeps it on its own room's floor


class Overlooks(Element):
    looks = WALKABLE_LOOKS

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        if opening.kind != Kind.OVERLOOK:
            return
        side = 0.5j * opening.depths[0]
        lines = [(side - opening.width / 2, side + opening.width / 2)]
        finished = self.settings.look == FINISHED
        shape = balustrade(lines) if finished else parapet(lines, _SHARE_OF_WALL * self.settings.inner_wall)
        yield parent.part("railings", shape, snags=finished)
