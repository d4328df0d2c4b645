"""Setting up the server from the zip alone, offline: pip fetches a stand-in for uv from a folder.

The stand-in makes a real environment that holds this one's libraries already, so pip installs only the zip's wheel.
"""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

import bpy
import psutil
import pytest

from housediffusion_blender.client import environment, release
from housediffusion_blender.client.program import find_program
from housediffusion_blender.client.steps import Failure, finish
from housediffusion_blender.editor import background, upkeep
from tests.addon.processes import ends, posix_only, python
from tests.addon.window.stand_ins import stand_in_for_uv

pytestmark = posix_only
MAKE_ENVIRONMENT = """
import pathlib, sys, sysconfig, venv
venv.create(sys.argv[-1], symlinks=True)
site = next(pathlib.Path(sys.argv[-1]).glob("lib/*/site-packages"))
for library in pathlib.Path(sysconfig.get_path("purelib")).iterdir():
    if not any(name in library.name for name in ("housediffusion", "model_server")):  # pip writes through a link
        (site / library.name).symlink_to(library)
"""


@pytest.fixture
def offer(monkeypatch, tmp_path_factory):
    """Given a shell script, writes a wheel with it as uv, and returns that part of a recipe."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    return partial(stand_in_for_uv, tmp_path_factory.mktemp("wheels"))


@pytest.fixture
def recipe(monkeypatch, tmp_path):
    monkeypatch.setattr(release, "WHEEL", tmp_path / "housediffusion.whl")
    return lambda uv: {**environment.recipe(nvidia=False), "uv": uv}


def test_one_button_goes_from_the_zip_to_a_house(archive, offer, tmp_path, monkeypatch):
    servers_python = Path(find_program()).with_name("python")
    uv = offer(f"exec '{servers_python}' -c '{MAKE_ENVIRONMENT}' \"$@\"")
    code = f"""
import bpy, json
bpy.ops.extensions.package_install_files(filepath={str(archive)!r}, repo="user_default", enable_on_install=True)
from bl_ext.user_default.housediffusion.client import environment
from bl_ext.user_default.housediffusion.editor import connection
environment.DOWNLOADS["machines"][environment.machine()]["uv"] = {uv!r}
ops, found = bpy.ops.housediffusion, {{}}
try:
    try:
        ops.set_up_server()
    except RuntimeError as error:
        found["offline"] = [str(error), connection.server_folder().exists()]
    bpy.context.preferences.system.use_online_access = True
    ops.set_up_server()
    ops.use_template(template="studio")
    ops.generate()
    found |= {{"program": connection.chosen_program(), "parts": len(bpy.data.objects["House"].children_recursive)}}
finally:
    print("FOUND", json.dumps(found), flush=True)
    bpy.ops.preferences.addon_disable(module=connection.ADDON)
"""
    home = tmp_path / "Zoë's Blender"
    home.mkdir()
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(home))
    monkeypatch.delenv("PYTHONPYCACHEPREFIX", raising=False)  # it would have every linked library compiled again
    with python(code, cwd=tmp_path) as blender:
        found = json.loads(blender.communicate()[0].split("FOUND")[1].splitlines()[0])
    assert "Online access is off" in found["offline"][0]
    assert not found["offline"][1]
    assert Path(found["program"]).is_relative_to(home)
    assert found["parts"] > 4
    assert sorted(path.name for path in Path(found["program"]).parents[2].iterdir()) == ["env", "lock", "setup.log"]


def run_until_uv_runs(steps, folder):
    for _ in steps:
        if (folder / "pid").exists() and (pid := (folder / "pid").read_text().strip()):
            return psutil.Process(int(pid))
        time.sleep(0.01)
    raise AssertionError("uv never ran")


def test_cancelling_ends_every_process_and_a_retry_downloads_nothing_twice(offer, recipe, tmp_path):
    uv, shown = offer("echo $$ > pid; exec sleep 600"), []
    for requirement in (uv["requirement"], "gone"):
        steps = environment.set_up(
            tmp_path, recipe({**uv, "requirement": requirement}), lambda *progress: shown.append(progress)
        )
        running = run_until_uv_runs(steps, tmp_path)
        while not shown or shown[-1][1] != "Preparing Python":
            next(steps)
        assert 0 < shown.pop()[0] < 1
        family = [running, running.parent()]
        steps.close()
        assert all(map(ends, family))
        (tmp_path / "pid").unlink()
    assert environment.own_program(tmp_path) is None


def test_switching_online_access_off_ends_the_set_up(registered, offer, recipe, tmp_path, monkeypatch):
    order, system = recipe(offer("echo $$ > pid; exec sleep 600")), bpy.context.preferences.system
    monkeypatch.setattr(upkeep, "chosen_recipe", lambda: order)
    monkeypatch.setattr(upkeep, "server_folder", lambda: tmp_path)
    system.use_online_access = True
    upkeep.UPKEEP.start(upkeep.UPKEEP.set_up, in_background=True)
    running = run_until_uv_runs(iter(background.tick, None), tmp_path)
    system.use_online_access = False
    background.tick()
    assert "Online access is off" in upkeep.UPKEEP.failure
    assert ends(running)


def test_killing_blender_ends_the_set_up_and_a_second_blender_waits_its_turn(offer, recipe, tmp_path):
    order = recipe(offer("echo $$ > pid; exec sleep 600"))
    code = f"""
