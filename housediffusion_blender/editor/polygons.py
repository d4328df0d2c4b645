"""Measuring and simplifying polygons, which are arrays of [x, y]."""

from typing import Any

import numpy as np
from mathutils.geometry import tessellate_polygon

FLATNESS = 0.05  # metres: a corner that is nearer than this to a straight wall is none
_ROUNDING = 0.005  # metres
_LEAST_TURN = 1e-3  # radians


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Positive where the vector `b` points to the left of `a`."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def unit(vectors: np.ndarray) -> np.ndarray:
    """The same directions at a length of one."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def to_the_right(vectors: np.ndarray) -> np.ndarray:
    """Turned clockwise by a right angle."""
    return np.stack([vectors[..., 1], -vectors[..., 0]], -1)


def pointing(angles: Any) -> np.ndarray:
    """Unit vectors at these angles from east."""
    return np.stack([np.cos(angles), np.sin(angles)], -1)


def walls_of(polygon: Any) -> np.ndarray:
    """Its edges, as (edges, 2 ends, 2)."""
    corners = np.asarray(polygon, dtype=float)
    return np.stack([corners, np.roll(corners, -1, 0)], 1)


def area_of(polygon: Any) -> float:
    """Negative if it runs clockwise."""
    walls = walls_of(polygon)
    return float(cross(walls[:, 0], walls[:, 1]).sum()) / 2


def as_stored(polygon: np.ndarray) -> list[list[float]]:
    """Counter-clockwise and rounded, as documents hold it."""
    ordered = polygon[::-1] if area_of(polygon) < 0 else polygon
    return (ordered.round(6) + 0.0).tolist()  # adding zero turns -0.0 into 0.0


def are_alike(one: Any, other: Any) -> bool:
    """Whether two polygons have the same corners, whichever comes first, and give or take rounding."""
    apart = np.linalg.norm(np.array(one)[:, None] - other, axis=2)
    return bool(max(apart.min(0).max(), apart.min(1).max()) < _ROUNDING)


def triangles_of(polygon: Any) -> np.ndarray:
    """Triangles that cover it, as (triangles, 3, 2). There is always one, even if it has no area."""
    corners = np.asarray(polygon, dtype=float)
    return corners[tessellate_polygon([[(x, y, 0) for x, y in corners]]) or [(0, 0, 0)]]


def triangle_areas(triangles: np.ndarray) -> np.ndarray:
    return np.abs(cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])) / 2


def covering(triangles: np.ndarray, point: Any) -> np.ndarray:
    """Whether each triangle holds a point, its edges included."""
    spokes = triangles - point
    turns = cross(spokes, np.roll(spokes, -1, 1))
    return ((turns >= 0).all(1) | (turns <= 0).all(1)) & turns.any(1)


def point_inside(polygon: Any) -> np.ndarray:
    """Its centre of area, or where that lies outside it, the middle of its largest triangle."""
    triangles = triangles_of(polygon)
    areas = triangle_areas(triangles) + 1e-9
    centre = np.average(triangles.mean(1), 0, areas)
    return centre if covering(triangles, centre).any() else triangles[areas.argmax()].mean(0)


def nearest_on(segments: np.ndarray, point: Any) -> np.ndarray:
    """For each segment, its point that is nearest."""
    starts = segments[:, 0]
    along = segments[:, 1] - starts
    share = ((point - starts) * along).sum(1) / (along**2).sum(1).clip(1e-9)
    return starts + share.clip(0, 1)[:, None] * along


def distances_to(segments: np.ndarray, point: Any) -> np.ndarray:
    """From each segment to a point. A segment of NaN is very far away."""
    return np.nan_to_num(np.linalg.norm(nearest_on(segments, point) - point, axis=1), nan=1e9)


def simplified(polygon: np.ndarray, flatness: float = FLATNESS) -> np.ndarray:
    """Without the points that lie along a wall, as those of a curve or a subdivided face do (Douglas-Peucker)."""
    if len(polygon) < 3:
        return polygon
    farthest = np.linalg.norm(polygon - polygon.mean(0), axis=1).argmax()  # surely a corner
    ring = np.roll(polygon, -farthest, 0)
    ring = np.concatenate([ring, ring[:1]])
    kept = [0]
    spans = [(0, len(polygon))]
    while spans:
        first, last = spans.pop()
        chord = ring[last] - ring[first]
        offsets = ring[first : last + 1] - ring[first]
        has_direction = np.linalg.norm(chord) > flatness
        aside = np.abs(cross(unit(chord), offsets)) if has_direction else np.linalg.norm(offsets, axis=1)
        corner = first + int(aside.argmax())
        if aside.max() > flatness:
            kept.append(corner)
            spans += [(first, corner), (corner, last)]
    # A split may fall in the middle of a wall that is parallel to its chord.
    corners = ring[sorted(kept)]
    before = corners - np.roll(corners, 1, 0)
    after = np.roll(corners, -1, 0) - corners
    turns = np.arctan2(cross(before, after), (before * after).sum(1))
    return corners[np.abs(turns) > _LEAST_TURN]
