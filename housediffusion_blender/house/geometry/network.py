"""Loose directed segments, joined into a network and traced into loops."""

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...plan.geometry.loops import Loop, Segment, all_sides, simplified
from .arrays import starts_and_ends

_NO_LENGTH = 1e-30


def welded(points: list[complex], tolerance: float) -> dict[complex, complex]:
    """For each point, the first one that lies within the tolerance of it."""
    if not points:
        return {}
    distinct = list(dict.fromkeys(points))
    array = np.array(distinct, complex)
    is_near = np.abs(array - array[:, None]) <= tolerance
    leader: dict[complex, complex] = {}
    for point, first in zip(distinct, is_near.argmax(1).tolist(), strict=True):
        leader[point] = leader.get(distinct[first], point)
    return leader


def chains(segments: list[Segment], tolerance: float, split_at: Sequence[complex] = ()) -> list[list[complex]]:
    """The points along each segment, in order: its ends, and the others' ends and given points that lie on it."""
    leader = welded([*(point for segment in segments for point in segment), *split_at], tolerance)
    joined = [(leader[start], leader[end]) for start, end in segments]
    points = list(dict.fromkeys(leader.values()))
    starts, ends = starts_and_ends(joined)
    runs = (ends - starts)[:, None]
    lengths = np.abs(runs)
    offsets = np.array(points, complex) - starts[:, None]  # [segment, point]
    local = offsets * runs.conj() / np.maximum(lengths, _NO_LENGTH)  # with the segment along x
    between_ends = (local.real > tolerance / 2) & (local.real < lengths - tolerance / 2)
    rows, columns = (between_ends & (np.abs(local.imag) <= tolerance)).nonzero()
    order = np.argsort(local.real[rows, columns], kind="stable")
    found = [[first] for first, _ in joined]
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        found[row].append(points[column])
    for chain, (first, last) in zip(found, joined, strict=True):
        if first != last:
            chain.append(last)
    return found


def split_edges(segments: list[Segment], tolerance: float) -> list[Segment]:
    """The segments, split wherever the end of another lies on them."""
    return [edge for chain in chains(segments, tolerance) for edge in pairwise(chain)]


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

    unused = set(edges)
    loops = []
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
    return outline(split_edges(all_sides(loops), tolerance), tolerance)
