"""The railings on a stair and around its well."""

from collections.abc import Callable

from ....catalog.settings import FINISHED, Settings
from ....plan.geometry.loops import Segment, distance, dot, sides, unit
from ....plan.geometry.offset import mitre
from ....plan.stairs.forms import SPIRAL, Stair, Stretch
from ...geometry.shape import Shape
from ...model.stairs import Well
from ...model.walls import Ring, solid_runs
from ..railings import parapet, railing
from .spiral import Helix

_INSET = 0.05  # from an edge to the middle of its railing
_PANEL = 0.08  # the thickness of a blockout's railing, which stands clear of the steps' ends
_SAME_LINE = 0.01
_BESIDE_A_WALL = 0.15  # a gap that needs no railing


def add_stair_railings(
    shape: Shape, stair: Stair, walls: Ring, height: float, settings: Settings, indoors: bool = True
) -> None:
    """On every side of the flights and the landing that has no wall beside it, and all around a spiral."""
    rise = height / stair.risers
    if stair.form == SPIRAL:
        helix = Helix(stair, rise)
        shape.add(_railing(helix.rim(_INSET), settings, -rise, indoors), lift=helix.pitch_line())
        return
    for stretch, level in stair.levels(rise):
        if stretch.treads:
            edges = _flanks(stretch)
            first_rise = rise
        else:
            edges = [edge for edge in Well(stair).edges if lies_on(edge, sides(stretch.base))]
            first_rise = 0.0
        guard = _railing(_inset_edges(edges, walls), settings, -first_rise, indoors)
        shape.add(guard, lift=_pitch_line(stretch, level + first_rise, rise))


def add_well_railing(shape: Shape, stair: Stair, ring: Ring, settings: Settings, goes_on: bool) -> None:
    """Around the hole in a floor, but for where the stair arrives and, if it `goes_on`, where it leaves."""
    ways = [stair.head.near_side]
    if goes_on:
        ways.append(stair.foot.far_side)
    edges = [edge for edge in Well(stair).edges if not lies_on(edge, ways)]
    shape.add(
        railing(_moved_left(_beside_none(edges, solid_runs(ring, or_railed=True)), -_INSET), settings, indoors=True)
    )


def add_edge_railing(shape: Shape, edges: list[Segment], walls: Ring, settings: Settings) -> None:
    """Along the edges of a landing in the open air, which has them counter-clockwise around it."""
    shape.add(_railing(_inset_edges(edges, walls), settings, indoors=False))


def _inset_edges(edges: list[Segment], walls: Ring) -> list[Segment]:
    """The lines of the railings along the edges of a floor on their left, where no wall stands beside them."""
    return _moved_left(_beside_none(edges, solid_runs(walls)), _INSET)


def lies_on(edge: Segment, lines: list[Segment], reach: float = _SAME_LINE) -> bool:
    return any(all(distance(point, *line) < reach for point in edge) for line in lines)


def _railing(lines: list[Segment], settings: Settings, low: float = 0.0, indoors: bool = True) -> Shape:
    return railing(lines, settings, low, indoors) if settings.look == FINISHED else parapet(lines, _PANEL, low)


def _flanks(flight: Stretch) -> list[Segment]:
    """Its right and left sides, shortened so that their posts stand apart from the landing's."""
    right, _, left, _ = sides(flight.base)
    ahead = _INSET * flight.direction
    return [(right[0] + ahead, right[1] - ahead), (left[0] - ahead, left[1] + ahead)]


def _pitch_line(stretch: Stretch, start_height: float, rise: float) -> Callable[[complex], float]:
    """The height of the line through the steps' front edges, at any point."""
    slope = rise * stretch.treads / stretch.length
    return lambda point: start_height + slope * dot(point - stretch.start, stretch.direction)


def _beside_none(edges: list[Segment], walls: list[Segment]) -> list[Segment]:
    return [edge for edge in edges if not lies_on(edge, walls, _BESIDE_A_WALL)]


def _moved_left(edges: list[Segment], depth: float) -> list[Segment]:
    """Edges that met still do."""
    arriving = {end: unit(end - start) for start, end in edges}
    leaving = {start: unit(end - start) for start, end in edges}
    moved = {}
    for point, direction in (arriving | leaving).items():
        moved[point] = point + depth * mitre(arriving.get(point, direction), leaving.get(point, direction))
    return [(moved[start], moved[end]) for start, end in edges]
