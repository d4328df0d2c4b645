"""Polygons, and the walls that they share. A loop is an array of corners that does not repeat its first."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.layout import OUTSIDE, following, signed_area

TOLERANCE = 0.001  # metres
DECIMALS = 6  # of the coordinates that are worked with and written
LEAST_TURN = 0.05  # degrees; a point at which a loop turns less is no corner


def as_complex(points: Any) -> np.ndarray:
    """Points as x + yj, which a product turns."""
    points = np.asarray(points)
    return points[..., 0] + 1j * points[..., 1]


def as_points(numbers: Any) -> np.ndarray:
    """The reverse of `as_complex`."""
    return np.stack([numbers.real, numbers.imag], -1)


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
    shapes[crossed] = shapely.buffer(shapely.make_valid(shapes[crossed]), 0)
    return shapes


def centres(shapes: np.ndarray) -> np.ndarray:
    return shapely.get_coordinates(shapely.centroid(shapes))


def overlap_over_union(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    common = shapely.area(shapely.intersection(a, b))
    return common / (shapely.area(a) + shapely.area(b) - common)


def largest_part(shape: Any) -> Polygon:
    """The largest polygon of any geometry, or an empty one."""
    return max((part for part in shapely.get_parts(shape) if part.area), key=lambda part: part.area, default=Polygon())


def area_within(loop: np.ndarray) -> Polygon:
    """The largest polygon inside a loop that may cross itself, or an empty one."""
    return largest_part(enclosed([loop])[0])


def turns(loop: np.ndarray) -> np.ndarray:
    """The angle in degrees by which a loop turns left at each corner."""
    points = as_complex(loop)
    walls = np.diff(np.concatenate([points[-1:], points, points[:1]]))
    return np.angle(walls[1:] * walls[:-1].conj(), deg=True)


def wall_lengths(loop: np.ndarray) -> np.ndarray:
    """The length of the wall that starts at each corner."""
    return np.hypot(*(following(loop) - loop).T)


def wall_lines(loop: np.ndarray) -> np.ndarray:
    """The wall that starts at each corner, as a line for shapely."""
    return np.asarray(shapely.linestrings(np.stack([loop, following(loop)], 1)))


def is_square(loop: np.ndarray) -> bool:
    """Whether every wall follows an axis."""
    return len(loop) % 2 == 0 and bool((np.abs(following(loop) - loop).min(1) < TOLERANCE).all())


def corners(shape: Any) -> np.ndarray:
    """A polygon's outer corners, counter-clockwise, without points that lie along a wall."""
    loop = shapely.get_coordinates(shapely.get_exterior_ring(shape))[:-1]
    loop = loop[wall_lengths(loop) > TOLERANCE / 10]
    loop = loop[np.abs(turns(loop)) > LEAST_TURN]
    return loop if len(loop) < 3 or signed_area(loop) > 0 else loop[::-1]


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

    @cached_property
    def loops(self) -> list[np.ndarray]:
        """Each room's corners."""
        return [corners(shape) for shape in self.shapes]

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
        origins = as_complex(starts)[:, None]
        turn_back = as_complex(directions).conj()[:, None]
        far = (as_complex(starts) - origins) * turn_back
        near = (as_complex(ends) - origins) * turn_back
        low = np.maximum(near.real, 0)
        high = np.minimum(far.real, lengths[:, None])
        shared = (np.abs(near.imag) < TOLERANCE) & (np.abs(far.imag) < TOLERANCE) & (high - low > TOLERANCE)

        found: dict[tuple[int, int], list[Wall]] = {}
        for i, j in np.argwhere(shared).tolist():
            wall = Wall(starts[i] + low[i, j] * directions[i], directions[i], float(high[i, j] - low[i, j]))
            found.setdefault((owners[i], owners[j]), []).append(wall)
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
