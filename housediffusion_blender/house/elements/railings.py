"""Railings around balconies, terraces and courtyards. Stairs use the same shapes."""

import math
from collections.abc import Iterator

from ...catalog.settings import FINISHED, PLAIN, Settings
from ...catalog.styles import style_of
from ...plan.geometry.loops import Loop, Segment, all_sides, distance, midpoint, sides, unit
from ..geometry.shape import Shape, rectangle
from ..geometry.strips import add_strip
from ..model.openings import railings_between_gates
from ..model.storey import Storey
from ..parts import Parent, Part
from .balustrades import HEIGHT, along_both_sides, styled_railing, yard_walls
from .element import WALKABLE_LOOKS, Element

_ON_THE_EDGE = 0.05
_HANDRAIL_WIDTH, _HANDRAIL_HEIGHT = 0.04, 0.05
_BOTTOM_RAIL_WIDTH = 0.0288
_BOTTOM_RAIL = (0.044, 0.08)  # its underside and its top
_BALUSTER = 0.018
_BALUSTER_SPACING = 0.12
_POST = 0.048
_STAIR_PANEL = 0.08  # its thickness
_PARAPET = 0.1  # its thickness
_SHARE_OF_WALL = 0.8  # a parapet is thinner than the wall that it runs into, or their faces would coincide


class Railings(Element):
    looks = WALKABLE_LOOKS

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        lines = railings_between_gates(storey)
        walled = [line for line in lines if self.style.name != PLAIN and _is_of_a_courtyard(line, storey)]
        if railed := [line for line in lines if line not in walled]:
            yield parent.part("railings", railing(railed, self.settings))
        if walled:
            corners = {point for line in storey.railings for point in line}
            ends = [end for start, finish in walled for end in ((start, finish), (finish, start))]
            yield parent.part("yard_walls", yard_walls(walled, [end for end in ends if end[0] not in corners]))


def _is_of_a_courtyard(line: Segment, storey: Storey) -> bool:
    courtyards = [room.polygon for room in storey.rooms.values() if room.type.base == "courtyard"]
    return any(distance(midpoint(*line), *side) < _ON_THE_EDGE for side in all_sides(courtyards))


def railing(lines: list[Segment], settings: Settings, low: float = 0.0, indoors: bool = False) -> Shape:
    """In a house's look and style. One that is solid goes down to `low`, as it must to meet a stair's steps."""
    if settings.look != FINISHED:
        return parapet(lines, _STAIR_PANEL if indoors else min(_PARAPET, _SHARE_OF_WALL * settings.inner_wall), low)
    kind = style_of(settings).railings
    return balustrade(lines) if kind == "plain" else styled_railing(lines, kind, low, indoors)


def parapet(lines: list[Segment], thickness: float, low: float = 0.0) -> Shape:
    """A railing as a low wall."""
    shape = Shape()
    for loop in along_both_sides(lines):
        bases = add_strip(shape, sides(loop), thickness / 2, low, HEIGHT, "facade")
        shape.solid(bases, low, HEIGHT)
    return shape


def balustrade(lines: list[Segment]) -> Shape:
    """Two rails with balusters between them, and a post at every corner."""
    shape = Shape()
    underside = HEIGHT - _HANDRAIL_HEIGHT
    for loop in along_both_sides(lines):
        add_strip(shape, sides(loop), _BOTTOM_RAIL_WIDTH / 2, *_BOTTOM_RAIL, "metal")
        handrail = add_strip(shape, sides(loop), _HANDRAIL_WIDTH / 2, underside, HEIGHT, "metal")
        shape.solid(handrail, 0.0, HEIGHT)
    posts = {point: unit(end - start) for start, end in lines for point in (start, end)}
    for point, direction in posts.items():
        shape.box(_square(point, direction, _POST), 0.0, HEIGHT + _HANDRAIL_HEIGHT / 2, "metal")
    for start, end in lines:
        gaps = math.ceil(abs(end - start) / _BALUSTER_SPACING)
        for number in range(1, gaps):
            baluster = _square(start + (end - start) * number / gaps, unit(end - start), _BALUSTER)
            shape.walls([baluster[::-1]], _BOTTOM_RAIL[1], underside, "metal")
    return shape


_UNIT_SQUARE = rectangle(complex(-0.5, -0.5), complex(0.5, 0.5))


def _square(centre: complex, direction: complex, width: float) -> Loop:
    return [centre + direction * width * corner for corner in _UNIT_SQUARE]
