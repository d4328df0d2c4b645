"""Tall rooms, repeated storeys, chosen stairs and the front, in the editor."""

import bpy
import numpy as np
import pytest

from housediffusion_blender.client.steps import finish
from housediffusion_blender.editor import edits, footprint
from housediffusion_blender.editor.arrange import arrange, radius_of
from housediffusion_blender.editor.checks import Verdict
from housediffusion_blender.ui.viewport import gestures
from housediffusion_blender.ui.viewport.canvas import Canvas
from housediffusion_blender.ui.viewport.draw_diagram import draw_diagram
from housediffusion_blender.ui.viewport.overlay import bubbles_in
from housediffusion_blender.ui.viewport.pointer import POINTER, Pointer
from model_server.pipeline.stacking import Stack
from tests.addon.driving import viewport, words
from tests.addon.test_editing import accepted
from tests.house.sample_plans import rectangle


@pytest.fixture
def root(ops):
    ops.use_template(template="two_storey_house")
    yield bpy.data.objects["House"]
    POINTER.new_door = None


def on_storey(document, storey):
    return [room for room in document["rooms"] if room.get("storey", 0) == storey]


def doors_of(document, kind):
    return [door["between"] for door in document["doors"] if isinstance(door, dict) and door.get("kind") == kind]


def test_repeat_storey_makes_storeys_that_the_server_draws_once(ops, root, exported):
    ops.show_storey(storey=1)
    ops.add_storey()
    ops.add_room(type="study")
    ops.add_door(to="stairs_3")
    ops.show_storey(storey=1)
    ops.repeat_storey(count=3)
    document = exported()
    diagram = accepted(document)
    assert [[room.storey for room in well] for well in diagram.stairwells()] == [list(range(6))]
    assert [room["type"] for room in on_storey(document, 5)] == ["stairs", "study"]
    assert [room["at"] for room in on_storey(document, 4)] == [room["at"] for room in on_storey(document, 1)]
    assert set(Stack(diagram).repeats) == {2, 3, 4}
    ops.repeat_storey(count=24)
    with pytest.raises(RuntimeError, match="all the storeys"):
        ops.repeat_storey()


def test_repeating_the_ground_storey_adds_stairs_and_leaves_its_entrance(ops, exported):
    ops.use_template(template="studio")
    ops.repeat_storey()
    with pytest.raises(RuntimeError, match="room for 28 more"):
        ops.repeat_storey(count=29)
    document = exported()
    accepted(document)
    assert len(on_storey(document, 1)) == len(on_storey(document, 0))
    assert sum("outside" in door for door in document["doors"]) == 1


def test_a_basement_is_repeated_downwards(ops, root, exported):
    ops.add_basement()
    ops.repeat_storey(count=2)
    assert [room.storey for room in accepted(exported()).stairwells()[0]] == [-3, -2, -1, 0, 1]


def test_a_drag_onto_a_tall_room_from_above_makes_an_overlook(ops, root, diagram, exported):
    hall = diagram.rooms["living_room_1"]
    hall.storeys, hall.at = 2, (-14, 0)
    ops.show_storey(storey=1)
    bubbles = bubbles_in(viewport(25), root)
    drag = gestures.Connect(bubbles, (0, 0), diagram.rooms.find("bedroom_1"))
    drag.follow(bubbles, bubbles.plane.pixels(hall.at[:]), snap=False)
    drag.confirm()
    assert doors_of(exported(), "overlook") == [["bedroom_1", "living_room_1"]]
    accepted(exported())

    def drawn():
        canvas, bubbles = Canvas(viewport(25)), bubbles_in(viewport(25), root)
        draw_diagram(canvas, bubbles, exported(), Verdict(), Pointer())
        shown = np.isfinite(bubbles.doors).all((1, 2))
        in_walls = [
            (door, visible) for door, visible in zip(diagram.doors, shown, strict=True) if door.kind != "stairs"
        ]
        assert all(diagram.shows(door) == visible for door, visible in in_walls)
        return {layer.text for layer in words(canvas.layers)}

    assert "Open to Living room" in drawn()
    ops.show_storey(storey=0)
    diagram.front_choice = "east"
    assert {"2 storeys high", "Front"} <= drawn()

    ops.show_storey(storey=1)
    ops.repeat_storey()
    assert diagram.rooms["living_room_1"].storeys == 3
    assert len(doors_of(accepted(exported()).as_json(), "overlook")) == 2


def test_stairs_that_are_joined_to_a_tall_room_stand_open_to_it(ops, root, diagram, exported):
    edits.add_room(diagram, "great_hall").storeys = 2
    ops.add_door(to="stairs_1")
    assert ["great_hall_1", "stairs_1"] in doors_of(exported(), "open")
    assert doors_of(exported(), "overlook") == [["stairs_2", "great_hall_1"]]
    accepted(exported())


def test_a_stair_is_chosen_for_its_whole_stairwell(root, diagram, exported):
    diagram.rooms["stairs_2"].stair_choice = "spiral"
    assert [room.stair for room in accepted(exported()).stairwells()[0]] == ["spiral", "spiral"]
    diagram.rooms["stairs_1"].stair_choice = "any"
    assert not any("stair" in room for room in exported()["rooms"])


def test_party_walls_are_chosen_by_side_and_go_with_the_footprint(root, diagram, exported):
    footprint.set_footprint(root, rectangle(0, 0, 9, 11))
    diagram.party_wall_east = diagram.party_wall_west = True
    diagram.party_wall_west = False
    assert [[x for x, _ in wall] for wall in accepted(exported()).party_walls] == [[9, 9]]
    assert (diagram.party_wall_east, diagram.party_wall_north) == (True, False)
    footprint.clear(diagram)
    assert "party_walls" not in exported()


def test_bubbles_are_arranged_clear_of_a_tall_room_below():
    rooms = [
        {"id": "hall", "type": "room", "storeys": 2, "area": 60},
        {"id": "low", "type": "stairs"},
        {"id": "high", "type": "stairs", "storey": 1},
        {"id": "gallery", "type": "corridor", "storey": 1},
    ]
    doors = [["outside", "hall"], ["hall", "low"], ["low", "high"], ["high", "gallery"], ["gallery", "hall"]]
    hall, low, high, gallery = finish(arrange({"rooms": rooms, "doors": doors})).points
    assert low == pytest.approx(high)
    assert np.linalg.norm(np.subtract(hall, gallery)) > radius_of(60)
