"""Builds plans into houses: meshes, materials, markers, collision and exports.

Outside `scene`, `staging`, `export`, `batch` and `operators`, the code only computes and leaves Blender's data alone.
"""

from typing import Any

import bpy

from . import batch, operators
from .errors import HouseError
from .export import export_house
from .scene.records import is_root
from .scene.roots import active_root, new_root, plan_of, prepare, set_active_root, show_plan
from .scene.settings import HouseDiffusionHouseSettings, HouseDiffusionRoomSettings, configure

__all__ = [
    "HouseError",
    "active_root",
    "batch",
    "configure",
    "export_house",
    "is_root",
    "new_root",
    "plan_of",
    "prepare",
    "register",
    "set_active_root",
    "show_plan",
    "unregister",
]

_CLASSES = (HouseDiffusionRoomSettings, HouseDiffusionHouseSettings, *operators.CLASSES)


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
