"""A stair in plan: flights and a landing, in a straight line, an L or a U."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ..geometry.loops import Loop, Segment, all_sides, simplified
from ..geometry.network import chains, trace, unpaired

_WELD = 1e-6


@dataclass(frozen=True)
class Stretch:
    """A rectangle, walked from the middle of one side: a flight if it has treads, else level."""

    start: complex
    direction: complex
    length: float
    width: float
    treads: int = 0

    @property
    def end(self) -> complex:
        return self.start + self.length * self.direction

    @property
    def middle(self) -> complex:
        return (self.start + self.end) / 2

    @property
    def base(self) -> Loop:
        """Counter-clockwise, from the start of the right side."""
        left = 0.5j * self.width * self.direction
        return [self.start - left, self.end - left, self.end + left, self.start + left]


@dataclass(frozen=True)
class Stair:
    form: str
    stretches: list[Stretch]
    clearance: float  # the width of the way to it, and the depth of the free floor at its ends

    @property
    def foot(self) -> Stretch:
        """The free floor before the first step."""
        first = self.stretches[0]
        return Stretch(first.start - self.clearance * first.direction, first.direction, self.clearance, first.width)

    @property
    def head(self) -> Stretch:
        last = self.stretches[-1]
        return Stretch(last.end, last.direction, self.clearance, last.width)

    @property
    def risers(self) -> int:
        return sum(stretch.treads + 1 for stretch in self.stretches if stretch.treads)

    @property
    def run(self) -> float:
        return self.stretches[0].length / self.stretches[0].treads

    @cached_property
    def edges(self) -> list[Segment]:
        """Counter-clockwise around it, split wherever one stretch gives way to another."""
        found = chains(all_sides(stretch.base for stretch in self.stretches), _WELD)
        return unpaired([edge for chain in found for edge in pairwise(chain)])

    @cached_property
    def outline(self) -> Loop:
        return simplified(trace(self.edges)[0], _WELD)

    def placed(self, origin: complex, x_axis: complex, y_axis: complex) -> "Stair":
        def turned(vector: complex) -> complex:
            return vector.real * x_axis + vector.imag * y_axis

        stretches = [replace(s, start=origin + turned(s.start), direction=turned(s.direction)) for s in self.stretches]
        return Stair(self.form, stretches, self.clearance)


def forms(risers: int, run: float, clearance: float, width: float, spans: list[float]) -> Iterator[Stair]:
    """Stairs that climb along x with their right side on y = 0, best first. They fill one of the spans if they can."""

    def flight(start: complex, direction: complex, count: int, wide: float) -> Stretch:
        return Stretch(start, direction, (count - 1) * run, wide, count - 1)

    def widths(abreast: int) -> list[float]:
        filling = [span / abreast for span in spans if clearance <= span / abreast <= 1.6 * width]
        return list(dict.fromkeys([*filling, width, clearance]))

    for wide in widths(2):
        up = flight(0.5j * wide, 1, risers // 2, wide)
        back = flight(up.end + 1j * wide, -1, risers // 2, wide)
        for depth in dict.fromkeys((min(wide, width), (min(wide, width) + clearance) / 2, clearance)):
            yield Stair("U", [up, Stretch(up.end + 0.5j * wide, 1, depth, 2 * wide), back], clearance)
    for wide in widths(1):
        yield Stair("straight", [flight(0.5j * wide, 1, risers, wide)], clearance)
        for before in (risers // 2, 2 * risers // 3, risers // 3, risers - 3, 3):
            up = flight(0.5j * wide, 1, before, wide)
            across = flight(up.end + (0.5 + 0.5j) * wide, 1j, risers - before, wide)
            yield Stair("L", [up, Stretch(up.end, 1, wide, wide), across], clearance)
