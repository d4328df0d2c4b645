"""Loose directed segments, joined into a network and traced into loops."""

import cmath
import math
from collections import defaultdict
from itertools import pairwise

import numpy as np

from ...plan.geometry.loops import Loop, Segment, all_sides, simplified
from .arrays import ends


def welded(points: list[complex], tolerance: float) -> dict[complex, complex]:
    """For each point, the first one that lies within the tolerance of it."""
    distinct = list(dict.fromkeys(points))
    array = np.array(distinct, complex)
    leader: dict[complex, complex] = {}
    if distinct:
        for point, first in zip(distinct, (np.abs(array - array[:, None]) <= tolerance).argmax(1), strict=True):
            leader[point] = leader.get(distinct[first], point)
    return leader


def chains(segments: list[Segment], tolerance: float) -> list[list[complex]]:
    """The network's points along each segment, in order. A segment without length has one."""
    leader = welded([point for segment in segments for point in segment], tolerance)
    joined = [(leader[start], leader[end]) for start, end in segments]
    points = list(dict.fromkeys(leader.values()))
    start, end = ends(joined)
    length = np.abs(end - start)[:, None]
    local = (np.array(points, complex) - start[:, None]) * (end - start).conj()[:, None] / np.maximum(length, 1e-30)
    on_segment = (
        (np.abs(local.imag) <= tolerance) & (local.real > tolerance / 2) & (local.real < length - tolerance / 2)
    )
    rows, columns = on_segment.nonzero()
    found = [[first] for first, _ in joined]
    for index in np.argsort(local.real[rows, columns], kind="stable"):
        found[rows[index]].append(points[columns[index]])
    for chain, (first, last) in zip(found, joined, strict=True):
        if first != last:
            chain.append(last)
    return found


def unpaired(edges: list[Segment]) -> list[Segment]:
    """The edges that are left when each cancels one that runs the opposite way."""
    left: dict[Segment, int] = defaultdict(int)
    for start, end in edges:
        if left.get((end, start)):
            left[end, start] -= 1
        else:
            left[start, end] += 1
    return [edge for edge, count in left.items() if count]


def trace(edges: list[Segment]) -> list[Loop]:
    """The loops around the regions left of the edges: at a junction, each takes the sharpest left turn."""
    onward = defaultdict(list)
    for start, end in edges:
        onward[start].append(end)

    def following(start: complex, end: complex) -> Segment:
        def turn(point: complex) -> float:
            return -math.pi if point == start else cmath.phase((point - end) / (end - start))

        return end, max(onward[end], key=turn, default=end)

    unused, loops = set(edges), []
    for edge in edges:
        loop = []
        while edge in unused:
            unused.remove(edge)
            loop.append(edge[0])
            edge = following(*edge)
        if loop:
            loops.append(loop)
    return loops


def outline(edges: list[Segment], tolerance: float) -> list[Loop]:
    """The loops around the regions left of a network's edges, once shared edges have cancelled."""
    loops = [simplified(loop, tolerance) for loop in trace(unpaired(edges))]
    return [loop for loop in loops if len(loop) > 2]


def merged(loops: list[Loop], tolerance: float) -> list[Loop]:
    """The outline of regions that touch without overlapping."""
    return outline([edge for chain in chains(all_sides(loops), tolerance) for edge in pairwise(chain)], tolerance)
