"""What covers a storey: a bare deck under another storey, else a flat, hipped or gabled roof."""

import math
from dataclasses import dataclass
from itertools import pairwise

from ..geometry.fill import fill
from ..geometry.loops import Loop, all_sides, area, cross, dot, reversed_loops, sides, simplified, unit
from ..geometry.network import merged
from ..geometry.offset import offset, without_repeats
from ..geometry.shape import Point3, Shape
from ..geometry.skeleton import Sweep, sweeps
from ..storey import Storey, face_loop, line_loop
from ..style import SLAB, Style

_PARAPET = 0.45
_FASCIA = 0.14
_WELD = 1e-4
_STRAIGHT = 0.01  # a wall that bends by less lies under one slope
_GABLE_SKEW = 0.5  # the cosine of the sharpest corner that a gable may have


def roof(storey: Storey, style: Style, topmost: bool) -> Shape:
    shape = Shape()
    walls = [face_loop(ring) for ring in storey.facade]
    base, deck = storey.wall_height, storey.wall_height + SLAB / 2
    if style.look == "massing":  # elsewhere the ceilings and the walls' tops close it from below
        shape.level(fill(walls), base, "facade", up=False)
    if not topmost:
        shape.walls(walls, base, deck, "facade")
        _add_deck(shape, walls, base, deck)
    elif style.roof == "flat":
        _add_flat_roof(shape, storey, base, deck)
    else:
        shape.walls(walls, base, deck, "facade")
        _add_pitched_roof(shape, [simplified(loop, _STRAIGHT) for loop in walls], deck, style)
    return shape


def _add_deck(shape: Shape, loops: list[Loop], base: float, deck: float) -> None:
    faces = fill(loops)
    shape.level(faces, deck, "deck")
    shape.solid(faces, base, deck)


def _add_flat_roof(shape: Shape, storey: Storey, base: float, deck: float) -> None:
    outer = [face_loop(ring) for ring in storey.facade]
    inner, _ = offset([line_loop(ring) for ring in storey.facade], 0.01)
    top = deck + _PARAPET
    shape.walls(outer, base, top, "facade")
    shape.solid(shape.band(inner, outer, top, "slab"), base, top)
    shape.walls(reversed_loops(inner), deck, top, "facade")
    _add_deck(shape, inner, base, deck)


@dataclass(frozen=True)
class _Gable:
    """A hip turned into a wall. Each list holds the first corner, the peak and the second corner."""

    verge: Loop  # at the roof's edge
    wall: Loop  # set back under it
    depth: float  # from the peak to the eaves on either side


def _add_pitched_roof(shape: Shape, walls: list[Loop], soffit: float, style: Style) -> None:
    grown, overhang = offset(walls, style.eaves)
    eaves = reversed_loops([without_repeats(loop) for loop in grown])
    slopes, rise = sweeps(eaves), math.tan(math.radians(style.roof_pitch))
    regions = {slope: merged(slope.pieces, _WELD) for slope in slopes if slope.pieces}
    gables = _gables(eaves, regions, overhang) if style.roof == "gabled" else []

    for slope, region in regions.items():
        faces = [
            [(point.real, point.imag, soffit + _FASCIA + rise * slope.depth(point)) for point in face]
            for face in (fill(region) if region else [])
        ]
        shape.sheet(faces, "roof")
        shape.hulls += [(face, _FASCIA) for face in faces]

    set_back = {gable.verge[k]: gable.wall[k] for gable in gables for k in (0, 2)}
    shape.level(fill([[set_back.get(point, point) for point in loop] for loop in eaves]), soffit, "trim", up=False)
    verges = {gable.verge[0] for gable in gables}
    for start, end in all_sides(eaves):
        if start not in verges:
            shape.wall(end, start, soffit, soffit + _FASCIA, "trim")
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
        for loop in loops:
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
