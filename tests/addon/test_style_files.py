"""Style files and materials, through the operators that the panel has."""

import json

import bpy
import pytest

from housediffusion_blender.scene.design import settings_of
from housediffusion_blender.scene.records import record_of
from housediffusion_blender.scene.roots import new_root, show_plan
from housediffusion_blender.scene.roster import parts_in
from tests.house.sample_plans import flat


def test_a_style_is_saved_edited_and_loaded_and_a_bad_one_changes_nothing(ops, tmp_path):
    root, path = new_root(bpy.context, "House"), tmp_path / "mine.json"
    show_plan(root, flat())
    root.housediffusion_house.style = "modern"
    ops.save_style(filepath=str(path))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"roof": "gambrel", "schemes": []}))
    ops.load_style(filepath=str(path))
    path.write_text('{"eaves": "wide"}')
    with pytest.raises(RuntimeError, match="'eaves' should be a number"):
        ops.load_style(filepath=str(path))
    assert (settings_of(root).style, settings_of(root).roof) == ("own", "gambrel")

    floor, mine = parts_in(root)["living_floor"], bpy.data.materials.new("Mine")
    ops.replace_material(role=record_of(floor).roles[0], material="Mine")
    assert floor.material_slots[0].material == mine
