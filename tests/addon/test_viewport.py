"""Projection, picking and gestures, with a made-up viewport. test_window.py has the real one."""

import json

import numpy as np
import pytest
from mathutils import Euler, Matrix

from housediffusion_blender.editor import edits
from housediffusion_blender.editor.checks import Verdict
from housediffusion_blender.editor.document import as_document
from housediffusion_blender.ui.viewport import cards, colours, gestures
from housediffusion_blender.ui.viewport.bubbles import GROUND, Hit
from housediffusion_blender.ui.viewport.canvas import Canvas
from housediffusion_blender.ui.viewport.draw_diagram import draw_diagram
from housediffusion_blender.ui.viewport.overlay import bubbles_in
from housediffusion_blender.ui.viewport.pointer import POINTER, Pointer
from tests.addon.driving import viewport, words
from tests.house.sample_plans import flat


def drawn(root, view, problems=()):
    canvas = Canvas(view)
    draw_diagram(
        canvas, bubbles_in(view, root), as_document(root.housediffusion_diagram), Verdict(list(problems)), Pointer()
    )
    return canvas.layers


@pytest.fixture
def bubbles(root):
    yield bubbles_in(viewport(), root)
    POINTER.new_door = POINTER.box = None


@pytest.mark.parametrize("tilt", [0, 30, 60])
def test_what_is_drawn_is_what_is_picked_wherever_the_house_stands(root, tilt):
    root.matrix_world = Matrix.LocRotScale((3, -2, 1), Euler((0, 0, 0.7)), (1.2, 1.2, 1.2))
    bubbles = bubbles_in(viewport(tilt=tilt), root)
    for room, (centre, radius) in enumerate(zip(bubbles.centres, bubbles.radii, strict=True)):
        assert bubbles.hit(bubbles.plane.pixels(centre)) == Hit("room", room)
        assert bubbles.hit(bubbles.plane.pixels(np.add(centre, (0.97 * radius, 0)))) == Hit("rim", room)
    for door, ends in enumerate(bubbles.doors):
        assert bubbles.hit(ends.mean(0)) == Hit("door", door)
    assert bubbles.hit(bubbles.plane.pixels((12, 0))) == GROUND


def test_the_sky_and_an_edge_on_view_hold_no_point(root):
    assert bubbles_in(viewport(tilt=80), root).plane.point((600, 790)) is None
    assert bubbles_in(viewport(tilt=90), root).plane.point((600, 300)) is None


@pytest.mark.parametrize("distance", [0.5, 5, 35, 300, 5000])
@pytest.mark.parametrize("tilt", [0, 85, 90, 180])
def test_any_view_draws_finite_shapes_and_readable_text(root, distance, tilt):
    layers = drawn(root, viewport(distance, tilt, ui=2))
    assert all(np.isfinite(part).all() for layer in layers for part in getattr(layer, "corners", []))
    assert all(layer.size >= 18 for layer in words(layers))


def test_a_name_too_long_for_its_bubble_stands_beside_it(root, diagram):
    diagram.rooms["bathroom_1"].label = "Unpronounceable"
    assert {"Un", "Unpronounceable"} <= {layer.text for layer in words(drawn(root, viewport(60)))}


def test_a_problem_is_marked_by_more_than_colour(root):
    problem = {"message": "'kitchen_1' is cut off.", "rooms": ["kitchen_1"], "doors": [["entrance_1", "outside"]]}
    layers = drawn(root, viewport(), [problem])
    assert {"!", "'Kitchen' is cut off."} <= {layer.text for layer in words(layers)}
    assert any((part == colours.RED).all(1).any() for layer in layers for part in getattr(layer, "colours", []))


@pytest.mark.parametrize("gesture", [gestures.Move, gestures.Resize, gestures.Duplicate])
def test_cancelling_a_gesture_restores_the_diagram(diagram, bubbles, gesture):
    edits.select(diagram, diagram.rooms[1:3])
    before = as_document(diagram)
    running = gesture(bubbles, (620, 420))
    running.follow(bubbles, (900, 500), snap=False)
    assert as_document(diagram) != before
    running.cancel()
    assert as_document(diagram) == before
    assert edits.selected_rooms(diagram) == diagram.rooms[1:3]


def test_a_drag_from_the_rim_makes_a_door_or_an_entrance(diagram, bubbles):
    for end in (bubbles.centres[3], np.add(bubbles.centres[2], (9, 0))):
        drag = gestures.Connect(bubbles, bubbles.plane.pixels(bubbles.centres[2]), 2)
        drag.follow(bubbles, bubbles.plane.pixels(end), snap=False)
        drag.confirm()
    assert as_document(diagram)["doors"][4:] == [["kitchen_1", "bathroom_1"], ["outside", "kitchen_1"]]
    assert diagram.doors[-1].heading == pytest.approx(0, abs=1e-4)


def test_turning_pages_reaches_every_card(root):
    variants, seen = root.housediffusion_variants, set()
    for _ in range(20):
        variants.plans.add().plan_json = json.dumps(flat())
    for _ in range(3):
        buttons = cards.buttons(viewport(), variants)
        assert all(0 <= left < right <= 1200 for _, _, (left, _, right, _) in buttons)
        middles = [np.reshape(button.box, (2, 2)).mean(0) for button in buttons]
        assert [cards.button_at(buttons, middle) for middle in middles] == list(range(len(buttons)))
        seen |= {button.variant for button in buttons if button.action == "show"}
        variants.shown_index = next(button.variant for button in buttons if button.action == "turn")
    assert seen == set(range(20))


def test_the_closest_plans_cards_stand_apart_and_last(root):
    variants = root.housediffusion_variants
    miss = {"control": "area", "room": "bed", "by": 2, "message": "'bed' has 9 m², not 11 m²"}
    for plan in (flat(), {**flat(), "misses": [miss]}, flat()):
        variants.plans.add().plan_json = json.dumps(plan)
    shown = [button for button in cards.buttons(viewport(), variants) if button.action == "show"]
    assert [button.variant for button in shown] == [0, 2, 1]
    assert shown[2].box[0] - shown[1].box[2] > 2 * (shown[1].box[0] - shown[0].box[2])
