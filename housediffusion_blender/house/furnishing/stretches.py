"""The stretches of a room's walls that a prop could stand against."""

import cmath
import math
from typing import NamedTuple

from ...plan.geometry.clearance import blocked_shifts
from ...plan.geometry.loops import Loop, Segment, distance, sides, unit
from .zones import BODY, PANE, WALL, Zone

OFF_THE_WALL = 0.03  # from a wall's face to a prop, which leaves room for skirting
FRONT_HEIGHTS = (0.1, 1.0)  # between these, the floor before a prop must be empty

_SHORTEST = 0.2
_HAIR = 4e-3
_LONG_ENOUGH = 2.4  # a curved wall's short sides are also taken together, up to this length
_GENTLE = math.radians(35)  # the sharpest bend in a curve
_DEEPEST_BOW = 0.09


class Stretch(NamedTuple):
    """Measured along its wall. It knows the kind of zone that ends it on each side."""

    start: float
    end: float
    before: str
    after: str


class Wall:
    """A line that props stand against, with the room's zones as they lie along it and out from it."""

    def __init__(self, start: complex, end: complex, is_flat: bool = True) -> None:
        self.along = unit(end - start)
        self.facing = 1j * self.along
        self.origin = start + self.facing * OFF_THE_WALL
        self.length = abs(end - start)
        self.is_flat = is_flat  # or else it is a chord of a curve, on which nothing can hang
        self._is_level = min(abs(self.along.real), abs(self.along.imag)) * self.length < _HAIR
        self._seen: list[tuple[float, float, float, float, Zone, list[Segment] | None]] = []
        self._numbers: list[int] = []
        self._count = 0

    def at(self, length: float, depth: float) -> complex:
        return self.origin + self.along * complex(length, depth)

    def length_to(self, point: complex) -> float:
        return ((point - self.origin) / self.along).real

    def forget(self, count: int) -> None:
        """Only so many zones are left."""
        while self._numbers and self._numbers[-1] >= count:
            self._numbers.pop()
            self._seen.pop()
        self._count = min(self._count, count)

    def panes(self) -> list[tuple[float, float, float]]:
        """Where each of its windows starts and ends, and its sill. `stretches` must have been asked first."""
        seen = self._seen
        return [(start, end, zone.low) for start, end, near, _, zone, _ in seen if zone.layer == PANE and near < 0]

    def stretches(
        self, zones: list[Zone], width: float, depth: float, front: float, heights: tuple[float, float], layers: int
    ) -> list[Stretch]:
        """Those that hold a prop of this size which overlaps nothing in these layers, with free floor before it."""
        if self.length < width:
            return []
        self._see(zones)
        low, high = heights
        blocked = []
        for start, end, near, far, zone, edges in self._seen:
            if near >= depth + front - _HAIR:
                continue
            if front and zone.layer & (WALL | BODY) and zone.low < FRONT_HEIGHTS[1] and far > depth:
                reach = depth + front
            elif near < depth - _HAIR and zone.layer & layers and zone.low < high and zone.high > low:
                reach = depth
            else:
                continue
            if edges and (shifts := blocked_shifts((0j, 1j * reach), edges)):
                start, end = min(shift[0] for shift in shifts) - _HAIR, max(shift[1] for shift in shifts) + _HAIR
            if zone.layer == WALL:
                start, end = start - OFF_THE_WALL, end + OFF_THE_WALL
            blocked.append((start, end, zone.kind if near < depth - _HAIR else ""))
        found, reached, before = [], 0.0, "corner"
        for start, end, kind in [*sorted(blocked), (self.length, math.inf, "corner")]:
            if min(start, self.length) - reached >= width - _HAIR / 2:
                found.append(Stretch(reached, min(start, self.length), before, kind))
            if end > reached:
                reached, before = end, kind
        return found

    def _see(self, zones: list[Zone]) -> None:
        for number in range(self._count, len(zones)):
            zone = zones[number]
            edges = None
            if zone.is_box and self._is_level:
                first = (zone.corners[0] - self.origin) / self.along
                third = (zone.corners[2] - self.origin) / self.along
                start, end = (first.real, third.real) if first.real < third.real else (third.real, first.real)
                near, far = (first.imag, third.imag) if first.imag < third.imag else (third.imag, first.imag)
            else:
                points = [(corner - self.origin) / self.along for corner in zone.corners]
                xs, ys = [point.real for point in points], [point.imag for point in points]
                start, end, near, far, edges = min(xs), max(xs), min(ys), max(ys), sides(points)
            if far > _HAIR and end > -OFF_THE_WALL and start < self.length + OFF_THE_WALL:
                self._seen.append((start, end, near, far, zone, edges))
                self._numbers.append(number)
        self._count = len(zones)


def walls_around(outline: Loop) -> list[Wall]:
    """One for each side that is worth having, and chords of the curves."""
    walls = [Wall(start, end) for start, end in sides(outline) if abs(end - start) > _SHORTEST]
    for index, start in enumerate(outline):
        following = outline[index + 1 :] + outline[:index]
        passed: list[complex] = []
        for before, point, after in zip([start, *following], following, following[1:], strict=False):
            passed.append(point)
            bends_gently = 0 < cmath.phase((after - point) / (point - before)) < _GENTLE
            is_near = all(distance(each, start, after) < _DEEPEST_BOW for each in passed)
            if abs(point - start) > _LONG_ENOUGH or not (bends_gently and is_near):
                break
            walls.append(Wall(start, after, is_flat=False))
    return walls
