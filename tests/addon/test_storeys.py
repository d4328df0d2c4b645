"""Editing one storey at a time."""

import bpy
import numpy as np
import pytest

from housediffusion_blender.editor import edits
from housediffusion_blender.editor.checks import Verdict
from housediffusion_blender.ui.viewport import colours, gestures
from housediffusion_blender.ui.viewport.bubbles import GROUND, Hit
from housediffusion_blender.ui.viewport.canvas import Canvas
from housediffusion_blender.ui.viewport.draw_diagram import draw_diagram
from housediffusion_blender.ui.viewport.overlay import bubbles_in
from housediffusion_blender.ui.viewport.pointer import POINTER, Pointer
from tests.addon.driving import viewport, words
from tests.addon.test_editing import accepted, least_gap


@pytest.fixture
def root(ops):
    ops.use_template(template="two_storey_house")
    yield bpy.data.objects["House"]
    POINTER.new_door = None


def test_storeys_from_the_basement_to_the_fourth_come_with_their_stairs(ops, exported):
    ops.use_template(template="studio")
    ops.add_basement()
    for _ in range(4):
        ops.add_storey()
        ops.add_room(type="bedroom")
        ops.add_door(to=f"stairs_{len(rooms_of(exported(), 'stairs'))}")
    (well,) = accepted(exported()).stairwells()
    assert [room.storey for room in well] == [-1, 0, 1, 2, 3, 4]
    assert len({room.at for room in well}) == 1
    for _ in range(25):
        ops.add_storey()
    ops.add_basement()
    ops.add_basement()
    with pytest.raises(RuntimeError, match="at most 30 storeys"):
        ops.add_storey()
    with pytest.raises(RuntimeError, match="at most 3 basements"):
        ops.add_basement()


def rooms_of(document, room_type):
    return [room for room in document["rooms"] if room["type"] == room_type]


def test_only_the_storey_on_show_is_picked_and_the_one_below_is_a_ghost(ops, root, diagram, exported):
    def drawn():
        canvas = Canvas(viewport(25))
        draw_diagram(canvas, bubbles_in(viewport(25), root), exported(), Verdict(), Pointer())
        return {layer.text: layer.colour for layer in words(canvas.layers)}

    assert "Bedroom 1" not in drawn()
    ops.select_all()
    ops.show_storey(action="UP")
    assert (drawn()["Bedroom 1"], drawn()["Living room"]) == (colours.INK, colours.GHOST)
    assert not edits.has_selection(diagram)
    assert least_gap(diagram) > 0.3
    bubbles = bubbles_in(viewport(), root)
    for place, room in enumerate(diagram.rooms):
        hit = bubbles.hit(bubbles.plane.pixels(room.at[:]))
        assert (hit == Hit("room", place)) == (room.storey == 1)
    assert bubbles.hit(bubbles.plane.pixels((18, 0))) == GROUND
    ops.show_storey(action="UP")
    assert diagram.storey == 1


def test_linked_stairs_lie_and_move_together(root, diagram):
    lower, upper = diagram.rooms["stairs_1"], diagram.rooms["stairs_2"]
    assert lower.at[:] == upper.at[:]
    before, bubbles = lower.at[:], bubbles_in(viewport(), root)
    edits.select(diagram, [lower])
    gestures.Move(bubbles, (600, 400)).follow(bubbles, (700, 400), snap=False)
    assert lower.at[:] == upper.at[:] != before


def test_a_drag_or_a_click_on_ghosted_stairs_links_them(ops, root, diagram, exported):
    link = {"between": ["stairs_1", "stairs_2"], "kind": "stairs"}
    edits.remove(diagram, ["stairs_2"])
    ops.show_storey(storey=1)
    edits.remove(diagram, [room.name for room in edits.rooms_on_show(diagram)])
    ghost = bubbles_in(viewport(), root).plane.pixels(np.add(diagram.rooms["stairs_1"].at, 0.3))
    gestures.place_room(bubbles_in(viewport(), root), ghost, "stairs")
    assert exported()["doors"][-1] == link

    edits.remove(diagram, [], [len(diagram.doors) - 1])
    diagram.rooms["stairs_2"].at[0] += 8
    bubbles = bubbles_in(viewport(), root)
    drag = gestures.Connect(bubbles, (0, 0), diagram.rooms.find("stairs_2"))
    drag.follow(bubbles, ghost, snap=False)
    drag.confirm()
    assert exported()["doors"][-1] == {**link, "between": ["stairs_2", "stairs_1"]}
