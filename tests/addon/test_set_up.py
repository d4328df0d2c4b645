"""Setting up the server from the zip alone, offline: pip fetches a stand-in for uv from a folder.

The stand-in makes a real environment that holds this one's libraries already, so pip installs only the zip's wheel.
"""

import json
import os
import re
import sys
import time
from functools import partial
from importlib.metadata import files, metadata
from pathlib import Path, PureWindowsPath

import bpy
import psutil
import pytest
from packaging.requirements import Requirement

from housediffusion_blender.client import bootstrap, computer, environment, release
from housediffusion_blender.client.program import find_program
from housediffusion_blender.client.steps import Failure, finish
from housediffusion_blender.editor import background, connection, upkeep
from tests.addon.processes import ends, posix_only, python, script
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
environment.DOWNLOADS["machines"][environment.computer.kind()]["uv"] = {uv!r}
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
    found["kept"] = sorted(path.name for path in connection.server_folder().iterdir())
    ops.remove_server()
    found["removed"] = not connection.server_folder().exists()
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
    assert found["kept"] == ["env", "lock", "setup.log"]
    assert found["removed"]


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
    asked, system = recipe(offer("echo $$ > pid; exec sleep 600")), bpy.context.preferences.system
    monkeypatch.setattr(environment, "recipe", lambda nvidia: asked)
    monkeypatch.setattr(upkeep, "remove_former_server", lambda: None)
    monkeypatch.setattr(upkeep, "server_folder", lambda: tmp_path)
    system.use_online_access = True
    upkeep.UPKEEP.start(upkeep.UPKEEP.set_up, in_background=True)
    running = run_until_uv_runs(iter(background.tick, None), tmp_path)
    system.use_online_access = False
    background.tick()
    assert "Online access is off" in upkeep.UPKEEP.failure
    assert ends(running)


def test_killing_blender_ends_the_set_up_and_a_second_blender_waits_its_turn(offer, recipe, tmp_path):
    asked = recipe(offer("echo $$ > pid; exec sleep 600"))
    code = f"""
from pathlib import Path
from housediffusion_blender.client import environment
from housediffusion_blender.client import steps
steps.finish(environment.set_up(Path({str(tmp_path)!r}), {asked!r}, lambda *_: None))
"""
    with python(code) as blender:
        running = run_until_uv_runs(iter(blender.poll, 1), tmp_path)
        with pytest.raises(Failure, match="another Blender is setting it up"):
            finish(environment.set_up(tmp_path, asked, lambda *_: None))
        blender.kill()
    assert ends(running)


FAILS = "echo 'error: no way through'; echo 'hint: try again'; exit 2"


def makes_python(body):
    """A uv whose environment has this script as its Python."""
    return f"mkdir -p env/bin; cat > env/bin/python <<'END'\n#!/bin/sh\n{body}\nEND\nchmod +x env/bin/python"


@pytest.mark.parametrize(
    ("uv", "changes", "cause", "cure"),
    [
        (FAILS, {"requirement": "gone"}, "No matching distribution found for gone", "download"),
        (FAILS, {"sha256": "0" * 64}, "uv arrived damaged", "download"),
        (FAILS, {}, r"no way through \(more in .*setup.log\)", "download"),
        (FAILS, {"megabytes": {"torch": 1e12}}, "it needs .* GB in", "disk"),
        (FAILS, {"longest_path": 5000}, "paths would be too long", "long paths"),
        (makes_python("exit 1"), {"libraries": ["msvcp140.dll"]}, "status 1", "runtime"),
        (makes_python(FAILS), {}, "no way through", "download"),
        (makes_python('test "$1" = -m'), {}, "status 1", "trial"),
    ],
    ids=["unreachable", "tampered", "no Python", "full disk", "long paths", "no runtime", "no torch", "no plan"],
)
def test_a_failure_names_its_cause_and_its_cure_and_keeps_a_working_server(
    offer, recipe, tmp_path, uv, changes, cause, cure
):
    asked = recipe(offer(uv)) | {"backend": None}
    for key, value in changes.items():
        (asked if key in asked else asked["uv"])[key] = value
    marker = tmp_path / asked["marker"]
    marker.parent.mkdir()
    marker.write_text("the earlier one")
    with pytest.raises(Failure, match=cause) as failure:
        finish(environment.set_up(tmp_path, asked, lambda *_: None))
    assert str(failure.value).endswith(bootstrap.CURES[cure])
    assert [path.read_text() for path in marker.parent.iterdir()] == ["the earlier one"]


