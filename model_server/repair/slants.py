"""A room with an odd number of corners has one corner cut off. Repair squares it, and cuts it again afterwards."""

from typing import NamedTuple

import numpy as np

from model_server.floorplan.geometry import turns, wall_lengths
from model_server.floorplan.layout import following

SHORTEST_CUT = 0.5  # metres


class Slant(NamedTuple):
    corner: np.ndarray
    cut: float


def squared(loop: np.ndarray) -> tuple[np.ndarray, Slant]:
    """The loop with its most slanted wall replaced by a corner."""
    runs = following(loop) - loop
    wall = int(np.abs(runs).min(1).argmax())
    start, end, *rest = np.roll(loop, -wall, 0)
    corner = np.array([end[0], start[1]] if runs[wall].prod() > 0 else [start[0], end[1]])
    return np.array([corner, *rest]), Slant(corner, float(np.abs(runs[wall]).mean()))


def cut_corner(loop: np.ndarray, slant: Slant, outline: np.ndarray) -> np.ndarray:
    """Cut off the room's corner on the outline that is nearest to the slant's, if it has one."""
    outer = np.flatnonzero((turns(loop) > 0) & (loop[:, None] == outline[turns(outline) > 0]).all(2).any(1))
    if not len(outer):
        return loop
    loop = np.roll(loop, -outer[np.hypot(*(loop[outer] - slant.corner).T).argmin()], 0)
    lengths = wall_lengths(loop)[[-1, 0], None]
    cut = min(max(slant.cut, SHORTEST_CUT), lengths.min() / 2)
    return np.concatenate([loop[0] + (loop[[-1, 1]] - loop[0]) / lengths * cut, loop[1:]])
