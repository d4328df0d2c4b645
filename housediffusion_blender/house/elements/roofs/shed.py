"""A shed roof: one plane, which rises towards the front of the house."""

import math
from dataclasses import dataclass

from ....plan.geometry.loops import Loop, all_sides, dot
from ...geometry.fill import fill
from ...geometry.network import outline
from ...geometry.shape import SMALLEST, Face, Shape
from .slopes import WELD, Slopes

_THICKNESS = 0.24
_LOWEST_WALL = 0.06
_HIGHEST_RISE = 0.6  # storeys: the roof of a deep house is flatter than its pitch


@dataclass(frozen=True)
class ShedRoof:
    front: complex
    gradient: float
    offset: float  # the underside's height over the origin

    @classmethod
    def over(cls, walls: list[Loop], deck: float, front: complex, pitch: float, storey_height: float) -> "ShedRoof":
        depths = [dot(point, front) for loop in walls for point in loop]
        gradient = min(math.tan(math.radians(pitch)), _HIGHEST_RISE * storey_height / (max(depths) - min(depths)))
        return cls(front, gradient, deck + _LOWEST_WALL - gradient * min(depths))

    def top(self, point: complex) -> float:
        return self.offset + self.gradient * dot(point, self.front) + _THICKNESS

    def over_points(self, points: Loop, below_top: float) -> Face:
        return [(point.real, point.imag, self.top(point) - below_top) for point in points]


def add_shed_roof(
    shape: Shape, roof: ShedRoof, slopes: Slopes, walls: list[Loop], deck: float, surface: str, underside: str
) -> None:
    """Out to the slopes' edges, on walls of this surface that go on up from the deck."""
    edges = outline(list(slopes.edges), WELD)
    faces = fill(edges)
    tops, bottoms = ([roof.over_points(face, below) for face in faces] for below in (0.0, _THICKNESS))
    shape.sheet(tops, "roof")
    shape.sheet([face[::-1] for face in bottoms], underside)
    shape.hulls += zip(tops, bottoms, strict=True)
    for start, end in all_sides(edges):
        shape.sheet([roof.over_points([start, end], _THICKNESS) + roof.over_points([end, start], 0.0)], "trim")
    for start, end in all_sides(walls):
        if abs(end - start) > SMALLEST:
            foot = [(end.real, end.imag, deck), (start.real, start.imag, deck)]
            shape.sheet([foot + roof.over_points([start, end], _THICKNESS)], surface)
