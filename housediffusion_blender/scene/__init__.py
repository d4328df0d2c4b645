"""A house as Blender data: its root, settings, objects and materials."""

from typing import Any

import bpy

from .settings import HouseDiffusionHouseSettings, HouseDiffusionRoomSettings

_CLASSES = (HouseDiffusionRoomSettings, HouseDiffusionHouseSettings)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    types: Any = bpy.types
    props: Any = bpy.props
    types.Object.housediffusion_house = props.PointerProperty(type=HouseDiffusionHouseSettings)
    # A name, since a pointer would keep a deleted house in the file.
    types.Scene.housediffusion_last_root = props.StringProperty(options={"HIDDEN"})


def unregister() -> None:
    types: Any = bpy.types
    del types.Object.housediffusion_house, types.Scene.housediffusion_last_root
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
