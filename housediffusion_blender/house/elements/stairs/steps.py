"""A stair's flights and landings, and the ramps that stand in for them in collisions."""

from ....plan.stairs.forms import SPIRAL, WAIST, Stair, Stretch
from ...geometry.shape import Face, Point3, Shape
from .spiral import spiral_steps
from .styled import OPEN_KINDS, add_joinery

_LEFT, _RIGHT = 1, -1

_ProfilePoint = tuple[int, float]  # of a flight seen from the side: how many runs along it, and how high


def steps(stair: Stair, height: float, kind: str = "plain") -> Shape:
    """A stair that climbs so high, of one of the styles' kinds."""
    if stair.form == SPIRAL:
        return spiral_steps(stair, height)
    shape = Shape()
    rise = height / stair.risers
    for stretch, level in stair.levels(rise):
        if stretch.treads:
            _add_flight(shape, stretch, level, rise, kind)
        else:
            add_landing(shape, stretch, level, rise)
    return shape


def add_landing(shape: Shape, landing: Stretch, level: float, rise: float) -> None:
    """Thick enough to be the last riser of the flight that comes up to it."""
    underside = level - rise - WAIST
    shape.walls([landing.base[::-1]], underside, level, "stair")
    shape.level([landing.base], level, "tread")
    shape.level([landing.base], underside, "stair", up=False)
    shape.solid([landing.base], underside, level)


def _add_flight(shape: Shape, flight: Stretch, level: float, rise: float, kind: str) -> None:
    """The last riser is the edge of the landing or of the floor above."""
    count = flight.treads
    run = flight.length / count

    def corner(step: int) -> _ProfilePoint:
        return step, level + step * rise

    def nosing(step: int) -> _ProfilePoint:
        return step, level + (step + 1) * rise

    def soffit(step: int) -> _ProfilePoint:
        return step, level + step * rise - WAIST

    def on_side(point: _ProfilePoint, side: int) -> Point3:
        runs, height = point
        in_plan = flight.start + flight.direction * complex(runs * run, side * flight.width / 2)
        return in_plan.real, in_plan.imag, height

    def across(first: _ProfilePoint, second: _ProfilePoint) -> Face:
        return [on_side(first, _LEFT), on_side(first, _RIGHT), on_side(second, _RIGHT), on_side(second, _LEFT)]

    shape.hulls.append((across(nosing(-1), nosing(count)), across(soffit(-1), soffit(count))))  # a ramp
    add_joinery(shape, flight, level, rise, kind)
    if kind in OPEN_KINDS:
        return
    for step in range(count):
        shape.sheet([across(corner(step), nosing(step))], "stair")
        if kind == "plain":  # the others' treads are boards
            shape.sheet([across(nosing(step), corner(step + 1))], "tread")
    shape.sheet([across(corner(count), soffit(count))], "stair")
    shape.sheet([across(soffit(step + 1), soffit(step)) for step in range(count)], "stair")
    flanks = [(nosing(step), corner(step + 1), soffit(step + 1), soffit(step)) for step in range(count)]
    shape.sheet([[on_side(point, _LEFT) for point in flank] for flank in flanks], "stair")
    shape.sheet([[on_side(point, _RIGHT) for point in reversed(flank)] for flank in flanks], "stair")
