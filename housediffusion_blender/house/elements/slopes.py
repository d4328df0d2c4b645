"""Hipped and gabled roofs."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...plan.geometry.loops import (
    Loop,
    Segment,
    all_sides,
    area,
    cross,
    distance,
    dot,
    nearest,
    reversed_loops,
    sides,
    simplified,
    unit,
)
from ...plan.geometry.offset import offset, without_repeats
from ..geometry.fill import fill
from ..geometry.network import chains, merged, outline, unpaired
from ..geometry.regions import difference
from ..geometry.shape import Point3, Shape, lifted
from ..geometry.skeleton import Sweep, sweeps

FLUSH = 0.01  # walls that differ by less lie in one line
_FASCIA = 0.14
_WELD = 1e-4
_GABLE_SKEW = 0.5  # the cosine of the sharpest corner that a gable may have


@dataclass(frozen=True)
class Slopes:
    """A hipped roof in plan: the region that rises from each eave."""

    regions: dict[Sweep, list[Loop]]
    overhang: float

    @cached_property
    def edges(self) -> dict[Segment, Sweep]:
        """Where the roof ends: at its eaves, and against a storey above."""
        lines = [(side, slope) for slope, loops in self.regions.items() for side in all_sides(loops)]
        found = zip(chains([side for side, _ in lines], _WELD), lines, strict=True)
        owner = {edge: slope for chain, (_, slope) in found for edge in pairwise(chain)}
        return {edge: owner[edge] for edge in unpaired(list(owner))}

    def without(self, taken: list[Loop]) -> "Slopes":
        return Slopes({slope: difference(loops, taken, FLUSH) for slope, loops in self.regions.items()}, self.overhang)

    def pitch_under(self, sills: list[tuple[Segment, float]], reach: float) -> float:
        """The steepest at which the roof ends below some heights over its soffit, each at `reach` from a line."""
        pitches = [90.0]
        for edge, slope in self.edges.items():
            for line, height in sills if max(map(slope.depth, edge)) > FLUSH else []:
                points = [nearest(end, *edge) for end in line]
                depths = [slope.depth(point) for point in points if distance(point, *line) < 1.5 * reach]
                pitches += [math.degrees(math.atan2(height - _FASCIA, depth)) for depth in depths]
        return min(pitches)


def slopes_over(walls: list[Loop], eaves: float) -> Slopes:
    """Over walls given clockwise."""
    grown, overhang = offset([simplified(loop, FLUSH) for loop in walls], eaves)
    found = sweeps(reversed_loops([without_repeats(loop) for loop in grown]))
    return Slopes({slope: merged(slope.pieces, _WELD) for slope in found if slope.pieces}, overhang)


@dataclass(frozen=True)
class _Gable:
    """A hip turned into a wall. Each list holds the first corner, the peak and the second corner."""

    verge: Loop  # at the roof's edge
    wall: Loop  # set back under it
    depth: float  # from the peak to the eaves on either side


def add_pitched_roof(shape: Shape, slopes: Slopes, soffit: float, pitch: float, gabled: bool) -> None:
    rise, regions = math.tan(math.radians(pitch)), {slope: list(loops) for slope, loops in slopes.regions.items()}
    eaves = outline(list(slopes.edges), _WELD)
    gables = _gables(eaves, regions, slopes.overhang) if gabled else []

    def on_slope(slope: Sweep, point: complex) -> Point3:
        return point.real, point.imag, soffit + _FASCIA + rise * slope.depth(point)

    for slope, region in regions.items():
        faces = [[on_slope(slope, point) for point in face] for face in (fill(region) if region else [])]
        shape.sheet(faces, "roof")
        shape.hulls += [(face, [(x, y, z - _FASCIA) for x, y, z in face]) for face in faces]

    set_back = {gable.verge[k]: gable.wall[k] for gable in gables for k in (0, 2)}
    shape.level(fill([[set_back.get(point, point) for point in loop] for loop in eaves]), soffit, "trim", up=False)
    for (start, end), slope in slopes.edges.items():
        if all(distance((start + end) / 2, gable.verge[0], gable.verge[2]) > _WELD for gable in gables):
            shape.sheet([[*lifted([start, end], soffit), on_slope(slope, end), on_slope(slope, start)]], "trim")
    for gable in gables:
        _add_gable(shape, gable, soffit, rise)


def _gables(eaves: list[Loop], regions: dict[Sweep, list[Loop]], overhang: float) -> list[_Gable]:
    """Hands each triangular hip over to the slopes beside it, the narrowest first."""
    lines = all_sides(eaves)
    before = {end: start for start, end in lines}
    after = dict(lines)
    gables: list[_Gable] = []
    for start, end in sorted(lines, key=lambda line: abs(line[1] - line[0])):
        if any(corner in gable.verge for gable in gables for corner in (start, end)):
            continue
        along, up_first, up_second = unit(end - start), unit(before[start] - start), unit(after[end] - end)
        if any(abs(dot(along, up)) > _GABLE_SKEW or cross(along, up) < 0 for up in (up_first, up_second)):
            continue
        hip, first, second = (
            _region_on(regions, *line) for line in ((start, end), (before[start], start), (end, after[end]))
        )
        if not (hip and first and second) or len(hip[1]) != 3:
            continue
        apex = max(hip[1], key=hip[0].depth)
        if abs(first[0].depth(apex) - second[0].depth(apex)) > FLUSH:  # the storey above has cut its tip off
            continue
        reach, other_reach = first[0].depth(end), second[0].depth(start)
        peak = start + (end - start) * other_reach / (reach + other_reach)
        regions[hip[0]].remove(hip[1])
        for slope, half in ((first[0], [start, peak, apex]), (second[0], [peak, end, apex])):
            regions[slope] = merged([*regions[slope], half], _WELD)
        recess = min(overhang, 0.45 * abs(before[start] - start), 0.45 * abs(after[end] - end), hip[0].depth(apex))
        verge = [start, peak, end]
        inwards = (up_first, unit(apex - peak), up_second)
        wall = [point + way * recess / cross(along, way) for point, way in zip(verge, inwards, strict=True)]
        gables.append(_Gable(verge, wall, first[0].depth(peak)))
    return gables


def _region_on(regions: dict[Sweep, list[Loop]], start: complex, end: complex) -> tuple[Sweep, Loop] | None:
    """The slope that rises from an eave, and its face there."""
    for slope, loops in regions.items():
        for loop in loops if abs(slope.depth(start)) + abs(slope.depth(end)) < FLUSH else []:
            if area(loop) > 0 and any(abs(a - start) + abs(b - end) < 4 * _WELD for a, b in sides(loop)):
                return slope, loop
    return None


def _add_gable(shape: Shape, gable: _Gable, soffit: float, rise: float) -> None:
    def raised(points: Loop, lift: float) -> list[Point3]:
        heights = (soffit, soffit + rise * gable.depth, soffit)
        return [(point.real, point.imag, height + lift) for point, height in zip(points, heights, strict=True)]

    top, bottom, wall = raised(gable.verge, _FASCIA), raised(gable.verge, 0.0), raised(gable.wall, 0.0)
    shape.sheet([wall[::-1]], "facade")
    for first, second in pairwise(range(3)):
        shape.sheet([[bottom[first], bottom[second], top[second], top[first]]], "trim")
        if abs(gable.wall[0] - gable.verge[0]) > _WELD:
            shape.sheet([[wall[first], wall[second], bottom[second], bottom[first]]], "trim")
