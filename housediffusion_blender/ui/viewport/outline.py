"""A footprint in the making: the corners so far, and where the next would go."""

from collections.abc import Sequence

import numpy as np

from .gestures import SNAP
from .view import Plane

REACH = 12  # pixels


class Outline:
    def __init__(self) -> None:
        self.corners: list[np.ndarray] = []
        self.next: np.ndarray | None = None
        self.closing = False

    @property
    def points(self) -> list[np.ndarray]:
        return self.corners if self.next is None else [*self.corners, self.next]

    def aim(self, plane: Plane, pixel: Sequence[float], snap: bool) -> None:
        """Snapping goes to the grid, but first into line with an earlier corner."""
        self.next, self.closing = plane.point(pixel), False
        if self.next is None:
            return
        reach = REACH * plane.viewport.ui / plane.magnification(self.next)
        self.closing = len(self.corners) > 2 and bool(np.linalg.norm(self.next - self.corners[0]) < reach)
        if self.closing:
            self.next = self.corners[0]
        elif snap:
            point, self.next = self.next, (self.next / SNAP).round() * SNAP
            for corner in self.corners:
                self.next = np.where(np.abs(point - corner) < reach, corner, self.next)

    def add_corner(self) -> None:
        if self.next is not None:
            self.corners.append(self.next.round(2))
