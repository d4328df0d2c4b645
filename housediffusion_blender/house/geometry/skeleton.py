"""The straight skeleton: the part of a region that each side sweeps as all move inwards at one speed.

The front advances to its next collision and is then traced afresh from its segments, so any number of
collisions may happen at once, as they do on a lattice.
"""

from dataclasses import dataclass, field

import numpy as np

from ...plan.geometry.loops import Loop, all_sides, cross, unit
from ...plan.geometry.offset import mitre
from .arrays import ends
from .network import merged

_TOLERANCE = 1e-6


@dataclass(eq=False)
class Sweep:
    """A side's line, and the pieces of the region that it passes over."""

    origin: complex
    direction: complex
    pieces: list[Loop] = field(default_factory=list)

    def depth(self, point: complex) -> float:
        return cross(self.direction, point - self.origin)


def sweeps(loops: list[Loop]) -> list[Sweep]:
    """One sweep for each side, in order. Sides on one line give their pieces to the first of them."""
    found = [Sweep(start, unit(end - start)) for start, end in all_sides(loops)]
    origins, directions = ends([(sweep.origin, sweep.direction) for sweep in found])
    front, elapsed = loops, 0.0
    for _ in range(4 * len(found)):
        if not front:
            break
        start, end = ends(all_sides(front))
        misfit = sum(np.abs(((point[:, None] - origins) / directions).imag - elapsed) for point in (start, end))
        backwards = ((end - start)[:, None] / directions).real <= 0
        owners = (np.round(misfit, 9) + backwards).argmin(1)
        following = _following(front)
        heading = directions[owners]
        velocity = np.zeros_like(start)
        velocity[following] = [mitre(*pair) for pair in zip(heading, heading[following], strict=True)]
        step = _next_collision(start, heading, velocity, following)
        moved = (start + step * velocity).tolist()
        for index, (owner, after) in enumerate(zip(owners, following, strict=True)):
            found[owner].pieces.append([complex(start[index]), complex(end[index]), moved[after], moved[index]])
        points = iter(moved)
        front = merged([[next(points) for _ in loop] for loop in front], _TOLERANCE)
        elapsed += step
    return found


def _following(loops: list[Loop]) -> list[int]:
    """The number of the point after each one."""
    following: list[int] = []
    for loop in loops:
        first = len(following)
        following += [first + (index + 1) % len(loop) for index in range(len(loop))]
    return following


def _next_collision(points: np.ndarray, heading: np.ndarray, velocity: np.ndarray, following: list[int]) -> float:
    """The time until a side shrinks away or a point meets a side."""
    place = (points - points[:, None]) / heading[:, None]  # [side, point], in the side's frame
    drift = (velocity - velocity[:, None]) / heading[:, None]
    own = np.arange(len(points)), following
    length, growth = place.real[own], drift.real[own]
    with np.errstate(divide="ignore", invalid="ignore"):
        vanishing = np.where(growth < -1e-9, -length / growth, np.inf)
        meeting = np.where((drift.imag < -1e-9) & (place.imag > _TOLERANCE), -place.imag / drift.imag, np.inf)
        along = place.real + meeting * drift.real
        on_side = (along > -_TOLERANCE) & (along < length[:, None] + meeting * growth[:, None] + _TOLERANCE)
    on_side[own] = False
    soonest = min(vanishing.min(), meeting[on_side].min(initial=np.inf))
    return float(soonest) if np.isfinite(soonest) else 0.0
