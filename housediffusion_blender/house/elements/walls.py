"""Wall faces with their openings, as rows and columns of quads."""

from itertools import pairwise

from ..geometry.shape import SMALLEST, Shape, upright
from ..model.storey import Cut, Ring, WallSide


def add_walls(shape: Shape, ring: Ring, height: float, surface: str, glazed: bool) -> None:
    """One side of each wall, out to the wall's line in the plan. Rows run around the ring, so edge loops do too."""
    levels = sorted({0.0, height, *(level for side in ring for cut in side.cuts for level in (cut.low, cut.high))})
    for side in ring:
        _add_side(shape, side, levels, surface, glazed)


def _add_side(shape: Shape, side: WallSide, levels: list[float], surface: str, glazed: bool) -> None:
    stations = [(side.start, side.face[0])]  # a point of the line, and its point on the face
    holes: list[Cut | None] = [None]
    for start, end, cut in side.spans():
        stations += [(start, side.on_face(start)), (end, side.on_face(end))]
        holes += [cut, None]
    stations.append((side.end, side.face[1]))

    rows, height = list(pairwise(levels)), levels[-1]
    faces, tops = [], []
    for ((start, face_start), (end, face_end)), hole in zip(pairwise(stations), holes, strict=True):
        base = [start, end, face_end, face_start]
        tops.append(base)
        open_rows = [row for row in rows if hole and hole.low <= row[0] < hole.high]
        if abs(face_end - face_start) > SMALLEST:
            faces += [upright(face_start, face_end, *row) for row in rows if row not in open_rows]
        if not hole or (hole.low and glazed):
            shape.solid([base], 0.0, height)
        else:
            shape.solid([base], hole.high, height)
            shape.solid([base] if hole.low else [], 0.0, hole.low)
        if hole and side.depth:
            shape.sheet([upright(face_start, start, *row) for row in open_rows], surface)
            shape.sheet([upright(end, face_end, *row) for row in open_rows], surface)
            shape.level([base], hole.high, surface, up=False)
            shape.level([base] if hole.low else [], hole.low, surface)
    shape.sheet(faces, surface)
    shape.level(tops, height, "section")
