"""Low strips that follow a line, as skirting and rails do."""

from itertools import pairwise

from ...plan.geometry.loops import Loop, Segment, dot, unit
from ...plan.geometry.offset import mitre
from .shape import SMALLEST, Shape

_SHARPEST_MITRE = -0.95  # the cosine of a turn beyond which a strip ends square


def add_strip(shape: Shape, runs: list[Segment], depth: float, low: float, high: float, surface: str) -> list[Loop]:
    """A strip on the left of each run, mitred to the next where they meet. Returns the strips' bases."""
    outer_ends, next_outer_starts = [], []
    for (start, end), (next_start, next_end) in pairwise(runs + runs[:1]):
        before, after = unit(end - start), unit(next_end - next_start)
        if abs(next_start - end) < SMALLEST and dot(before, after) > _SHARPEST_MITRE:
            outer_end = next_outer_start = end + depth * mitre(before, after)
        else:
            outer_end = end + 1j * depth * before
            next_outer_start = next_start + 1j * depth * after
            shape.wall(outer_end, end, low, high, surface)
            shape.wall(next_start, next_outer_start, low, high, surface)
        outer_ends.append(outer_end)
        next_outer_starts.append(next_outer_start)

    bases = []
    for index, (start, end) in enumerate(runs):
        outer_start, outer_end = next_outer_starts[index - 1], outer_ends[index]
        base = [start, end, outer_end, outer_start]
        shape.wall(outer_start, outer_end, low, high, surface)
        shape.level([base], high, surface)
        if low:
            shape.level([base], low, surface, up=False)
        bases.append(base)
    return bases
