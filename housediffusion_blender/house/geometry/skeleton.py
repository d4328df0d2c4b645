"""The straight skeleton: the part of a region that each side passes over as all move inwards at one speed.

The wavefront advances to its next event and is then traced afresh from its segments, so any number of
events may happen at once, as they do on a lattice.
"""

from dataclasses import dataclass, field

import numpy as np

from ...plan.geometry.loops import Loop, all_sides, cross, following_numbers, unit
from ...plan.geometry.offset import mitre
from .arrays import starts_and_ends
from .network import merged

_TOLERANCE = 1e-6
_STILL = 1e-9  # a speed
_MOST_EVENTS_PER_SIDE = 4


@dataclass(eq=False)
class SkeletonFace:
    """A side's line, and the pieces of the region that it passes over."""

    origin: complex
    direction: complex
    pieces: list[Loop] = field(default_factory=list)

    def depth(self, point: complex) -> float:
        """How far a point lies inwards of the line."""
        return cross(self.direction, point - self.origin)


def straight_skeleton(loops: list[Loop]) -> list[SkeletonFace]:
    """One face for each side, in order. Sides on one line give their pieces to the first of them."""
    faces = [SkeletonFace(start, unit(end - start)) for start, end in all_sides(loops)]
    origins = np.array([face.origin for face in faces], complex)
    directions = np.array([face.direction for face in faces], complex)
    front, elapsed = loops, 0.0
    for _ in range(_MOST_EVENTS_PER_SIDE * len(faces)):
        if not front:
            break
        starts, ends = starts_and_ends(all_sides(front))
        owners = _owners(starts, ends, origins, directions, elapsed)
        following = following_numbers(front)
        headings = directions[owners]
        velocities = np.zeros_like(starts)
        velocities[following] = [mitre(*pair) for pair in zip(headings, headings[following], strict=True)]
        step = _time_to_next_event(starts, headings, velocities, following)
        moved = (starts + step * velocities).tolist()
        for index, (owner, after) in enumerate(zip(owners, following, strict=True)):
            faces[owner].pieces.append([complex(starts[index]), complex(ends[index]), moved[after], moved[index]])
        points = iter(moved)
        front = merged([[next(points) for _ in loop] for loop in front], _TOLERANCE)
        elapsed += step
    return faces


def _owners(
    starts: np.ndarray, ends: np.ndarray, origins: np.ndarray, directions: np.ndarray, elapsed: float
) -> np.ndarray:
    """For each side of the wavefront, the number of the line that has moved to it."""
    depths = [((points[:, None] - origins) / directions).imag for points in (starts, ends)]  # [side, line]
    misfit = np.abs(depths[0] - elapsed) + np.abs(depths[1] - elapsed)
    runs_backwards = ((ends - starts)[:, None] / directions).real <= 0
    return (np.round(misfit, 9) + runs_backwards).argmin(1)


def _time_to_next_event(
    points: np.ndarray, headings: np.ndarray, velocities: np.ndarray, following: list[int]
) -> float:
    """Until a side shrinks away or a point meets a side."""
    place = (points - points[:, None]) / headings[:, None]  # [side, point], in the side's frame
    drift = (velocities - velocities[:, None]) / headings[:, None]
    own_end = np.arange(len(points)), following
    length, growth = place.real[own_end], drift.real[own_end]
    with np.errstate(divide="ignore", invalid="ignore"):
        vanishing = np.where(growth < -_STILL, -length / growth, np.inf)
        approaches = (drift.imag < -_STILL) & (place.imag > _TOLERANCE)
        meeting = np.where(approaches, -place.imag / drift.imag, np.inf)
        along = place.real + meeting * drift.real
        length_then = length[:, None] + meeting * growth[:, None]
        on_side = (along > -_TOLERANCE) & (along < length_then + _TOLERANCE)
    on_side[own_end] = False
    soonest = min(vanishing.min(), meeting[on_side].min(initial=np.inf))
    return float(soonest) if np.isfinite(soonest) else 0.0
