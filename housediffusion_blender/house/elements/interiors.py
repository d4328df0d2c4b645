"""What a style adds inside a room: skirting, wainscot, coving, the timbers in its walls and the beams overhead."""

import math
from collections.abc import Iterator

from ...catalog.settings import FINISHED, PLAIN, SLAB
from ...catalog.styles import Style, style_of
from ...plan.geometry.loops import Loop, Segment, bounds, distance, sides, unit
from ...plan.model import Room
from ..geometry.elevation import Elevation
from ..geometry.shape import Shape
from ..geometry.strips import add_strip
from ..geometry.sweeps import sweep
from ..model.house import House
from ..model.walls import face_loop
from ..parts import Parent, Part
from ..surfaces import wall_surface
from .element import Element
from .faces import WallFace
from .framing import INDOORS, add_framing

_PLAIN_SKIRTING_DEPTH = 0.012
_SKIRTING_DEPTH, _WAINSCOT_DEPTH, _DADO_RAIL_DEPTH = 0.015, 0.006, 0.019
_DADO_RAIL = 0.05
_UNDER_A_SILL = 0.09
_CLEAR_OF_A_JAMB = 0.003
_COVING = 0.085
_BARE_WALLS = ("wet_wall", "service_wall")

_BEAMS = {"timber": (0.95, 0.13, 0.15), "steel": (2.0, 0.14, 0.2)}  # spacing, width and depth
_FLANGE = 0.02  # its thickness, and the web's
_INTO_THE_WALL = 0.01
_SHORTEST_BEAM = 0.5
_HALL = 3.6  # a room with a higher ceiling has fewer and heavier beams, on braces
_HALL_FACTOR = 2.0
_BRACE = 0.85  # how far it reaches down a wall and along a beam
_LEAST_HEADROOM = 0.25  # between the player and the beams


def add_skirting(shape: Shape, runs: list[Segment], room: Room, house: House) -> None:
    """The skirting along stretches of a room's walls."""
    style = style_of(house.settings)
    if house.settings.look != FINISHED or house.floor_wells(room.id) or not style.skirting:
        return
    top = style.skirting
    if style.name == PLAIN:
        add_strip(shape, runs, _PLAIN_SKIRTING_DEPTH, 0.0, top, "trim")
    else:
        sweep(shape, runs, [(_SKIRTING_DEPTH, 0.0), (_SKIRTING_DEPTH, 0.85 * top), (0.0, top)], "casing", grained=True)


def add_wainscot(shape: Shape, runs: list[Segment], room: Room, house: House) -> None:
    """With its rail, in the rooms that have one."""
    style = style_of(house.settings)
    if _has_wainscot(room, house, style):
        top, rail = style.wainscot, style.wainscot - _DADO_RAIL
        sweep(shape, runs, [(_WAINSCOT_DEPTH, 0.0), (_WAINSCOT_DEPTH, rail)], "wainscot")
        sweep(shape, runs, [(0.0, rail), (_DADO_RAIL_DEPTH, rail + 0.025), (0.0, top)], "casing", grained=True)


def add_wall_trim(shape: Shape, ring: list[WallFace], room: Room, house: House) -> None:
    """All but the skirting."""
    style, storey = style_of(house.settings), house.storey_of(room)
    ceiling = storey.ceilings[room.id]
    if room.id in storey.rooms and _has_wainscot(room, house, style):
        below = style.wainscot + _UNDER_A_SILL
        add_wainscot(
            shape, [run for face in ring for run in face.runs(face.free(0.0, below, _CLEAR_OF_A_JAMB))], room, house
        )
        for face in ring:
            for hole in (hole for hole in face.holes if _UNDER_A_SILL < hole.low < below):
                top = min(hole.low, style.wainscot)
                face.elevation(shape).coursed().board(hole.start, hole.end, 0.0, top, _WAINSCOT_DEPTH, "wainscot")
    if style.coving and room.storeys == 1 and not house.ceiling_wells(room.id):
        runs = [run for face in ring for run in face.runs(face.free(ceiling - _COVING, ceiling))]
        low = ceiling - _COVING
        sweep(shape, runs, [(0.0, low), (0.014, low), (0.03, low + 0.045), (_COVING, ceiling)], "casing")
    if style.framing and _is_lined(room, house):
        for face in ring:
            add_framing(shape, face, 0.0 if room.id in storey.rooms else -SLAB - 0.01, ceiling, INDOORS)


