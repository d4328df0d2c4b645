"""Walls with their openings, as rows and columns of quads: a mesh around each room, and a facade for each storey."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...catalog.settings import FINISHED
from ...plan.geometry.loops import Loop
from ...plan.model import Room
from ..geometry.shape import SMALLEST, Shape, upright
from ..geometry.strips import add_strip
from ..model.storey import Storey
from ..model.walls import Cut, Ring, WallSide, solid_runs
from ..parts import Parent, Part
from ..surfaces import room_surface
from .element import WALKABLE_LOOKS, Element

_SKIRTING_HEIGHT = 0.09
_SKIRTING_DEPTH = 0.012


class Walls(Element):
    looks = WALKABLE_LOOKS

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        if room.open_air:
            return
        storey = self.house.storey_of(room)
        ring = storey.rings[room.id]
        shape = self._walls([ring], storey.wall_height, room_surface("wall", room.type))
        if self.settings.look == FINISHED and not self.house.floor_wells(room.id):
            add_strip(shape, solid_runs(ring), _SKIRTING_DEPTH, 0.0, _SKIRTING_HEIGHT, "trim")
        yield parent.part("walls", shape)

    def in_void(self, void: Room, parent: Parent) -> Iterator[Part]:
        storey = self.house.storey_of(void)
        surface = room_surface("wall", void.type)
        yield parent.part("walls", self._walls([storey.rings[void.id]], storey.wall_height, surface))

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        if storey.facade:
            yield parent.part("facade", self._walls(storey.facade, storey.wall_height, "facade"))

    def _walls(self, rings: list[Ring], height: float, surface: str) -> Shape:
        """One side of each wall, out to the wall's line. Rows run right around a ring, so edge loops do too."""
        shape = Shape()
        for ring in rings:
            sills_and_heads = {level for side in ring for cut in side.cuts for level in (cut.low, cut.high)}
            rows = list(pairwise(sorted({0.0, height, *sills_and_heads})))
            for side in ring:
                _add_side(shape, side, rows, surface, glazed=self.settings.look == FINISHED)
        return shape


class _Column(NamedTuple):
    """A stretch of a wall side: a whole opening, or the wall between two."""

    base: Loop  # along the line, and back along the face
    cut: Cut | None


def _columns(side: WallSide) -> Iterator[_Column]:
    on_line, on_face = side.start, side.face[0]
    for cut in side.ordered_cuts():
        face_start, face_end = side.on_face(cut.start), side.on_face(cut.end)
        yield _Column([on_line, cut.start, face_start, on_face], None)
        yield _Column([cut.start, cut.end, face_end, face_start], cut)
        on_line, on_face = cut.end, face_end
    yield _Column([on_line, side.end, side.face[1], on_face], None)


def _add_side(shape: Shape, side: WallSide, rows: list[tuple[float, float]], surface: str, glazed: bool) -> None:
    height = rows[-1][1]
    faces, tops = [], []
    for base, cut in _columns(side):
        _, _, face_end, face_start = base
        open_rows = [row for row in rows if cut.low <= row[0] < cut.high] if cut else []
        if abs(face_end - face_start) > SMALLEST:
            faces += [upright(face_start, face_end, *row) for row in rows if row not in open_rows]
        tops.append(base)
        _add_collision(shape, base, cut, height, glazed)
        if cut and side.depth:
            _add_reveals(shape, base, cut, open_rows, surface)
    shape.sheet(faces, surface)
    shape.level(tops, height, "section")


def _add_collision(shape: Shape, base: Loop, cut: Cut | None, height: float, glazed: bool) -> None:
    """A window with glass in it is as solid as the wall."""
    if not cut or (cut.low and glazed):
        shape.solid([base], 0.0, height)
        return
    shape.solid([base], cut.high, height)
    if cut.low:
        shape.solid([base], 0.0, cut.low)


def _add_reveals(shape: Shape, base: Loop, cut: Cut, rows: list[tuple[float, float]], surface: str) -> None:
    """The faces that look into an opening."""
    start, end, face_end, face_start = base
    shape.sheet([upright(face_start, start, *row) for row in rows], surface)
    shape.sheet([upright(end, face_end, *row) for row in rows], surface)
    shape.level([base], cut.high, surface, up=False)
    if cut.low:
        shape.level([base], cut.low, surface)
