"""How a building meets sloping ground."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..catalog.settings import LIMITS
from ..plan.errors import HouseError
from ..plan.geometry.loops import Loop, bounds, contains, sides
from ..plan.geometry.offset import offset

SPACING = 1.5  # between the points at which the ground is measured
STEPS_REACH = 2.5  # from a wall, over which the steps from a door must find the ground
LEVEL = 0.02  # ground that rises by less needs no foundation
MOST_POINTS = 40  # each way

Heights = Callable[[complex], float | None]  # in the plan's metres, like the points; None off the ground's edge


class Footing(NamedTuple):
    top: float  # the highest ground under the building
    depth: float  # from there down to the lowest ground around it


def footing(outline: Loop, height_at: Heights, scale: float) -> Footing:
    """`scale` is the building's, and the depth is in true metres. Raises HouseError where none can stand."""
    under = [height_at(point) for point in (*_along(outline), *_within(outline))]
    if None in under:
        raise HouseError("It lies off the ground mesh.")
    (around,), _ = offset([outline[::-1]], STEPS_REACH / scale)
    heights = [height for height in under if height is not None]
    beside = [height for height in map(height_at, _along(around)) if height is not None]
    depth = scale * (max(heights) - min(*heights, *beside))
    if depth > LIMITS["foundation"][1]:
        raise HouseError(f"The ground falls by {depth:.1f} m there, which is too steep.")
    return Footing(max(heights), math.ceil(depth * 10) / 10 if depth > LEVEL else 0.0)


def _along(loop: Loop) -> Iterator[complex]:
    for start, end in sides(loop):
        steps = min(math.ceil(abs(end - start) / SPACING), MOST_POINTS)
        yield from (start + (end - start) * step / steps for step in range(steps))


def _within(loop: Loop) -> Iterator[complex]:
    low, high = bounds(loop)
    size, boundary = high - low, sides(loop)
    columns, rows = (min(math.ceil(length / SPACING), MOST_POINTS) for length in (size.real, size.imag))
    points = (
        low + complex(size.real * x / columns, size.imag * y / rows) for x in range(1, columns) for y in range(1, rows)
    )
    return (point for point in points if contains(boundary, point))