from pathlib import Path
from housediffusion_blender.client import environment
from housediffusion_blender.client import steps
steps.finish(environment.set_up(Path({str(tmp_path)!r}), {order!r}, lambda *_: None))
"""
    with python(code) as blender:
        running = run_until_uv_runs(iter(blender.poll, 1), tmp_path)
        with pytest.raises(Failure, match="another Blender is setting it up"):
            finish(environment.set_up(tmp_path, order, lambda *_: None))
        blender.kill()
    assert ends(running)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda uv: {**uv, "requirement": "gone"}, "No matching distribution found for gone"),
        (lambda uv: {**uv, "sha256": "0" * 64}, "uv arrived damaged"),
        (lambda uv: uv, "No space left on device. The whole story is in .*setup.log"),
    ],
    ids=["unreachable", "tampered", "full disk"],
)
def test_a_failure_names_its_cause(offer, recipe, tmp_path, change, cause):
    uv = change(offer("echo 'error: No space left on device'; echo 'hint: try again'; exit 2"))
    with pytest.raises(Failure, match=cause):
        finish(environment.set_up(tmp_path, recipe(uv), lambda *_: None))
    assert environment.own_program(tmp_path) is None


@pytest.mark.parametrize(
    ("system", "processor", "kernel", "nvidia", "python_build", "index", "size"),
    [
        ("linux", "x86_64", "", False, "linux-x86_64", "cpu", "350 MB"),
        ("linux", "aarch64", "", True, "linux-aarch64", None, "3.1 GB"),
        ("win32", "AMD64", "", False, "windows-x86_64", None, "350 MB"),
        ("win32", "AMD64", "", True, "windows-x86_64", "cu130", "3.1 GB"),
        ("darwin", "x86_64", "xnu/RELEASE_ARM64_T6000", False, "macos-aarch64", None, "350 MB"),
    ],
)
def test_each_machine_gets_its_own_builds(
    recipe, monkeypatch, system, processor, kernel, nvidia, python_build, index, size
):
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", {})
        patch.setattr(sys, "platform", system)
        patch.setattr("platform.machine", lambda: processor)
        patch.setattr("platform.version", lambda: kernel)
        order = environment.recipe(nvidia)
    assert python_build in order["python"]
    assert order["backend"] == index
    assert environment.download_size(order) == size


def test_uv_is_asked_for_the_machines_build_of_torch(offer, recipe, tmp_path):
    uv = offer('echo "$@" > words; test "$1" = venv')
    with pytest.raises(Failure):
        finish(environment.set_up(tmp_path, recipe(uv) | {"backend": "cpu"}, lambda *_: None))
    assert (tmp_path / "words").read_text().split()[-3:] == ["--torch-backend", "cpu", environment.DOWNLOADS["torch"]]


def test_an_intel_mac_is_told_before_anything_is_downloaded(recipe, monkeypatch):
    monkeypatch.setattr(environment, "machine", lambda: "darwin x86_64")
    with pytest.raises(Failure, match="PyTorch has no build for this computer"):
        environment.recipe(nvidia=False)
