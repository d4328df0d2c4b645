"""Slanted walls. Repair works on walls that follow the axes, and brings the slants back afterwards."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import (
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

SHORTEST_CUT = 0.5  # metres
STEP = 1.2  # the least tread of the steps that stand in for a slant


class Slant(NamedTuple):
    corner: np.ndarray
    cut: float


def stand_in(loop: np.ndarray) -> np.ndarray:
    """A loop along the axes that covers about the same ground."""
    if is_square(loop):
        return loop
    ends = following(loop)
    lines = []
    for axis in (0, 1):
        straight = np.abs(ends - loop)[:, axis] < TOLERANCE
        steep = np.abs(ends - loop).argmin(1) == axis
        found = set(loop[straight, axis].tolist())
        for value in [*(loop + ends)[steep, axis] / 2, *loop[:, axis], *(loop + ends)[:, axis] / 2]:
            if all(abs(value - line) >= STEP for line in found):
                found.add(round(float(value), 2))
        lines.append(np.array(sorted(found)))
    (x0, y0), (x1, y1) = np.meshgrid(*(at[:-1] for at in lines)), np.meshgrid(*(at[1:] for at in lines))
    cells, shape = shapely.box(x0, y0, x1, y1).ravel(), shapely.make_valid(Polygon(loop))
    covered = cells[shapely.area(shapely.intersection(cells, shape)) > 0.45 * shapely.area(cells)]
    return corners(largest_part(shapely.union_all(covered)) if len(covered) else shapely.box(*shape.bounds))


def squared(loop: np.ndarray) -> tuple[np.ndarray, Slant]:
    """A loop with an odd number of corners, with its most slanted wall replaced by a corner."""
    runs = following(loop) - loop
    wall = int(np.abs(runs).min(1).argmax())
    start, end, *rest = np.roll(loop, -wall, 0)
    corner = np.array([end[0], start[1]] if runs[wall].prod() > 0 else [start[0], end[1]])
    return np.array([corner, *rest]), Slant(corner, float(np.abs(runs[wall]).mean()))


def cut_corner(storey: Tiling, room: int, slant: Slant, controls: Controls) -> Tiling:
    """Cut off one of a room's corners: one of the outline if it can, or else one that a neighbour takes over."""
    loop, exposed = storey.loops[room], storey.outline[turns(storey.outline) > 0]
    outer = (loop[:, None] == exposed).all(2).any(1)
    for corner in np.lexsort([np.hypot(*(loop - slant.corner).T), ~outer]):
        first = np.roll(loop, -corner, 0)
        lengths = wall_lengths(first)[[-1, 0], None]
        cut = round(20 * min(max(slant.cut, SHORTEST_CUT), lengths.min() / 2)) / 20
        ends = (first[0] + (first[[-1, 1]] - first[0]) / lengths * cut).round(6)
        if turns(first)[0] < 0 or (outer[corner] and controls.footprint is not None):
            continue
        shapes = storey.shapes.copy()
        shapes[room], piece = polygons([np.concatenate([ends, first[1:]]), np.array([first[0], *ends])])
        if not outer[corner]:
            if room not in controls.corners and controls.footprint is None:
                break
            contact = shapely.length(shapely.intersection(shapes, piece))
            contact[[room, *controls.locks, *controls.corners]] = 0
            shapes[contact.argmax()] = shapes[contact.argmax()].union(piece)
        if not shape_fault(cut_storey := Tiling(shapes)):
            return cut_storey
    return storey
