"""Fitting rooms that follow the axes to an outline that does not.

The rooms first fill the outline's stand-in. Their walls then run straight on until they have crossed the outline,
which trims them. Where that leaves a sharp tip or a scrap, a neighbour takes it; where it leaves a short wall,
the wall beside it moves a little.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from shapely import LineString, Point, Polygon

from model_server.floorplan.geometry import (
    DECIMALS,
    TOLERANCE,
    Tiling,
    corners,
    largest_part,
    left_of,
    length,
    offset,
    turns,
    wall_lengths,
)
from model_server.floorplan.layout import OUTSIDE, following
from model_server.floorplan.validity import MIN_PASSAGE, MIN_WALL

GRID = 10.0**-DECIMALS
OVERHANG = 0.4  # metres that rooms reach past the outline, so that their walls can still move
FAR = 1000.0
TOUCH = 0.01  # shapes this near each other are in contact
ON_OUTLINE = 2 * TOLERANCE  # how near a locked room's corner lies if it was meant to be on the outline
SHARPEST = 35.0  # degrees between an inner wall and the outline
LARGEST_TIP = 0.35  # as a share of its room
SAFE_WALL = MIN_WALL + 0.05
MOST_STEPS = 14


def extended(shapes: np.ndarray, outline: Polygon, locked: frozenset[int]) -> np.ndarray:
    """Rooms grown past an outline, with each wall between two of them running straight on."""
    margin = offset(outline, OVERHANG).difference(shapely.union_all(shapes))
    cuts = list(_continued_walls(Tiling(shapes), offset(margin, TOLERANCE)))
    lines = shapely.union_all([margin.boundary, *cuts], grid_size=GRID)
    pieces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    pieces = pieces[shapely.contains(margin, shapely.point_on_surface(pieces))]

    free = [room for room in range(len(shapes)) if room not in locked]
    beside_cuts = offset(shapely.multilinestrings(cuts), 2 * TOUCH) if cuts else Polygon()
    grown = shapes.copy()
    cut_off = []
    for piece in pieces:
        owner = _touched_most(offset(piece, TOUCH).difference(beside_cuts), shapes, free)
        if owner is None:
            cut_off.append(piece)
        else:
            grown[owner] = shapely.union(grown[owner], piece, grid_size=GRID)
    for piece in cut_off:
        if (owner := _touched_most(offset(piece, TOUCH), grown, free)) is not None:
            grown[owner] = shapely.union(grown[owner], piece, grid_size=GRID)
    return grown


def trimmed(shapes: np.ndarray, outline: Polygon, locked: frozenset[int]) -> np.ndarray:
    """The rooms' parts inside an outline. A room that lies outside it comes back empty."""
    trimming = _Trimming(shapes, outline, locked)
    for _ in range(MOST_STEPS):
        if not (trimming.hand_over_an_offcut() or trimming.move_a_wall()):
            break
    return np.array([largest_part(shape) for shape in trimming.inside])


def _continued_walls(tiling: Tiling, margin: Any) -> Iterator[LineString]:
    """From each inner wall that ends at the margin, a line straight across it."""
    for (a, b), walls in tiling.walls.items():
        if a == OUTSIDE or a >= b:
            continue
        for wall in walls:
            axis = wall.direction.round()
            start, end = wall.at(0, wall.length).round(DECIMALS)
            for point, direction in ((start, -axis), (end, axis)):
                if length(axis - wall.direction) < TOLERANCE and shapely.contains_xy(margin, *point):
                    stretches = shapely.get_parts(LineString([point, point + FAR * direction]).intersection(margin))
                    yield min(stretches, key=Point(point).distance)


def _touched_most(region: Any, shapes: np.ndarray, among: list[int]) -> int | None:
    contact = shapely.area(shapely.intersection(shapes[among], region))
    return among[int(contact.argmax())] if contact.max(initial=0) > 5 * TOUCH**2 else None


