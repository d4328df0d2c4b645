"""Placing lines, each with one coordinate: least squares for the wishes, then exactly for the gaps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model_server.floorplan.geometry import DECIMALS

GAP_WEIGHTS = (1.0, 5.0, 40.0)  # for each metre that a gap lacks, in the stages of the search
STEPS = 12  # in a stage
HALVINGS = 8  # of a step that makes things worse
SETTLED = 0.003  # metres; a stage ends with a step that moves no line further
DAMPING = 0.003
THINNEST = 0.2  # metres that a cell counts as having while it is turned inside out
MET = 1e-7  # metres

Extent = tuple[int, int]  # the distance from one line up to another
Cell = Sequence[int]  # a rectangle's west, south, east and north lines


class _Wish(NamedTuple):
    """That a weighted sum of four lines is at least a value."""

    lines: tuple[int, ...]
    factors: tuple[float, ...]
    value: float


class AreaWish(NamedTuple):
    cells: list[Cell]
    area: float
    weight: float  # of the logarithm of its error
    least: float
    most: float
    limit_weight: float  # likewise, beyond the least and the most


class Lines:
    def __init__(self) -> None:
        self.at = np.zeros(0)
        self.gaps: list[tuple[int, int, float]] = []  # the second line lies at least so far beyond the first
        self.areas: list[AreaWish] = []
        self._wishes: list[_Wish] = []

    def add(self, at: float) -> int:
        self.at = np.append(self.at, at)
        return len(self.at) - 1

    def length(self, extent: Extent) -> float:
        return float(self.at[extent[1]] - self.at[extent[0]])

    def fix(self, extent: Extent, length: float) -> None:
        """Demand that an extent has exactly a length."""
        self.gaps += [(*extent, length), (extent[1], extent[0], -length)]

    def wish_at_least(self, extent: Extent, length: float, weight: float) -> None:
        self._wishes.append(_Wish((*extent, 0, 0), (-weight, weight, 0, 0), weight * length))

    def wish_length(self, extent: Extent, length: float, weight: float) -> None:
        self.wish_at_least(extent, length, weight)
        self.wish_at_least((extent[1], extent[0]), -length, weight)

    def wish_aspect(self, width: Extent, depth: Extent, most: float, weight: float) -> None:
        """Wish that neither of two extents is more than so many times the other."""
        for short, long in ((width, depth), (depth, width)):
            self._wishes.append(_Wish((*short, *long), (-weight * most, weight * most, weight, -weight), 0))

    def pushed(self, at: np.ndarray) -> np.ndarray | None:
        """Coordinates raised just enough to leave every gap, or None if the gaps contradict each other."""
        low, high, gaps = (np.array(column) for column in zip(*self.gaps, strict=True))
        at = at.copy()
        for _ in range(len(at) + 1):
            needed = at[low] + gaps
            if (needed <= at[high] + MET).all():
                return at.round(DECIMALS)
            np.maximum.at(at, high, needed)
        return None

    def relax(self, weights: Sequence[float] = GAP_WEIGHTS) -> None:
        """Move the lines to where the wishes are best met and the gaps all but hold, by Gauss-Newton steps."""
        for weight in weights:
            gaps = [_Wish((low, high, 0, 0), (-weight, weight, 0, 0), weight * gap) for low, high, gap in self.gaps]
            problem = _Problem([*self._wishes, *gaps], self.areas)
            for _ in range(STEPS):
                step = problem.step(self.at)
                self.at = self.at + step
                if np.abs(step).max() < SETTLED:
                    break


class _Problem:
    """A sum of squares, as arrays."""

    def __init__(self, wishes: list[_Wish], areas: list[AreaWish]) -> None:
        self.lines, self.factors, self.values = (np.array(column) for column in zip(*wishes, strict=True))
        self.cells = np.array([cell for wish in areas for cell in wish.cells])  # [cells, 4]
        self.owners = np.repeat(np.arange(len(areas)), [len(wish.cells) for wish in areas])
        self.aim, self.least, self.most = np.log([(wish.area, wish.least, wish.most) for wish in areas]).T
        self.weights, self.limit_weights = np.square([(wish.weight, wish.limit_weight) for wish in areas]).T

    def step(self, at: np.ndarray) -> np.ndarray:
        """A move that lowers the sum, or none."""
        count = len(at)
        lacks = self._lacks(at)
        lines, factors, lacks = self.lines[lacks > 0], self.factors[lacks > 0], lacks[lacks > 0]
        pairs = lines[:, :, None] * count + lines[:, None]
        products = factors[:, :, None] * factors[:, None]
        curvature = np.bincount(pairs.ravel(), products.ravel(), count**2).reshape(count, count)
        pull = np.bincount(lines.ravel(), (factors * lacks[:, None]).ravel(), count)

        sizes, areas = self._areas(at)
        slopes = np.zeros((len(areas), count))  # of the logarithm of each area
        walls = np.concatenate([-sizes[:, ::-1], sizes[:, ::-1]], 1)
        np.add.at(slopes, (self.owners[:, None], self.cells), walls / areas[self.owners, None])
        error, excess = self._errors(areas)
        stiffness = self.weights + self.limit_weights * (excess != 0)
        curvature = curvature + slopes.T @ (slopes * stiffness[:, None]) + DAMPING * np.eye(count)
        pull = pull - slopes.T @ (self.weights * error + self.limit_weights * excess)

        step = np.linalg.solve(curvature, pull)
        before = self._sum(at)
        for _ in range(HALVINGS):
            if self._sum(at + step) < before:
                return step
            step /= 2
        return np.zeros(count)

    def _sum(self, at: np.ndarray) -> float:
        lacks = np.maximum(self._lacks(at), 0)
        error, excess = self._errors(self._areas(at)[1])
        return float(lacks @ lacks + self.weights @ error**2 + self.limit_weights @ excess**2)

    def _lacks(self, at: np.ndarray) -> np.ndarray:
        return self.values - np.einsum("ij,ij->i", self.factors, at[self.lines])

    def _areas(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's width and depth, and each room's area."""
        boxes = at[self.cells]
        sizes = np.maximum(boxes[:, 2:] - boxes[:, :2], THINNEST)
        return sizes, np.bincount(self.owners, sizes[:, 0] * sizes[:, 1])

    def _errors(self, areas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The logarithms of each area over its aim, and over the limit that it passes."""
        logs = np.log(areas)
        return logs - self.aim, logs - np.minimum(np.maximum(logs, self.least), self.most)
