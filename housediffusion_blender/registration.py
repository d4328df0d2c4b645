"""Everything that the add-on hands to Blender, and takes back."""

from contextlib import ExitStack
from typing import Any

import bpy

from . import scene
from .editor import properties, tasks
from .editor.shutdown import stop_everything
from .editor.streets import settings as street_settings
from .ui import fields, operators, swatches
from .ui.panels import (
    building,
    furniture,
    main,
    plans,
    preferences,
    room_types,
    rooms_and_doors,
    sketch,
    streets,
    styles,
)
from .ui.panels import house as house_panels
from .ui.viewport import card_gizmo, framing, overlay, tool

_CLASSES: tuple[Any, ...] = (
    *properties.CLASSES,
    *street_settings.CLASSES,
    *operators.CLASSES,
    *card_gizmo.CLASSES,
    *preferences.CLASSES,
    *main.CLASSES,
    *sketch.CLASSES,  # a panel comes before its children
    *rooms_and_doors.CLASSES,
    *room_types.CLASSES,
    *building.CLASSES,
    *plans.CLASSES,
    *house_panels.CLASSES,
    *styles.CLASSES,
    *furniture.CLASSES,
    *streets.CLASSES,
)
_PARTS = (scene, properties, street_settings, fields, swatches, overlay, tool, framing)
_undo = ExitStack()


@bpy.app.handlers.persistent
def _before_loading(*_: Any) -> None:
    tasks.forget_notices()
    tasks.interrupt("opening another file")


@bpy.app.handlers.persistent
def _before_undoing(*_: Any) -> None:
    """A result that came later would be an edit, and take away what could be redone."""
    tasks.interrupt("undo or redo")


_HANDLERS = {"load_pre": _before_loading, "undo_pre": _before_undoing, "redo_pre": _before_undoing}


def register() -> None:
    """All or nothing: classes left registered hang Blender at exit."""
    with ExitStack() as undo:
        for cls in _CLASSES:
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        for part in _PARTS:
            part.register()
            undo.callback(part.unregister)
        for event, handler in _HANDLERS.items():
            getattr(bpy.app.handlers, event).append(handler)
            undo.callback(getattr(bpy.app.handlers, event).remove, handler)
        undo.callback(stop_everything)
        _undo.push(undo.pop_all())


def unregister() -> None:
    _undo.close()
