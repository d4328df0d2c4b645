"""A stair in plan: flights and a landing, in a straight line, an L or a U; or a spiral."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..geometry.loops import Loop, Segment, sides, unit

STRAIGHT, L_SHAPED, U_SHAPED, SPIRAL = "straight", "l", "u", "spiral"
FORMS = {STRAIGHT: "straight stair", L_SHAPED: "L-shaped stair", U_SHAPED: "U-shaped stair", SPIRAL: "spiral stair"}

SPIRAL_TURN = 1.5 * math.pi  # from floor to floor. The last quarter of the circle is its landing on both
_WALKING_LINE = 0.62  # of a spiral's radius: where the depth of its steps is measured
_USUAL_RADIUS = 1.45  # times the width of a flight, which leaves about that much of its steps gentle
_NEWEL = 0.3  # the part of a spiral's radius that is too steep to tread on

WAIST = 0.14  # the thickness of a flight under its steps' inner corners

_MOST_GROWTH = 1.6  # how much wider than asked a flight may get to fill its room
# No flight grows wider than this. Recast takes one that is nearly as wide as its room for part of the floor, and that
# region, which then overlaps itself, drops out of the navigation mesh.
_WIDEST_GROWN = 1.6
_SHORTEST_FLIGHT = 3  # risers
_SECOND_RAILING = 0.1  # the width that it takes from a flight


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
        left, end = 0.5j * self.width * self.direction, self.end
        return [self.start - left, end - left, end + left, self.start + left]

    @property
    def near_side(self) -> Segment:
        """The side that one steps onto it by."""
        return sides(self.base)[3]

    @property
    def far_side(self) -> Segment:
        return sides(self.base)[1]

    @property
    def risers(self) -> int:
        """The last one is the edge of the landing or of the floor above."""
        return self.treads + 1 if self.treads else 0

    def placed(self, origin: complex, x_axis: complex, y_axis: complex) -> "Stretch":
        """Moved into a frame, which may be a mirrored one."""

        def turned(vector: complex) -> complex:
            return vector.real * x_axis + vector.imag * y_axis

        return Stretch(origin + turned(self.start), turned(self.direction), self.length, self.width, self.treads)

    def grown(self, margin: float) -> "Stretch":
        """Larger on every side."""
        return Stretch(
            self.start - margin * self.direction, self.direction, self.length + 2 * margin, self.width + 2 * margin
        )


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
        """The free floor after the last step."""
        last = self.stretches[-1]
        return Stretch(last.end, last.direction, self.clearance, last.width)

    @property
    def risers(self) -> int:
        return sum(stretch.risers for stretch in self.stretches)

    @property
    def run(self) -> float:
        """The depth of its shallowest step."""
        if self.form == SPIRAL:
            return _WALKING_LINE * self.stretches[0].width * SPIRAL_TURN / (self.risers - 1)
        return min(stretch.length / stretch.treads for stretch in self.stretches if stretch.treads)

    @property
    def axis(self) -> complex:
        """The point that a spiral winds about."""
        first, second, _ = self.stretches
        return first.start + second.direction * first.width / 2

    def levels(self, rise: float) -> Iterator[tuple[Stretch, float]]:
        """Each stretch with the height at which it starts."""
        level = 0.0
        for stretch in self.stretches:
            yield stretch, level
            level += rise * stretch.risers

    def placed(self, origin: complex, x_axis: complex, y_axis: complex) -> "Stair":
        """Moved into a frame, which may be a mirrored one."""
        return Stair(self.form, [one.placed(origin, x_axis, y_axis) for one in self.stretches], self.clearance)

    def scaled(self, factor: float, risers: int) -> "Stair":
        """On the same floor in a scaled plan, with another number of risers shared among its flights."""
        stretches = []
        climbed = given = 0
        for one in self.stretches:
            climbed += one.risers
            own = round(risers * climbed / self.risers) - given
            given += own
            resized = replace(one, start=one.start * factor, length=one.length * factor, width=one.width * factor)
            stretches.append(replace(resized, treads=max(own - 1, 1)) if one.treads else resized)
        return Stair(self.form, stretches, self.clearance * factor)


@dataclass(frozen=True)
class StairSize:
    """What a stair is asked to measure."""

    risers: int
    run: float
    clearance: float  # also the least width of a flight
    width: float  # of a flight, where there is room
    form: str | None = None  # the designer's choice. Without one it is a U, a straight flight or an L


def apron(door: Segment, depth: float) -> Loop:
    """The floor in front of a door, on its left."""
    start, end = door
    inwards = 1j * depth * unit(end - start)
    return [start, end, end + inwards, start + inwards]


def run_at(slope: float, rise: float) -> float:
    """The depth of a step on a slope given in degrees."""
    return rise / math.tan(math.radians(slope))


def forms(size: StairSize, spans: list[float]) -> Iterator[Stair]:
    """Stairs that climb along x with their right side on y = 0, best first. They fill one of the spans if they can."""
    if size.form == SPIRAL:
        return _spirals(size, spans)
    return (stair for stair in _with_flights(size, spans) if size.form in (None, stair.form))


def widest_flight(width: float) -> float:
    """What a flight that is asked to be so wide may grow to."""
    return max(min(_MOST_GROWTH * width, _WIDEST_GROWN), width)


def spiral_radius(size: StairSize) -> float:
    """The least that gives a spiral its run and its clearance."""
    return max(size.run * (size.risers - 1) / SPIRAL_TURN / _WALKING_LINE, size.clearance + _NEWEL)


def _spirals(size: StairSize, spans: list[float]) -> Iterator[Stair]:
    """Each stands in three quarters of a square, which are its stretches. It may leave any corner free."""
    least = spiral_radius(size)
    usual = max(least, _USUAL_RADIUS * size.width)
    filling = [span / 2 for span in spans if least <= span / 2 <= _MOST_GROWTH * usual]
    third = size.risers // 3
    risers = (third, size.risers - 2 * third, third)
    for radius in dict.fromkeys([*filling, usual, least]):
        courses = ((-0.5j * radius, 1), (0.5 * radius, 1j), ((-0.5 + 1j) * radius, -1j))  # about its axis
        quarters = [Stretch(*course, radius, radius, own - 1) for course, own in zip(courses, risers, strict=True)]
        for turn in (1, -1j):
            yield Stair(SPIRAL, quarters, size.clearance).placed(1j * radius, turn, 1j * turn)


def _with_flights(size: StairSize, spans: list[float]) -> Iterator[Stair]:
    for width in _widths(size, spans, abreast=2):
        deepest = min(width, size.width)
        for depth in dict.fromkeys((deepest, (deepest + size.clearance) / 2, size.clearance)):
            yield u_stair(size, width, depth)
    total = size.risers
    for width in _widths(size, spans, abreast=1):
        yield straight_stair(size, width)
        for before in (total // 2, 2 * total // 3, total // 3, total - _SHORTEST_FLIGHT, _SHORTEST_FLIGHT):
            yield _l_stair(size, width, before)


def _widths(size: StairSize, spans: list[float], abreast: int) -> list[float]:
    """Of a flight, best first. One of the least width loses too much of it if it has a railing on each side."""
    railed = min(size.clearance + _SECOND_RAILING, size.width)
    widest = widest_flight(size.width)
    filling = [span / abreast for span in spans if size.clearance <= span / abreast <= widest]
    return list(dict.fromkeys([*filling, size.width, railed, size.clearance]))


def _flight(size: StairSize, start: complex, direction: complex, risers: int, width: float) -> Stretch:
    return Stretch(start, direction, (risers - 1) * size.run, width, risers - 1)


def straight_stair(size: StairSize, width: float) -> Stair:
    """Along x, with its right side on y = 0."""
    return Stair(STRAIGHT, [_flight(size, 0.5j * width, 1, size.risers, width)], size.clearance)


def u_stair(size: StairSize, width: float, landing_depth: float) -> Stair:
    """Along x with its right side on y = 0, and back beside that."""
    up = _flight(size, 0.5j * width, 1, size.risers // 2, width)
    landing = Stretch(up.end + 0.5j * width, 1, landing_depth, 2 * width)
    back = _flight(size, up.end + 1j * width, -1, size.risers // 2, width)
    return Stair(U_SHAPED, [up, landing, back], size.clearance)


def _l_stair(size: StairSize, width: float, risers_before: int) -> Stair:
    up = _flight(size, 0.5j * width, 1, risers_before, width)
    landing = Stretch(up.end, 1, width, width)
    across = _flight(size, up.end + (0.5 + 0.5j) * width, 1j, size.risers - risers_before, width)
    return Stair(L_SHAPED, [up, landing, across], size.clearance)
