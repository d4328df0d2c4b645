"""Where columns carry what a storey holds out beyond the walls below."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ...plan.geometry.loops import Loop, all_sides, contains, corners, cross, distance, reversed_loops, sides, unit
from ...plan.geometry.offset import offset, without_repeats
from ...plan.model import Room
from ..geometry.shape import rectangle
from .house import House
from .storey import Storey
from .walls import face_loop

# At scale 1.
_CANTILEVER = 0.9  # what reaches out no farther carries itself
_LONGEST_SPAN = 4.0
_BEFORE_A_DOOR = 1.2  # no column stands nearer to a door
_NEAREST_COLUMN = 1.2

_WIDTH = 0.26  # under a storey of the usual height
_USUAL_HEIGHT = 2.8
_INSET = 0.02  # from the slab's edge to a column's face


@dataclass(frozen=True)
class Column:
    centre: complex
    direction: complex  # of the edge that it carries
    width: float
    storeys: int  # that it goes down through
    on_roof: bool  # or else on a floor or the ground

    def square(self, share: float = 1.0) -> Loop:
        """Its base, or a smaller square about its centre."""
        corner = share * self.width * (0.5 + 0.5j)
        return [self.centre + self.direction * point for point in rectangle(-corner, corner)]


def columns_in(house: House, room: Room) -> list[Loop]:
    """The bases of the columns that stand on a balcony or in a courtyard."""
    if not room.open_air:
        return []
    above = (storey for number, storey in house.storeys.items() if number > room.storey)
    standing = (
        one for storey in above for one in columns_under(house, storey) if storey.number - one.storeys == room.storey
    )
    return [column.square() for column in standing if contains(sides(room.polygon), column.centre)]


def columns_under(house: House, storey: Storey) -> list[Column]:
    """At the outer corners of a storey's overhangs, and along their long edges."""
    below = house.storeys.get(storey.number - 1)
    if storey.number < 1 or not below:
        return []
    scale = house.settings.scale
    width = _WIDTH * house.settings.storey_height / _USUAL_HEIGHT
    walls = all_sides(without_repeats(face_loop(ring)) for ring in below.facade)
    lines, _ = offset(reversed_loops([without_repeats(loop) for loop in storey.rim]), width / 2 + _INSET)
    columns: list[Column] = []
    for point, direction in _places([without_repeats(loop) for loop in lines], _LONGEST_SPAN * scale):
        is_carried = contains(walls, point) or any(distance(point, *wall) < _CANTILEVER * scale for wall in walls)
        if is_carried or any(abs(point - other.centre) < _NEAREST_COLUMN * scale for other in columns):
            continue
        base = _storey_under(house, storey, point)
        doors = [opening for opening in base.openings if opening.planned.is_walked]
        if not any(_is_before(point, door.cut.start, door.cut.end, width / 2, scale) for door in doors):
            on_roof = contains(all_sides(face_loop(ring) for ring in base.facade), point)
            columns.append(Column(point, direction, width, storey.number - base.number - on_roof, on_roof))
    return columns


def _places(lines: list[Loop], longest_span: float) -> Iterator[tuple[complex, complex]]:
    """Points of some loops with their direction there: the outer corners first."""
    for loop in lines:
        for before, point, after in corners(loop):
            if cross(point - before, after - point) > 0:
                yield point, unit(after - point)
    for start, end in all_sides(lines):
        spans = math.ceil(abs(end - start) / longest_span)
        yield from ((start + (end - start) * number / spans, unit(end - start)) for number in range(1, spans))


def _storey_under(house: House, storey: Storey, point: complex) -> Storey:
    """The highest storey below that has a floor or a roof at a point, or else the lowest above the basements."""
    lower = [other for number, other in house.storeys.items() if 0 <= number < storey.number]
    return next((other for other in reversed(lower) if contains(all_sides(other.rim), point)), lower[0])


def _is_before(point: complex, start: complex, end: complex, half_width: float, scale: float) -> bool:
    local = (point - start) / unit(end - start)
    return -half_width < local.real < abs(end - start) + half_width and abs(local.imag) < _BEFORE_A_DOOR * scale
