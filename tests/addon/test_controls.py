"""Controls, hand edits and live mode, with a real server."""

import json

import bpy
import numpy as np
import pytest
import shapely.affinity

from housediffusion_blender.client import server
from housediffusion_blender.editor import background, edits, footprint, locks, tasks
from housediffusion_blender.editor.document import as_document
from housediffusion_blender.scene.roots import active_root, plan_of
from housediffusion_blender.ui.viewport import gestures, house_gestures
from housediffusion_blender.ui.viewport.bubbles import Target
from housediffusion_blender.ui.viewport.built_plan import BuiltPlan
from housediffusion_blender.ui.viewport.overlay import bubbles_in, target_at
from housediffusion_blender.ui.viewport.pointer import POINTER, Pointer
from tests.addon.driving import overlay_words, tick_until, viewport


@pytest.fixture(autouse=True)
def _no_gesture_left():
    yield
    POINTER.slide = None


def shapes(root):
    return {room["id"]: shapely.Polygon(room["polygon"]) for room in plan_of(root)["rooms"]}


def unmoved(before, after):
    return {name for name in before if before[name].hausdorff_distance(after[name]) < 0.003}


def slide(root, target, metres):
    """Drag a wall or a door by its middle until the server has answered, and hold it there."""
    bubbles, built = bubbles_in(viewport(), root), BuiltPlan(viewport(), root)
    start = built.segments(target)[target.place].mean(0)
    drag = house_gestures.Slide(bubbles, built.plane.pixels(start), target)
    drag.follow(bubbles, built.plane.pixels(start + metres * drag.way), snap=False)
    tick_until(lambda: drag.task.has_caught_up)
    return drag


def first_that_slides(root, part):
    before = plan_of(root)
    for place in range(len(BuiltPlan(viewport(), root).segments(Target(part)))):
        for metres in (0.4, -0.4):
            drag = slide(root, Target(part, place), metres)
            if plan_of(root) != before:
                return drag
            drag.cancel()
    raise AssertionError(f"no {part} can move")


def test_sizes_corners_widths_and_pins_reach_the_house(ops, root, diagram, variants):
    variants.count = 1
    diagram.rooms["kitchen_1"].area, diagram.rooms["living_room_1"].corners, diagram.doors[0].width = 9, 5, 1.2
    edits.select(diagram, [diagram.rooms["bathroom_1"]])
    ops.toggle_pins()
    ops.generate()
    made = shapes(root)
    assert made["kitchen_1"].area == pytest.approx(9, rel=0.1)
    assert len(made["living_room_1"].exterior.coords) - 1 == 5
    assert made["bathroom_1"].distance(shapely.Point(diagram.rooms["bathroom_1"].at)) < 0.003
    assert shapely.LineString(plan_of(root)["doors"][0]["segment"]).length > 1.199


def test_the_house_fills_a_turned_footprint_and_a_contradiction_is_named(ops, root, diagram, variants):
    variants.count = 1
    outline = shapely.affinity.rotate(shapely.box(30, 10, 38, 17), 25)
    footprint.set_footprint(root, outline.exterior.coords[:-1])
    ops.generate()
    whole = shapely.union_all([shape.buffer(1e-3) for shape in shapes(root).values()])
    assert whole.hausdorff_distance(outline) < 0.06
    diagram.rooms["kitchen_1"].area = 90
    with pytest.raises(RuntimeError, match=r"'Kitchen'.*footprint"):
        ops.generate()


def test_a_click_locks_a_room_and_the_rest_is_rolled_again(ops, built, diagram):
    before, plan = shapes(built), BuiltPlan(viewport(), built)
    inside = before["kitchen_1"].buffer(-0.45).representative_point().coords[0]
    over = target_at(viewport(), built, plan.plane.pixels(inside))
    assert over == Target("built_room", diagram.rooms.find("kitchen_1"))
    with pytest.raises(RuntimeError, match="Click a room"):
        ops.reroll()
    locks.toggle(built, ["kitchen_1"])
    assert any(text.endswith("click to unlock") for text in overlay_words(built, Pointer(over=over)))
    ops.reroll()
    assert "kitchen_1" in unmoved(before, shapes(built)) != set(before)
    locks.toggle(built, ["kitchen_1"])
    assert not ops.unlock_all.poll()


def test_a_new_room_is_fitted_while_the_others_stay(ops, built, diagram):
    before = shapes(built)
    assert not ops.fit_new_rooms.poll()
    ops.add_room(type="storage")
    ops.add_door(to="living_room_1")
    ops.fit_new_rooms()
    assert unmoved(before, shapes(built)) == set(before)
    assert "storage_1" in shapes(built)
    assert not any(room.polygon_json for room in diagram.rooms)


