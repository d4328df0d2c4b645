"""Making the rooms of a storey that was traced by hand square, and free of gaps between them."""

import math

import numpy as np

from .polygons import nearest_on, walls_of

SLIP = 0.07  # metres by which a hand misses a wall
SAME_CORNER = 0.1  # metres: a corner that misses two walls by a slip each is still their corner
NEARLY_NORTH_UP = math.radians(1)
SHORTEST_SQUARED = 0.5  # metres: shorter walls may be pieces of a curve
ROUNDS = 8  # of closing gaps, since a wall moves with its corners


def neatened(polygons: list[np.ndarray]) -> list[np.ndarray]:
    """Corners that are meant to be one must have been welded. They move together."""
    corners, places = np.unique(np.concatenate(polygons), axis=0, return_inverse=True)
    loops = np.split(places.ravel(), np.cumsum([len(polygon) for polygon in polygons[:-1]], dtype=int))
    walls = np.concatenate([walls_of(loop) for loop in loops]).astype(int)  # pairs of corners
    corners = _squared(corners, walls)
    for _ in range(ROUNDS):
        if not _close_gaps(corners, walls):
            break
    return [corners[loop] for loop in loops]


def _squared(corners: np.ndarray, walls: np.ndarray) -> np.ndarray:
    """Walls that nearly follow the longest one, or nearly cross it squarely, do so exactly."""
    spans = corners[walls[:, 1]] - corners[walls[:, 0]]
    lengths = np.linalg.norm(spans, axis=1)
    east, north = spans[lengths.argmax()]
    turn = math.remainder(math.atan2(north, east), math.pi / 2)
    if abs(turn) < NEARLY_NORTH_UP:
        turn = 0
    rotation = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
    upright = corners @ rotation
    for axis, drifts in enumerate(np.abs(spans @ rotation).T):
        ends = np.unique(walls[(drifts < SLIP) & (lengths > SHORTEST_SQUARED)])
        ends = ends[upright[ends, axis].argsort()]
        breaks = np.flatnonzero(np.diff(upright[ends, axis]) > SLIP) + 1
        for in_line in filter(len, np.split(ends, breaks)):
            upright[in_line, axis] = upright[in_line, axis].mean()
    return upright @ rotation.T


def _close_gaps(corners: np.ndarray, walls: np.ndarray) -> bool:
    """Move each corner that nearly touches a passing wall onto it. Returns whether any moved."""
    before = corners.copy()
    for place, corner in enumerate(corners):
        nearest = nearest_on(corners[walls[(walls != place).all(1)]], corner)
        gaps = np.linalg.norm(nearest - corner, axis=1)
        if gaps.min(initial=np.inf) < SLIP:
            corner[:] = nearest[gaps.argmin()]
    return not np.allclose(corners, before, rtol=0, atol=1e-6)
