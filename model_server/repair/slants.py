"""Slanted walls. Repair works on walls that follow the axes, and brings the slants back afterwards."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import (
    DECIMALS,
    TOLERANCE,
    Tiling,
    corners,
    is_square,
    largest_part,
    polygons,
    turns,
    wall_lengths,
)
from model_server.floorplan.layout import Controls, following
from model_server.floorplan.validity import shape_fault
from model_server.repair.solver import PRECISION

SHORTEST_CUT = 0.5  # metres
STEP = 1.2  # the least tread of the steps that stand in for a slant
COVERED = 0.45  # the share of a step that must lie inside the loop


class Slant(NamedTuple):
    """A corner that a slanted wall cuts off, and how far along each of its walls."""

    corner: np.ndarray
    cut: float


def stand_in(loop: np.ndarray) -> np.ndarray:
    """A loop along the axes that covers about the same ground."""
    return loop if is_square(loop) else _stepped(tuple(map(tuple, loop.tolist()))).copy()


@lru_cache(maxsize=128)  # each sample of a storey has the same footprint and locks
def _stepped(points: tuple[tuple[float, ...], ...]) -> np.ndarray:
    loop = np.array(points)
    lines = [_step_lines(loop, axis) for axis in (0, 1)]
    left, bottom = np.meshgrid(*(at[:-1] for at in lines))
    right, top = np.meshgrid(*(at[1:] for at in lines))
    cells = shapely.box(left, bottom, right, top).ravel()
    shape = shapely.make_valid(Polygon(loop))
    covered = cells[shapely.area(shapely.intersection(cells, shape)) > COVERED * shapely.area(cells)]
    return corners(largest_part(shapely.union_all(covered)) if len(covered) else shapely.box(*shape.bounds))


def _step_lines(loop: np.ndarray, axis: int) -> np.ndarray:
    """Where on one axis a stand-in may have walls: at the loop's own, then wherever that leaves a whole step."""
    runs = np.abs(following(loop) - loop)
    middles = (loop + following(loop))[:, axis] / 2
    found = set(loop[runs[:, axis] < TOLERANCE, axis].tolist())
    for value in [*middles[runs.argmin(1) == axis], *loop[:, axis], *middles]:
        if all(abs(value - line) >= STEP for line in found):
            found.add(round(float(value), 2))
    return np.array(sorted(found))


def squared(loop: np.ndarray) -> tuple[np.ndarray, Slant]:
    """A loop with an odd number of corners, with its most slanted wall replaced by a corner."""
    runs = following(loop) - loop
    wall = int(np.abs(runs).min(1).argmax())
    start, end, *rest = np.roll(loop, -wall, 0)
    corner = np.array([end[0], start[1]] if runs[wall].prod() > 0 else [start[0], end[1]])
    return np.array([corner, *rest]), Slant(corner, float(np.abs(runs[wall]).mean()))


def cut_corner(tiling: Tiling, room: int, slant: Slant, controls: Controls) -> Tiling:
    """Cut off one of a room's corners: one of the outline if it can, or else one that a neighbour takes over."""
    loop = tiling.loops[room]
    exposed = tiling.outline[turns(tiling.outline) > 0]
    outer = (loop[:, None] == exposed).all(2).any(1)
    for corner in np.lexsort([np.hypot(*(loop - slant.corner).T), ~outer]):
        first = np.roll(loop, -corner, 0)
        lengths = wall_lengths(first)[[-1, 0], None]
        cut = round(min(max(slant.cut, SHORTEST_CUT), lengths.min() / 2) / PRECISION) * PRECISION
        ends = (first[0] + (first[[-1, 1]] - first[0]) / lengths * cut).round(DECIMALS)
        if turns(first)[0] < 0 or (outer[corner] and controls.footprint is not None):
            continue
        shapes = tiling.shapes.copy()
        shapes[room], piece = polygons([np.concatenate([ends, first[1:]]), np.array([first[0], *ends])])
        if not outer[corner]:
            if room not in controls.corners and controls.footprint is None:
                break
            contact = shapely.length(shapely.intersection(shapes, piece))
            contact[[room, *controls.locks, *controls.corners, *controls.stairwells]] = 0
            shapes[contact.argmax()] = shapes[contact.argmax()].union(piece)
        if not shape_fault(cut_tiling := Tiling(shapes)):
            return cut_tiling
    return tiling
