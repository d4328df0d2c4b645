"""The railings on a stair and around its well."""

from collections.abc import Callable

from ....plan.geometry.loops import Segment, distance, dot, sides, unit
from ....plan.geometry.offset import mitre
from ....plan.stairs.forms import Stair, Stretch
from ...geometry.shape import Shape
from ...model.stairs import Well
from ...model.walls import Ring, solid_runs
from ..railings import balustrade, parapet
from .steps import with_levels

_INSET = 0.05  # from an edge to the middle of its railing
_PANEL = 0.08  # the thickness of a blockout's railing
_SAME_LINE = 0.01
_BESIDE_A_WALL = 0.15  # a gap that needs no railing


def add_stair_railings(shape: Shape, stair: Stair, ring: Ring, height: float, finished: bool) -> None:
    """On every side of the flights and the landing that has no wall beside it."""
    rise = height / stair.risers
    for stretch, level in with_levels(stair, rise):
        if stretch.treads:
            edges = _flanks(stretch)
            first_rise = rise
        else:
            edges = [edge for edge in Well(stair).edges if _lies_on(edge, sides(stretch.base), _SAME_LINE)]
            first_rise = 0.0
        lines = _moved_left(_without_walls(edges, ring), _INSET)
        railing = _railing(lines, finished, low=-first_rise)
        shape.add(railing, lift=_pitch_line(stretch, level + first_rise, rise))


def add_well_railing(shape: Shape, stair: Stair, ring: Ring, finished: bool, goes_on: bool) -> None:
    """Around the hole in a floor, but for where the stair arrives and, if it `goes_on`, where it leaves."""
    ways = [stair.head.near_side]
    if goes_on:
        ways.append(stair.foot.far_side)
    edges = [edge for edge in Well(stair).edges if not _lies_on(edge, ways, _SAME_LINE)]
    lines = _moved_left(_without_walls(edges, ring), -_INSET)
    shape.add(_railing(lines, finished, low=0.0))


def _flanks(flight: Stretch) -> list[Segment]:
    """Its right and left sides, shortened so that their posts stand apart from the landing's."""
    right, _, left, _ = sides(flight.base)
    ahead = _INSET * flight.direction
    return [(right[0] + ahead, right[1] - ahead), (left[0] - ahead, left[1] + ahead)]


def _pitch_line(stretch: Stretch, start_height: float, rise: float) -> Callable[[complex], float]:
    """The height of the line through the steps' front edges, at any point."""
    slope = rise * stretch.treads / stretch.length
    return lambda point: start_height + slope * dot(point - stretch.start, stretch.direction)


def _railing(lines: list[Segment], finished: bool, low: float) -> Shape:
    return balustrade(lines) if finished else parapet(lines, _PANEL, low)


def _lies_on(edge: Segment, lines: list[Segment], reach: float) -> bool:
    return any(all(distance(point, *line) < reach for point in edge) for line in lines)


def _without_walls(edges: list[Segment], ring: Ring) -> list[Segment]:
    """The edges that have no wall beside them."""
    walls = solid_runs(ring)
    return [edge for edge in edges if not _lies_on(edge, walls, _BESIDE_A_WALL)]


def _moved_left(edges: list[Segment], depth: float) -> list[Segment]:
    """Edges that met still do."""
    arriving = {end: unit(end - start) for start, end in edges}
    leaving = {start: unit(end - start) for start, end in edges}
    moved = {}
    for point, direction in (arriving | leaving).items():
        moved[point] = point + depth * mitre(arriving.get(point, direction), leaving.get(point, direction))
    return [(moved[start], moved[end]) for start, end in edges]
