"""Closed loops of points in the plane. A point is a complex number; a loop's region lies on its left."""

from collections.abc import Iterable

import numpy as np

Loop = list[complex]
Segment = tuple[complex, complex]


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def unit(vector: complex) -> complex:
    return vector / abs(vector)


def sides(loop: Loop) -> list[Segment]:
    return list(zip(loop, loop[1:] + loop[:1], strict=True))


def all_sides(loops: Iterable[Loop]) -> list[Segment]:
    return [side for loop in loops for side in sides(loop)]


def reversed_loops(loops: list[Loop]) -> list[Loop]:
    """The loops around everything but their region."""
    return [loop[::-1] for loop in loops]


def area(loop: Loop) -> float:
    return sum(cross(a, b) for a, b in sides(loop)) / 2


def bounds(points: list[complex]) -> Segment:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def nearest(point: complex, start: complex, end: complex) -> complex:
    """The point of a segment that is nearest to another."""
    share = ((point - start) / (end - start)).real if start != end else 0.0
    return start if share <= 0 else end if share >= 1 else start + share * (end - start)


def distance(point: complex, start: complex, end: complex) -> float:
    """From a point to a segment."""
    return abs(nearest(point, start, end) - point)


def contains(boundary: list[Segment], point: complex) -> bool:
    x, y = point.real, point.imag
    inside = False
    for a, b in boundary:
        if (a.imag > y) != (b.imag > y) and x < a.real + (y - a.imag) * (b.real - a.real) / (b.imag - a.imag):
            inside = not inside
    return inside


def is_convex(loop: Loop) -> bool:
    """Whether the loop turns left at every point."""
    return all(cross(b - a, c - b) > 1e-7 for a, (b, c) in zip(loop[-1:] + loop, sides(loop), strict=False))


def simplified(loop: Loop, tolerance: float) -> Loop:
    """The loop without repeated points and points on a straight stretch."""
    kept = list(loop)
    for index in reversed(range(len(kept))):
        if len(kept) > 2 and distance(kept[index], kept[index - 1], kept[(index + 1) % len(kept)]) <= tolerance:
            del kept[index]
    return kept


def ends(segments: list[Segment]) -> tuple[np.ndarray, np.ndarray]:
    starts, stops = np.array(segments, complex).reshape(-1, 2).T
    return starts, stops


def is_simple(loops: list[Loop], clearance: float = 1e-3) -> bool:
    """Whether no side crosses another, and each point keeps clear of every side but its own two."""
    if len(loops) == 1 and len(loops[0]) <= 4 and is_convex(loops[0]):
        return True
    start, end = ends(all_sides(loops))
    run = (end - start)[:, None]
    if not run.all():
        return False
    first, second = (start - start[:, None]) / run, (end - start[:, None]) / run  # in each side's own frame
    near = np.abs((first - first.real.clip(0, 1)) * run) < clearance
    straddles = first.imag * second.imag < -1e-12
    return bool(near.sum() == 2 * len(start) and not (straddles & straddles.T).any())


def overlap(first: Loop, second: Loop) -> bool:
    """Whether two convex counter-clockwise loops share any area."""
    return not any(
        all(cross(end - start, point - start) <= 0 for point in other)
        for loop, other in ((first, second), (second, first))
        for start, end in sides(loop)
    )
