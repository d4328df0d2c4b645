"""Low strips that follow a line: skirting and railings."""

import math
from itertools import pairwise

from ...plan.geometry.loops import Loop, Segment, dot, sides, unit
from ...plan.geometry.offset import mitre
from ..geometry.network import trace
from ..geometry.shape import SMALLEST, Shape, rectangle
from ..model.storey import Ring

_SKIRTING_HEIGHT, _SKIRTING_DEPTH = 0.09, 0.012
_RAILING_HEIGHT = 1.05
_RAIL, _BALUSTER, _BALUSTER_SPACING, _BOTTOM_RAIL = 0.05, 0.018, 0.12, 0.08
_POST = 0.048
_SHARPEST_MITRE = -0.95  # the cosine of a turn beyond which a strip ends square


def add_skirting(shape: Shape, ring: Ring) -> None:
    runs = [run for side in ring for run in side.solid_runs()]
    _add_strip(shape, runs, _SKIRTING_DEPTH, 0.0, _SKIRTING_HEIGHT, "trim")


def add_parapets(shape: Shape, lines: list[Segment], thickness: float, low: float = 0.0) -> None:
    """Railings as low walls."""
    for loop in _around(lines):
        shape.solid(_add_strip(shape, sides(loop), thickness / 2, low, _RAILING_HEIGHT, "facade"), low, _RAILING_HEIGHT)


def add_railings(shape: Shape, lines: list[Segment]) -> None:
    """Two rails with balusters between them and a post at every corner."""
    underside = _RAILING_HEIGHT - _RAIL
    for loop in _around(lines):
        _add_strip(shape, sides(loop), _BALUSTER * 0.8, _BOTTOM_RAIL - _BALUSTER * 2, _BOTTOM_RAIL, "metal")
        handrail = _add_strip(shape, sides(loop), _RAIL * 0.4, underside, _RAILING_HEIGHT, "metal")
        shape.solid(handrail, 0.0, _RAILING_HEIGHT)

    def square(at: complex, direction: complex, width: float) -> Loop:
        return [at + direction * width * corner for corner in rectangle(-0.5 - 0.5j, 0.5 + 0.5j)]

    for post, direction in {point: unit(end - start) for start, end in lines for point in (start, end)}.items():
        shape.box(square(post, direction, _POST), 0.0, _RAILING_HEIGHT + _RAIL / 2, "metal")
    for start, end in lines:
        gaps = math.ceil(abs(end - start) / _BALUSTER_SPACING)
        for number in range(1, gaps):
            baluster = square(start + (end - start) * number / gaps, unit(end - start), _BALUSTER)
            shape.walls([baluster[::-1]], _BOTTOM_RAIL, underside, "metal")


def _around(lines: list[Segment]) -> list[Loop]:
    """Loops that pass along both sides of every line."""
    return trace([*lines, *((end, start) for start, end in lines)])


def _add_strip(shape: Shape, runs: list[Segment], depth: float, low: float, high: float, surface: str) -> list[Loop]:
    """A strip on the left of each run, mitred to the next where they meet. Returns the strips' bases."""
    corners = []  # for each run, where its strip ends and where the next one starts
    for (start, end), (next_start, next_end) in pairwise(runs + runs[:1]):
        before, after = unit(end - start), unit(next_end - next_start)
        if abs(next_start - end) < SMALLEST and dot(before, after) > _SHARPEST_MITRE:
            corners.append((end + depth * mitre(before, after),) * 2)
            continue
        corners.append((end + 1j * depth * before, next_start + 1j * depth * after))
        shape.wall(corners[-1][0], end, low, high, surface)
        shape.wall(next_start, corners[-1][1], low, high, surface)
    bases = [[start, end, corners[k][0], corners[k - 1][1]] for k, (start, end) in enumerate(runs)]
    for base in bases:
        shape.wall(base[3], base[2], low, high, surface)
        shape.level([base], high, surface)
        shape.level([base] if low else [], low, surface, up=False)
    return bases