def _has_wainscot(room: Room, house: House, style: Style) -> bool:
    return style.wainscot > 2 * _DADO_RAIL and _is_lined(room, house)


def _is_lined(room: Room, house: House) -> bool:
    has_stairs = house.floor_wells(room.id) or house.ceiling_wells(room.id)
    return not has_stairs and wall_surface(room.type.base) not in _BARE_WALLS


class Beams(Element):
    """Across each room, the short way."""

    looks = (FINISHED,)

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        if self.style.beams == "none" or room.open_air or room.storeys > 1 or self.house.ceiling_wells(room.id):
            return
        storey = self.house.storey_of(room)
        ceiling, height = storey.ceilings[room.id], self.house.height_of(room)
        is_hall = height > _HALL
        spacing, width, depth = (size * (_HALL_FACTOR if is_hall else 1) for size in _BEAMS[self.style.beams])
        if height - depth < self.settings.player_height + _LEAST_HEADROOM:
            return
        shape = Shape()
        cuts = [cut for side in storey.rings[room.id] for cut in side.cuts]
        high_cuts = [cut for cut in cuts if cut.high > ceiling - depth - _BRACE - width]  # which no brace can stand on
        for start, end in _spans(face_loop(storey.rings[room.id]), spacing, width):
            beam = Elevation(shape, start, unit(end - start))
            length = abs(end - start)
            if self.style.beams == "steel":
                _add_girder(beam, length, ceiling, width, depth)
                continue
            _add_beam(beam, length, ceiling - depth, ceiling, width)
            if is_hall and length > 4 * _BRACE:
                for wall in (beam, beam.moved(0.0, along=length).from_behind()):
                    if all(distance(wall.origin, cut.start, cut.end) > width for cut in high_cuts):
                        _add_brace(wall, ceiling - depth, width / 2)
        if shape.sheets:
            yield parent.part("beams", shape, overhead=True)

    def in_void(self, void: Room, parent: Parent) -> Iterator[Part]:
        return self.in_room(void, parent)


def _spans(room: Loop, spacing: float, width: float) -> Iterator[Segment]:
    """Lines from wall to wall, along or across the longest wall. Each ends just inside its walls."""
    start, end = max(sides(room), key=lambda side: round(abs(side[1] - side[0]), 3))
    axis = unit(end - start)
    low, high = bounds([point / axis for point in room])
    if (high - low).imag > (high - low).real:
        axis *= 1j
    turned = [point / axis for point in room]
    low, high = bounds(turned)
    bays = round((high - low).real / spacing)
    for bay in range(1, bays):
        x = low.real + (high - low).real * bay / bays
        left, right = (_crossings(turned, x + side * width / 2) for side in (-1, 1))
        if len(left) != len(right):
            continue
        for index in range(0, len(left), 2):
            nears, fars = ((left[k], right[k]) for k in (index, index + 1))
            is_square = max(abs(nears[0] - nears[1]), abs(fars[0] - fars[1])) < width
            if is_square and min(fars) - max(nears) > _SHORTEST_BEAM:
                yield complex(x, min(nears) - _INTO_THE_WALL) * axis, complex(x, max(fars) + _INTO_THE_WALL) * axis


def _crossings(loop: Loop, x: float) -> list[float]:
    crossing = [(start, end) for start, end in sides(loop) if (start.real < x) != (end.real < x)]
    return sorted(a.imag + (x - a.real) * (b - a).imag / (b - a).real for a, b in crossing)


def _add_beam(beam: Elevation, length: float, low: float, high: float, width: float) -> None:
    beam.box(0.0, length, low, high - 0.001, -width / 2, width / 2, "beam")


def _add_girder(beam: Elevation, length: float, ceiling: float, width: float, depth: float) -> None:
    low = ceiling - depth
    _add_beam(beam, length, low, low + _FLANGE, width)
    _add_beam(beam, length, low + _FLANGE, ceiling, _FLANGE)


def _add_brace(beam: Elevation, underside: float, width: float) -> None:
    """From a post on the wall up to the beam."""
    foot, thickness = underside - _BRACE, width * math.sqrt(2)
    brace = [complex(0, foot), complex(_BRACE, underside), complex(_BRACE - thickness, underside)]
    beam.block([*brace, complex(0, foot + thickness)], -width / 2, width / 2, "beam")
    beam.box(-0.004, width, foot - width, underside, -0.7 * width, 0.7 * width, "beam")
