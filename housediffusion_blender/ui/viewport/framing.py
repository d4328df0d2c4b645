"""Pointing the view at a house and its bubbles."""

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Euler

from ...editor import ground
from ...editor.properties import variants_of
from .cards import strip_height
from .view import Viewport

DRAWING_BOARD = Euler((math.radians(22), 0, 0)).to_quaternion()  # north up, tilted enough to show walls
SHEET = np.array([(x, y, 0) for x in (-13, 13) for y in (-10, 10)])  # metres
SENSOR = 72  # millimetres: the viewport's lens is for a sensor this wide


def frame(context: Any, root: Object, from_above: bool = False, only_if_cut_off: bool = False) -> None:
    if not context.area or context.area.type != "VIEW_3D":
        return
    space, viewport = context.area.spaces.active, Viewport.of(context)
    view = space.region_3d
    if from_above:
        view.view_rotation, view.view_perspective = DRAWING_BOARD, "PERSP"
    points = ground.world_corners(root)
    if from_above or not len(points):  # leave free ground to draw on
        middle = points.mean(0) if len(points) else np.array(root.matrix_world.translation)
        points = np.concatenate([points, middle + SHEET * ground.plan_to_world(root).median_scale])
    low, high = np.reshape(viewport.free, (2, 2)).astype(float)
    low[1] += strip_height(viewport) if variants_of(root).plans else 0
    if view.view_perspective == "CAMERA" or (high - low).min() < 50:
        return

    axes, focal = np.array(view.view_rotation.to_matrix()), max(viewport.size) * space.lens / SENSOR

    def extent(target: np.ndarray, distance: float) -> tuple[np.ndarray, np.ndarray]:
        seen = (points - target) @ axes
        depth = (distance - seen[:, 2:]).clip(1e-3) if view.view_perspective == "PERSP" else distance
        pixels = np.divide(viewport.size, 2) + focal * seen[:, :2] / depth
        return pixels.min(0), pixels.max(0)

    least, most = extent(np.array(view.view_location), view.view_distance)
    if only_if_cut_off and (least >= low).all() and (most <= high).all():
        return
    target, distance = points.mean(0), 3 * float(np.ptp(points, axis=0).max())
    for _ in range(12):
        least, most = extent(target, distance)
        target = target + axes[:, :2] @ ((least + most - low - high) / 2 * distance / focal)
        distance *= float(((most - least) / (0.86 * (high - low))).max()) ** 0.7
    view.view_location, view.view_distance = target, distance


def frame_later(context: Context, **options: bool) -> Callable[[Object], None]:
    """For work that ends after its operator: by then, the viewport may have been closed."""
    address = context.area.as_pointer() if context.area else 0

    def frame_now(root: Object) -> None:
        for window in bpy.context.window_manager.windows:  # type: ignore[union-attr]
            for area in window.screen.areas:
                if area.as_pointer() == address:
                    with bpy.context.temp_override(window=window, area=area):
                        frame(bpy.context, root, **options)

    return frame_now
