"""The faces of a hipped or gabled roof: its slopes, soffit, fascia and gables."""

import math
from itertools import pairwise

from ....plan.geometry.loops import Loop, distance
from ...geometry.fill import fill
from ...geometry.network import outline
from ...geometry.shape import Face, Point3, Shape, lifted
from ...geometry.skeleton import SkeletonFace
from .gables import Gable, turn_hips_into_gables
from .slopes import FASCIA, WELD, Slopes


def add_pitched_roof(shape: Shape, slopes: Slopes, soffit: float, pitch: float, gabled: bool) -> None:
    """With its underside at the height `soffit`, and its pitch in degrees."""
    gradient = math.tan(math.radians(pitch))
    regions = {slope: list(loops) for slope, loops in slopes.regions.items()}
    eaves = outline(list(slopes.edges), WELD)
    gables = turn_hips_into_gables(eaves, regions, slopes.overhang) if gabled else []

    def on_slope(slope: SkeletonFace, point: complex) -> Point3:
        return point.real, point.imag, soffit + FASCIA + gradient * slope.depth(point)

    for slope, region in regions.items():
        faces = [[on_slope(slope, point) for point in face] for face in fill(region)]
        shape.sheet(faces, "roof")
        shape.hulls += [(face, [(x, y, z - FASCIA) for x, y, z in face]) for face in faces]

    set_back = {gable.verge[corner]: gable.wall[corner] for gable in gables for corner in (0, -1)}
    underside = [[set_back.get(point, point) for point in loop] for loop in eaves]
    shape.level(fill(underside), soffit, "trim", up=False)
    for (start, end), slope in slopes.edges.items():
        is_verge = any(distance((start + end) / 2, gable.verge[0], gable.verge[-1]) <= WELD for gable in gables)
        if not is_verge:
            shape.sheet([[*lifted([start, end], soffit), on_slope(slope, end), on_slope(slope, start)]], "trim")
    for gable in gables:
        _add_gable(shape, gable, soffit, gradient)


def _add_gable(shape: Shape, gable: Gable, soffit: float, gradient: float) -> None:
    """Its wall, and on each side of the peak a barge board and the underside of the overhang."""

    def raised(points: Loop, lift: float) -> Face:
        heights = (soffit, soffit + gradient * gable.depth, soffit)
        return [(point.real, point.imag, height + lift) for point, height in zip(points, heights, strict=True)]

    top, bottom, wall = raised(gable.verge, FASCIA), raised(gable.verge, 0.0), raised(gable.wall, 0.0)
    overhangs = abs(gable.wall[0] - gable.verge[0]) > WELD
    shape.sheet([wall[::-1]], "facade")
    for first, second in pairwise(range(3)):
        shape.sheet([[bottom[first], bottom[second], top[second], top[first]]], "trim")
        if overhangs:
            shape.sheet([[wall[first], wall[second], bottom[second], bottom[first]]], "trim")
