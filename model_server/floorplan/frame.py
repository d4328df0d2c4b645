"""The model draws along the axes, so an outline that is turned is turned back for it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from model_server.floorplan.diagram import Diagram
from model_server.floorplan.geometry import DECIMALS, as_complex, as_points
from model_server.floorplan.layout import following

PARALLEL = np.radians(0.5)
LEAST_ANGLE = 1e-5  # radians; a frame that would turn less is the designer's own
ROUNDING = 0.003  # metres; coordinates this near each other were meant to be equal


class Frame(NamedTuple):
    """The x axis and origin that the pipeline works in, as complex numbers in the designer's frame."""

    east: complex = 1
    origin: complex = 0

    @classmethod
    def of(cls, loops: Sequence[Any]) -> "Frame":
        """The axes that the greatest length of wall follows."""
        if not len(loops):
            return cls()
        walls = as_complex(np.concatenate([following(loop) - loop for loop in map(np.array, loops)]))
        lengths = np.abs(walls)
        headings = np.exp(4j * np.angle(walls))  # at four times its angle, a wall is one with those square to it
        alike = np.abs(np.angle(headings[:, None] / headings)) < 4 * PARALLEL
        main = alike[(alike @ lengths).argmax()]
        angle = np.angle(headings[main] @ lengths[main] ** 2) / 4
        return cls(complex(np.exp(1j * angle)), complex(*loops[0][0])) if abs(angle) > LEAST_ANGLE else cls()

    def into(self, points: Any) -> np.ndarray:
        """Points from the designer's frame into this one."""
        return as_points((as_complex(points) - self.origin) / self.east)

    def back(self, points: np.ndarray) -> np.ndarray:
        """Points from this frame into the designer's."""
        return as_points(as_complex(points) * self.east + self.origin)

    def aligned(self, loops: Sequence[Any], rounding: float = ROUNDING) -> list[np.ndarray]:
        """Loops in this frame, with the rounding errors between their walls taken out."""
        points = self.into(np.concatenate(loops))
        for values in points.T:
            order = np.argsort(values)
            groups = np.cumsum(np.diff(values[order], prepend=-np.inf) > rounding) - 1
            means = np.bincount(groups, values[order]) / np.bincount(groups)
            values[order] = means.round(DECIMALS)[groups]
        return np.split(points, np.cumsum([len(loop) for loop in loops])[:-1])

    def turn(self, diagram: Diagram) -> Diagram:
        """A copy of the diagram in this frame."""
        turned = diagram.model_copy(update={"rooms": [room.model_copy() for room in diagram.rooms]})
        outlines = fixed_outlines(diagram)
        loops = iter(self.aligned(outlines) if outlines else ())
        turned.footprint = diagram.footprint and next(loops).tolist()
        turned.party_walls = diagram.party_walls and self.into(diagram.party_walls).tolist()
        for room in turned.rooms:
            room.polygon = room.polygon and next(loops).tolist()
            room.at = room.at and self.into(room.at).tolist()
        return turned


def fixed_outlines(diagram: Diagram) -> list[Any]:
    """The footprint and the locked rooms."""
    return [loop for loop in (diagram.footprint, *(room.polygon for room in diagram.rooms)) if loop]
