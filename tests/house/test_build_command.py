import json
import sys

import pytest
import trimesh

from model_server.blender import build, locate
from model_server.errors import BadInput, Failure
from tests.house.sample_plans import flat


@pytest.fixture
def plan_path(tmp_path):
    path = tmp_path / "plan é.json"
    path.write_text(json.dumps(flat()))
    return path


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """A home folder, and no Blender anywhere else."""
    monkeypatch.delenv("BLENDER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(locate.Path, "home", lambda: tmp_path)
    places = locate._usual_places
    monkeypatch.setattr(locate, "_usual_places", lambda: (place for place in places() if tmp_path in place.parents))
    return tmp_path


def program(path, script=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}")
    path.chmod(0o755)
    return path


def test_flags_replace_the_presets_values(plan_path, tmp_path):
    build.build_house(plan_path, tmp_path / "new" / "house.glb", None, "godot", 1.5, 4.0)
    scene = trimesh.load(tmp_path / "new" / "house.glb")
    assert "bed_floor-col" in scene.graph.nodes
    assert scene.bounds[1, :2] == pytest.approx([10.6, 4.35], abs=1e-4)


def test_a_value_out_of_range_is_refused(plan_path, tmp_path):
    with pytest.raises(BadInput, match=r"plan é.json: The scale must be between"):
        build.build_house(plan_path, tmp_path / "house.glb", None, "real", -1.0, None)
    assert not (tmp_path / "house.glb").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for Blender is a shell script")
def test_without_bpy_the_users_blender_runs_and_its_failure_is_reported(plan_path, bare_machine, monkeypatch):
    program(bare_machine / "bin" / "blender", 'echo "cannot start $1" >&2; exit 3')
    monkeypatch.setattr(build, "_has_bpy", lambda: False)
    with pytest.raises(Failure, match=r"(?s)status 3.*cannot start --background"):
        build.build_house(plan_path, bare_machine / "house.glb", None, "real", None, None)


@pytest.mark.skipif(sys.platform == "win32", reason="Relies on the executable bit")
@pytest.mark.parametrize(
    ("platform", "pattern"),
    [("linux", "blender-{}-linux-x64/blender"), ("darwin", "Applications/Blender {}.app/Contents/MacOS/Blender")],
)
def test_the_newest_installed_blender_is_found_unless_one_is_named(bare_machine, monkeypatch, platform, pattern):
    monkeypatch.setattr(locate.sys, "platform", platform)
    old, new = (program(bare_machine / pattern.format(version)) for version in ("4.2", "4.10"))
    assert locate.find_blender() == new
    assert locate.find_blender(old.parent if platform == "linux" else old.parents[2]) == old
    monkeypatch.setenv("BLENDER", str(old))
    assert locate.find_blender() == old


def test_a_missing_blender_is_explained(bare_machine):
    with pytest.raises(Failure, match="Install Blender"):
        locate.find_blender()
    with pytest.raises(BadInput, match="no Blender at"):
        locate.find_blender(bare_machine / "nowhere")