def test_more_like_this_stays_nearer_at_a_low_strength(ops, built, variants):
    before, variants.count = shapes(built), 3

    def likeness(strength):
        variants.strength = strength
        ops.more_like_this()
        assert unmoved(before, shapes(built)) == set(before)
        rooms = [room for variant in variants.plans[1:] for room in json.loads(variant.plan_json)["rooms"]]
        return np.mean([(shapely.Polygon(r["polygon"]) & before[r["id"]]).area / before[r["id"]].area for r in rooms])

    assert likeness(0) > likeness(1)


def test_a_dragged_wall_is_kept_through_regenerating_and_its_locks_go_with_it(ops, built, variants):
    before = shapes(built)
    locks.toggle(built, list(before))
    first_that_slides(built, "wall").confirm()
    tick_until()
    edited = plan_of(built)
    assert unmoved(before, shapes(built)) != set(before)
    assert set(locks.holding(built)) == set(before)
    assert "Edited by hand" in overlay_words(built)
    ops.unlock_all()
    ops.generate()
    assert edited in [json.loads(variant.plan_json) for variant in variants.plans]


def test_a_door_slides_and_escape_puts_it_back(built, variants):
    before, rooms = plan_of(built), shapes(built)
    drag = first_that_slides(built, "opening")
    assert plan_of(built)["doors"] != before["doors"]
    assert unmoved(rooms, shapes(built)) == set(rooms)
    drag.cancel()
    tick_until()
    assert (plan_of(built), len(variants.plans)) == (before, 1)


def test_a_wall_that_cannot_move_says_why(ops, root, variants):
    variants.count = 1
    footprint.set_footprint(root, [(0, 0), (8, 0), (8, 7), (0, 7)])
    ops.generate()
    before, walls = plan_of(root), BuiltPlan(viewport(), root).shapes.walls
    slide(root, Target("wall", int(walls[..., 0].sum(1).argmax())), 1).confirm()
    tick_until()
    assert "The wall cannot move: " in tasks.notice_of(root)[0]
    assert plan_of(root) == before


def test_live_mode_follows_the_last_size_and_never_sends_those_in_between(built, diagram, variants, monkeypatch):
    asked, real = [], server.exchange

    def watched(endpoint, method, path, body):
        asked.append((method, json.loads(body)["diagram"] if body else None))
        return real(endpoint, method, path, body)

    monkeypatch.setattr(server, "exchange", watched)
    bubbles, room = bubbles_in(viewport(), built), diagram.rooms["living_room_1"]
    room.area = round(shapes(built)["living_room_1"].area)
    edits.select(diagram, [room])
    live = house_gestures.Live(gestures.Resize(bubbles, bubbles.plane.pixels(np.add(room.at, (3, 0)))))
    wishes = []
    for reach in (3.1, 3.15, 3.2, 3.25):
        live.follow(bubbles, bubbles.plane.pixels(np.add(room.at, (reach, 0))), snap=False)
        wishes.append(as_document(diagram))
        if not asked:
            background.tick()
    live.confirm()
    tick_until()
    assert [wish for method, wish in asked if method == "POST"] == [wishes[0], wishes[-1]]
    assert ("DELETE", None) in asked
    assert shapes(built)["living_room_1"].area == pytest.approx(room.area, rel=0.1)
    assert [variant.origin for variant in variants.plans] == ["", "live"]


def test_live_mode_keeps_the_last_plan_when_none_is_found(ops, built, diagram):
    before = plan_of(built)
    ops.add_room(type="study")
    bubbles = bubbles_in(viewport(), built)
    live = house_gestures.Live(gestures.Move(bubbles, (600, 400)))
    live.follow(bubbles, (650, 400), snap=False)
    live.confirm()
    tick_until()
    assert plan_of(built) == before
    assert "'Study' cannot be reached" in tasks.notice_of(built)[0]


def test_a_two_storey_house_is_shown_up_to_the_storey_in_hand(ops, exported):
    ops.use_template(template="two_storey_house")
    root = active_root(bpy.context)
    root.housediffusion_variants.count = 1
    ops.generate()

    def hidden():
        return sum(part.hide_viewport for part in root.children_recursive)

    on_the_ground = hidden()
    assert "Bedroom 1" not in overlay_words(root)
    ops.show_storey(storey=1)
    assert hidden() < on_the_ground
    assert set(BuiltPlan(viewport(), root).shapes.owners) == {r["id"] for r in exported()["rooms"] if "storey" in r}
    assert "Bedroom 1" in overlay_words(root)
