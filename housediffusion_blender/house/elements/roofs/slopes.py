"""A hipped roof in plan. Its slopes are the faces of the eaves' straight skeleton."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ....plan.geometry.loops import Loop, Segment, all_sides, distance, nearest, reversed_loops, simplified
from ....plan.geometry.offset import offset, without_repeats
from ...geometry.network import chains, merged, unpaired
from ...geometry.regions import difference
from ...geometry.skeleton import SkeletonFace, straight_skeleton

FLUSH = 0.01  # walls that differ by less lie in one line
FASCIA = 0.14  # the thickness of a roof at its edge
WELD = 1e-4

_UPRIGHT = 90.0  # degrees
_CORNER_REACH = 1.5  # a wall's face lies up to this many of its depths from its line, at a corner

Regions = dict[SkeletonFace, list[Loop]]  # what rises from each eave


@dataclass(frozen=True)
class Slopes:
    regions: Regions
    overhang: float

    @cached_property
    def edges(self) -> dict[Segment, SkeletonFace]:
        """Where the roof ends: at its eaves, and against a storey above."""
        lines = [(side, slope) for slope, loops in self.regions.items() for side in all_sides(loops)]
        split_lines = chains([side for side, _ in lines], WELD)
        owner = {edge: slope for chain, (_, slope) in zip(split_lines, lines, strict=True) for edge in pairwise(chain)}
        return {edge: owner[edge] for edge in unpaired(list(owner))}

    @cached_property
    def deepest(self) -> float:
        """From the eaves to the highest ridge."""
        depths = (slope.depth(point) for slope, loops in self.regions.items() for loop in loops for point in loop)
        return max(depths, default=0.0)

    def without(self, region: list[Loop]) -> "Slopes":
        """Less the region that a storey above stands on."""
        return Slopes({slope: difference(loops, region, FLUSH) for slope, loops in self.regions.items()}, self.overhang)

    def pitch_under(self, limits: list[tuple[Segment, float]], wall_depth: float) -> float:
        """The steepest at which the roof meets some walls' lines below their heights over its soffit."""
        pitch = _UPRIGHT
        for edge, slope in self.edges.items():
            is_eave = max(map(slope.depth, edge)) <= FLUSH
            if is_eave:
                continue
            for line, height in limits:
                for point in (nearest(end, *edge) for end in line):
                    if distance(point, *line) < _CORNER_REACH * wall_depth:
                        pitch = min(pitch, math.degrees(math.atan2(height - FASCIA, slope.depth(point))))
        return pitch


def slopes_over(walls: list[Loop], eaves: float) -> Slopes:
    """Over walls given clockwise, with eaves that reach so far beyond them where there is room."""
    grown, overhang = offset([simplified(loop, FLUSH) for loop in walls], eaves)
    faces = straight_skeleton(reversed_loops([without_repeats(loop) for loop in grown]))
    return Slopes({face: merged(face.pieces, WELD) for face in faces if face.pieces}, overhang)
