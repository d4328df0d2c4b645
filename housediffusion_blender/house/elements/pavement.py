"""A pavement around a house whose player has to go outside: to another unit, or up an outside stair."""

from collections.abc import Iterator

from ...catalog.settings import SLAB
from ...catalog.styles import ground_level
from ...plan.access import has_separate_units
from ...plan.geometry.loops import Loop, area, bounds, reversed_loops
from ...plan.geometry.offset import without_repeats
from ..geometry.fill import fill
from ..geometry.shape import Shape, rectangle
from ..model.storey import Storey
from ..parts import Parent, Part
from .element import WALKABLE_LOOKS, Element

_WIDTH = 3.0  # door widths
_PROUD = 0.005  # keeps it out of the plane of the ground that a game lays around it


class Pavement(Element):
    looks = WALKABLE_LOOKS

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        if storey.number or not (self.house.outside_stairs or has_separate_units(self.house.plan)):
            return
        around_house = [without_repeats(loop) for loop in storey.rim if area(loop) < 0]
        edge = self._edge(storey)
        faces = fill([edge, *around_house])
        top = ground_level(self.settings) + _PROUD
        underside = top - SLAB - self.settings.foundation
        shape = Shape()
        shape.level(faces, top, "paving")
        shape.walls(reversed_loops([edge, *around_house]), underside, top, "paving")
        shape.level(faces, underside, "paving", up=False)
        shape.solid(faces, underside, top)
        yield parent.part("pavement", shape)

    def _edge(self, storey: Storey) -> Loop:
        """A rectangle that is square to the entrance."""
        heading = self.house.entrance.direction if self.house.entrance else 1
        stairs = [stretch.base for outside in self.house.outside_stairs for stretch in outside.ground]
        low, high = bounds([point / heading for loop in (*storey.rim, *stairs) for point in loop])
        margin = _WIDTH * self.settings.door_width * (1 + 1j)
        return [point * heading for point in rectangle(low - margin, high + margin)]
