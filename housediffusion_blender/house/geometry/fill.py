"""Covering a region with convex faces: quads wherever it allows them."""

from itertools import pairwise

from ...plan.geometry.loops import Loop, Segment, all_sides, area, contains, dot, is_convex, sides, unit
from ...plan.geometry.offset import without_repeats
from .network import split_edges, unpaired
from .triangulation import triangulated

_MOST_CELLS_PER_CORNER = 4  # keeps the face count linear on ragged outlines
_ON_AN_AXIS = 1e-7
_SAME_LINE = 2e-4
_TOUCHING = 1e-5
_JUST_LEFT = 1e-6
_LEAST_AREA = 1e-7


def fill(loops: list[Loop]) -> list[Loop]:
    """Counter-clockwise faces, edge to edge, over what the loops enclose. A loop may run either way round."""
    loops = [without_repeats(loop) for loop in loops]
    if not loops:
        return []
    if len(loops) == 1 and len(loops[0]) <= 4:
        loop = loops[0] if area(loops[0]) > 0 else loops[0][::-1]
        if is_convex(loop):
            return [loop]
    if cells := _grid(all_sides(loops)):
        return cells
    triangles = triangulated(_boundary(loops))
    return _paired([triangle for triangle in triangles if area(triangle) > _LEAST_AREA])


def _grid(boundary: list[Segment]) -> list[Loop]:
    """Rectangles between the lines of a region whose sides all follow the axes, else nothing."""
    if any(min(abs((end - start).real), abs((end - start).imag)) > _ON_AN_AXIS for start, end in boundary):
        return []
    xs = _distinct_lines([start.real for start, _ in boundary])
    ys = _distinct_lines([start.imag for start, _ in boundary])
    if (len(xs) - 1) * (len(ys) - 1) > _MOST_CELLS_PER_CORNER * len(boundary):
        return []
    return [
        [complex(left, low), complex(right, low), complex(right, high), complex(left, high)]
        for low, high in pairwise(ys)
        for left, right in pairwise(xs)
        if contains(boundary, complex(left + right, low + high) / 2)
    ]


def _distinct_lines(values: list[float]) -> list[float]:
    ordered = sorted(values)
    return ordered[:1] + [value for before, value in pairwise(ordered) if value - before > _SAME_LINE]


def _boundary(loops: list[Loop]) -> list[Segment]:
    """The loops' edges with the region on their left: split where loops touch, and less those that they share."""
    loops = [loop for loop in loops if len(loop) > 2]
    if len(loops) == 1:
        return sides(loops[0] if area(loops[0]) > 0 else loops[0][::-1])
    edges = all_sides(loops)
    directed = [loop if _has_region_on_left(loop, edges) else loop[::-1] for loop in loops]
    return unpaired(split_edges(all_sides(directed), _TOUCHING))


def _has_region_on_left(loop: Loop, boundary: list[Segment]) -> bool:
    start, end = max(sides(loop), key=lambda side: abs(side[1] - side[0]))
    return contains(boundary, (start + end) / 2 + 1j * unit(end - start) * _JUST_LEFT)


def _paired(triangles: list[Loop]) -> list[Loop]:
    """Neighbouring triangles joined into quads, the squarest first."""
    left_of = {}  # for each edge, its triangle's number and third corner
    for number, triangle in enumerate(triangles):
        for index, side in enumerate(sides(triangle)):
            left_of[side] = number, triangle[index - 1]
    options = []
    for (start, end), (first, apex) in left_of.items():
        second, other_apex = left_of.get((end, start), (-1, 0j))
        if first < second and is_convex(quad := [start, other_apex, end, apex]):
            options.append((_skew(quad), first, second, quad))
    single = dict(enumerate(triangles))
    quads = []
    for _, first, second, quad in sorted(options, key=lambda option: option[0]):
        if first in single and second in single:
            del single[first], single[second]
            quads.append(quad)
    return [*quads, *single.values()]


def _skew(quad: Loop) -> float:
    """0 for a rectangle."""
    directions = [unit(end - start) for start, end in sides(quad)]
    return sum(abs(dot(before, after)) for before, after in sides(directions))
