"""A .blend that version 0.1.0 saved: the sample flat, with an edit of each kind that the tests below name."""

from pathlib import Path

import bpy
import pytest

import housediffusion_blender
from housediffusion_blender.scene import design
from tests.edits import eyes, hands
from tests.edits.files import assert_alike, exported_meshes
from tests.edits.hands import house, part, press

SAVED = str(Path(__file__).parents[1] / "released/edited-house.blend")
OWN_OBJECTS = {"Cutter", "Table", "House.deck_floor_edited", "House.window_living_frame.001"}


def meshes_in_file():
    """The vertices of each object."""
    bpy.context.view_layer.update()
    meshes = [obj for obj in bpy.context.scene.objects if obj.type == "MESH"]
    return {obj.name: sorted(vertex.co.to_tuple(4) for vertex in obj.data.vertices) for obj in meshes}


def assert_all_edits_are_there():
    seen = eyes.look()
    parts, deleted = seen["houses"]["House"]["parts"], seen["houses"]["House"]["deleted"]
    edits = {name: found["edits"] for name, found in parts.items() if found["edits"]}
    assert edits == {"bed_walls": [1], "storey_0_roof": [2], "door_living_bed_leaf": [3]}
    assert part("player_start").location.x == pytest.approx(1.8)
    assert (parts["living_walls"]["modifiers"], parts["living_walls"]["loot"]) == (["Thick"], 3)
    assert part("bed_floor").modifiers["Cutter"].object.name == "Cutter"
    assert parts["kitchen_floor"]["materials"] == ["Gold"]
    assert parts["window_bed_frame"]["is_smooth"]
    assert (part("kitchen_walls").name, part("room_bed")["label"]) == ("Secret wall", "Attic")
    assert deleted == ["door_living_deck_leaf"]
    assert seen["others"] == dict.fromkeys(OWN_OBJECTS, "House")
    assert eyes.marks_in(bpy.data.objects["House.deck_floor_edited"].data) == [9]
    assert not seen["houses"]["House"]["set_aside"]


@pytest.mark.parametrize("enabled", ["before", "after"])
def test_it_opens_as_it_was_saved_and_a_rebuild_changes_nothing(ops, enabled):
    housediffusion_blender.unregister()
    hands.open_file(SAVED)
    saved = meshes_in_file()
    housediffusion_blender.register()
    if enabled == "before":
        hands.open_file(SAVED)
    assert meshes_in_file() == saved
    press("rebuild_house")
    assert meshes_in_file() == saved
    assert_all_edits_are_there()


def test_its_edits_go_and_come_back_as_new_ones_do(ops, tmp_path):
    hands.open_file(SAVED)
    shown = eyes.viewport()
    hands.set_setting("scale", 2)
    assert sorted(name for name, _ in eyes.look_at(house())["set_aside"]) == [
        "bed_walls",
        "door_living_bed_leaf",
        "player_start",
        "storey_0_roof",
    ]
    hands.set_setting("look", "massing")
    hands.reopen(str(tmp_path / "scene.blend"))
    hands.set_setting("look", "finished")
    hands.set_setting("scale", 1)
    assert_all_edits_are_there()
    assert_alike(eyes.viewport(), shown)


def test_an_edit_keeps_its_place_if_its_rooms_marker_is_now_built_elsewhere(ops, monkeypatch):
    hands.open_file(SAVED)
    shown = eyes.viewport()
    house_parts = design.house_parts

    def with_markers_shifted(*arguments):
        parts = house_parts(*arguments)
        rooms = {each.name for each in parts if each.properties.get("marker") == "room"}
        for each in parts:
            if each.name in rooms:
                each.location = (each.location[0] + 0.5, *each.location[1:])
            elif each.parent in rooms:
                each.origin += 0.5
        return parts

    monkeypatch.setattr(design, "house_parts", with_markers_shifted)
    hands.open_file(SAVED)
    assert_alike(eyes.viewport(), shown)
    press("rebuild_house")
    assert part("room_bed").location.x == pytest.approx(6)
    assert_alike(eyes.viewport(), shown)
    assert_all_edits_are_there()


@pytest.mark.parametrize("how", ["opened", "linked"])
def test_it_exports_as_it_is(ops, tmp_path, how):
    hands.open_file(SAVED)
    shown = eyes.viewport()
    del shown["Cutter"]
    if how == "linked":
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        with bpy.data.libraries.load(SAVED, link=True) as (saved, linked):
            linked.objects = saved.objects
        for obj in linked.objects:
            bpy.context.scene.collection.objects.link(obj)
    eyes.export(tmp_path / "house.glb")
    assert_alike(exported_meshes(tmp_path / "house.glb"), shown)
