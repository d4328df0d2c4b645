"""Snapping a plan to a grid, so that a modular kit fits it.

Each axis is mapped by a function that never decreases, so neighbours stay neighbours. Walls that must not
merge, such as the two sides of a passage or the ends of a wall with a door, are pushed apart by whole cells.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import combinations
from operator import attrgetter

from ...catalog.settings import FINEST_GRID
from ...plan.errors import HouseError
from ...plan.geometry.loops import Loop, Segment, all_sides, area, distance, dot, is_simple, sides, simplified, unit
from ...plan.geometry.offset import offset
from ...plan.limits import TOLERANCE
from ...plan.model import Kind, Opening, Plan, Room
from .openings import fitted
from .storey import footprint, room_edges

# At scale 1.
_PASSAGE = 1.0
_SHORTEST_WALL = 0.3
_JAMB = 0.1
_NARROWEST_WINDOW = 0.4

_WIDE_KINDS = (Kind.OPEN, Kind.OVERLOOK)  # these stretch with their wall
_PARALLEL = 0.01
_GROWTHS = (1.0, 1.1, 1.25, 1.5, 2.0, 3.0, 4.0, 8.0)  # tried in turn when a slanted wall would cross another
_ROUNDING = 1e-6
_AS_WIDE = 0.999  # of a passage's width before snapping

_Wall = tuple[int, Segment]  # on its storey


@dataclass
class _Axis:
    """The x or the y axis, with the gaps that its coordinates must keep."""

    coordinate: Callable[[complex], float]
    cell: float
    gaps: dict[float, list[tuple[float, float]]] = field(default_factory=lambda: defaultdict(list))

    def keep_apart(self, low: float, high: float, gap: float) -> None:
        self.gaps[high].append((low, gap))

    def between(self, first: Segment, second: Segment) -> tuple[float, float]:
        """Where the lower of two sides ends on this axis, and where the higher begins."""
        ones, others = [*map(self.coordinate, first)], [*map(self.coordinate, second)]
        return max((max(ones), min(others)), (max(others), min(ones)), key=lambda span: span[1] - span[0])

    def places(self, points: set[complex], growth: float) -> dict[float, float]:
        """For each coordinate, the nearest grid line that keeps the order and the gaps."""
        cells: dict[float, int] = {}
        previous = -math.inf
        for group in _equal_values({self.coordinate(point) for point in points}):
            nearest = math.floor(group[0] * growth / self.cell + 0.5)
            pushed = [
                cells[low] + math.ceil((gap - TOLERANCE / 2) / self.cell)
                for value in group
                for low, gap in self.gaps[value]
                if low in cells
            ]
            previous = max(nearest, previous, *pushed)
            cells |= dict.fromkeys(group, int(previous))
        return {value: count * self.cell for value, count in cells.items()}


def snapped(plan: Plan, cell: float, scale: float) -> Plan:
    """A plan, already at its scale, with every corner on a grid that runs the way most of its walls do."""
    heading = _heading(plan)
    squared = plan.scaled(1 / heading)
    return _snapped_to_axes(squared, max(cell, FINEST_GRID), scale).scaled(heading)


def _equal_values(values: set[float]) -> list[list[float]]:
    """In rising order, grouped where they lie within the tolerance."""
    groups: list[list[float]] = []
    for value in sorted(values):
        if not groups or value - groups[-1][0] > TOLERANCE:
            groups.append([])
        groups[-1].append(value)
    return groups


def _heading(plan: Plan) -> complex:
    """The direction, within 45° of the x axis, that the greatest length of wall follows or is square to."""
    walls = [end - start for start, end in all_sides(room.polygon for room in plan.rooms)]
    # With their angles taken four times, walls at right angles point the same way.
    quadrupled = [abs(wall) * unit(wall) ** 4 for wall in walls]

    def walls_along(heading: complex) -> list[complex]:
        return [wall for wall in quadrupled if abs(unit(wall) - heading) < _PARALLEL]

    x_axis = 1 + 0j
    best = max([x_axis, *map(unit, quadrupled)], key=lambda heading: round(sum(map(abs, walls_along(heading))), 3))
    return x_axis if best == x_axis else unit(sum(walls_along(best))) ** (1 / 4)


def _snapped_to_axes(plan: Plan, cell: float, scale: float) -> Plan:
    boundaries: dict[str, Loop] = {}
    corners: set[complex] = set()
    outlines: list[Loop] = []
    on_wall: dict[_Wall, list[Opening]] = {}
    for number, storey in plan.storeys().items():
        edges = room_edges(storey.rooms)
        for room, boundary in edges.items():
            boundaries.setdefault(room, [start for start, _ in boundary])  # a tall room's is that of its floor
            corners.update(start for start, _ in boundary)
        outlines += footprint(edges)
        on_wall |= {(number, wall): openings for wall, openings in _by_wall(storey.openings, edges).items()}

    axes = _Axis(attrgetter("real"), cell), _Axis(attrgetter("imag"), cell)
    for loop in [*boundaries.values(), *outlines]:
        walls = sides(simplified(loop, TOLERANCE))
        for wall in walls:
            _keep_length(axes, wall, _SHORTEST_WALL * scale)
        for first, second in combinations(walls, 2):
            _keep_apart(axes, first, second, _PASSAGE * scale, _SHORTEST_WALL * scale)
    for (_, wall), openings in on_wall.items():
        needed = sum(_least_width(opening, scale) + _JAMB * scale for opening in openings) + _JAMB * scale
        _keep_length(axes, wall, needed)

    rooms, moved = _moved_rooms(plan.rooms, boundaries, corners, axes)
    placed = {opening: opening for opening in plan.openings if opening.kind == Kind.STAIRS}
    for (_, (start, end)), openings in on_wall.items():
        placed |= _moved_openings(openings, (start, end), (moved[start], moved[end]), cell, scale)
    kept = [placed[opening] for opening in plan.openings if opening in placed]
    party_walls = [(_moved_near(start, moved), _moved_near(end, moved)) for start, end in plan.party_walls]
    return replace(plan, rooms=rooms, openings=kept, party_walls=party_walls)


def _moved_near(point: complex, moved: dict[complex, complex]) -> complex:
    return moved[min(moved, key=lambda corner: abs(corner - point))]


def _by_wall(openings: list[Opening], edges: dict[str, list[Segment]]) -> dict[Segment, list[Opening]]:
    """A storey's openings by the edge that they lie in, whichever way that runs."""
    by_wall: dict[Segment, list[Opening]] = {}
    for opening in openings:
        candidates = [edge for room in opening.between for edge in edges.get(room, [])]
        start, end = min(candidates, key=lambda edge: distance(opening.middle, *edge))
        wall = (end, start) if (end, start) in by_wall else (start, end)
        by_wall.setdefault(wall, []).append(opening)
    return by_wall


