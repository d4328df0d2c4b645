"""The room that there is in front of a door."""

import math
from dataclasses import dataclass

from ....catalog.settings import FLAT, SHED, SLAB
from ....plan.geometry.clearance import Span
from ....plan.geometry.loops import Segment, all_sides, contains, crosses, sides
from ...geometry.elevation import Elevation
from ...geometry.shape import Shape
from ...model.house import House
from ...model.storey import BuiltOpening
from ..facade.plinths import foot_of, is_over_basement
from ..faces import faces_of

_APART = 0.002  # the steps of doors that may meet differ by this in height, and so do not flicker
_UNDER_A_SILL = 0.16
_OFF_THE_WALL = 0.12
_WIDEST_SHELTER = 4.0


@dataclass(frozen=True)
class Forecourt:
    """In the door's frame. Lengths run along the facade from the door's middle."""

    depth: float  # from the wall's line to the facade
    half: float  # of the door's width
    head: float
    span: Span  # up to the wall's ends, or half the way to the next door
    free: Span  # of wall beside the door
    floor: float  # the height of its landing
    foot: float  # and of the ground
    ceiling: float  # how high a shelter may rise
    eaves: float | None  # the height of the house's own, if a pitched roof starts over the door
    outlines: list[list[Segment]]  # of the ground storey and of the next

    def facade(self, shape: Shape) -> Elevation:
        return Elevation(shape, -1j * self.depth, -1.0)

    def reach(self, beside: float) -> Span:
        """So far beyond each jamb, where there is room."""
        return max(-self.half - beside, self.span[0]), min(self.half + beside, self.span[1])

    def even_reach(self, beside: float) -> float:
        """The same on both sides."""
        start, end = self.reach(beside)
        return min(-start, end)

    def is_clear(self, start: float, end: float, depth: float) -> bool:
        """Whether no part of the house stands on a rectangle in front of the door, or hangs over it."""
        base = self.facade(Shape()).base(start + 0.01, end - 0.01, _OFF_THE_WALL, depth)
        return not any(
            contains(outline, base[0]) or any(crosses(*side, *other) for side in sides(base) for other in outline)
            for outline in self.outlines
        )


def forecourt_of(house: House, door: BuiltOpening) -> Forecourt:
    settings, storey, above = house.settings, house.storeys[0], house.storeys.get(1)
    half = door.width / 2

    def local(point: complex) -> complex:
        return (point - door.centre) / door.direction

    span = free = -half, half
    depth = settings.outer_depth
    if door.in_wall:
        face, hole, (before, after), _ = faces_of(house, storey).places(door)[1]
        middle, depth = (hole.start + hole.end) / 2, door.depths[1]
        start, end = next((each for each in face.on_show() if each[0] <= middle <= each[1]), face.span)
        others = [other for other in face.holes if not other.is_window and other is not hole]
        start = max([start, *((other.end + hole.start) / 2 for other in others if other.end <= hole.start)])
        end = min([end, *((other.start + hole.end) / 2 for other in others if other.start >= hole.end)])
        span, free = (start - middle, end - middle), (before, after)

    ceiling, is_built_over = math.inf, False
    if above:
        is_built_over = contains(all_sides(above.rim), door.centre + 1j * _OFF_THE_WALL * door.direction)
        cuts = [cut for side in above.facade_sides for cut in side.cuts]
        sills = [cut.low for cut in cuts if abs((cut.start + cut.end) / 2 - door.centre) < _WIDEST_SHELTER]
        ceiling = settings.storey_height + min([above.wall_height / 2, *sills]) - _UNDER_A_SILL
    has_eaves = not is_built_over and settings.roof not in (FLAT, SHED)
    outlines = [[(local(a), local(b)) for a, b in all_sides(each.rim)] for each in (storey, above) if each]
    foot = -SLAB / 2 if is_over_basement(house, door.centre - 1j * (depth + 0.5) * door.direction) else foot_of(house)
    number = [one for one in storey.openings if one.beyond == door.beyond and not one.cut.low].index(door)
    floor = -0.012 - _APART * (number % 5)
    eaves = storey.wall_height + SLAB / 2 if has_eaves else None
    return Forecourt(depth, half, door.height, span, free, floor, foot, ceiling, eaves, outlines)
