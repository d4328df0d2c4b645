import bpy
import pytest

from housediffusion_blender.scene.roots import new_root, show_plan
from tests.addon.conftest import ops, registered  # noqa: F401
from tests.house.sample_plans import flat


@pytest.fixture
def root(ops):  # noqa: F811
    """A finished flat called House, with the whole add-on registered."""
    made = new_root(bpy.context, "House")
    show_plan(made, flat())
    return made
