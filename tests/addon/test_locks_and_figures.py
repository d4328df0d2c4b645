"""Keys, the warnings about them, and the variants' figures, as the editor shows them."""

import json
from dataclasses import replace

import bpy
import pytest

from housediffusion_blender.editor.checks import CHECKS
from housediffusion_blender.editor.document import as_document
from housediffusion_blender.editor.summaries import in_order
from housediffusion_blender.scene.roots import show_plan
from housediffusion_blender.ui.viewport.canvas import Canvas
from housediffusion_blender.ui.viewport.overlay import compose
from housediffusion_blender.ui.viewport.pointer import Pointer
from tests.addon.driving import viewport, words
from tests.house.sample_plans import flat, villa


def on_screen(root):
    canvas = Canvas(replace(viewport(), free=(0, 0, 1200, 800)))
    compose(canvas, root, Pointer())
    return " ".join(layer.text for layer in words(canvas.layers))


def test_a_locked_door_gets_a_key_and_the_editor_says_where_it_must_not_lie(root, diagram):
    door = next(door for door in diagram.doors if "bathroom_1" in door.between)
    door.locked = True
    assert door.key == "brass"
    assert "No room holds the key “brass”" in on_screen(root)
    diagram.rooms["bathroom_1"].keys_text = " brass ,, iron"
    assert "lies behind its own door" in on_screen(root)
    diagram.rooms["bathroom_1"].keys_text = ""
    diagram.rooms[next(side for side in door.between if side != "bathroom_1")].keys_text = "brass"
    assert CHECKS.verdict(root, as_document(diagram)).traps == []
    door.locked = False
    assert (door.key, door.tags) == ("", [])


def test_cards_show_their_figures_and_are_sorted_by_them(root, variants):
    for plan in (flat(), villa()):
        variants.plans.add().plan_json = json.dumps(plan)
    assert "Walk 7 m · Sight 9 m 0 loops · 3 dead ends" in on_screen(root)
    assert in_order(variants) == [0, 1]
    variants.sort_choice = "walk"
    assert in_order(variants) == [1, 0]
    variants.least_first = True
    assert in_order(variants) == [0, 1]


@pytest.mark.parametrize("storey", [-1, 0, 1, 2])
def test_the_figures_are_drawn_on_the_house_at_its_scale(root, diagram, storey):
    show_plan(root, villa())
    root.housediffusion_house.scale, diagram.storey = 2, storey
    assert "Walk" not in on_screen(root)
    bpy.context.scene.housediffusion_options.figures = True
    assert "Sight 26 m" in on_screen(root)
