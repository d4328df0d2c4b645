"""Covering a region with convex faces: quads wherever it allows them."""

from itertools import pairwise

from mathutils import Vector
from mathutils.geometry import delaunay_2d_cdt

from ...plan.geometry.loops import Loop, Segment, all_sides, area, contains, dot, is_convex, sides, unit
from ...plan.geometry.offset import without_repeats

_MOST_CELLS_PER_CORNER = 4  # keeps the face count linear on ragged outlines


def fill(loops: list[Loop]) -> list[Loop]:
    """Counter-clockwise faces, edge to edge, over what the loops enclose."""
    loops = [without_repeats(loop) for loop in loops]
    if len(loops) == 1 and len(loops[0]) <= 4:
        loop = loops[0] if area(loops[0]) > 0 else loops[0][::-1]
        if is_convex(loop):
            return [loop]
    boundary = all_sides(loops)
    return _grid(boundary) or _paired(_triangles(loops, boundary))


def _grid(boundary: list[Segment]) -> list[Loop]:
    """Rectangles between the lines of a region whose sides all follow the axes, else nothing."""
    if any(min(abs((end - start).real), abs((end - start).imag)) > 1e-7 for start, end in boundary):
        return []
    xs, ys = _lines([start.real for start, _ in boundary]), _lines([start.imag for start, _ in boundary])
    if (len(xs) - 1) * (len(ys) - 1) > _MOST_CELLS_PER_CORNER * len(boundary):
        return []
    return [
        [complex(left, low), complex(right, low), complex(right, high), complex(left, high)]
        for low, high in pairwise(ys)
        for left, right in pairwise(xs)
        if contains(boundary, complex(left + right, low + high) / 2)
    ]


def _lines(values: list[float]) -> list[float]:
    ordered = sorted(values)
    return ordered[:1] + [value for before, value in pairwise(ordered) if value - before > 2e-4]


def _triangles(loops: list[Loop], boundary: list[Segment]) -> list[Loop]:
    points = list(dict.fromkeys(point for loop in loops for point in loop))
    number = {point: index for index, point in enumerate(points)}
    vertices = [Vector((point.real, point.imag)) for point in points]
    edges = [(number[start], number[end]) for start, end in boundary]
    made, _, faces, origins, *_ = delaunay_2d_cdt(vertices, edges, [], 0, 1e-5)
    exact = [points[given[0]] if given else complex(new.x, new.y) for new, given in zip(made, origins, strict=True)]
    triangles = [[exact[index] for index in face] for face in faces]
    return [corners for corners in triangles if area(corners) > 1e-7 and contains(boundary, sum(corners) / 3)]


def _paired(triangles: list[Loop]) -> list[Loop]:
    """Neighbouring triangles joined into quads, the squarest first."""
    beyond = {side: (k, corners[n - 1]) for k, corners in enumerate(triangles) for n, side in enumerate(sides(corners))}
    options = []
    for (start, end), (first, apex) in beyond.items():
        second, other_apex = beyond.get((end, start), (-1, 0j))
        if first < second and is_convex(quad := [start, other_apex, end, apex]):
            directions = [unit(b - a) for a, b in sides(quad)]
            options.append((sum(abs(dot(a, b)) for a, b in sides(directions)), first, second, quad))
    left, quads = dict(enumerate(triangles)), []
    for _, first, second, quad in sorted(options, key=lambda option: option[0]):
        if first in left and second in left:
            del left[first], left[second]
            quads.append(quad)
    return [*quads, *left.values()]
