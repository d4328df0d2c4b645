"""Closed loops of points in the plane. A loop's region lies on its left.

A point or a vector is a complex number, x + yj. So `abs` is its length, and `1j * direction` points to its left.
"""

from collections.abc import Iterable, Iterator

Loop = list[complex]
Segment = tuple[complex, complex]

_TOUCHING = 1e-12
_LEAST_TURN = 1e-7


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def cross(a: complex, b: complex) -> float:
    """Positive where b points to the left of a."""
    return a.real * b.imag - a.imag * b.real


def unit(vector: complex) -> complex:
    """Its direction. To multiply by it turns by its angle, and to divide by it turns back."""
    return vector / abs(vector)


def midpoint(start: complex, end: complex) -> complex:
    return (start + end) / 2


def sides(loop: Loop) -> list[Segment]:
    """From each point to the next, and from the last to the first."""
    return list(zip(loop, loop[1:] + loop[:1], strict=True))


def corners(loop: Loop) -> Iterator[tuple[complex, complex, complex]]:
    """Each point between the one before it and the one after it."""
    return zip(loop[-1:] + loop[:-1], loop, loop[1:] + loop[:1], strict=True)


def all_sides(loops: Iterable[Loop]) -> list[Segment]:
    return [side for loop in loops for side in sides(loop)]


def reversed_loops(loops: list[Loop]) -> list[Loop]:
    """The loops around everything but their region."""
    return [loop[::-1] for loop in loops]


def area(loop: Loop) -> float:
    """Negative for a clockwise loop."""
    return sum(cross(a, b) for a, b in sides(loop)) / 2


def perimeter(loop: Loop) -> float:
    return sum(abs(end - start) for start, end in sides(loop))


def bounds(points: list[complex]) -> Segment:
    """The low and the high corner of the box around some points."""
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def in_box(point: complex, box: Segment, margin: float) -> bool:
    """Whether a point lies within a margin of the box with these low and high corners."""
    low, high = box
    return low.real - margin < point.real < high.real + margin and low.imag - margin < point.imag < high.imag + margin


def nearest(point: complex, start: complex, end: complex) -> complex:
    """The point of a segment that is nearest to another."""
    share = ((point - start) / (end - start)).real if start != end else 0.0
    if share <= 0:
        return start
    return end if share >= 1 else start + share * (end - start)


def distance(point: complex, start: complex, end: complex) -> float:
    """From a point to a segment."""
    return abs(nearest(point, start, end) - point)


def contains(boundary: list[Segment], point: complex) -> bool:
    """Whether a point lies inside the loops with these sides."""
    x, y = point.real, point.imag
    inside = False
    for a, b in boundary:
        if (a.imag > y) != (b.imag > y) and x < a.real + (y - a.imag) * (b.real - a.real) / (b.imag - a.imag):
            inside = not inside
    return inside


def is_convex(loop: Loop) -> bool:
    """Whether the loop turns left at every point."""
    return all(cross(point - before, after - point) > _LEAST_TURN for before, point, after in corners(loop))


def simplified(loop: Loop, tolerance: float) -> Loop:
    """The loop without repeated points and points on a straight stretch."""
    kept = list(loop)
    for index in reversed(range(len(kept))):
        if len(kept) > 2 and distance(kept[index], kept[index - 1], kept[(index + 1) % len(kept)]) <= tolerance:
            del kept[index]
    return kept


def is_simple(loops: list[Loop], clearance: float = 1e-3) -> bool:
    """Whether no side crosses another, and each point keeps clear of every side but its own two."""
    if len(loops) == 1 and len(loops[0]) <= 4 and is_convex(loops[0]):
        return True
    boundary = all_sides(loops)
    if any(start == end for start, end in boundary):
        return False
    following = following_numbers(loops)
    for first, second in _close_pairs(boundary, clearance):
        if crosses(*boundary[first], *boundary[second]):
            return False
        for side, corner in ((first, second), (second, first)):
            if following[side] != corner and distance(boundary[corner][0], *boundary[side]) < clearance:
                return False
    return True


def _close_pairs(segments: list[Segment], margin: float) -> Iterator[tuple[int, int]]:
    """The numbers of segments whose boxes come within a margin of each other, found by a sweep along x."""
    boxes = sorted(
        (min(a.real, b.real), max(a.real, b.real) + margin, min(a.imag, b.imag), max(a.imag, b.imag) + margin, number)
        for number, (a, b) in enumerate(segments)
    )
    for place, (_, right, low, high, number) in enumerate(boxes):
        for other_left, _, other_low, other_high, other in boxes[place + 1 :]:
            if other_left > right:
                break
            if other_low <= high and low <= other_high:
                yield number, other


def following_numbers(loops: list[Loop]) -> list[int]:
    """For each point of some loops, counted right through, the number of the next one in its loop."""
    following: list[int] = []
    for loop in loops:
        first = len(following)
        following += [first + (index + 1) % len(loop) for index in range(len(loop))]
    return following


def crosses(start: complex, end: complex, other_start: complex, other_end: complex) -> bool:
    """Whether two segments pass through each other, and do not merely touch."""
    return _straddle(other_start, other_end, start, end) and _straddle(start, end, other_start, other_end)


def _straddle(first: complex, second: complex, start: complex, end: complex) -> bool:
    """Whether two points lie on opposite sides of a segment's line."""
    run = end - start
    return ((first - start) / run).imag * ((second - start) / run).imag < -_TOUCHING


def overlap(first: Loop, second: Loop) -> bool:
    """Whether two convex counter-clockwise loops share any area."""
    return not any(
        all(cross(end - start, point - start) <= 0 for point in other)
        for loop, other in ((first, second), (second, first))
        for start, end in sides(loop)
    )


def share_area(first: Loop, second: Loop, margin: float) -> bool:
    """Whether two counter-clockwise loops, convex or not, reach into each other by more than a margin."""
    (low, high), (other_low, other_high) = bounds(first), bounds(second)
    common_width = min(high.real, other_high.real) - max(low.real, other_low.real)
    common_depth = min(high.imag, other_high.imag) - max(low.imag, other_low.imag)
    if min(common_width, common_depth) <= margin:
        return False
    return _reaches_into(first, sides(second), margin) or _reaches_into(second, sides(first), margin)


def _reaches_into(loop: Loop, boundary: list[Segment], margin: float) -> bool:
    """Whether a line that runs a margin inside a side of a loop lies within a boundary, or crosses it."""
    for start, end in sides(loop):
        along = margin * unit(end - start)
        inner = start + (1 + 1j) * along, end + (-1 + 1j) * along
        if contains(boundary, midpoint(*inner)) or any(crosses(*inner, *side) for side in boundary):
            return True
    return False
