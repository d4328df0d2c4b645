"""Walking through a house in the viewport, with Blender's own Walk Navigation."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..client.steps import Failure, Steps
from ..export.frames import squared
from ..plan.limits import STOREYS
from ..scene.design import built_units, settings_of
from ..scene.roots import why_read_only
from ..scene.roster import parts_in
from ..scene.tree import Object, place_in
from . import background

_EYES = 0.93  # of the player's height
_PAST_THE_LEAF = 0.35  # metres beyond the start, so that the open front door does not fill the view
_LENS = 28.0  # millimetres: about as wide as a game's view
_NEAREST = 0.05  # metres from the eyes that are drawn
_ORBIT = 1.0  # metres ahead of the eyes, about which the view turns afterwards
_LEVEL = Matrix.Rotation(math.pi / 2, 4, "X")  # turns a view from looking down to looking along y


def _is_walking(window: Any) -> bool:
    return any(operator.bl_idname == "VIEW3D_OT_walk" for operator in window.modal_operators)


def stand_at_start(view: Any, root: Object) -> None:
    """Puts a view at the eyes of the player, looking in from the entrance."""
    start = parts_in(root).get("player_start")
    if not start:
        raise Failure("The house's player_start has been deleted. Restore it under Edits.")
    units = built_units(root)
    eyes = (
        squared(place_in(None, start))
        @ Matrix.Translation(Vector((0, _PAST_THE_LEAF, _eye_height(root))) * units)
        @ _LEVEL
    )
    view.view_perspective = "PERSP"
    view.view_rotation = eyes.to_quaternion()
    view.view_distance = _ORBIT * units
    view.view_location = eyes @ Vector((0, 0, -view.view_distance))
    view.update()


def walk(context: Any, root: Object) -> None:
    """Starts a walk in the context's viewport. For its length, the house is whole and the view is wide."""
    space = context.space_data
    region = next(region for region in context.area.regions if region.type == "WINDOW")
    stand_at_start(region.data, root)
    with ExitStack() as undo:
        undo.enter_context(_set(space, lens=_LENS, clip_start=_NEAREST * built_units(root)))
        undo.enter_context(_set(space.overlay, show_overlays=False))
        if not why_read_only(root):
            undo.enter_context(_set(root.housediffusion_house, cutaway=False, top_storey=STOREYS[-1]))
        navigation = context.preferences.inputs.walk_navigation
        with _set(navigation, use_gravity=True, view_height=_eye_height(root)), context.temp_override(region=region):
            bpy.ops.view3d.walk("INVOKE_DEFAULT")
        background.start(_afterwards(undo.pop_all()))


def _eye_height(root: Object) -> float:
    return _EYES * settings_of(root).player_height


def _afterwards(undo: ExitStack) -> Steps[None]:
    with undo:
        while any(map(_is_walking, bpy.context.window_manager.windows)):  # type: ignore[union-attr]
            yield


@contextmanager
def _set(owner: Any, **values: Any) -> Iterator[None]:
    """Properties have these values for the length of the block."""
    before = {name: getattr(owner, name) for name in values}
    for name, value in values.items():
        setattr(owner, name, value)
    try:
        yield
    finally:
        with suppress(ReferenceError):  # its owner has gone meanwhile
            for name, value in before.items():
                setattr(owner, name, value)