class _Trimming:
    """Rooms that reach past an outline, and what is left of them inside it."""

    def __init__(self, shapes: np.ndarray, outline: Polygon, locked: frozenset[int]) -> None:
        self.free = [room for room in range(len(shapes)) if room not in locked]
        self.locked_corners = shapely.get_coordinates(shapes[list(locked)])
        self.outline: Any = outline
        if locked:
            self.outline = shapely.snap(outline, shapely.multipoints(self.locked_corners), ON_OUTLINE)
        self.shapes = shapes
        self.inside = self._inside(shapes)

    def hand_over_an_offcut(self) -> bool:
        """Give one scrap or sharp tip to the room beside it. False if there is none that a room can take."""
        for room in self.free:
            for region in _offcuts(self.inside[room], self.outline):
                offcut = self.inside[room].intersection(region)
                taker = _touched_most(offset(offcut, TOUCH), self.inside, [one for one in self.free if one != room])
                if taker is not None:
                    shapes = self.shapes.copy()
                    piece = shapely.intersection(shapes[room], region, grid_size=GRID)
                    shapes[taker] = shapely.union(shapes[taker], largest_part(piece), grid_size=GRID)
                    shapes[room] = shapely.difference(shapes[room], largest_part(piece), grid_size=GRID)
                    self.shapes = shapes
                    self.inside = self._inside(shapes)
                    return True
        return False

    def move_a_wall(self) -> bool:
        """Move one line of wall as little as leaves fewer short walls. False if no move does."""
        short = self._short_walls(self.inside)
        moves = {move for wall in short for move in self._cures(wall)}
        for axis, old, new in sorted(moves, key=lambda move: (abs(move[2] - move[1]), move)):
            shapes = _with_line_moved(self.shapes, axis, old, new)
            if shapely.is_valid(shapes).all() and len(self._short_walls(inside := self._inside(shapes))) < len(short):
                self.shapes = shapes
                self.inside = inside
                return True
        return False

    def _inside(self, shapes: np.ndarray) -> np.ndarray:
        inside = shapes.copy()
        inside[self.free] = shapely.intersection(shapes[self.free], self.outline, grid_size=GRID)
        return inside

    def _short_walls(self, shapes: np.ndarray) -> list[np.ndarray]:
        loops = [corners(part) for part in shapely.get_parts(shapes[self.free]) if part.area > TOLERANCE**2]
        return [
            wall
            for loop in loops
            if len(loop)
            for wall in np.stack([loop, following(loop)], 1)[wall_lengths(loop) < MIN_WALL - TOLERANCE]
        ]

    def _cures(self, wall: np.ndarray) -> Iterator[tuple[int, float, float]]:
        """The moves of a line through either end that would end a short wall, or make it long enough."""
        lines = shapely.get_coordinates(self.shapes[self.free])
        growth = SAFE_WALL / length(wall[1] - wall[0])
        for end, other in (wall, wall[::-1]):
            for axis in (0, 1):
                place, run = float(end[axis]), float(end[axis] - other[axis])
                movable = _near(lines[:, axis], place).any() and not _near(self.locked_corners[:, axis], place).any()
                if movable and abs(run) > GRID:
                    yield axis, place, float(other[axis])
                    yield axis, place, round(other[axis] + run * growth, 3)


def _near(values: np.ndarray, value: float) -> np.ndarray:
    return np.abs(values - value) < GRID / 2


def _with_line_moved(shapes: np.ndarray, axis: int, old: float, new: float) -> np.ndarray:
    def moved(points: np.ndarray) -> np.ndarray:
        points[_near(points[:, axis], old), axis] = new
        return points

    return shapely.transform(shapes, moved)


def _offcuts(shape: Any, outline: Polygon) -> Iterator[Polygon]:
    """Boxes around a room's scraps, which the outline has cut off from it, and around its sharp tips."""
    body = largest_part(shape)
    for part in shapely.get_parts(shape):
        if part.area > TOLERANCE**2 and not part.equals(body):
            yield offset(part.envelope, OVERHANG).difference(body.envelope.difference(part.envelope))
    loop = corners(body) if body.area else np.zeros((0, 2))
    for corner in np.flatnonzero(turns(loop) > 180 - SHARPEST) if len(loop) else ():
        tip = _tip(np.roll(loop, -corner, 0), outline)
        if tip and tip.intersection(body).area < LARGEST_TIP * body.area:
            yield tip


def _tip(loop: np.ndarray, outline: Polygon) -> Polygon | None:
    """A box from a room's first corner, along its inner wall, to where the room is a passage wide."""
    slope = np.tan(np.radians(180 - turns(loop)[0]))
    for end, side in ((loop[1], 1), (loop[-1], -1)):
        run = end - loop[0]
        if np.abs(run).min() < TOLERANCE and outline.exterior.distance(Point(loop[0] + run / 2)) > GRID:
            along = (run / length(run)).round()
            reach = round(MIN_PASSAGE / slope, 2)
            cut = end if reach > length(run) - MIN_PASSAGE else loop[0] + reach * along
            far_corner = loop[0] - OVERHANG * along + side * left_of(along) * (2 * MIN_PASSAGE + OVERHANG)
            return LineString([cut, far_corner]).envelope
    return None
