"""Turning the hips at the ends of a roof's wings into gables."""

from dataclasses import dataclass

from ....plan.geometry.loops import Loop, Segment, all_sides, area, cross, dot, sides, unit
from ...geometry.network import merged
from ...geometry.skeleton import SkeletonFace
from .slopes import FLUSH, WELD, Regions

_SKEW = 0.5  # the cosine of the sharpest corner that a gable may have
_DEEPEST_RECESS = 0.45  # of the length of the eaves beside it, so that two gables never meet
_SAME_EAVE = 4 * WELD


@dataclass(frozen=True)
class Gable:
    """A hip turned into a wall. Each list holds the first corner, the peak and the second corner."""

    verge: Loop  # at the roof's edge
    wall: Loop  # set back under it
    depth: float  # from the peak to the eaves on either side


def turn_hips_into_gables(eaves: list[Loop], regions: Regions, overhang: float) -> list[Gable]:
    """Hands each triangular hip in `regions` over to the slopes beside it, the narrowest first."""
    lines = all_sides(eaves)
    before = {end: start for start, end in lines}
    after = dict(lines)
    gables: list[Gable] = []
    for start, end in sorted(lines, key=lambda line: abs(line[1] - line[0])):
        meets_a_gable = any(corner in gable.verge for gable in gables for corner in (start, end))
        if not meets_a_gable and (gable := _gable(regions, [before[start], start, end, after[end]], overhang)):
            gables.append(gable)
    return gables


def _gable(regions: Regions, corners: Loop, overhang: float) -> Gable | None:
    """On the eave between the middle two of four corners, if a wing ends there."""
    before, start, end, after = corners
    along = unit(end - start)
    back_from_start, back_from_end = unit(before - start), unit(after - end)
    if any(abs(dot(along, back)) > _SKEW or cross(along, back) < 0 for back in (back_from_start, back_from_end)):
        return None
    found = [_slope_on(regions, eave) for eave in ((start, end), (before, start), (end, after))]
    if not (found[0] and found[1] and found[2]):
        return None
    (hip, triangle), (first, _), (second, _) = found[0], found[1], found[2]
    apex = max(triangle, key=hip.depth)
    has_lost_its_tip = abs(first.depth(apex) - second.depth(apex)) > FLUSH  # to the storey above
    if len(triangle) != 3 or has_lost_its_tip:
        return None

    peak = start + (end - start) * second.depth(start) / (first.depth(end) + second.depth(start))
    regions[hip].remove(triangle)
    regions[first] = merged([*regions[first], [start, peak, apex]], WELD)
    regions[second] = merged([*regions[second], [peak, end, apex]], WELD)

    shorter_eave = min(abs(before - start), abs(after - end))
    recess = min(overhang, _DEEPEST_RECESS * shorter_eave, hip.depth(apex))
    verge = [start, peak, end]
    inwards = (back_from_start, unit(apex - peak), back_from_end)
    wall = [point + way * recess / cross(along, way) for point, way in zip(verge, inwards, strict=True)]
    return Gable(verge, wall, first.depth(peak))


def _slope_on(regions: Regions, eave: Segment) -> tuple[SkeletonFace, Loop] | None:
    """The slope that rises from an eave, and its face there."""
    start, end = eave
    for slope, loops in regions.items():
        if abs(slope.depth(start)) + abs(slope.depth(end)) >= FLUSH:
            continue
        for loop in loops:
            if area(loop) > 0 and any(abs(a - start) + abs(b - end) < _SAME_EAVE for a, b in sides(loop)):
                return slope, loop
    return None
