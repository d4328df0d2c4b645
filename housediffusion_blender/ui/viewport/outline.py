"""A footprint in the making: the corners so far, and where the next would go."""

from collections.abc import Sequence

import numpy as np

from .view import Plane

REACH = 12  # pixels


class Outline:
    def __init__(self, step: float) -> None:
        """`step` is the grid that corners snap to, in the plan's metres."""
        self.step = step
        self.corners: list[np.ndarray] = []
        self.next: np.ndarray | None = None
        self.closing = False

    @property
    def points(self) -> list[np.ndarray]:
        """The corners, and then the pointer."""
        return self.corners if self.next is None else [*self.corners, self.next]

    def aim(self, plane: Plane, pixel: Sequence[float], snap: bool) -> None:
        """Follow the pointer. Snapping goes to the grid, but first into line with an earlier corner."""
        point = self.next = plane.point(pixel)
        self.closing = False
        if point is None:
            return
        reach = REACH * plane.viewport.ui / plane.magnification(point)
        self.closing = len(self.corners) > 2 and bool(np.linalg.norm(point - self.corners[0]) < reach)
        if self.closing:
            self.next = self.corners[0]
        elif snap:
            self.next = (point / self.step).round() * self.step
            for corner in self.corners:
                self.next = np.where(np.abs(point - corner) < reach, corner, self.next)

    def add_corner(self) -> None:
        if self.next is not None:
            self.corners.append(self.next.round(4))
