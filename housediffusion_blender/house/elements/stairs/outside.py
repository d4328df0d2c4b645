"""Outside stairs: on each storey their steps, landing, posts and railings. `plan/stairs/outside.py` places them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from ....catalog.settings import FINISHED, SLAB
from ....catalog.styles import ground_level
from ....plan.geometry.loops import all_sides
from ....plan.model import Opening
from ....plan.stairs.forms import Stair
from ....plan.stairs.outside import OutsideStair, without_a_stair
from ...geometry.network import chains, unpaired
from ...geometry.shape import Shape, rectangle
from ...model.access import no_outside_stair
from ...model.storey import BuiltOpening, Storey
from ...parts import Parent, Part
from ..element import WALKABLE_LOOKS, Element
from ..railings import railing
from .railings import add_edge_railing, add_stair_railings, lies_on
from .steps import add_landing, steps

_POST = 0.13
_POST_INSET = 0.08  # from a landing's edges to the middle of its posts
_INTO_THE_LANDING = 0.05  # from a landing's top down to its posts'
_BRIDGE = 0.9 * SLAB / 2  # its thickness, which fits over a flat roof
_ROUNDING = 1e-6


class OutsideStairs(Element):
    looks = WALKABLE_LOOKS
    repeats = False  # they depend on the doors far above

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        for outside in self.house.outside_stairs:
            if 0 <= storey.number <= outside.top:
                shape, railings = Shape(), Shape()
                if storey.number < outside.top:
                    self._add_flights(shape, railings, outside, storey)
                    yield parent.part("outside_posts", self._posts(outside, storey.number))
                if storey.number > 0:
                    self._add_landing(shape, railings, outside, storey)
                yield parent.part("outside_steps", shape, ramp=True)
                yield parent.part("outside_railings", railings, snags=self.settings.look == FINISHED)

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        """An entrance that no stair fits is railed off."""
        if opening.planned in self._unserved:
            half = complex(opening.width / 2)
            outwards = -1j * opening.depths[1]
            shape = railing([(outwards - half, outwards + half)], self.settings)
            yield parent.part("railings", shape, problem=no_outside_stair(opening.planned))

    @cached_property
    def _unserved(self) -> list[Opening]:
        return without_a_stair(self.house.plan, self.house.outside_stairs)

    def _add_flights(self, shape: Shape, railings: Shape, outside: OutsideStair, storey: Storey) -> None:
        rise = self.settings.rise
        below = 0 if storey.number else math.ceil(-self._ground() / rise - _ROUNDING)
        stair = _lengthened(outside.stair, below)
        guards = Shape()
        add_stair_railings(guards, stair, storey.facade_sides, stair.risers * rise, self.settings, indoors=False)
        shape.add(steps(stair, stair.risers * rise, self.style.stairs), lift=lambda _: -below * rise)
        railings.add(guards, lift=lambda _: -below * rise)

    def _add_landing(self, shape: Shape, railings: Shape, outside: OutsideStair, storey: Storey) -> None:
        floors = [outside.landing]
        add_landing(shape, outside.landing, 0.0, self.settings.rise)
        ways = [outside.stair.head.near_side]
        if storey.number < outside.top:
            ways.append(outside.stair.foot.far_side)
        if storey.number in outside.doors:
            if outside.bridge:
                floors.append(outside.bridge)
                shape.box(outside.bridge.base, -_BRIDGE, 0.0, "tread")
                shape.solid([outside.bridge.base], -_BRIDGE, 0.0)
            ways.append(floors[-1].near_side)
        boundary = all_sides(floor.base for floor in floors)
        corners = [point for way in ways for point in way]
        edges = unpaired([edge for chain in chains(boundary, _ROUNDING, corners) for edge in pairwise(chain)])
        open_edges = [edge for edge in edges if not lies_on(edge, ways)]
        add_edge_railing(railings, open_edges, storey.facade_sides, self.settings)

    def _posts(self, outside: OutsideStair, number: int) -> Shape:
        """Under the corners of the landings, but for those that a wall carries."""
        height = self.settings.storey_height
        is_last = number + 1 == outside.top
        _, *outer_corners, _ = corners = outside.landing.grown(-_POST_INSET).base
        carried = [(corner, height) for corner in (corners if outside.bridge else outer_corners)]
        for stretch, level in outside.stair.levels(self.settings.rise):
            if not stretch.treads:
                _, *far_corners, _ = stretch.grown(-_POST_INSET).base
                carried += [(corner, level if is_last else height) for corner in far_corners]
        square = [point * outside.landing.direction for point in rectangle(-_POST * (1 + 1j) / 2, _POST * (1 + 1j) / 2)]
        low = 0.0 if number else self._ground()
        shape = Shape()
        for corner, top in carried:
            base = [corner + point for point in square]
            shape.box(base, low - _INTO_THE_LANDING, top - _INTO_THE_LANDING, "stair")
            shape.solid([base], low, top - _INTO_THE_LANDING)
        return shape

    def _ground(self) -> float:
        return ground_level(self.settings) - self.settings.foundation


def _lengthened(stair: Stair, treads: int) -> Stair:
    """With more steps at its foot."""
    first, *others = stair.stretches
    added = treads * first.length / first.treads
    longer = replace(first, start=first.start - added * first.direction, length=first.length + added)
    return replace(stair, stretches=[replace(longer, treads=first.treads + treads), *others])
