import json

import bpy
import pytest

import housediffusion_blender
from housediffusion_blender.editor import tasks


@pytest.fixture(scope="module")
def registered():
    """For a whole module, so that its tests share one server."""
    housediffusion_blender.register()
    yield
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    housediffusion_blender.unregister()


@pytest.fixture
def ops(registered):
    """The add-on's operators, in an empty scene."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield bpy.ops.housediffusion
    tasks.cancel_all()


@pytest.fixture
def root(ops):
    """A house with the studio's diagram."""
    ops.use_template(template="studio")
    return bpy.data.objects["House"]


@pytest.fixture
def diagram(root):
    return root.housediffusion_diagram


@pytest.fixture
def exported(tmp_path):
    def export(kind="diagram"):
        path = tmp_path / f"exported {kind}.json"
        getattr(bpy.ops.housediffusion, f"export_{kind}")(filepath=str(path))
        return json.loads(path.read_text(encoding="utf-8"))

    return export
