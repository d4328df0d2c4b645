"""Polygons, and the walls that they share. A loop is an array of corners that does not repeat its first."""

from cmath import phase
from collections.abc import Sequence
from functools import cached_property
from itertools import islice, pairwise, starmap
from math import degrees
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.layout import OUTSIDE, following

TOLERANCE = 0.001  # metres
DECIMALS = 6  # of the coordinates that are worked with and written
LEAST_TURN = 0.05  # degrees; a point at which a loop turns less is no corner


def as_complex(points: Any) -> np.ndarray:
    """Points as x + yj, which a product turns."""
    points = np.asarray(points)
    return points[..., 0] + 1j * points[..., 1]


def as_points(numbers: Any) -> np.ndarray:
    """The reverse of `as_complex`."""
    return np.array(numbers, complex, order="C")[..., None].view(float)


def length(vector: np.ndarray) -> float:
    return float(np.hypot(*vector))


def left_of(vector: np.ndarray) -> np.ndarray:
    """A vector turned a quarter counter-clockwise."""
    return np.array([-vector[1], vector[0]])


def offset(shapes: Any, distance: Any) -> Any:
    """Grow or shrink one shape or many, keeping corners sharp."""
    with np.errstate(divide="ignore", invalid="ignore"):  # GEOS divides by zero where walls are parallel, and copes
        return shapely.buffer(shapes, distance, join_style="mitre", mitre_limit=10)


def polygons(loops: Sequence[np.ndarray]) -> np.ndarray:
    """An array of shapes, from loops that may differ in length."""
    owners = np.repeat(np.arange(len(loops)), [len(loop) for loop in loops])
    return np.asarray(shapely.polygons(shapely.linearrings(np.concatenate(loops), indices=owners)))


def enclosed(loops: Sequence[np.ndarray]) -> np.ndarray:
    """The areas inside loops that may cross themselves."""
    shapes = polygons(loops)
    crossed = ~shapely.is_valid(shapes)
    if crossed.any():
        shapes[crossed] = shapely.buffer(shapely.make_valid(shapes[crossed]), 0)
    return shapes


def centres(shapes: np.ndarray) -> np.ndarray:
    return shapely.get_coordinates(shapely.centroid(shapes))


