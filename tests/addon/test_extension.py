"""The extension's zip."""

import ast
import io
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import bpy
import pytest

from housediffusion_blender.client.environment import DOWNLOADS
from housediffusion_blender.client.program import find_program
from model_server.cli.blender.install import install_addon, write_zip
from model_server.errors import BadInput, Failure
from model_server.resources import ADDON, WEIGHTS
from tests.addon.processes import posix_only, script

SHIPPED_WITH_BLENDER = {"bpy", "bpy_extras", "blf", "bmesh", "gpu", "gpu_extras", "mathutils", "numpy"}


def test_it_passes_blenders_validator(archive):
    validator = Path(bpy.utils.system_resource("SCRIPTS"), "addons_core/bl_pkg/cli/blender_ext.py")
    done = subprocess.run([sys.executable, validator, "validate", archive], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Success" in done.stdout


def test_it_imports_only_what_blender_ships(archive):
    with zipfile.ZipFile(archive) as contents:
        manifest = tomllib.loads(contents.read("blender_manifest.toml").decode())
        # headless.py is a script, which loads the package under its own name.
        names = [name for name in contents.namelist() if name.endswith(".py") and name != "headless.py"]
        sources = [contents.read(name) for name in names]
        assert "client/installed_by.txt" not in contents.namelist()
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    allowed = SHIPPED_WITH_BLENDER | (sys.stdlib_module_names - {"threading", "concurrent"})
    assert {name.split(".")[0] for name in modules} <= allowed
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert manifest["version"] == project["version"]


def test_it_carries_the_server_with_its_weights_and_the_locked_torch(archive):
    with zipfile.ZipFile(archive) as contents:
        (name,) = (name for name in contents.namelist() if name.endswith(".whl"))
        with zipfile.ZipFile(io.BytesIO(contents.read(name))) as wheel:
            assert wheel.read(f"model_server/shipped/weights/{WEIGHTS.name}") == WEIGHTS.read_bytes()
            assert "housediffusion_blender/catalog/rooms/bases.json" in wheel.namelist()
    assert DOWNLOADS["torch"] in (Path(__file__).parents[2] / "requirements.lock").read_text(encoding="utf-8").split()


def test_it_installs_and_can_be_switched_off_and_on(archive, tmp_path):
    code = f"""
import bpy
bpy.ops.extensions.package_install_files(filepath={str(archive)!r}, repo="user_default", enable_on_install=True)
name = "bl_ext.user_default.housediffusion"
try:
    bpy.ops.preferences.addon_disable(module=name)
    assert not hasattr(bpy.types.Object, "housediffusion_diagram")
    bpy.ops.preferences.addon_enable(module=name)
    bpy.ops.housediffusion.use_template(template="manor")
    bpy.context.preferences.addons[name].preferences.program = "nowhere"
    bpy.ops.housediffusion.generate()
except RuntimeError as error:
    print(len(bpy.data.objects["House"].housediffusion_diagram.rooms), error)
finally:
    bpy.ops.preferences.addon_disable(module=name)
"""
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=120)
    assert "16 Error: nowhere is not a program" in done.stdout, done.stderr


@posix_only
def test_install_hands_blender_a_zip_that_names_this_server(tmp_path):
    """test_window.py does this with a real Blender."""
    copy = tmp_path / "given.zip"
    blender = script(tmp_path / "mon Blender é", f"""cp "$7" '{copy}'; echo 'STATUS Installed "housediffusion"'""")
    subprocess.run([find_program(), "install", "--blender", blender], check=True, capture_output=True)
    with zipfile.ZipFile(copy) as contents:
        assert Path(contents.read("client/installed_by.txt").decode()).samefile(find_program())


def test_every_icon_exists_in_this_blender():
    """The bpy module draws no panels, and one unknown icon blanks a whole panel."""
    known = set(bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys())
    sources = "".join(path.read_text(encoding="utf-8") for path in ADDON.rglob("*.py"))
    used = re.findall(r'icon ?= ?"(\w+)"', sources) + re.findall(r"\b(?:EVENT|MOUSE)_[A-Z_]+", sources)
    assert len(used) > 30
    assert set(used) <= known


def test_a_folder_is_not_a_zip(tmp_path):
    with pytest.raises(BadInput, match="is a folder"):
        write_zip(tmp_path)


def test_a_program_that_installs_nothing_is_a_failure():
    with pytest.raises(Failure, match="did not install the add-on"):
        install_addon(Path(sys.executable))
