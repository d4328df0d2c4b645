"""The model draws along the axes, so an outline that is turned is turned back for it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from model_server.floorplan.diagram import Diagram
from model_server.floorplan.layout import following

PARALLEL = np.radians(0.5)
ROUNDING = 0.003  # metres; coordinates this near each other were meant to be equal


class Frame(NamedTuple):
    """The drawing's x axis and origin in the designer's frame, as complex numbers."""

    east: complex = 1
    origin: complex = 0

    @classmethod
    def of(cls, loops: Sequence[Any]) -> "Frame":
        """The axes that the greatest length of wall follows."""
        if not len(loops):
            return cls()
        walls = np.concatenate([following(loop) - loop for loop in map(np.array, loops)]) @ [1, 1j]
        lengths, quarters = np.abs(walls), np.exp(4j * np.angle(walls))
        alike = np.abs(np.angle(quarters[:, None] / quarters)) < 4 * PARALLEL
        angle = np.angle(quarters @ (alike[(alike @ lengths).argmax()] * lengths**2)) / 4
        return cls(complex(np.exp(1j * angle)), complex(*loops[0][0])) if abs(angle) > 1e-5 else cls()

    def into(self, points: Any) -> np.ndarray:
        return _pairs((np.asarray(points) @ [1, 1j] - self.origin) / self.east)

    def back(self, points: np.ndarray) -> np.ndarray:
        return _pairs(points @ [1, 1j] * self.east + self.origin)

    def aligned(self, loops: Sequence[Any], rounding: float = ROUNDING) -> list[np.ndarray]:
        """Loops in the drawing's frame, with the rounding errors between their walls taken out."""
        points = self.into(np.concatenate(loops))
        for values in points.T:
            order = np.argsort(values)
            groups = np.cumsum(np.diff(values[order], prepend=-np.inf) > rounding) - 1
            values[order] = (np.bincount(groups, values[order]) / np.bincount(groups)).round(6)[groups]
        return np.split(points, np.cumsum([len(loop) for loop in loops])[:-1])

    def turn(self, diagram: Diagram) -> Diagram:
        """A copy of the diagram in the drawing's frame."""
        turned = diagram.model_copy(update={"rooms": [room.model_copy() for room in diagram.rooms]})
        loops = iter(self.aligned(outlines) if (outlines := fixed_outlines(diagram)) else ())
        turned.footprint = diagram.footprint and next(loops).tolist()
        for room in turned.rooms:
            room.polygon = room.polygon and next(loops).tolist()
            room.at = room.at and self.into(room.at).tolist()
        return turned


def fixed_outlines(diagram: Diagram) -> list[Any]:
    return [loop for loop in (diagram.footprint, *(room.polygon for room in diagram.rooms)) if loop]


def _pairs(points: Any) -> np.ndarray:
    return np.stack([points.real, points.imag], -1)
