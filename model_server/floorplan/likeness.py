"""How alike two plans are, whatever their turn, mirroring or stretch."""

from typing import NamedTuple

import numpy as np
import shapely

SIDE = 24  # cells
ALIKE = 0.82  # plans with a greater likeness count as one
OFF_CENTRE = 0.5013  # where in a cell its room is looked up, so that no point falls on a wall


class Picture(NamedTuple):
    """A storey on a coarse square grid."""

    cells: np.ndarray  # [SIDE, SIDE] over the plan's bounds: room numbers from 1, and 0 outside
    types: np.ndarray  # by number

    @classmethod
    def of(cls, shapes: np.ndarray, types: list[str]) -> "Picture":
        """The picture of some rooms, stretched to fill the grid."""
        left, bottom, right, top = shapely.total_bounds(shapes)
        steps = (np.arange(SIDE) + OFF_CENTRE) / SIDE
        x, y = left + steps * (right - left), bottom + steps * (top - bottom)
        bounds = shapely.bounds(shapes)
        columns, rows = np.searchsorted(x, bounds[:, ::2]).tolist(), np.searchsorted(y, bounds[:, 1::2]).tolist()
        fills_its_box = np.isclose(shapely.area(shapes), (bounds[:, 2:] - bounds[:, :2]).prod(1))
        cells = np.zeros((SIDE, SIDE), int)
        for room, shape in enumerate(shapes):
            across, up = slice(*columns[room]), slice(*rows[room])
            inside = ... if fills_its_box[room] else shapely.contains_xy(shape, x[across], y[up, None])
            cells[up, across][inside] = room + 1
        return cls(cells, np.array(["", *types]))


def likeness(a: Picture, b: Picture) -> float:
    """The share of cells that agree, when each room may stand for any one of its type."""
    views = np.array([cells[::up, ::across] for cells in (a.cells, a.cells.T) for up in (1, -1) for across in (1, -1)])
    shape = (len(views), len(a.types), len(b.types))
    pairs = (np.arange(len(views))[:, None, None] * shape[1] + views) * shape[2] + b.cells
    shared = np.bincount(pairs.ravel(), minlength=np.prod(shape)).reshape(shape)  # cells, by view and pair of rooms
    shared[:, a.types[:, None] != b.types] = 0
    agreeing = np.minimum(shared.max(1).sum(1), shared.max(2).sum(1))
    return float(agreeing.max() / SIDE**2)
