"""Taking one region away from another."""

from itertools import pairwise

import numpy as np

from ...plan.geometry.loops import Loop, Segment, all_sides, contains, reversed_loops
from .arrays import ends
from .network import chains, outline, unpaired

_STRAIGHT = 1e-6


def difference(region: list[Loop], removed: list[Loop], tolerance: float) -> list[Loop]:
    """What is left of a region. Sides that lie within the tolerance of each other count as one."""
    own, other = all_sides(region), all_sides(reversed_loops(removed))
    if not (own and other):
        return region
    found = chains([*own, *other, *((point, point) for point in _crossings(own, other))], tolerance)
    own, other = (
        unpaired([edge for chain in part for edge in pairwise(chain)])
        for part in (found[: len(own)], found[len(own) :])
    )
    shared = {*map(frozenset, own)} & {*map(frozenset, other)}
    kept = [e for e in own if (e in other if frozenset(e) in shared else not contains(other, sum(e) / 2))]
    kept += [edge for edge in other if frozenset(edge) not in shared and contains(own, sum(edge) / 2)]
    return outline(kept, _STRAIGHT)


def _crossings(first: list[Segment], second: list[Segment]) -> list[complex]:
    (start, end), (other_start, other_end) = ends(first), ends(second)
    before, after = ((point - start[:, None]) / (end - start)[:, None] for point in (other_start, other_end))
    rows, columns = (before.imag * after.imag < 0).nonzero()
    before, after = before[rows, columns], after[rows, columns]
    along = (before + (after - before) * before.imag / (before.imag - after.imag)).real
    points: np.ndarray = start[rows] + along * (end - start)[rows]
    return points[(along > 0) & (along < 1)].tolist()
