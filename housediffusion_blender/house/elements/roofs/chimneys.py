"""Chimney stacks, and the steel flues and vents of a works."""

from collections.abc import Callable

from ....plan.geometry.loops import area, unit
from ...geometry.elevation import Elevation
from ...geometry.shape import Shape
from ...geometry.sweeps import lathe
from ...model.house import House
from ...model.storey import Storey
from .pitched import PitchedRoof

Spot = tuple[complex, complex, float]  # a point of a roof, a direction along it, and its height there

_AREA_PER_CHIMNEY = 70.0
_MOST = 4
_APART = 4.0
_FROM_THE_END = 1.0  # of a ridge
_STACK = (0.85, 0.55, 1.0)  # its length across the ridge, its width, and its height over the roof


def spots_on_ridges(roof: PitchedRoof) -> list[Spot]:
    """Near the ends of the level ridges, the highest first. A roof without any has its highest point."""
    spots = []
    for (start, end), slope in roof.ridges.items():
        heights = [roof.height(slope.depth(point)) for point in (start, end)]
        along = unit(end - start)
        if abs(heights[0] - heights[1]) < 0.01:
            inset = along * min(_FROM_THE_END, abs(end - start) / 2)
            spots += [(start + inset, along, heights[0]), (end - inset, along, heights[0])]
    if not spots and roof.ridges:
        ends = [
            (end, slope.direction, roof.height(slope.depth(end)))
            for ridge, slope in roof.ridges.items()
            for end in ridge
        ]
        spots = [max(ends, key=lambda spot: round(spot[2], 3))]
    return sorted(spots, key=lambda spot: -round(spot[2], 2))


def spots_over_rooms(house: House, storey: Storey, height: Callable[[complex], float]) -> list[Spot]:
    """Over the largest rooms."""
    rooms = sorted((storey.spaces[room] for room in storey.rings), key=lambda room: -round(area(room.polygon), 2))
    along = storey.facade_sides[0].direction
    return [(point, along, height(point)) for point in map(house.standing_point, rooms[: 2 * _MOST])]


def chimneys(kind: str, spots: list[Spot], storey: Storey, foot: float) -> Shape:
    """As many as suit the storey's area. They go down to the height `foot`."""
    wanted = min(1 + int(sum(area(storey.spaces[room].polygon) for room in storey.rings) / _AREA_PER_CHIMNEY), _MOST)
    shape = Shape()
    built: list[complex] = []
    for point, along, height in spots:
        if len(built) < wanted and all(abs(point - other) > _APART for other in built):
            built.append(point)
            add = _add_stack if kind == "stacks" else _add_flue if len(built) % 2 else _add_vent
            add(Elevation(shape, point, 1j * along, grained=False), foot, height)
    return shape


def _add_stack(plane: Elevation, foot: float, roof: float) -> None:
    length, width, height = _STACK
    top = roof + height

    def course(low: float, high: float, proud: float, surface: str) -> None:
        x, y = length / 2 + proud, width / 2 + proud
        plane.box(-x, x, low, high, -y, y, surface)

    course(foot, top, 0.0, "chimney")
    course(top - 0.27, top - 0.135, 0.04, "chimney")
    course(top, top + 0.07, 0.06, "coping")
    pot = [(0.24, top + 0.07), (0.18, top + 0.42), (0.23, top + 0.47), (0.15, top + 0.47)]
    for along in (-0.21, 0.21):
        lathe(plane.shape, plane.in_plan(along), plane.direction, pot, "pots", corners=8)
        lathe(plane.shape, plane.in_plan(along), plane.direction, [pot[-1], (0.0, top + 0.47)], "dark", corners=8)
    plane.shape.solid([plane.base(-length / 2, length / 2, -width / 2, width / 2)], foot, top)


def _add_flue(plane: Elevation, foot: float, roof: float) -> None:
    top = roof + 2.2
    section = [
        (0.0, foot),
        (0.6, foot),
        (0.6, roof + 0.25),
        (0.4, roof + 0.4),
        (0.4, top),
        (0.7, top + 0.02),
        (0.0, top + 0.28),
    ]
    lathe(plane.shape, plane.origin, plane.direction, section, "chimney", corners=10)


def _add_vent(plane: Elevation, foot: float, roof: float) -> None:
    plane.box(-0.6, 0.6, foot, roof + 0.75, -0.45, 0.45, "garage_door")
    plane.box(-0.68, 0.68, roof + 0.75, roof + 0.82, -0.53, 0.53, "trim")
