"""Moving walls as little as will satisfy a set of demands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model_server.floorplan.geometry import DECIMALS

PRECISION = 0.05  # metres
SWEEPS = 40
# Each demand is met with a little to spare, so that the sweeps come to an end.
SPARE_DISTANCE = 0.004  # metres
SPARE_AREA = 0.01  # as a share
MET = 1e-6  # metres that a distance may fall short
HALF_UP = 0.5001  # walls at an equal distance from two steps all round the same way
STUCK = 0.01  # a room whose free walls' squared lengths sum to less cannot be resized


class AreaDemand(NamedTuple):
    walls: Sequence[int]  # a loop's walls in order, a horizontal one first
    least: float
    most: float


class WallSolver:
    """Each wall has one coordinate. Walls are joined into lines, and lines are kept apart."""

    def __init__(self, positions: Sequence[float], weights: Sequence[float]) -> None:
        """A wall of infinite weight is fixed."""
        self._line = list(range(len(positions)))
        self._position = list(positions)
        self._weight = list(weights)
        self._apart: list[tuple[int, int, float]] = []
        self._rivals: list[set[int]] = [set() for _ in positions]
        self.areas: list[AreaDemand] = []

    def fixed_line(self, position: float) -> int:
        """Add a wall that cannot move, and return its number."""
        self._line.append(len(self._line))
        self._position.append(position)
        self._weight.append(np.inf)
        self._rivals.append(set())
        return self._line[-1]

    def keep_apart(self, low: int, high: int, distance: float) -> None:
        """Demand that one wall lies at least a distance beyond another."""
        self._apart.append((low, high, distance))
        if distance > 0:
            self._rivals[self._find(low)].add(high)
            self._rivals[self._find(high)].add(low)

    def join(self, a: int, b: int) -> None:
        """Put two walls on one line, unless an earlier demand forbids it."""
        a, b = sorted((self._find(a), self._find(b)), key=self._weight.__getitem__, reverse=True)
        if a == b or self._weight[b] == np.inf or any(self._find(rival) == b for rival in self._rivals[a]):
            return
        self._line[b] = a
        self._rivals[a] |= self._rivals[b]
        self._weight[a] += self._weight[b]
        self._position[a] += (self._position[b] - self._position[a]) * self._weight[b] / self._weight[a]

    def solve(self) -> np.ndarray:
        """Meet the demands in turn until all hold. Where they conflict, the result meets only some."""
        lines = [self._find(wall) for wall in range(len(self._line))]
        position = self._position
        give = [float(weight < np.inf) for weight in self._weight]  # 1 for a line that can move, else 0
        apart = {(lines[low], lines[high], distance) for low, high, distance in self._apart}
        movable = sorted(demand for demand in apart if demand[0] != demand[1] and give[demand[0]] + give[demand[1]])
        for _ in range(SWEEPS):
            moved = [self._resize([lines[wall] for wall in area.walls], area, give) for area in self.areas]
            for low, high, distance in movable:
                short = distance - (position[high] - position[low])
                if short > MET:
                    spare = SPARE_DISTANCE if distance > 0 else 0
                    step = (short + spare) / (give[low] + give[high])
                    position[low] -= step * give[low]
                    position[high] += step * give[high]
                    moved.append(True)
            if not any(moved):
                break
        exact = np.array(position)
        rounded = (np.floor(exact / PRECISION + HALF_UP) * PRECISION).round(DECIMALS)
        return np.where(give, rounded, exact)[lines]

    def _resize(self, lines: list[int], demand: AreaDemand, give: list[float]) -> bool:
        at = [self._position[line] for line in lines]
        # How fast the area grows with each wall's coordinate is that wall's signed length.
        slopes = [(at[(k + 1) % len(at)] - at[k - 1]) * (1 if k % 2 else -1) for k in range(len(at))]
        area = sum(slope * value for slope, value in zip(slopes, at, strict=True)) / 2
        freedom = sum(slope * slope * give[line] for slope, line in zip(slopes, lines, strict=True))
        if demand.least <= area <= demand.most or freedom < STUCK:
            return False
        aim = min(max(area, (1 + SPARE_AREA) * demand.least), (1 - SPARE_AREA) * demand.most)
        step = (aim - area) / freedom
        for slope, line in zip(slopes, lines, strict=True):
            self._position[line] += step * slope * give[line]
        return True

    def _find(self, wall: int) -> int:
        while self._line[wall] != wall:
            wall = self._line[wall]
        return wall
