"""Where a dragged wall or a slid door could go: all the way first, then ever less far."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Point, Polygon

from model_server.floorplan.geometry import (
    DECIMALS,
    TOLERANCE,
    Tiling,
    as_complex,
    as_points,
    enclosed,
    is_square,
    polygons,
    wall_lines,
)
from model_server.floorplan.layout import following, signed_area
from model_server.floorplan.validity import MIN_WALL
from model_server.repair.outlines import extended, trimmed
from model_server.repair.ranking import Candidate
from model_server.repair.solver import PRECISION

LONGEST_DRAG = 20.0  # metres
DRAG_TRIES = 24
SLIDE_TRIES = 8
LEAST_AREA = 0.5  # square metres; a room with less has been turned inside out


class Proposal(NamedTuple):
    tiling: Tiling
    doors: np.ndarray  # about where they go


def door_slides(storey: Candidate, grab: np.ndarray, to: np.ndarray) -> Iterator[Proposal]:
    """Moves of the door nearest to a point."""
    if not len(storey.doors):
        return
    nearest = shapely.distance(shapely.linestrings(storey.doors), Point(grab)).argmin()
    for share in np.arange(SLIDE_TRIES, 0, -1) / SLIDE_TRIES:
        doors = storey.doors.copy()
        doors[nearest] += share * (to - grab)
        yield Proposal(storey.tiling, doors)


def wall_drags(storey: Candidate, grab: np.ndarray, to: np.ndarray) -> Iterator[Proposal]:
    """Moves of the wall nearest to a point, from end to end and with its doors."""
    tiling = storey.tiling
    controls = storey.conditioning.controls
    locked = frozenset(controls.locks)
    # Inside a slanted footprint a wall's end may pass a corner, so rooms are extended, moved and trimmed again.
    outline = Polygon(tiling.outline)
    to_nearest_wall = shapely.distance(shapely.boundary(tiling.shapes), Point(grab)).min()
    inner = outline.exterior.distance(Point(grab)) > to_nearest_wall + TOLERANCE
    retrimmed = inner and controls.footprint is not None and not is_square(controls.footprint)
    wall = _HeldWall(Tiling(extended(tiling.shapes, outline, locked)).loops if retrimmed else tiling.loops, grab)

    carried = wall.carries(storey.doors)
    for distance in wall.distances(to - grab):
        loops = wall.moved(distance)
        if any(signed_area(loop) <= LEAST_AREA for loop in loops):
            continue
        shapes = trimmed(enclosed(loops), outline, locked) if retrimmed else polygons(loops)
        if shapely.area(shapes).min() > LEAST_AREA:
            doors = storey.doors.copy()
            doors[carried] += as_points(1j * wall.heading * distance)
            yield Proposal(Tiling(polygons(Tiling(shapes).loops)), doors)


class _HeldWall:
    """The rooms' walls that lie in line with the grabbed one and overlap it, directly or through each other.

    Points are complex numbers. Each room's wall has the number of the corner that it starts at.
    """

    def __init__(self, loops: list[np.ndarray], grab: np.ndarray) -> None:
        self.corners = as_complex(np.concatenate(loops))
        self.cuts = np.cumsum([len(loop) for loop in loops])[:-1]  # between the rooms' corners
        ends = as_complex(np.concatenate([following(loop) for loop in loops]))
        headings = (ends - self.corners) / np.abs(ends - self.corners)
        held = int(shapely.distance(np.concatenate([wall_lines(loop) for loop in loops]), Point(grab)).argmin())
        self.origin = self.corners[held]
        self.heading = headings[held]

        spans = self._local(np.stack([self.corners, ends]))
        in_line = np.abs(spans.imag).max(0) < TOLERANCE
        low, high = spans.real.min(0), spans.real.max(0)
        moving = np.arange(len(ends)) == held
        for _ in range(in_line.sum()):
            moving = in_line & (low < high[moving].max() - TOLERANCE) & (high > low[moving].min() + TOLERANCE)
        self.low, self.high = low[moving].min(), high[moving].max()

        # Each end of a moving wall slides along the wall that it meets.
        previous = np.concatenate([np.roll(room, 1) for room in np.split(np.arange(len(ends)), self.cuts)])
        sliding = moving | moving[previous]
        rails = np.where(moving, headings[previous], headings)[sliding]
        self.slides = np.zeros_like(ends)  # of each corner, for each metre that the wall moves
        self.slides[sliding] = rails / (rails / self.heading).imag

    def carries(self, doors: np.ndarray) -> np.ndarray:
        """Whether each door lies in it."""
        ends = self._local(as_complex(doors))
        return ((np.abs(ends.imag) < TOLERANCE) & (ends.real >= self.low) & (ends.real <= self.high)).all(1)

    def distances(self, pull: np.ndarray) -> list[float]:
        """How far to its left it might move, nearest to a pull first. Some bring it in line with another wall."""
        wanted = float(np.clip((as_complex(pull) / self.heading).imag, -LONGEST_DRAG, LONGEST_DRAG))
        steps = np.unique(np.rint(np.linspace(0, wanted, DRAG_TRIES) / PRECISION)) * PRECISION
        flush = self._local(self.corners).imag
        flush = flush[(np.abs(flush - wanted) < MIN_WALL) & (np.abs(flush) > TOLERANCE)]
        return sorted({*steps.tolist(), *flush.tolist()} - {0}, key=lambda distance: abs(distance - wanted))

    def moved(self, distance: float) -> list[np.ndarray]:
        """The rooms' loops."""
        return np.split(as_points(self.corners + self.slides * distance).round(DECIMALS), self.cuts)

    def _local(self, points: np.ndarray) -> np.ndarray:
        """Real along the wall, imaginary across it."""
        return (points - self.origin) / self.heading
