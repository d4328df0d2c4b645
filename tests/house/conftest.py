from collections.abc import Iterator
from typing import Any

import bpy
import pytest

from housediffusion_blender import house
from tests.house.sample_plans import flat


@pytest.fixture
def context() -> Iterator[Any]:
    """An empty Blender with the builder registered."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    house.register()
    yield bpy.context
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    house.unregister()


@pytest.fixture
def root(context: Any) -> Any:
    """A finished flat."""
    made = house.new_root(context, "House")
    house.show_plan(made, flat())
    return made
