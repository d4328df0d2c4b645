"""Outlines that do not follow the axes: a cut corner, or the steps that stand in for a slant or a curve."""

from random import Random

import numpy as np
import shapely

from model_server.floorplan.geometry import Tiling, largest_part, polygons, turns, wall_lengths
from model_server.floorplan.layout import LATTICE

TREAD = 1.25  # metres, at least
COVERED = 0.45  # a step is kept where this share of it lies inside the true outline


def with_cut_corner(tiling: Tiling, rng: Random) -> Tiling:
    """Cut off one outer corner of a room."""
    room = rng.randrange(len(tiling.loops))
    loop = tiling.loops[room]
    lengths = wall_lengths(loop)
    outer = [k for k in np.flatnonzero(turns(loop) > 0) if (tiling.outline == loop[k]).all(1).any()]
    if not outer:
        return tiling
    k = rng.choice(outer)
    cut = round(min(lengths[k - 1], lengths[k]) * rng.uniform(0.3, 0.55) / LATTICE) * LATTICE
    ends = [
        loop[k] + (loop[k - 1] - loop[k]) / lengths[k - 1] * cut,
        loop[k] + (loop[(k + 1) % len(loop)] - loop[k]) / lengths[k] * cut,
    ]
    loops = [*tiling.loops]
    loops[room] = np.concatenate([loop[:k], ends, loop[k + 1 :]])
    return Tiling(polygons(loops))


def stepped(shapes: np.ndarray, rng: Random) -> np.ndarray:
    """The rooms within the steps of a round, chamfered or slanted outline. Some may be left empty."""
    low, high = np.reshape(shapely.total_bounds(shapes), (2, 2))
    contour = shapely.transform(_unit_contour(rng), lambda points: low + points * (high - low))
    points = shapely.get_coordinates(shapes)
    x, y = (_lines(np.unique(points[:, axis]), rng) for axis in (0, 1))
    cells = shapely.box(x[None, :-1], y[:-1, None], x[None, 1:], y[1:, None]).ravel()
    inside = shapely.area(shapely.intersection(cells, contour)) > COVERED * shapely.area(cells)
    steps = shapely.coverage_union_all(cells[inside])
    return np.array([largest_part(shape) for shape in shapely.intersection(shapes, steps)])


def _unit_contour(rng: Random) -> shapely.Geometry:
    square = shapely.box(0, 0, 1, 1)
    if rng.random() < 0.45:
        radius = min(rng.uniform(0.25, 0.6), 0.499)
        return square.buffer(-radius).buffer(radius, quad_segs=4)
    corners = np.array(square.exterior.coords[:4])
    kept = []
    for before, corner, after in zip(np.roll(corners, 1, 0), corners, np.roll(corners, -1, 0), strict=True):
        if rng.random() < 0.5:
            kept.append(corner)
        else:
            shares = rng.sample([rng.uniform(0.1, 0.3), rng.uniform(0.2, 0.9)], 2)
            kept += [corner + (end - corner) * share for end, share in zip((before, after), shares, strict=True)]
    return shapely.MultiPoint(kept).convex_hull


def _lines(walls: np.ndarray, rng: Random) -> np.ndarray:
    """Where steps may begin: at walls, and between those that lie far apart."""
    lines = [walls[0]]
    for wall in walls[1:]:
        if wall - lines[-1] >= TREAD and (wall == walls[-1] or walls[-1] - wall >= TREAD):
            pieces = max(int((wall - lines[-1]) / TREAD / rng.uniform(1, 1.6)), 1)
            lines += list((np.linspace(lines[-1], wall, pieces + 1)[1:] / LATTICE).round() * LATTICE)
    return np.array(lines)
