import json
import sys
from types import SimpleNamespace

import pytest
import trimesh

from model_server.cli.blender import build, locate
from model_server.errors import BadInput, Failure
from tests.house.sample_plans import flat, rectangle, stairwell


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


def test_flags_replace_the_presets_values_and_cramped_stairs_are_reported(plan_path, tmp_path, capfd):
    door = [[0.2, 0], [1.1, 0]]
    plan_path.write_text(json.dumps(stairwell(rectangle(0, 0, 2, 3.2), door, door)))
    out = tmp_path / "nouveau dossier é" / "house.glb"
    build.build_house(plan_path, out, "godot", scale=1.5, storey_height=4.0)
    scene = trimesh.load(out)
    assert "room_1_floor-col" in scene.graph.nodes
    assert scene.bounds[1, :2] == pytest.approx([3.1, 8.3], abs=1e-4)
    assert "The stairs from 'stairs_0' to 'stairs_1' are narrower than a door" in capfd.readouterr().err


def test_a_house_with_rooms_that_cannot_be_reached_is_refused_with_the_cause(plan_path, tmp_path):
    plan_path.write_text(json.dumps(stairwell(rectangle(0, 0, 1.2, 3), [[0.1, 0], [1, 0]], [[1, 3], [0.1, 3]])))
    with pytest.raises(BadInput, match=r"'room_1' and 'stairs_1' cannot be reached.*as steep as a ladder"):
        build.build_house(plan_path, tmp_path / "house.glb")
    assert not (tmp_path / "house.glb").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Relies on a signal")
def test_a_build_that_is_killed_while_writing_keeps_the_old_file(plan_path, tmp_path, monkeypatch):
    # The system kills the process as soon as a file outgrows this limit.
    killer = (
        "import resource, runpy, signal, sys, bpy; sys.dont_write_bytecode = True;"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)); runpy.run_path(sys.argv[1], run_name='__main__')"
    )
    monkeypatch.setattr(build, "_blender", lambda: [sys.executable, "-c", killer])
    out = tmp_path / "house.glb"
    out.write_text("old")
    with pytest.raises(Failure, match="Blender stopped with status -"):
        build.build_house(plan_path, out, look="massing")
    assert out.read_text() == "old"
    assert set(tmp_path.iterdir()) == {plan_path, out}


def test_a_model_is_written_with_its_companions_and_the_users_file_is_kept(plan_path, tmp_path):
    (tmp_path / "house.mtl").write_text("mine")
    build.build_house(plan_path, tmp_path / "house.obj", look="massing")
    assert "mtllib house.mtl" in (tmp_path / "house.obj").read_text()
    assert "newmtl" in (tmp_path / "house.mtl").read_text()
    assert (tmp_path / "house.mtl.old").read_text() == "mine"


def test_a_value_out_of_range_is_refused(plan_path, tmp_path):
    with pytest.raises(BadInput, match=r"plan é.json: The scale must be between"):
        build.build_house(plan_path, tmp_path / "house.glb", scale=-1.0)
    assert not (tmp_path / "house.glb").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for Blender is a shell script")
def test_without_bpy_the_users_blender_runs_and_its_failure_is_reported(plan_path, bare_machine, monkeypatch):
    program(bare_machine / "bin" / "blender", 'echo "cannot start $1" >&2; exit 3')
    monkeypatch.setattr(build, "_has_bpy", lambda: False)
    with pytest.raises(Failure, match=r"(?s)status 3.*cannot start --background"):
        build.build_house(plan_path, bare_machine / "house.glb")


@pytest.mark.skipif(sys.platform == "win32", reason="Relies on the executable bit")
@pytest.mark.parametrize(
    ("platform", "pattern"),
    [
        ("linux", "blender-{}-linux-x64/blender"),
        ("darwin", "Applications/Blender {}.app/Contents/MacOS/Blender"),
        ("win32", "Program Files é/Blender Foundation/Blender {}/blender.exe"),
    ],
)
def test_the_newest_installed_blender_is_found_unless_one_is_named(bare_machine, monkeypatch, platform, pattern):
    monkeypatch.setattr(locate, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setenv("ProgramFiles", str(bare_machine / "Program Files é"))
    old, new = (program(bare_machine / pattern.format(version)) for version in ("4.2", "4.10"))
    assert locate.find_blender() == new
    assert locate.find_blender(old.parents[2] if platform == "darwin" else old.parent) == old
    monkeypatch.setenv("BLENDER", str(old))
    assert locate.find_blender() == old


def test_a_missing_blender_is_explained(bare_machine):
    with pytest.raises(Failure, match="Install Blender"):
        locate.find_blender()
    with pytest.raises(BadInput, match="no Blender at"):
        locate.find_blender(bare_machine / "nowhere")
