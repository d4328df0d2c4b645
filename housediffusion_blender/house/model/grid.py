"""Snapping a plan to a grid, so that a modular kit fits it.

Each axis is mapped by a function that never decreases, so neighbours stay neighbours. Walls that must not
merge, such as the two sides of a passage or the ends of a wall with a door, are pushed apart by whole cells.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import combinations

from ...catalog.settings import FINEST_GRID
from ...plan.errors import HouseError
from ...plan.geometry.loops import Loop, Segment, all_sides, area, distance, dot, is_simple, sides, simplified, unit
from ...plan.geometry.offset import offset
from ...plan.limits import TOLERANCE
from ...plan.model import Opening as Planned
from ...plan.model import Plan
from .openings import fitted
from .storey import footprint, room_edges

_PASSAGE, _SHORTEST_WALL, _JAMB, _NARROWEST_WINDOW = 1.0, 0.3, 0.1, 0.4  # at scale 1
_PARALLEL = 0.01
_GROWTHS = (1.0, 1.1, 1.25, 1.5, 2.0, 3.0, 4.0, 8.0)  # tried in turn when a slanted wall would cross another


@dataclass
class _Axis:
    cell: float
    gaps: dict[float, list[tuple[float, float]]] = field(default_factory=lambda: defaultdict(list))

    def keep_apart(self, low: float, high: float, gap: float) -> None:
        self.gaps[high].append((low, gap))

    def places(self, values: set[float], growth: float) -> dict[float, float]:
        groups: list[list[float]] = []
        for value in sorted(values):
            if not groups or value - groups[-1][0] > TOLERANCE:
                groups.append([])
            groups[-1].append(value)
        cells: dict[float, int] = {}
        floor: list[int] = []
        for group in groups:
            pushed = [
                cells[low] + math.ceil((gap - TOLERANCE / 2) / self.cell)
                for value in group
                for low, gap in self.gaps[value]
                if low in cells
            ]
            floor = [max([math.floor(group[0] * growth / self.cell + 0.5), *floor, *pushed])]
            cells |= dict.fromkeys(group, floor[0])
        return {value: count * self.cell for value, count in cells.items()}


def snapped(plan: Plan, cell: float, scale: float) -> Plan:
    """A plan, already at its scale, with every corner on a grid that runs the way most of its walls do."""
    heading = _heading(plan)
    return _snapped_to_axes(plan.scaled(1 / heading), max(cell, FINEST_GRID), scale).scaled(heading)


def _heading(plan: Plan) -> complex:
    """Within 45° of the x axis."""
    walls = [end - start for start, end in all_sides(room.polygon for room in plan.rooms)]
    ways = [abs(wall) * unit(wall) ** 4 for wall in walls]  # the same for walls at right angles

    def like(heading: complex) -> list[complex]:
        return [way for way in ways if abs(unit(way) - heading) < _PARALLEL]

    best = max([1 + 0j, *map(unit, ways)], key=lambda heading: round(sum(map(abs, like(heading))), 3))
    return best if best == 1 else unit(sum(like(best))) ** 0.25


def _snapped_to_axes(plan: Plan, cell: float, scale: float) -> Plan:
    boundaries: dict[str, Loop] = {}
    outlines: list[Loop] = []
    on_wall: dict[tuple[int, Segment], list[Planned]] = defaultdict(list)
    for number, storey in plan.storeys().items():
        edges = room_edges(storey.rooms)
        boundaries |= {name: [start for start, _ in boundary] for name, boundary in edges.items()}
        outlines += footprint(edges)
        for link in storey.openings:
            start, end = min(
                (edge for side in link.between for edge in edges.get(side, [])),
                key=lambda edge: distance(_middle(link), *edge),
            )
            on_wall[number, (end, start) if (number, (end, start)) in on_wall else (start, end)].append(link)

    x_axis, y_axis = _Axis(cell), _Axis(cell)

    def keep_apart(first: Segment, second: Segment, *widths: float) -> None:
        """Holds the first of the widths that the gap between two sides has, along the axis on which it is wider."""
        options = [
            (min(map(read, b)) - max(map(read, a)), max(map(read, a)), min(map(read, b)), axis)
            for read, axis in ((lambda p: p.real, x_axis), (lambda p: p.imag, y_axis))
            for a, b in ((first, second), (second, first))
        ]
        gap, low, high, axis = max(options, key=lambda option: option[0])
        if gap > TOLERANCE:
            axis.keep_apart(low, high, next((width for width in widths if gap > width - TOLERANCE), gap))

    for loop in (simplified(loop, TOLERANCE) for loop in [*boundaries.values(), *outlines]):
        for start, end in sides(loop):
            keep_apart((start, start), (end, end), _SHORTEST_WALL * scale)
        for first, second in combinations(sides(loop), 2):
            keep_apart(first, second, _PASSAGE * scale, _SHORTEST_WALL * scale)
    for (_, (start, end)), links in on_wall.items():
        needed = sum(_least_width(link, scale) + _JAMB * scale for link in links) + _JAMB * scale
        keep_apart((start, start), (end, end), needed)

    points = {point for boundary in boundaries.values() for point in boundary}
    for growth in _GROWTHS:
        xs = x_axis.places({point.real for point in points}, growth)
        ys = y_axis.places({point.imag for point in points}, growth)
        moved = {point: complex(xs[point.real], ys[point.imag]) for point in points}
        rooms = [replace(r, polygon=simplified([moved[p] for p in boundaries[r.id]], 1e-6)) for r in plan.rooms]
        if all(_is_as_sound(new.polygon, old.polygon) for new, old in zip(rooms, plan.rooms, strict=True)):
            break
    else:
        raise HouseError(f"The plan's slanted walls cross on a grid of {cell:g} m. Choose a finer grid.")

    placed: dict[int, Planned] = {}
    for (_, wall), links in on_wall.items():
        placed |= _replaced(links, wall, (moved[wall[0]], moved[wall[1]]), cell, scale)
    return Plan(rooms, [placed.get(id(link), link) for link in plan.openings if id(link) in placed or not link.segment])


def _is_as_sound(polygon: Loop, before: Loop) -> bool:
    """Whether a room is still a room, with no passage that has shrunk below the least width."""
    if len(polygon) < 3 or area(polygon) <= 0 or not is_simple([polygon]):
        return False
    half = _PASSAGE / 2 - TOLERANCE
    return offset([polygon], half)[1] >= 0.999 * offset([before], half)[1]


def _middle(link: Planned) -> complex:
    return sum(link.segment or ()) / 2


def _width(link: Planned) -> float:
    return abs(link.segment[1] - link.segment[0]) if link.segment else 0.0


def _least_width(link: Planned, scale: float) -> float:
    limit = {"window": _NARROWEST_WINDOW * scale, "open": _PASSAGE * scale}.get(link.kind, math.inf)
    return min(_width(link), limit)


def _replaced(links: list[Planned], old: Segment, new: Segment, cell: float, scale: float) -> dict[int, Planned]:
    """A wall's openings on the moved wall, in their old order, each centred on whole cells where there is room."""
    length, direction, placed = abs(new[1] - new[0]), unit(new[1] - new[0]), {}
    stretch = length / abs(old[1] - old[0])
    ordered = sorted(links, key=lambda link: abs(_middle(link) - old[0]))
    least = [_least_width(link, scale) for link in ordered]
    jamb = max(min(_JAMB * scale, (length - sum(least)) / (len(links) + 1)), 0.0)
    start = 0.0
    for index, link in enumerate(ordered):
        middle = dot(_middle(link) - old[0], unit(old[1] - old[0])) * stretch
        if link.kind == "open":
            width = max(_width(link) * stretch, least[index])
        else:
            width = _width(link)
            bay = math.ceil((width + 2 * jamb) / cell - 1e-6) * cell
            middle = min(max(round((middle - bay / 2) / cell) * cell, 0.0), max(length - bay, 0.0)) + bay / 2
        margin = 0.0 if link.kind == "open" and len(links) == 1 else jamb
        end = length - sum(later + jamb for later in least[index + 1 :])
        low, start = fitted((middle, middle), width, (start + margin, end - margin))
        if start > low:
            placed[id(link)] = replace(link, segment=(new[0] + low * direction, new[0] + start * direction))
    return placed
