"""Polygons, and the walls that they share."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.layout import OUTSIDE, following, signed_area

TOLERANCE = 0.001  # metres


def offset(shapes: Any, distance: Any) -> Any:
    """Grow or shrink one shape or many, keeping corners sharp."""
    with np.errstate(divide="ignore", invalid="ignore"):  # GEOS divides by zero where walls are parallel, and copes
        return shapely.buffer(shapes, distance, join_style="mitre", mitre_limit=10)


def polygons(loops: Sequence[np.ndarray]) -> np.ndarray:
    owners = np.repeat(np.arange(len(loops)), [len(loop) for loop in loops])
    return np.asarray(shapely.polygons(shapely.linearrings(np.concatenate(loops), indices=owners)))


def enclosed(loops: Sequence[np.ndarray]) -> np.ndarray:
    """The areas inside loops that may cross themselves."""
    shapes = polygons(loops)
    crossed = ~shapely.is_valid(shapes)
    shapes[crossed] = shapely.buffer(shapely.make_valid(shapes[crossed]), 0)
    return shapes


def overlap_over_union(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    common = shapely.area(shapely.intersection(a, b))
    return common / (shapely.area(a) + shapely.area(b) - common)


def largest_part(shape: Any) -> Polygon:
    return max((part for part in shapely.get_parts(shape) if part.area), key=lambda part: part.area, default=Polygon())


def turns(loop: np.ndarray) -> np.ndarray:
    """The angle in degrees by which a loop turns left at each corner."""
    points = loop[:, 0] + 1j * loop[:, 1]
    walls = np.diff(np.concatenate([points[-1:], points, points[:1]]))
    return np.angle(walls[1:] * walls[:-1].conj(), deg=True)


def wall_lengths(loop: np.ndarray) -> np.ndarray:
    return np.hypot(*(following(loop) - loop).T)


def is_square(loop: np.ndarray) -> bool:
    """Whether every wall follows an axis."""
    return len(loop) % 2 == 0 and bool((np.abs(following(loop) - loop).min(1) < TOLERANCE).all())


def corners(shape: Any) -> np.ndarray:
    """A polygon's outer corners, counter-clockwise, without points that lie along a wall."""
    loop = shapely.get_coordinates(shapely.get_exterior_ring(shape))[:-1]
    loop = loop[wall_lengths(loop) > TOLERANCE / 10]
    loop = loop[np.abs(turns(loop)) > 0.05]
    return loop if len(loop) < 3 or signed_area(loop) > 0 else loop[::-1]


class Wall(NamedTuple):
    """A straight stretch between two rooms, or a room and OUTSIDE."""

    start: np.ndarray
    direction: np.ndarray
    length: float

    def at(self, *distances: float) -> np.ndarray:
        return self.start + np.array(distances)[:, None] * self.direction


class Tiling:
    """Rooms side by side, with what follows from them worked out once."""

    def __init__(self, shapes: np.ndarray) -> None:
        self.shapes = shapes

    @cached_property
    def loops(self) -> list[np.ndarray]:
        return [corners(shape) for shape in self.shapes]

    @cached_property
    def whole(self) -> Any:
        return shapely.union_all(self.shapes)

    @cached_property
    def outline(self) -> np.ndarray:
        return corners(largest_part(self.whole))

    @cached_property
    def walls(self) -> dict[tuple[int, int], list[Wall]]:
        """The walls between room a and room b, or OUTSIDE; each has a on its left."""
        loops = [*self.loops, self.outline[::-1]]
        owners = np.repeat([*range(len(self.loops)), OUTSIDE], [len(loop) for loop in loops]).tolist()
        starts, ends = np.concatenate(loops), np.concatenate([following(loop) for loop in loops])
        lengths = np.hypot(*(ends - starts).T)
        directions = (ends - starts) / lengths[:, None]
        # Every wall's ends in every other wall's frame: real along it, imaginary across.
        origin, heading = starts @ [1, 1j], (directions @ [1, -1j])[:, None]
        far, near = (origin - origin[:, None]) * heading, (ends @ [1, 1j] - origin[:, None]) * heading
        low, high = np.maximum(near.real, 0), np.minimum(far.real, lengths[:, None])
        shared = (np.abs(near.imag) < TOLERANCE) & (np.abs(far.imag) < TOLERANCE) & (high - low > TOLERANCE)
        found: dict[tuple[int, int], list[Wall]] = {}
        for i, j in np.argwhere(shared).tolist():
            wall = Wall(starts[i] + low[i, j] * directions[i], directions[i], float(high[i, j] - low[i, j]))
            found.setdefault((owners[i], owners[j]), []).append(wall)
        return found

    def between(self, room: int, *others: int) -> list[Wall]:
        return [wall for other in others for wall in self.walls.get((room, other), [])]
