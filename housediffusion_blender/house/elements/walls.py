"""Walls with their openings, as rows and columns of quads: a mesh around each room, and a facade for each storey."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...catalog.settings import FINISHED
from ...plan.geometry.loops import Loop
from ...plan.model import Room
from ..geometry.arches import add_spandrels, round_arch
from ..geometry.shape import SMALLEST, Shape, upright
from ..model.storey import Storey
from ..model.walls import Cut, WallSide, solid_runs
from ..parts import Parent, Part
from ..surfaces import room_surface
from .element import WALKABLE_LOOKS, Element
from .faces import Hole, WallFace, facade_surface, faces_of
from .interiors import add_skirting, add_wall_trim
from .joinery.casings import is_arched
from .joinery.slits import add_slit_wall, has_slits


class Walls(Element):
    looks = WALKABLE_LOOKS

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        if room.open_air:
            return
        storey = self.house.storey_of(room)
        shape = self._around(room, storey)
        add_skirting(shape, solid_runs(storey.rings[room.id]), room, self.house)
        yield parent.part("walls", shape)

    def in_void(self, void: Room, parent: Parent) -> Iterator[Part]:
        yield parent.part("walls", self._around(void, self.house.storey_of(void)))

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        if storey.facade:
            shape = Shape()
            for ring in faces_of(self.house, storey).facade:
                self._add_ring(shape, ring, storey, [facade_surface(self.house, storey, face) for face in ring])
            yield parent.part("facade", shape)

    def _around(self, room: Room, storey: Storey) -> Shape:
        ring = faces_of(self.house, storey).rooms[room.id]
        shape = Shape()
        self._add_ring(shape, ring, storey, [room_surface("wall", room.type)] * len(ring))
        add_wall_trim(shape, ring, room, self.house)
        return shape

    def _add_ring(self, shape: Shape, ring: list[WallFace], storey: Storey, surfaces: list[str]) -> None:
        """One side of each wall, out to the wall's line. Rows run right around a ring, so edge loops do too."""
        sills_and_heads = {level for face in ring for cut in face.side.cuts for level in (cut.low, cut.high)}
        rows = list(pairwise(sorted({0.0, storey.wall_height, *sills_and_heads})))
        for face, surface in zip(ring, surfaces, strict=True):
            _add_side(shape, face.side, rows, surface, glazed=self.settings.look == FINISHED)
            for hole in face.holes:
                self._add_infill(shape, face, hole, storey, surface)

    def _add_infill(self, shape: Shape, face: WallFace, hole: Hole, storey: Storey, surface: str) -> None:
        """The wall that makes an arch or slits of a square hole. It is the wall's own, so its courses run on."""
        opening = hole.opening
        if is_arched(self.house, opening):
            wall = face.elevation(shape).moved(0.0, along=(hole.start + hole.end) / 2)
            add_spandrels(wall, round_arch(opening.width, opening.height), 0.0, surface)
        elif has_slits(self.house, storey, opening) and face.side not in storey.rings[opening.room]:
            wall = face.elevation(shape).moved(0.0, along=(hole.start + hole.end) / 2).coursed()
            add_slit_wall(wall, opening, surface)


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
