"""How alike two plans are, whatever their turn, mirroring or stretch."""

from typing import NamedTuple

import numpy as np
import shapely

SIDE = 24  # cells
ALIKE = 0.82


class Picture(NamedTuple):
    cells: np.ndarray  # [SIDE, SIDE] over the plan's bounds: room numbers from 1, and 0 outside
    types: np.ndarray  # by number

    @classmethod
    def of(cls, shapes: np.ndarray, types: list[str]) -> "Picture":
        left, bottom, right, top = shapely.total_bounds(shapes)
        steps = (np.arange(SIDE) + 0.5013) / SIDE  # off centre, so that no point falls on a wall
        x, y = np.meshgrid(left + steps * (right - left), bottom + steps * (top - bottom))
        shapely.prepare(shapes)
        inside = shapely.contains_xy(shapes[:, None, None], x, y)
        return cls((inside.argmax(0) + 1) * inside.any(0), np.array(["", *types]))


def likeness(a: Picture, b: Picture) -> float:
    """The share of cells that agree, when each room may stand for any one of its type."""
    views = np.array([np.rot90(cells, turn) for cells in (a.cells, a.cells.T) for turn in range(4)])
    shape = (len(views), len(a.types), len(b.types))
    pairs = (np.arange(len(views))[:, None, None] * shape[1] + views) * shape[2] + b.cells
    shared = np.bincount(pairs.ravel(), minlength=np.prod(shape)).reshape(shape) * (a.types[:, None] == b.types)
    return float(np.minimum(shared.max(1).sum(1), shared.max(2).sum(1)).max() / SIDE**2)
