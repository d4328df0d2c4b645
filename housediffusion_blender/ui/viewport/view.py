"""Between a plane on the ground and the pixels of a viewport."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Context
from mathutils import Matrix

Box = tuple[float, float, float, float]  # left, bottom, right, top
EDGE_ON = 1e-4  # a plane that is squashed to this share of its size is a line
FARTHEST = 1e4  # metres


@dataclass(frozen=True)
class Viewport:
    world_to_clip: np.ndarray
    size: tuple[int, int]
    free: Box  # the part that no toolbar, sidebar or header covers
    ui: float  # pixels for each pixel of an unscaled interface

    @classmethod
    def of(cls, context: Context) -> "Viewport":
        """The viewport that a context is in."""
        area: Any = context.area
        main = next(region for region in area.regions if region.type == "WINDOW")
        if context.region and context.region.type == "WINDOW":  # one of a quad view's four
            main = context.region
        free = [0, 0, main.width, main.height]
        for region in area.regions:
            x, y = region.x - main.x, region.y - main.y
            if region.type != "WINDOW" and min(region.width, region.height) > 1:
                if region.alignment == "LEFT":
                    free[0] = max(free[0], x + region.width)
                elif region.alignment == "BOTTOM":
                    free[1] = max(free[1], y + region.height)
                elif region.alignment == "RIGHT":
                    free[2] = min(free[2], x)
                elif region.alignment == "TOP":
                    free[3] = min(free[3], y)
        left, bottom, right, top = free
        matrix = np.array(main.data.perspective_matrix)
        return cls(matrix, (main.width, main.height), (left, bottom, right, top), ui_scale(context))


def ui_scale(context: Context) -> float:
    """Blender without a window says zero."""
    return context.preferences.system.ui_scale or 1.0  # type: ignore[union-attr]


class Plane:
    """The plane z = 0 of a frame, as a viewport sees it."""

    def __init__(self, viewport: Viewport, to_world: Matrix) -> None:
        width, height = viewport.size
        clip_to_pixels = np.array([[width / 2, 0, width / 2], [0, height / 2, height / 2], [0, 0, 1]])
        to_clip = viewport.world_to_clip @ np.array(to_world)
        without_z = np.ix_([0, 1, 3], [0, 1, 3])
        self._homography = clip_to_pixels @ to_clip[without_z]
        self.viewport = viewport

    def pixels(self, points: Any) -> np.ndarray:
        """NaN for a point behind the eye."""
        return _through(self._homography, points)

    def point(self, pixel: Sequence[float]) -> np.ndarray | None:
        """None where the pixel shows sky, or the plane is seen edge-on."""
        if abs(np.linalg.det(self._homography)) < EDGE_ON * np.abs(self._homography[:2, :2]).max() ** 2:
            return None
        point = _through(np.linalg.inv(self._homography), pixel)
        return point if np.abs(point).max() < FARTHEST else None

    def magnification(self, points: np.ndarray) -> np.ndarray:
        """Pixels for each metre, across the screen, at each point."""
        step = 0.01
        across = [self.pixels(points + offset)[..., 0] - self.pixels(points)[..., 0] for offset in np.eye(2) * step]
        return np.maximum(np.hypot(*across) / step, 1e-3)


def _through(homography: np.ndarray, points: Any) -> np.ndarray:
    mapped = np.asarray(points) @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / np.where(mapped[..., 2:] > 1e-9, mapped[..., 2:], np.nan)
