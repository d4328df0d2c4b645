"""Pointing the view at a house and its bubbles."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Euler

from ...editor import ground
from ...editor.properties import variants_of
from ...scene.roots import active_root
from ...scene.settings import HouseDiffusionHouseSettings
from .cards import strip_height
from .overlay import is_showing
from .view import Viewport

DRAWING_BOARD = Euler((math.radians(22), 0, 0)).to_quaternion()  # north up, tilted enough to show walls
SHEET = np.array([(x, y, 0) for x in (-13, 13) for y in (-10, 10)])  # metres of free ground to draw on
SENSOR = 72  # millimetres: the viewport's lens is for a sensor this wide
SMALLEST_VIEW = 50  # pixels
FILL = 0.86  # the share of the free viewport that is taken
ROUNDS = 12  # of aiming and zooming, which depend on each other in perspective
DAMPING = 0.7
_SUBSCRIBER = object()


def frame(context: Any, root: Object, from_above: bool = False, only_if_cut_off: bool = False) -> None:
    """Fit a house and its bubbles into the part of the viewport that the sidebar and the cards leave free."""
    if not context.area or context.area.type != "VIEW_3D":
        return
    if from_above:
        view = context.area.spaces.active.region_3d
        view.view_rotation = DRAWING_BOARD
        view.view_perspective = "PERSP"
    _fit(context, _points_to_show(root, with_sheet=from_above), bool(variants_of(root).plans), only_if_cut_off)


def _fit(context: Any, points: np.ndarray, has_cards: bool, only_if_cut_off: bool) -> None:
    space = context.area.spaces.active
    view = space.region_3d
    viewport = Viewport.of(context)
    low, high = np.reshape(viewport.free, (2, 2)).astype(float)
    if has_cards:
        low[1] += strip_height(viewport)
    if view.view_perspective == "CAMERA" or (high - low).min() < SMALLEST_VIEW:
        return

    axes = np.array(view.view_rotation.to_matrix())
    focal = max(viewport.size) * space.lens / SENSOR

    def extent(target: np.ndarray, distance: float) -> tuple[np.ndarray, np.ndarray]:
        seen = (points - target) @ axes
        depth = (distance - seen[:, 2:]).clip(1e-3) if view.view_perspective == "PERSP" else distance
        pixels = np.divide(viewport.size, 2) + focal * seen[:, :2] / depth
        return pixels.min(0), pixels.max(0)

    least, most = extent(np.array(view.view_location), view.view_distance)
    if only_if_cut_off and (least >= low).all() and (most <= high).all():
        return
    target = points.mean(0)
    distance = 3 * float(np.ptp(points, axis=0).max())
    for _ in range(ROUNDS):
        least, most = extent(target, distance)
        off_centre = (least + most - low - high) / 2
        target = target + axes[:, :2] @ (off_centre * distance / focal)
        excess = float(((most - least) / (FILL * (high - low))).max())
        distance *= excess**DAMPING
    view.view_location = target
    view.view_distance = distance
    space.clip_end = max(space.clip_end, 3 * distance)  # in a scene of centimetres, the house lies beyond the default


def _points_to_show(root: Object, with_sheet: bool) -> np.ndarray:
    points = ground.world_corners(root)
    if len(points) and not with_sheet:
        return points
    middle = points.mean(0) if len(points) else np.array(root.matrix_world.translation)
    return np.concatenate([points, middle + SHEET * ground.plan_to_world(root).median_scale])


def frame_later(context: Context, **options: bool) -> Callable[[Object], None]:
    """For work that ends after its operator: by then, the viewport may have been closed."""
    return _later(context, lambda root: frame(bpy.context, root, **options))


def frame_points_later(context: Context) -> Callable[[np.ndarray], None]:
    """The same for points in the world, if some are out of sight."""
    return _later(context, lambda points: _fit(bpy.context, points, has_cards=False, only_if_cut_off=True))


def _later(context: Context, act: Callable[[Any], None]) -> Callable[[Any], None]:
    address = context.area.as_pointer() if context.area else 0

    def act_now(subject: Any) -> None:
        for window, area in _viewports():
            if area.as_pointer() == address:
                with bpy.context.temp_override(window=window, area=area):
                    act(subject)

    return act_now


def _viewports() -> Iterator[tuple[Any, Any]]:
    windows = bpy.context.window_manager.windows  # type: ignore[union-attr]
    return ((window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D")


def _follow_preset() -> None:
    """A game's preset enlarges the house and its bubbles, which would leave the screen."""
    for window, area in _viewports():
        with bpy.context.temp_override(window=window, area=area):
            if is_showing(bpy.context) and (root := active_root(bpy.context)):
                frame(bpy.context, root, only_if_cut_off=True)


@bpy.app.handlers.persistent
def _subscribe(*_: Any) -> None:
    """Opening a file ends every subscription."""
    preset: Any = (HouseDiffusionHouseSettings, "preset")
    bpy.msgbus.subscribe_rna(key=preset, owner=_SUBSCRIBER, args=(), notify=_follow_preset)


def register() -> None:
    _subscribe()
    bpy.app.handlers.load_post.append(_subscribe)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_subscribe)
    bpy.msgbus.clear_by_owner(_SUBSCRIBER)
