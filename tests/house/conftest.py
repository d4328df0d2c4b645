from collections.abc import Iterator
from typing import Any

import bpy
import pytest

from housediffusion_blender import scene
from housediffusion_blender.editor import properties
from housediffusion_blender.scene.roots import new_root, show_plan
from housediffusion_blender.ui.operators.house import CLASSES
from tests.house.sample_plans import flat


@pytest.fixture
def context() -> Iterator[Any]:
    """An empty Blender with the builder registered."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    register_classes, unregister_classes = bpy.utils.register_classes_factory((*properties.CLASSES, *CLASSES))
    scene.register()
    register_classes()
    properties.register()
    yield bpy.context
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    properties.unregister()
    unregister_classes()
    scene.unregister()


@pytest.fixture
def root(context: Any) -> Any:
    """A finished flat."""
    made = new_root(context, "House")
    show_plan(made, flat())
    return made
