"""Lengths and areas in the scene's units, at the size at which the house is built."""

import bpy
import pytest

from housediffusion_blender.editor import ground
from housediffusion_blender.editor import variants as stored
from housediffusion_blender.editor.summaries import IMPORTED
from housediffusion_blender.editor.units import Ruler
from housediffusion_blender.scene.roots import show_plan
from housediffusion_blender.ui.viewport import gestures
from housediffusion_blender.ui.viewport.overlay import bubbles_in
from tests.addon.driving import overlay_words, viewport
from tests.addon.modelling import building, select
from tests.house.sample_plans import flat, rectangle

FEET = Ruler(imperial=True, length_unit="FEET")


@pytest.fixture
def units(ops):
    return bpy.context.scene.unit_settings


@pytest.mark.parametrize(
    ("ruler", "length", "area"),
    [
        (Ruler(), "2.5 m", "12.5 m²"),
        (Ruler(scale=2), "5 m", "50 m²"),
        (Ruler(length_unit="CENTIMETERS"), "250 cm", "12.5 m²"),
        (FEET, "8' 2\"", "135 ft²"),
        (Ruler(imperial=True, length_unit="INCHES"), "98 in", "135 ft²"),
    ],
)
def test_a_ruler_reads(ruler, length, area):
    assert (ruler.length(2.5), ruler.area(12.5)) == (length, area)


def test_a_message_is_converted_but_for_the_names_in_it():
    message = "'Pool 25 m' isn't 3.05 m wide, and 'a' has 1,000 m² of 2 more rooms."
    assert FEET.converted(message) == "'Pool 25 m' isn't 10' wide, and 'a' has 10764 ft² of 2 more rooms."


def test_an_area_typed_in_square_feet_is_stored_in_square_metres(root, diagram, units, exported):
    units.system = "IMPERIAL"
    diagram.rooms["living_room_1"].area_field = 300
    assert exported()["rooms"][1]["area"] == pytest.approx(27.87, abs=0.01)
    assert "300 ft²" in overlay_words(root)


def test_distances_are_typed_in_the_units_of_a_scene_of_centimetres(root, diagram, units, exported):
    units.scale_length = 0.01
    house = root.housediffusion_house
    house.scale = 2
    house.storey_height_field = 350
    diagram.doors[0].width_field = 300
    diagram.rooms[0].ceiling_height_field = 250
    diagram.rooms[0].at_field = (400, -200)
    assert house.storey_height == pytest.approx(3.5)
    assert exported()["doors"][0]["width"] == 1.5
    assert (exported()["rooms"][0]["ceiling_height"], exported()["rooms"][0]["at"]) == (2.5, [2, -1])


def test_bubbles_snap_to_whole_feet(ops, root, diagram, units):
    units.system = "IMPERIAL"
    ops.select_all()
    bubbles = bubbles_in(viewport(), root)
    gestures.Move(bubbles, (600, 400)).follow(bubbles, (657, 431), snap=True)
    feet = [metres / 0.3048 for room in diagram.rooms for metres in room.at]
    assert feet == pytest.approx([round(value) for value in feet], abs=1e-3)


def test_a_cards_area_follows_the_preset_the_root_and_the_units(root, units):
    show_plan(root, flat())
    stored.keep_derived(root, flat(), IMPORTED, None)
    assert "40 m²" in overlay_words(root)
    root.housediffusion_house.preset = "godot"
    assert "158 m²" in overlay_words(root)
    root.scale = (-2, 2, 1)
    bpy.context.view_layer.update()
    assert "632 m²" in overlay_words(root)
    units.system = "IMPERIAL"
    assert "6803 ft²" in overlay_words(root)


def test_after_a_change_of_unit_scale_the_overlay_stays_on_the_house_and_a_footprint_on_its_plot(ops, root, units):
    show_plan(root, flat())
    units.scale_length = 0.01
    assert ground.plan_to_world(root).median_scale == pytest.approx(1)
    select(building(rectangle(0, 0, 900, 700), height=600))
    ops.footprint_from_selection()
    assert ground.plan_to_world(root).median_scale == pytest.approx(100)
    assert sorted(root.housediffusion_diagram.footprint) == sorted(rectangle(0, 0, 9, 7))
