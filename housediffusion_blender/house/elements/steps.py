"""A stair's steps, its ramps for collision, and the railings on it and around its well."""

from collections.abc import Callable, Iterator

from ...plan.geometry.loops import Segment, distance, dot, sides, unit
from ...plan.geometry.offset import mitre
from ...plan.stairs.forms import Stair, Stretch
from ..geometry.shape import Face, Point3, Shape
from ..model.stairs import Well
from ..model.storey import Ring
from . import strips

_WAIST = 0.14  # under the steps' inner corners
_INSET = 0.05  # from an edge to the middle of its railing
_PANEL = 0.08  # a blockout's railing
_NEAR = 0.01
_BESIDE_A_WALL = 0.15  # a gap that needs no railing

_Mark = tuple[int, float]


def steps(stair: Stair, height: float) -> Shape:
    shape, rise = Shape(), height / stair.risers
    for stretch, level in _climb(stair, rise):
        if stretch.treads:
            _add_flight(shape, stretch, level, rise)
        else:
            low = level - rise - _WAIST
            shape.walls([stretch.base[::-1]], low, level, "stair")
            shape.level([stretch.base], level, "tread")
            shape.level([stretch.base], low, "stair", up=False)
            shape.solid([stretch.base], low, level)
    return shape


def _climb(stair: Stair, rise: float) -> Iterator[tuple[Stretch, float]]:
    """Each stretch with the height at which it starts."""
    level = 0.0
    for stretch in stair.stretches:
        yield stretch, level
        level += rise * (stretch.treads + 1) * bool(stretch.treads)


def _add_flight(shape: Shape, flight: Stretch, level: float, rise: float) -> None:
    """The last riser is the edge of the landing or of the floor above."""
    run, count = flight.length / flight.treads, flight.treads

    # Points of the flight's profile: how many runs along it, and how high.
    def corner(step: int) -> _Mark:
        return step, level + step * rise

    def nosing(step: int) -> _Mark:
        return step, level + (step + 1) * rise

    def soffit(step: int) -> _Mark:
        return step, level + step * rise - _WAIST

    def on_side(mark: _Mark, side: int) -> Point3:
        """On the left (1) or the right (-1)."""
        point = flight.start + flight.direction * complex(mark[0] * run, side * flight.width / 2)
        return point.real, point.imag, mark[1]

    def across(first: _Mark, second: _Mark) -> Face:
        return [on_side(first, 1), on_side(first, -1), on_side(second, -1), on_side(second, 1)]

    for step in range(count):
        shape.sheet([across(corner(step), nosing(step))], "stair")
        shape.sheet([across(nosing(step), corner(step + 1))], "tread")
    shape.sheet([across(corner(count), soffit(count))], "stair")
    shape.sheet([across(soffit(step + 1), soffit(step)) for step in range(count)], "stair")
    flanks = [(nosing(step), corner(step + 1), soffit(step + 1), soffit(step)) for step in range(count)]
    for side in (1, -1):
        shape.sheet([[on_side(mark, side) for mark in flank[::side]] for flank in flanks], "stair")
    shape.hulls.append((across(nosing(-1), nosing(count)), across(soffit(-1), soffit(count))))


def add_stair_railings(shape: Shape, stair: Stair, ring: Ring, height: float, finished: bool) -> None:
    """On every side of the flights and the landing that has no wall beside it."""
    rise = height / stair.risers
    for stretch, level in _climb(stair, rise):
        if stretch.treads:
            ahead = _INSET * stretch.direction  # keeps its posts apart from the landing's
            right, _, left, _ = sides(stretch.base)
            edges = [(right[0] + ahead, right[1] - ahead), (left[0] - ahead, left[1] + ahead)]
        else:
            edges = [edge for edge in Well(stair).edges if _lies_on(edge, sides(stretch.base), _NEAR)]
        lines = _moved(_unwalled(edges, ring), _INSET)
        shape.add(_railing(lines, finished, -rise * bool(stretch.treads)), _nosing_line(stretch, level, rise))


def add_well_railing(shape: Shape, stair: Stair, ring: Ring, goes_on: bool, finished: bool) -> None:
    """Around the hole in a floor, but for where the stair arrives and, if it `goes_on`, where it leaves."""
    ways = [sides(stair.head.base)[3], *[sides(stair.foot.base)[1]] * goes_on]
    edges = [edge for edge in Well(stair).edges if not _lies_on(edge, ways, _NEAR)]
    shape.add(_railing(_moved(_unwalled(edges, ring), -_INSET), finished, 0.0), lambda _: 0.0)


def _nosing_line(stretch: Stretch, level: float, rise: float) -> Callable[[complex], float]:
    slope = rise * stretch.treads / stretch.length
    return lambda point: level + rise * bool(stretch.treads) + slope * dot(point - stretch.start, stretch.direction)


def _railing(lines: list[Segment], finished: bool, low: float) -> Shape:
    shape = Shape()
    if finished:
        strips.add_railings(shape, lines)
    else:
        strips.add_parapets(shape, lines, _PANEL, low)
    return shape


def _lies_on(edge: Segment, lines: list[Segment], reach: float) -> bool:
    return any(all(distance(point, *line) < reach for point in edge) for line in lines)


def _unwalled(edges: list[Segment], ring: Ring) -> list[Segment]:
    walls = [run for side in ring for run in side.solid_runs()]
    return [edge for edge in edges if not _lies_on(edge, walls, _BESIDE_A_WALL)]


def _moved(edges: list[Segment], depth: float) -> list[Segment]:
    """To their left, and still joined."""
    arriving = {end: unit(end - start) for start, end in edges}
    leaving = {start: unit(end - start) for start, end in edges}
    ways = {point: (arriving.get(point, way), leaving.get(point, way)) for point, way in (arriving | leaving).items()}
    return [(start + depth * mitre(*ways[start]), end + depth * mitre(*ways[end])) for start, end in edges]
