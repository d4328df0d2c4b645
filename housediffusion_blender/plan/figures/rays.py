"""Many lines against many walls at once. Points are complex numbers."""

import numpy as np

from ..geometry.loops import Segment

_PARALLEL = 1e-12
_END_SLACK = 1e-9  # a line through a corner meets both of its walls


def crossings(starts: np.ndarray, steps: np.ndarray, walls: list[Segment]) -> np.ndarray:
    """[line, wall]: after how many of its steps a line meets a wall, forwards or backwards. NaN where it does not."""
    wall_starts, wall_ends = np.array(walls).T
    runs = wall_ends - wall_starts
    offsets = wall_starts - starts[:, None]
    slants = _cross(steps[:, None], runs)
    slants[np.abs(slants) < _PARALLEL] = np.nan
    along_wall = _cross(offsets, steps[:, None]) / slants
    meets = (along_wall >= -_END_SLACK) & (along_wall <= 1 + _END_SLACK)
    return np.where(meets, _cross(offsets, runs) / slants, np.nan)


def _cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(first.real * second.imag - first.imag * second.real)
