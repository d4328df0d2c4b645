"""A house as Blender data: its root, settings, objects and materials, and the designer's edits to them.

The root lists its parts (`roster`); every other object is the designer's (`belongings`). A part keeps one object, so
modifiers, properties and materials (`paint`) stay with it, on the `shelf` while it is not built. Moving or reshaping it
is tied to its form (`forms`, `edits`). `sync` is one rebuild, and `watch` follows what the designer does in between.
"""

from typing import Any

import bpy

from .settings import HouseDiffusionHouseSettings, HouseDiffusionRoomSettings
from .storage import HouseDiffusionListedObject, HouseDiffusionSetAsideEdit
from .watch import HANDLERS

_CLASSES = (
    HouseDiffusionListedObject,
    HouseDiffusionSetAsideEdit,
    HouseDiffusionRoomSettings,
    HouseDiffusionHouseSettings,
)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    types: Any = bpy.types
    props: Any = bpy.props
    types.Object.housediffusion_house = props.PointerProperty(type=HouseDiffusionHouseSettings)
    # A name, since a pointer would keep a deleted house in the file.
    types.Scene.housediffusion_last_root = props.StringProperty(options={"HIDDEN"})
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    types: Any = bpy.types
    del types.Object.housediffusion_house, types.Scene.housediffusion_last_root
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