def overlap_over_union(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    common = shapely.area(shapely.intersection(a, b))
    return common / (shapely.area(a) + shapely.area(b) - common)


def largest_part(shape: Any) -> Polygon:
    """The largest polygon of any geometry, or an empty one."""
    if isinstance(shape, Polygon):
        return shape if shape.area else Polygon()
    return max((part for part in shapely.get_parts(shape) if part.area), key=lambda part: part.area, default=Polygon())


def area_within(loop: np.ndarray) -> Polygon:
    """The largest polygon inside a loop that may cross itself, or an empty one."""
    return largest_part(enclosed([loop])[0])


def turns(loop: np.ndarray) -> np.ndarray:
    """The angle in degrees by which a loop turns left at each corner."""
    return np.array(_turns(list(starmap(complex, loop.tolist()))))


def _turns(points: list[complex]) -> list[float]:
    """On so few points, plain Python is several times quicker than numpy."""
    walls = [end - start for start, end in pairwise(points[-1:] + points + points[:1])]
    return [degrees(phase(after * before.conjugate())) for before, after in pairwise(walls)]


def wall_lengths(loop: np.ndarray) -> np.ndarray:
    """The length of the wall that starts at each corner."""
    return np.hypot(*(following(loop) - loop).T)


def wall_lines(loop: np.ndarray) -> np.ndarray:
    """The wall that starts at each corner, as a line for shapely."""
    return np.asarray(shapely.linestrings(np.stack([loop, following(loop)], 1)))


def is_square(loop: np.ndarray) -> bool:
    """Whether every wall follows an axis."""
    points = loop.tolist()
    return len(points) % 2 == 0 and all(
        abs(x - next_x) < TOLERANCE or abs(y - next_y) < TOLERANCE
        for (x, y), (next_x, next_y) in pairwise(points + points[:1])
    )


def corners(shape: Any) -> np.ndarray:
    """A polygon's outer corners, counter-clockwise, without points that lie along a wall."""
    return _corners_of(shapely.get_coordinates(shapely.get_exterior_ring(shape)).tolist())


def _corners_of(ring: list[list[float]]) -> np.ndarray:
    points = [start for start, end in pairwise(starmap(complex, ring)) if abs(end - start) > TOLERANCE / 10]
    points = [point for point, turn in zip(points, _turns(points), strict=True) if abs(turn) > LEAST_TURN]
    twice_area = sum((start.conjugate() * end).imag for start, end in pairwise(points + points[:1]))
    if len(points) >= 3 and twice_area <= 0:
        points.reverse()
    return np.array(points, complex).view(float).reshape(-1, 2)


class Wall(NamedTuple):
    """A straight stretch between two rooms, or a room and OUTSIDE."""

    start: np.ndarray
    direction: np.ndarray
    length: float

    @property
    def outward(self) -> np.ndarray:
        """The unit vector away from the room on its left."""
        return -left_of(self.direction)

    def part(self, low: float, high: float) -> "Wall":
        """The stretch between two distances from its start."""
        return Wall(self.start + low * self.direction, self.direction, high - low)

    def at(self, *distances: float) -> np.ndarray:
        """The points at these distances from its start."""
        return self.start + np.array(distances)[:, None] * self.direction


def walls_of(shape: Polygon) -> list[Wall]:
    """Each with the shape on its left."""
    loop = corners(shape)
    sides = zip(loop, following(loop) - loop, wall_lengths(loop).tolist(), strict=True)
    return [Wall(start, side / length, length) for start, side, length in sides]


class Tiling:
    """Rooms side by side, with what follows from them worked out once."""

    def __init__(self, shapes: np.ndarray) -> None:
        self.shapes = shapes

    @classmethod
    def of_corners(cls, loops: list[np.ndarray]) -> "Tiling":
        """From loops as `corners` gives them."""
        tiling = cls(polygons(loops))
        tiling.loops = loops
        return tiling

    @cached_property
    def loops(self) -> list[np.ndarray]:
        """Each room's corners."""
        rings = shapely.get_exterior_ring(self.shapes)
        points = iter(shapely.get_coordinates(rings).tolist())
        return [_corners_of(list(islice(points, count))) for count in shapely.get_num_coordinates(rings).tolist()]

    @cached_property
    def whole(self) -> Any:
        """The union of the rooms."""
        return shapely.union_all(self.shapes)

    @cached_property
    def outline(self) -> np.ndarray:
        """The outer corners of the union's largest part."""
        return corners(largest_part(self.whole))

    @cached_property
    def walls(self) -> dict[tuple[int, int], list[Wall]]:
        """The walls between room a and room b, or OUTSIDE; each has a on its left."""
        loops = [*self.loops, self.outline[::-1]]
        owners = np.repeat([*range(len(self.loops)), OUTSIDE], [len(loop) for loop in loops]).tolist()
        starts = np.concatenate(loops)
        ends = np.concatenate([following(loop) for loop in loops])
        lengths = np.hypot(*(ends - starts).T)
        directions = (ends - starts) / lengths[:, None]

        # Each column's wall in the frame of each row's: real along it, imaginary across.
        origins = as_complex(starts)
        turn_back = as_complex(directions).conj()
        far = (origins - origins[:, None]) * turn_back[:, None]
        rows, columns = np.nonzero(np.abs(far.imag) < TOLERANCE)
        near = (as_complex(ends)[columns] - origins[rows]) * turn_back[rows]
        low = np.maximum(near.real, 0)
        spans = np.minimum(far.real[rows, columns], lengths[rows]) - low
        shared = (np.abs(near.imag) < TOLERANCE) & (spans > TOLERANCE)
        rows, columns = rows[shared], columns[shared]

        firsts = starts[rows] + low[shared, None] * directions[rows]
        walls = map(Wall, firsts, directions[rows], spans[shared].tolist())
        found: dict[tuple[int, int], list[Wall]] = {}
        for row, column, wall in zip(rows.tolist(), columns.tolist(), walls, strict=True):
            found.setdefault((owners[row], owners[column]), []).append(wall)
        return found

    def renumbered(self, rooms: list[int]) -> "Tiling":
        """The same rooms in another order, with all that is worked out."""
        number = {room: place for place, room in enumerate(rooms)} | {OUTSIDE: OUTSIDE}
        other = Tiling(self.shapes[rooms])
        other.loops = [self.loops[room] for room in rooms]
        other.whole, other.outline = self.whole, self.outline
        other.walls = {(number[a], number[b]): walls for (a, b), walls in self.walls.items()}
        return other

    def between(self, room: int, *others: int) -> list[Wall]:
        """The walls that a room shares with any of the others."""
        return [wall for other in others for wall in self.walls.get((room, other), [])]
