"""The ground that one building covers, and the ground that is taken already."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..plan.geometry.loops import Loop, Segment, area, bounds, cross, dot, share_area, sides, unit

PARTY_GAP = 0.6  # a wall that has a neighbour's within this distance gets no windows
SHORTEST_PARTY_WALL = 0.5
OVERLAP = 0.15  # traced footprints that touch reach into each other by less
_PARALLEL = -0.97  # the cosine between two walls that face each other
_CELL = 20.0


@dataclass
class Plot:
    """Its loops and segments lie in the world."""

    outline: Loop  # counter-clockwise, round the outer faces of the walls
    front: Segment  # the wall on the street; it runs east in the building's own frame
    height: float = 0.0  # of the ground, where no mesh gives it
    seed: int = 0
    kind: str = ""  # that it was sized for
    storeys: int | None = None  # that it asks for
    to_road: float = 0.0  # from its front to the middle of the road, if it lies along one
    party_walls: list[Segment] = field(default_factory=list)
    problem: str = ""  # why it can have no building

    @property
    def origin(self) -> complex:
        return sum(self.front) / 2

    @property
    def east(self) -> complex:
        return unit(self.front[1] - self.front[0])

    def local(self, points: Loop | Segment) -> Loop:
        """Points in the building's own frame, in which the street lies to the south."""
        return [(point - self.origin) / self.east for point in points]


class Land:
    """Loops that nothing else may cover. Finding those near a place takes no longer when there are many."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[Loop]] = defaultdict(list)

    def take(self, loop: Loop) -> None:
        for cell in _cells_under(loop, 0):
            self._cells[cell].append(loop)

    def near(self, loop: Loop, reach: float = 0.0) -> list[Loop]:
        """At least those that come within a reach of a loop."""
        found = {id(other): other for cell in _cells_under(loop, reach) for other in self._cells.get(cell, ())}
        return [other for other in found.values() if other is not loop]

    def is_free(self, loop: Loop) -> bool:
        return not any(share_area(loop, other, OVERLAP) for other in self.near(loop))

    def party_walls(self, loop: Loop) -> list[Segment]:
        """The stretches of a loop's sides that other loops stand against."""
        walls = [wall for other in self.near(loop, PARTY_GAP) for wall in sides(other)]
        return [shared for side in sides(loop) for wall in walls if (shared := _shared(side, wall))]


def rectangle(origin: complex, east: complex, width: float, depth: float, margin: float = 0.0) -> Loop:
    """From its south-west corner, counter-clockwise, and larger by a margin all round."""
    xs, ys = (-margin, width + margin), (-margin, depth + margin)
    return [origin + east * complex(xs[x], ys[y]) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]


def counter_clockwise(loop: Loop) -> Loop:
    return loop if area(loop) > 0 else loop[::-1]


def _cells_under(loop: Loop, reach: float) -> Iterator[tuple[int, int]]:
    low, high = bounds(loop)
    for x in range(math.floor((low.real - reach) / _CELL), math.floor((high.real + reach) / _CELL) + 1):
        for y in range(math.floor((low.imag - reach) / _CELL), math.floor((high.imag + reach) / _CELL) + 1):
            yield x, y


def _shared(side: Segment, wall: Segment) -> Segment | None:
    start, end = side
    along = unit(end - start)
    if dot(along, unit(wall[1] - wall[0])) > _PARALLEL:
        return None
    first, last = max(dot(wall[1] - start, along), 0), min(dot(wall[0] - start, along), abs(end - start))
    stretch = start + first * along, start + last * along
    gaps = [abs(cross(unit(wall[1] - wall[0]), point - wall[0])) for point in stretch]
    return stretch if last - first >= SHORTEST_PARTY_WALL and max(gaps) <= PARTY_GAP else None