def _keep_length(axes: tuple[_Axis, _Axis], wall: Segment, length: float) -> None:
    start, end = wall
    _keep_apart(axes, (start, start), (end, end), length)


def _keep_apart(axes: tuple[_Axis, _Axis], first: Segment, second: Segment, *widths: float) -> None:
    """Holds the first of the widths that the gap between two sides has, along the axis on which it is wider."""
    options = [(axis, *axis.between(first, second)) for axis in axes]
    axis, low, high = max(options, key=lambda option: option[2] - option[1])
    gap = high - low
    if gap > TOLERANCE:
        axis.keep_apart(low, high, next((width for width in widths if gap > width - TOLERANCE), gap))


def _moved_rooms(
    rooms: list[Room], boundaries: dict[str, Loop], points: set[complex], axes: tuple[_Axis, _Axis]
) -> tuple[list[Room], dict[complex, complex]]:
    """The rooms on the grid, and where each point of their boundaries went."""
    for growth in _GROWTHS:
        xs, ys = (axis.places(points, growth) for axis in axes)
        moved = {point: complex(xs[point.real], ys[point.imag]) for point in points}
        polygons = {room: simplified([moved[point] for point in loop], _ROUNDING) for room, loop in boundaries.items()}
        if all(_is_as_sound(polygons[room.id], room.polygon) for room in rooms):
            return [replace(room, polygon=polygons[room.id]) for room in rooms], moved
    raise HouseError(f"The plan's slanted walls cross on a grid of {axes[0].cell:g} m. Choose a finer grid.")


def _is_as_sound(polygon: Loop, before: Loop) -> bool:
    """Whether a room is still a room, with no passage that has shrunk below the least width."""
    if len(polygon) < 3 or area(polygon) <= 0 or not is_simple([polygon]):
        return False
    half_passage = _PASSAGE / 2 - TOLERANCE
    _, depth = offset([polygon], half_passage)
    _, depth_before = offset([before], half_passage)
    return depth >= _AS_WIDE * depth_before


def _least_width(opening: Opening, scale: float) -> float:
    """A door keeps its width; a window or an open doorway may shrink."""
    limits = {Kind.WINDOW: _NARROWEST_WINDOW * scale, Kind.OPEN: _PASSAGE * scale, Kind.OVERLOOK: _PASSAGE * scale}
    return min(opening.width, limits.get(opening.kind, math.inf))


def _moved_openings(
    openings: list[Opening], old: Segment, new: Segment, cell: float, scale: float
) -> dict[Opening, Opening]:
    """A wall's openings on the moved wall, in their old order, each centred on whole cells where there is room."""
    length, direction = abs(new[1] - new[0]), unit(new[1] - new[0])
    stretch = length / abs(old[1] - old[0])
    ordered = sorted(openings, key=lambda opening: abs(opening.middle - old[0]))
    least = [_least_width(opening, scale) for opening in ordered]
    spare = max(length - sum(least), 0.0)
    jamb = min(_JAMB * scale, spare / (len(openings) + 1))
    placed = {}
    reached = 0.0
    for index, opening in enumerate(ordered):
        middle = dot(opening.middle - old[0], unit(old[1] - old[0])) * stretch
        if opening.kind in _WIDE_KINDS:
            width = max(opening.width * stretch, least[index])
        else:
            width = opening.width
            middle = _middle_of_bay(middle, width + 2 * jamb, length, cell)
        fills_the_wall = opening.kind in _WIDE_KINDS and len(openings) == 1
        margin = 0.0 if fills_the_wall else jamb
        end = length - sum(later + jamb for later in least[index + 1 :])
        low, reached = fitted(middle, width, (reached + margin, end - margin))
        if reached > low:
            placed[opening] = replace(opening, segment=(new[0] + low * direction, new[0] + reached * direction))
    return placed


def _middle_of_bay(middle: float, width: float, wall_length: float, cell: float) -> float:
    """The nearest middle of the fewest whole cells that hold a width, within a wall."""
    bay = math.ceil(width / cell - _ROUNDING) * cell
    start = round((middle - bay / 2) / cell) * cell
    last_start = max(wall_length - bay, 0.0)
    return min(max(start, 0.0), last_start) + bay / 2
