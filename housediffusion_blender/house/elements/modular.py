"""A house of the designer's modules. Each is an instance on the grid, and is stretched only where it must be."""

import cmath
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from ...catalog.modules import CORNER, DOOR_WALL, FLOOR, ROOF_EDGE, STAIR, WALL, WINDOW_WALL, Module
from ...catalog.settings import FLAT, MASSING, Settings
from ...plan.geometry.loops import (
    Loop,
    Segment,
    all_sides,
    area,
    bounds,
    contains,
    distance,
    dot,
    midpoint,
    sides,
    unit,
)
from ...plan.model import Kind, Room
from ...plan.stairs.forms import SPIRAL
from ..geometry.elevation import in_quads
from ..geometry.fill import fill
from ..geometry.regions import clipped
from ..geometry.shape import Point3, Shape, lifted, rectangle
from ..model.storey import BuiltOpening, Storey, room_edges
from ..model.walls import line_loop
from ..parts import Model, Parent, Part
from ..surfaces import room_surface
from .ceilings import Ceilings
from .doors import Doors
from .element import WALKABLE_LOOKS, Element
from .entrances import Entrances
from .facade import FacadeTrim, Plinths
from .floors import Floors
from .interiors import Beams
from .kit import KitSlots
from .roofs import Roofs
from .secret_doors import SecretDoors
from .slabs import Slabs
from .stairs import Stairs
from .stairs.steps import add_landing
from .walls import Walls
from .windows import Windows

_SUNK = -0.002  # keeps a wall's top out of the plane of the floor above
_ON_THE_LINE = 0.02
_WHOLE = 0.999  # of a cell's area
_SMALLEST_PIECE = 1e-4
_LEAST_SHARE = 0.3  # of an opening or a cell, whichever is narrower, that makes the cell the opening's
_LOOSE = re.compile("leaf|glass", re.IGNORECASE)
_Size = tuple[float | None, float | None, float | None]  # None keeps the module's own


def with_modules(elements: tuple[type[Element], ...], settings: Settings) -> list[type[Element]]:
    """The elements, with the kit's in the place of those that it has modules for."""
    kinds = {module.kind for module in settings.modules}
    if WALL not in kinds or settings.look == MASSING:
        return list(elements)
    dropped = {Walls, Doors, SecretDoors, Windows, KitSlots, Plinths, FacadeTrim, Entrances, Beams}
    if FLOOR in kinds:
        dropped |= {Floors, Ceilings, Slabs}
    if _has_own_roof(settings):
        dropped.add(Roofs)
    kept = [ModularStairs if element is Stairs and STAIR in kinds else element for element in elements]
    return [ModularShell, *(element for element in kept if element not in dropped)]


def _has_own_roof(settings: Settings) -> bool:
    return settings.roof == FLAT and {FLOOR, ROOF_EDGE} <= {module.kind for module in settings.modules}


class _Modular(Element):
    looks = WALKABLE_LOOKS
    repeats = False

    def modules(self, kind: str) -> list[Module]:
        return [module for module in self.settings.modules if module.kind == kind]

    def place(
        self,
        parent: Parent,
        kind: str,
        point: complex,
        height: float,
        along: complex,
        size: _Size,
        overhead: bool = False,
    ) -> Iterator[Part]:
        """One part for each mesh of a module. Of several modules of a kind, the seed and the place pick one."""
        choices = self.modules(kind)
        if not choices:
            return
        key = f"{self.settings.style_seed} {parent.storey} {point.real:.2f} {point.imag:.2f}"
        module = choices[(zlib.crc32(key.encode()) >> 8) % len(choices)]
        x, y, z = (wanted / own if wanted else 1.0 for wanted, own in zip(size, module.size, strict=True))
        for number, piece in enumerate(module.pieces):
            loose = _LOOSE.search(piece) if number else None
            yield parent.instance(
                f"kit_{kind}_{loose[0].lower()}" if loose else f"kit_{kind}",
                _stand_in((x * module.size[0], y * module.size[1], z * module.size[2]), is_solid=not loose),
                point,
                height,
                turn=cmath.phase(along),
                overhead=overhead,
                module=(module.name, number, (x, y, z)),
                properties={"module": kind, "piece": piece},
            )


@lru_cache(maxsize=256)
def _stand_in(size: Point3, is_solid: bool) -> Model:
    """A box, which gives a part its form. Its collision is made from the module's own faces."""
    base, shape = rectangle(complex(*size[:2]) / -2, complex(*size[:2]) / 2), Shape()
    shape.level([base], size[2], "slab")
    if is_solid:
        shape.solid([base], 0.0, size[2])
    return Model("module", shape)


