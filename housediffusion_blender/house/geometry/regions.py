"""Taking one region away from another."""

from itertools import pairwise

from ...plan.geometry.loops import Loop, Segment, all_sides, area, contains, cross, midpoint, reversed_loops, sides
from .arrays import starts_and_ends
from .network import chains, outline, unpaired

_STRAIGHT = 1e-6
_ON_THE_CUT = 1e-3


def difference(region: list[Loop], removed: list[Loop], tolerance: float) -> list[Loop]:
    """What is left of a region. Sides that lie within the tolerance of each other count as one."""
    own, cutting = all_sides(region), all_sides(reversed_loops(removed))
    if not (own and cutting):
        return region
    split_sides = chains([*own, *cutting], tolerance, split_at=_crossings(own, cutting))
    own, cutting = _edges(split_sides[: len(own)]), _edges(split_sides[len(own) :])
    own_set, cutting_set = set(own), set(cutting)

    def stays(start: complex, end: complex) -> bool:
        if (start, end) in cutting_set:  # the regions only touch here
            return True
        return (end, start) not in cutting_set and not contains(cutting, midpoint(start, end))

    def cuts_in(start: complex, end: complex) -> bool:
        is_shared = (start, end) in own_set or (end, start) in own_set
        return not is_shared and contains(own, midpoint(start, end))

    kept = [edge for edge in own if stays(*edge)] + [edge for edge in cutting if cuts_in(*edge)]
    return outline(kept, _STRAIGHT)


def split_by(lines: list[Segment], region: list[Loop], tolerance: float) -> list[Segment]:
    """The lines in pieces, each of which lies wholly inside a region, outside it or along its boundary."""
    boundary = [side for side in all_sides(region) if side[0] != side[1]]
    if not (lines and boundary):
        return lines
    stops = [*(corner for corner, _ in boundary), *_crossings(lines, boundary)]
    return [piece for chain in chains(lines, tolerance, split_at=stops) for piece in pairwise(chain)]


def clipped(convex: Loop, origin: complex, direction: complex) -> Loop:
    """The part of a convex loop that lies left of a line. It is empty if next to nothing is left."""
    kept = []
    for start, end in sides(convex):
        here, there = cross(direction, start - origin), cross(direction, end - origin)
        if here > -_ON_THE_CUT:
            kept.append(start)
        if min(here, there) < -_ON_THE_CUT and max(here, there) > _ON_THE_CUT:
            kept.append(start + (end - start) * here / (here - there))
    return kept if len(kept) > 2 and area(kept) > _ON_THE_CUT**2 else []


def _edges(split_sides: list[list[complex]]) -> list[Segment]:
    return unpaired([edge for chain in split_sides for edge in pairwise(chain)])


def _crossings(first: list[Segment], second: list[Segment]) -> list[complex]:
    """The points where a segment of one list passes through one of the other."""
    starts, ends = starts_and_ends(first)
    runs = ends - starts
    # [first, second]: the ends of the second, in frames where the first runs from 0 to 1.
    before, after = ((points - starts[:, None]) / runs[:, None] for points in starts_and_ends(second))
    rows, columns = (before.imag * after.imag < 0).nonzero()
    before, after = before[rows, columns], after[rows, columns]
    along = (before + (after - before) * before.imag / (before.imag - after.imag)).real
    points = starts[rows] + along * runs[rows]
    return points[(along > 0) & (along < 1)].tolist()
