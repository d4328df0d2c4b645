"""Searching the catalog, and the designer's own types."""

import bpy
import pytest

from housediffusion_blender.catalog.room_types import ROOM_TYPES
from housediffusion_blender.editor import edits
from housediffusion_blender.ui.fields import new_type
from housediffusion_blender.ui.operators.room_types import search_items
from housediffusion_blender.ui.panels.room_types import PALETTE_SIZE, palette
from tests.addon.driving import overlay_words
from tests.addon.test_editing import accepted


def found_by(word):
    return [name for name, text, *_ in search_items(None, bpy.context) if word in text.lower()]


def test_the_search_offers_every_type_by_any_of_its_names_and_the_designers_own_first(ops, root):
    ops.add_type(label="Brig")
    assert found_by("") == ["brig", *ROOM_TYPES]
    assert "wc" in found_by("toilet")
    assert "cell" in found_by("holding cell")


def test_a_choice_from_the_search_adds_a_room_or_changes_those_selected(ops, diagram):
    ops.choose_type(type="crypt", action="ADD")
    assert diagram.active_room.name == "crypt_1"
    edits.select(diagram, [diagram.rooms["crypt_1"], diagram.rooms["bathroom_1"]])
    ops.choose_type(type="wc", action="CHANGE")
    assert diagram.rooms.keys()[-2:] == ["wc_1", "wc_2"]
    ops.choose_type(type="taproom")
    assert new_type(bpy.context).name == "taproom"
    offered = [room_type.name for room_type in palette(bpy.context, "taproom")]
    assert len(offered) == PALETTE_SIZE
    assert {"taproom", "wc"} <= set(offered)


def test_a_script_may_name_a_type_as_people_do(ops, diagram):
    ops.add_room(type="Powder Room")
    assert diagram.active_room.type == "wc"
    with pytest.raises(RuntimeError, match="Did you mean 'pantry'"):
        ops.add_room(type="pantri")


def test_an_own_type_is_defined_used_renamed_and_removed(ops, root, diagram, exported):
    ops.add_type(label="Sick Bay", base="bedroom", area=30, colour=(1, 0, 0), windows=False)
    ops.add_room(type=new_type(bpy.context).name)
    ops.add_door(to="entrance_1")
    definition = {"label": "Sick Bay", "base": "bedroom", "area": 30, "colour": "#ff0000", "windows": False}
    assert exported()["types"] == {"sick_bay": definition}
    assert accepted(exported()).room_types()["sick_bay_1"].typical_area == diagram.rooms[-1].bubble_area == 30
    assert "Sick Bay" in overlay_words(root)

    ops.edit_type(type="sick_bay", label="Quarantine")
    assert exported()["types"] == {"quarantine": {**definition, "label": "Quarantine"}}
    assert exported()["doors"][-1] == ["quarantine_1", "entrance_1"]
    assert new_type(bpy.context).name == "quarantine"

    ops.remove_type(type="quarantine")
    assert "types" not in exported()
    assert exported()["doors"][-1] == ["bedroom_1", "entrance_1"]


def test_an_own_type_is_sized_in_the_built_house_and_outlives_a_template(ops, root, exported):
    root.housediffusion_house.scale = 2
    ops.add_type(label="Arena", area=400)
    ops.use_template(template="dungeon")
    assert exported()["types"]["arena"]["area"] == 100


def test_an_own_type_with_a_shipped_name_takes_its_place(ops, diagram):
    ops.add_room(type="cell")
    ops.add_type(label="Cell", area=9)
    assert diagram.rooms["cell_1"].bubble_area == 9
    ops.remove_type(type="cell")
    assert diagram.rooms["cell_1"].bubble_area == ROOM_TYPES["cell"].typical_area


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"label": " "}, "Give the room type a name"),
        ({"label": "BRIG"}, "called 'BRIG' already"),
        ({"label": "Kitchen"}, "is a base type"),
        ({"label": "Hangar", "area": 1e6}, "'area' should be a number"),
    ],
)
def test_a_bad_type_is_refused(ops, diagram, values, cause):
    ops.add_type(label="Brig")
    with pytest.raises(RuntimeError, match=cause):
        ops.add_type(**values)
    assert list(diagram.own_types) == ["brig"]
