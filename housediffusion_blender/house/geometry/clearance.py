"""Whether things fit: a disc on its way between places, and boxes that slide along a line."""

import math

import numpy as np

from .loops import Loop, Segment, all_sides, cross, ends, sides, unit
from .offset import mitre

PLAY = 0.004  # how far things may overlap and still count as touching


def joined(places: list[list[complex]], barriers: list[Loop], radius: float) -> bool:
    """Whether a disc, on the left of the barriers, can visit a point of every place."""
    bends = [
        corner + radius * mitre(unit(corner - start), unit(end - corner))
        for loop in barriers
        for start, (corner, end) in zip(loop[-1:] + loop, sides(loop), strict=False)
        if cross(corner - start, end - corner) < 0
    ]
    points = np.array([point for place in places for point in place] + bends, complex)
    reach = _clear_ways(points, all_sides(barriers), radius - 2 * PLAY)
    for _ in range(len(points).bit_length()):
        reach = reach @ reach
    members = np.split(reach, np.cumsum([len(place) for place in places]))[:-1]
    return bool(np.all([rows.any(0) for rows in members], axis=0).any())


def _clear_ways(points: np.ndarray, barriers: list[Segment], radius: float) -> np.ndarray:
    """[point, point]: whether the straight way between them keeps clear."""
    start, end = ends(barriers)
    local = (points[:, None] - start) / (end - start)  # [point, barrier], in the barrier's frame
    free = (np.abs((local - local.real.clip(0, 1)) * (end - start)) >= radius).all(1)
    way = (points - points[:, None] + 1e-12)[..., None]
    first, second = ((corner - points[:, None])[:, None] / way for corner in (start, end))  # in each way's frame
    grazes = np.abs((first - first.real.clip(0, 1)) * way) < radius
    crosses = (first.imag * second.imag < 0) & (local.imag * local.imag[:, None] < 0)
    return ~(grazes | crosses).any(2) & free & free[:, None]


def blocked_shifts(box: Segment, barriers: list[Segment]) -> list[tuple[float, float]]:
    """The ranges of moves along x that put a box, given by its low and high corners, across a barrier."""
    low, high = box[0] + complex(PLAY, PLAY), box[1] - complex(PLAY, PLAY)
    ranges = []
    for start, end in barriers:
        if max(start.imag, end.imag) > low.imag and min(start.imag, end.imag) < high.imag:
            xs = [start.real, end.real]
            if climb := (end - start).imag:
                heights = (min(max(point.imag, low.imag), high.imag) for point in (start, end))
                xs = [start.real + (end - start).real * (y - start.imag) / climb for y in heights]
            ranges.append((min(xs) - high.real, max(xs) - low.real))
    return ranges


def gaps(ranges: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """What lies between the ranges, less the play."""
    found, reached = [], -math.inf
    for low, high in sorted(ranges):
        if -math.inf < reached < low:
            middle = (reached + low) / 2
            found.append((min(reached + PLAY, middle), max(low - PLAY, middle)))
        reached = max(reached, high)
    return found
