"""Writing a Godot project, again and again, and starting it. tests/engines plays it."""

import json
import sys
import time

import bpy
import pytest

from housediffusion_blender.client.godot import find_godot, play
from housediffusion_blender.client.steps import Failure, finish
from housediffusion_blender.export.godot.project import write_house_project
from housediffusion_blender.export.street import export_street
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.scene.roots import new_root, show_plan
from housediffusion_blender.scene.settings import configure
from model_server.cli.blender.build import build_house
from tests.house.gltf import gltf_nodes
from tests.house.sample_plans import flat, villa

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for Godot is a shell script")


def write(root, folder):
    return write_house_project(bpy.context, root, folder / "project.godot")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_exporting_again_updates_the_house_and_leaves_the_users_files_alone(root, tmp_path):
    write(root, tmp_path)
    mine = ["project.godot", "houses/house.tscn", "houses/house/house.glb.import", "addons/housediffusion/door.gd"]
    mine += ["enemy.gd", "houses/house/notes.txt"]
    for name in mine:
        (tmp_path / name).write_text("mine")
    show_plan(root, villa())
    assert write(root, tmp_path).notes == []
    assert {contents(tmp_path)[name] for name in mine} == {b"mine"}
    assert "room_cellar" in gltf_nodes(tmp_path / "houses/house/house.glb")


def test_a_project_that_was_there_first_only_gains_files(root, tmp_path):
    (tmp_path / "houses/house").mkdir(parents=True)
    (tmp_path / "project.godot").write_text("mine")
    (tmp_path / "houses/house/house.glb").write_text("my model")
    (note,) = write(root, tmp_path).notes
    assert "house.glb.1.old" in note
    assert contents(tmp_path)["houses/house/house.glb.1.old"] == b"my model"
    assert contents(tmp_path)["project.godot"] == b"mine"


def test_line_ends_that_version_control_changed_are_no_edit(root, tmp_path):
    write(root, tmp_path)
    site = tmp_path / "houses/house/site.tscn"
    site.write_bytes(site.read_bytes().replace(b"\n", b"\r\n"))
    assert write(root, tmp_path).notes == []


def test_a_house_that_has_left_the_street_leaves_the_project(context, root, tmp_path):
    other = new_root(context, "Other")
    show_plan(other, flat())
    for roots in ([root, other], [root]):
        list(export_street(context, roots, tmp_path / "project.godot"))
    assert [name for name in contents(tmp_path) if "other" in name] == []
    assert "houses/street/house.gltf" in contents(tmp_path)


def test_a_project_has_collision_whatever_the_engine_and_the_houses_name(root, tmp_path):
    root.name = '../a "b"'
    configure(root, engine="unreal")
    assert write(root, tmp_path).scene == "res://houses/a_b.tscn"
    assert "bed_floor-col" in gltf_nodes(tmp_path / "houses/a_b/a_b.glb")


def test_a_folder_that_cannot_be_made_is_explained(root, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(HouseError, match=r"project\.godot cannot be written"):
        write(root, tmp_path / "file")


def stand_in(folder, version="4.6.1.stable"):
    """A Godot that notes how it was called."""
    program = folder / "godot"
    program.write_text(
        f'#!/bin/sh\necho "$@" >> "$0.calls"\n'
        f"""case "$*" in --version) echo {version};; *--import) echo 'housediffusion_no_path ["bed"]';; esac\n"""
    )
    program.chmod(0o755)
    return program


@posix_only
def test_build_imports_the_project_and_starts_it(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("GODOT", str(stand_in(tmp_path)))
    (tmp_path / "plan.json").write_text(json.dumps(flat()))
    build_house(tmp_path / "plan.json", tmp_path / "game/project.godot", play=True, look="blockout")
    for _ in range(1000):  # the game is not waited for
        if len(calls := (tmp_path / "godot.calls").read_text().splitlines()) == 3:
            break
        time.sleep(0.01)
    assert calls[1:] == [
        f"--path {tmp_path}/game {words}" for words in ("--headless --import", "res://houses/house.tscn")
    ]
    assert "does not reach 'bed'" in capfd.readouterr().err


@posix_only
def test_a_missing_or_old_godot_is_explained(tmp_path):
    assert "Godot was not found" in finish(play(None, tmp_path, ""))
    with pytest.raises(Failure, match="There is no Godot at"):
        find_godot(str(tmp_path / "nothing"))
    with pytest.raises(Failure, match=r"is not Godot 4\.4 or later"):
        finish(play(stand_in(tmp_path, "3.5.2"), tmp_path, ""))
