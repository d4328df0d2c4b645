"""The outlines of arches, as points (along, up) from the springing at the end to that at the start."""

import math
from itertools import pairwise

from ...plan.geometry.loops import Loop
from .elevation import Elevation

_SEGMENTS = 8
_HIGHEST_RISE = 0.2  # of an opening's height, which leaves headroom at its sides
_LANCET = (1, 0.68 + 0.7j, 1.25j, -0.68 + 0.7j, -1)  # for a half width of 1


def round_arch(width: float, height: float, inset: float = 0.0) -> Loop:
    """Over an opening that is centred on 0: a half circle, or half an ellipse where that would be too high."""
    rise = min(width / 2, _HIGHEST_RISE * height)
    angles = [math.pi * step / _SEGMENTS for step in range(_SEGMENTS + 1)]
    return [complex((width / 2 - inset) * math.cos(a), height - rise + (rise - inset) * math.sin(a)) for a in angles]


def pointed_arch(middle: float, width: float, top: float) -> Loop:
    """With its point at the height `top`."""
    springing = complex(middle, top - width / 2 * _LANCET[2].imag)
    return [springing + width / 2 * point for point in _LANCET]


def add_spandrels(wall: Elevation, arch: Loop, depth: float, surface: str) -> None:
    """The wall between an arch and the corners of the rectangle around it."""
    crown = len(arch) // 2
    for half, corner in ((arch[: crown + 1], arch[0]), (arch[crown:], arch[-1])):
        corner = complex(corner.real, arch[crown].imag)
        triangles = [[first, second, corner] for first, second in pairwise(half)]
        wall.shape.sheet([[wall.point(p.real, depth, p.imag) for p in triangle] for triangle in triangles], surface)