def test_a_folder_that_cannot_be_made_names_the_cure(offer, recipe, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Failure, match=bootstrap.CURES["folder"]):
        finish(environment.set_up(tmp_path / "file/server", recipe(offer("")), lambda *_: None))


def test_the_longest_installed_path_fits_windows_with_a_long_user_name(archive, monkeypatch):
    user = "Maximiliane.Oberhaus.BIGGAMESTUDIOS"  # the 20 letters that Windows allows, and a domain
    with monkeypatch.context() as patch:
        patch.setenv("LOCALAPPDATA", rf"C:\Users\{user}\AppData\Local")
        patch.setattr(sys, "platform", "win32")
        folder = PureWindowsPath(environment.short_folder())
    assert len(str(folder / "env" / ("x" * environment.LONGEST_INSTALLED_PATH))) < 260
    # Builds with a label such as +cpu are installed by uv, which has no such limit.
    installed = [re.sub(r"\+\w+", "", str(path)) for name in requirements_of("housediffusion") for path in files(name)]
    paths = [PureWindowsPath("Lib/site-packages", path) for path in installed]
    room_for_a_name = 12  # which Windows asks of a folder
    longest = max(max(len(str(path)), len(str(path.parent)) + room_for_a_name) for path in paths)
    assert longest == environment.LONGEST_INSTALLED_PATH


def requirements_of(name):
    """All that pip installs with it here, without extras."""
    needed = [Requirement(line) for line in metadata(name).get_all("Requires-Dist", [])]
    direct = {one.name for one in needed if not one.marker or one.marker.evaluate({"extra": ""})}
    return direct.union(*map(requirements_of, direct))


def test_the_set_up_installs_nothing_that_only_training_needs():
    assert "torch" in requirements_of("housediffusion")
    assert requirements_of("housediffusion").isdisjoint({"numba", "llvmlite", "transformers", "bpy"})


