"""A pavement around a house whose player has to go outside: to another unit, or up an outside stair."""

from collections.abc import Iterator

from ...catalog.settings import SLAB
from ...catalog.styles import ground_level
from ...plan.access import has_separate_units
from ...plan.geometry.loops import Loop, Segment, all_sides, area, bounds, contains, midpoint, reversed_loops, unit
from ...plan.geometry.offset import without_repeats
from ...plan.stairs.forms import apron
from ..geometry.fill import fill
from ..geometry.regions import difference
from ..geometry.shape import Shape, rectangle
from ..model.storey import Storey
from ..parts import Parent, Part
from .element import WALKABLE_LOOKS, Element

_WIDTH = 3.0  # door widths
_TOUCHING = 0.003
_PROUD = 0.005  # keeps it out of the plane of the ground that a game lays around it


class Pavement(Element):
    looks = WALKABLE_LOOKS

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        if storey.number or not self._is_needed():
            return
        house = reversed_loops([without_repeats(loop) for loop in storey.rim if area(loop) < 0])
        region = difference([self._edge(storey)], house, _TOUCHING)
        for wall in self.house.plan.party_walls:
            region = difference(region, [self._neighbour(wall, house)], _TOUCHING)
        faces = fill(region)
        top = ground_level(self.settings) + _PROUD
        underside = top - SLAB
        shape = Shape()
        shape.level(faces, top, "paving")
        shape.walls(reversed_loops(region), underside, top, "paving")
        shape.level(faces, underside, "paving", up=False)
        shape.solid(faces, underside, top)
        yield parent.part("pavement", shape)

    def _is_needed(self) -> bool:
        """A house with a foundation stands on ground of its own, which need not be level."""
        return not self.settings.foundation and bool(self.house.outside_stairs or has_separate_units(self.house.plan))

    def _neighbour(self, party_wall: Segment, house: list[Loop]) -> Loop:
        """The ground beyond a party wall, as far as any pavement reaches."""
        start, end = party_wall
        if contains(all_sides(house), midpoint(start, end) + 2j * self.settings.outer_depth * unit(end - start)):
            start, end = end, start
        return apron((start, end), 2 * _WIDTH * self.settings.door_width)

    def _edge(self, storey: Storey) -> Loop:
        """A rectangle that is square to the entrance."""
        heading = self.house.entrance.direction if self.house.entrance else 1
        stairs = [stretch.base for outside in self.house.outside_stairs for stretch in outside.ground]
        low, high = bounds([point / heading for loop in (*storey.rim, *stairs) for point in loop])
        margin = _WIDTH * self.settings.door_width * (1 + 1j)
        return [point * heading for point in rectangle(low - margin, high + margin)]
