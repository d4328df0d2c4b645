import json

import bpy
import pytest

import housediffusion_blender
from housediffusion_blender.editor import tasks
from housediffusion_blender.ui.viewport.pointer import POINTER
from model_server.cli.blender.install import write_zip


@pytest.fixture(scope="module")
def registered():
    """For a whole module, so that its tests share one server."""
    addon = bpy.context.preferences.addons.new()
    addon.module = housediffusion_blender.__name__  # which gives it preferences
    housediffusion_blender.register()
    yield
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    housediffusion_blender.unregister()
    bpy.context.preferences.addons.remove(addon)


@pytest.fixture
def ops(registered):
    """The add-on's operators, in an empty scene."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    tasks.forget_notices()
    yield bpy.ops.housediffusion
    tasks.interrupt("the end of a test")
    POINTER.slide = None


@pytest.fixture
def root(ops):
    """A house with the studio's diagram."""
    ops.use_template(template="studio")
    return bpy.data.objects["House"]


@pytest.fixture
def diagram(root):
    return root.housediffusion_diagram


@pytest.fixture
def variants(root):
    root.housediffusion_variants.count = 2
    return root.housediffusion_variants


@pytest.fixture
def built(ops, root, variants):
    """The studio's house, of a single variant."""
    variants.count = 1
    ops.generate()
    return root


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("zip é") / "housediffusion.zip"
    write_zip(path)
    return path


@pytest.fixture
def exported(tmp_path):
    def export(kind="diagram"):
        path = tmp_path / f"exported {kind}.json"
        getattr(bpy.ops.housediffusion, f"export_{kind}")(filepath=str(path))
        return json.loads(path.read_text(encoding="utf-8"))

    return export