class ModularShell(_Modular):
    """Walls, corners, floors and a flat roof."""

    @property
    def _cell(self) -> float:
        return self.settings.grid or self.modules(WALL)[0].size[0]

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        if not self.modules(FLOOR):
            return
        wells = self.house.floor_wells(room.id)
        yield from self._tiles(parent, room, wells, overhead=False)
        yield from self.in_void(room, parent)

    def in_void(self, void: Room, parent: Parent) -> Iterator[Part]:
        if self.modules(FLOOR) and void.storeys == 1 and not void.open_air:
            yield from self._tiles(parent, void, [], overhead=True)

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        height = self.settings.storey_height
        edges = room_edges(list(storey.spaces.values()))
        walls: dict[frozenset[complex], Segment] = {}
        for edge in (edge for room in storey.rings for edge in edges[room]):
            walls.setdefault(frozenset(edge), edge)
        for wall in walls.values():
            for start, end in self._cells_along(wall):
                kind = _kind_of_cell(start, end, storey.openings)
                if kind == WINDOW_WALL and not self.modules(kind):
                    kind = WALL
                if kind:
                    size: _Size = abs(end - start), None, height
                    yield from self.place(parent, kind, midpoint(start, end), _SUNK, end - start, size)

        outer = [side[::-1] for ring in storey.facade for side in sides(line_loop(ring))]
        meeting = Counter(point for wall in walls.values() for point in wall)
        bends = {point for room in storey.rings for point in storey.spaces[room].polygon if meeting[point] == 2}
        corners = {
            start: end - start for start, end in (*(wall for wall in walls.values() if wall[0] in bends), *outer)
        }
        for point, along in corners.items():
            yield from self.place(parent, CORNER, point, 2 * _SUNK, along, (None, None, height))
        for side in outer if _has_own_roof(self.settings) and storey.number >= 0 else ():
            for start, end in self._cells_along(side):
                if not self._is_built_over(storey, midpoint(start, end) + 1j * _ON_THE_LINE * unit(end - start)):
                    size = abs(end - start), None, None
                    yield from self.place(
                        parent, ROOF_EDGE, midpoint(start, end), height + _SUNK, end - start, size, True
                    )

    def _cells_along(self, wall: Segment) -> list[Segment]:
        start, end = wall
        count = max(round(abs(end - start) / self._cell), 1)
        return [(start + (end - start) * k / count, start + (end - start) * (k + 1) / count) for k in range(count)]

    def _is_built_over(self, storey: Storey, point: complex) -> bool:
        above = self.house.storeys.get(storey.number + 1)
        return above is not None and contains(all_sides(above.footprint), point)

    def _tiles(self, parent: Parent, room: Room, wells: list[Loop], overhead: bool) -> Iterator[Part]:
        """Under a room, or over it where nothing stands. What no whole cell covers is built, as around a stair."""
        cell, storey = self._cell, self.house.storey_of(room)
        height = self.settings.storey_height if overhead else 0.0
        origin, end = max(sides(room.polygon), key=lambda side: round(abs(side[1] - side[0]), 3))
        along = unit(end - origin)
        faces = fill([room.polygon, *wells])
        low, high = bounds([(point - origin) / along / cell for point in room.polygon])
        rest = []
        for row in range(math.floor(low.imag), math.ceil(high.imag)):
            for column in range(math.floor(low.real), math.ceil(high.real)):
                corner = complex(column, row)
                square = [origin + along * cell * point for point in rectangle(corner, corner + 1 + 1j)]
                pieces = [piece for face in faces if area(piece := _within(face, square)) > _SMALLEST_PIECE]
                pieces = [one for one in pieces if not (overhead and self._is_built_over(storey, sum(one) / len(one)))]
                if sum(map(area, pieces)) > _WHOLE * cell**2:
                    yield from self.place(parent, FLOOR, sum(square) / 4, height, along, (cell, cell, None), overhead)
                else:
                    rest += pieces
        if rest:
            underside, shape = height - self.modules(FLOOR)[0].size[2], Shape()
            surface = "deck" if overhead else room_surface("floor", room.type)
            shape.sheet([quad for piece in rest for quad in in_quads(lifted(piece, height))], surface)
            shape.sheet([quad for piece in rest for quad in in_quads(lifted(piece[::-1], underside))], "ceiling")
            shape.walls(wells, underside, height, "slab")
            shape.solid(rest, underside, height)
            yield parent.part("ceiling" if overhead else "floor", shape, overhead=overhead)


def _within(face: Loop, convex: Loop) -> Loop:
    for start, end in sides(convex):
        face = clipped(face, start, unit(end - start))
    return face


def _kind_of_cell(start: complex, end: complex, openings: list[BuiltOpening]) -> str | None:
    """A way through comes before a window. An open doorway has no module."""
    along, width = unit(end - start), abs(end - start)
    kinds = set()
    for opening in openings:
        low, high = sorted(dot(point - start, along) for point in (opening.cut.start, opening.cut.end))
        is_in_line = distance(opening.centre, start + low * along, start + high * along) < _ON_THE_LINE
        if is_in_line and min(high, width) - max(low, 0.0) > _LEAST_SHARE * min(opening.width, width):
            kinds.add(opening.kind)
    if Kind.DOOR in kinds:
        return DOOR_WALL
    if kinds - {Kind.WINDOW}:
        return None
    return WINDOW_WALL if kinds else WALL


class ModularStairs(_Modular, Stairs):
    """A module for each straight flight. Landings, spirals and railings are built."""

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        stair = self.house.stairs_up.get(room.id)
        for part in super().in_room(room, parent):
            if not (part.ramp and stair and stair.form != SPIRAL):
                yield part
                continue
            landings, rise = Shape(), self.settings.storey_height / stair.risers
            for stretch, level in stair.levels(rise):
                if stretch.treads:
                    size = stretch.width, stretch.length, stretch.treads * rise
                    yield from self.place(parent, STAIR, stretch.middle, level, stretch.direction / 1j, size)
                else:
                    add_landing(landings, stretch, level, rise)
            if landings.sheets:
                yield parent.part("landings", landings)
