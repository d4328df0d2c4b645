"""Builds plans into houses: meshes, materials, markers, collision and exports.

Outside `scene`, `staging`, `export`, `batch` and `operators`, the code only computes and leaves Blender's data alone.
"""

import bpy

from . import batch, operators
from .errors import HouseError
from .export import export_house
from .scene.records import is_root
from .scene.roots import active_root, new_root, plan_of, set_active_root, show_plan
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
    "register",
    "set_active_root",
    "show_plan",
    "unregister",
]

_CLASSES = (HouseDiffusionRoomSettings, HouseDiffusionHouseSettings, *operators.CLASSES)
_POINTERS = (
    (bpy.types.Object, "housediffusion_house", HouseDiffusionHouseSettings),
    (bpy.types.Scene, "housediffusion_last_root", bpy.types.Object),
)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for owner, name, target in _POINTERS:
        setattr(owner, name, bpy.props.PointerProperty(type=target))


def unregister() -> None:
    for owner, name, _ in _POINTERS:
        delattr(owner, name)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