def former_set_up(folder):
    """As release 0.1.0 leaves its folder, after a finished set-up and a cancelled one."""
    for name in ("env/ready-0.1.0", "env/lib/torch/big", "python/cpython/bin", "cache/uv/big", "tmp/a", "setup.log"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_former_set_up_in_another_folder_is_removed(recipe, tmp_path, monkeypatch):
    former_set_up(tmp_path / "server")
    monkeypatch.setattr(bpy.utils, "extension_path_user", lambda _: tmp_path)
    before = set(psutil.Process().children())
    connection.remove_former_server()
    assert set(psutil.Process().children()) <= before  # it is the folder in use
    monkeypatch.setattr(environment, "short_folder", lambda: tmp_path / "short")
    connection.remove_former_server()
    assert all(map(ends, set(psutil.Process().children()) - before))
    assert not (tmp_path / "server").exists()


def test_a_former_set_up_in_the_same_folder_is_replaced(offer, recipe, tmp_path, monkeypatch):
    former_set_up(tmp_path)
    monkeypatch.setattr(release, "VERSION", "99.0")
    finish(environment.set_up(tmp_path, recipe(offer(makes_python(""))) | {"backend": None}, lambda *_: None))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["env", "lock", "python", "setup.log"]
    assert sorted(path.name for path in (tmp_path / "env").iterdir()) == ["bin", "ready-99.0"]


@pytest.mark.parametrize(
    ("wanted", "cards", "build", "finding"),
    [
        (False, "8.6, 580.65.06", "torch", None),
        (True, "7.5, 580.65.06", "torch_for_nvidia", None),
        (True, "6.1, 581.15\n12.0, 581.15", "torch_for_nvidia", None),
        (True, "6.1, 581.15", "torch", "card is too old"),
        (True, "8.6, 560.94", "torch", "driver is version 560. Install 580"),
        (True, 'Field "compute_cap" is not a valid field to query.', "torch", "Install driver 580"),
    ],
)
def test_only_a_card_that_can_run_it_gets_the_large_download(
    registered, offer, recipe, tmp_path, monkeypatch, wanted, cards, build, finding
):
    uv = offer(makes_python(""))
    nvidia_smi = script(tmp_path / "nvidia-smi", f"echo '{cards}'")
    needs = environment.DOWNLOADS["machines"]["linux x86_64"]
    monkeypatch.setitem(needs, "uv", uv)
    monkeypatch.setitem(needs, "torch_for_nvidia", {"backend": None, "megabytes": 1})
    monkeypatch.setattr(computer, "kind", lambda: "linux x86_64")
    monkeypatch.setattr(computer, "nvidia_smi", lambda: nvidia_smi)
    monkeypatch.setattr(bpy.utils, "extension_path_user", lambda _: tmp_path)
    assert not connection.preferences().use_gpu
    connection.preferences().use_gpu = wanted
    bpy.context.preferences.system.use_online_access = True
    try:
        bpy.ops.housediffusion.set_up_server()
        assert connection.preferences().use_gpu == (build == "torch_for_nvidia")
    finally:
        connection.preferences().use_gpu = False
        bpy.context.preferences.system.use_online_access = False
    assert environment.lacks_cuda(tmp_path / "server") == (build == "torch")
    assert [finding in found["detail"] for found in upkeep.UPKEEP.findings] == ([True] if finding else [])


@pytest.mark.parametrize(("owner", "passed_on"), [(sys.prefix, False), ("/company", True)])
def test_uv_trusts_the_systems_certificates_and_not_only_blenders(
    offer, recipe, tmp_path, monkeypatch, owner, passed_on
):
    monkeypatch.setenv("SSL_CERT_FILE", f"{owner}/certifi/cacert.pem")
    uv = offer('echo "$UV_SYSTEM_CERTS ${SSL_CERT_FILE:+named}" > variables; exit 1')
    with pytest.raises(Failure):
        finish(environment.set_up(tmp_path, recipe(uv), lambda *_: None))
    assert (tmp_path / "variables").read_text().split() == (["1", "named"] if passed_on else ["1"])


@pytest.mark.parametrize(("kernel", "torch"), [("22.6.0", "torch_before_macos_14"), ("23.0.0", "torch")])
def test_a_mac_gets_the_newest_torch_that_runs_on_it(recipe, monkeypatch, kernel, torch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr("platform.machine", lambda: "arm64")
        patch.setattr("platform.release", lambda: kernel)
        chosen = environment.recipe(nvidia=False)["torch"]
    assert chosen == environment.DOWNLOADS[torch]
    (allowed,) = (Requirement(line) for line in metadata("housediffusion").get_all("Requires-Dist") if "torch" in line)
    assert chosen.removeprefix("torch==") in allowed.specifier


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
        asked = environment.recipe(nvidia)
    assert python_build in asked["python"]
    assert asked["backend"] == index
    assert environment.download_size(asked) == size


def test_uv_is_asked_for_the_machines_build_of_torch(offer, recipe, tmp_path):
    uv = offer('echo "$@" > words; test "$1" = venv')
    with pytest.raises(Failure):
        finish(environment.set_up(tmp_path, recipe(uv) | {"backend": "cpu"}, lambda *_: None))
    assert (tmp_path / "words").read_text().split()[-3:] == ["--torch-backend", "cpu", environment.DOWNLOADS["torch"]]


def test_an_intel_mac_is_told_before_anything_is_downloaded(recipe, monkeypatch):
    monkeypatch.setattr(computer, "kind", lambda: "darwin x86_64")
    with pytest.raises(Failure, match="PyTorch has no build for this computer"):
        environment.recipe(nvidia=False)
