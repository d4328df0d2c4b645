"""Controls, hand edits and live mode, with a real server."""

import json

import bpy
import numpy as np
import pytest
import shapely.affinity

from housediffusion_blender.client import server
from housediffusion_blender.editor import background, edits, footprint, locks, tasks
from housediffusion_blender.editor.checks import CHECKS
from housediffusion_blender.editor.document import as_document
from housediffusion_blender.scene.roots import active_root, plan_of
from housediffusion_blender.ui.viewport import colours, gestures, house_gestures
from housediffusion_blender.ui.viewport.bubbles import Hit
from housediffusion_blender.ui.viewport.built_plan import BuiltPlan
from housediffusion_blender.ui.viewport.overlay import bubbles_in, hit_at
from housediffusion_blender.ui.viewport.pointer import Pointer
from tests.addon.driving import (
    first_that_slides,
    overlay_colours,
    overlay_words,
    shapes,
    slide,
    tick_until,
    unmoved,
    viewport,
)
from tests.house.sample_plans import rectangle


def whole_of(root):
    return shapely.union_all([shape.buffer(1e-3) for shape in shapes(root).values()])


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
    assert whole_of(root).hausdorff_distance(outline) < 0.06
    diagram.rooms["kitchen_1"].area = 90
    with pytest.raises(RuntimeError, match=r"'Kitchen'.*footprint"):
        ops.generate()


def test_a_surveyed_footprint_is_shown_as_it_is_used(ops, root, diagram, variants):
    variants.count = 1
    surveyed = [(0, 0), (4, 0.1), (8.1, -0.05), (8, 3), (8.4, 3), (8.4, 3.4), (8, 3.4), (7.9, 7), (0.1, 7.1)]
    footprint.set_footprint(root, surveyed)
    CHECKS.verdict(root, as_document(diagram))
    tick_until()
    shown = CHECKS.verdict(root, as_document(diagram)).tidied(diagram.footprint)
    assert len(shown) == 4
    assert {colours.PLOT, colours.FAINT_PAPER} <= overlay_colours(root)
    ops.generate()
    assert whole_of(root).hausdorff_distance(shapely.Polygon(shown)) < 0.01

    ops.clear_footprint()
    walls = BuiltPlan(viewport(), root).shapes.walls
    slide(root, Hit("wall", int(walls[..., 0].sum(1).argmax())), 0.5).confirm()
    tick_until()
    assert whole_of(root).area > shapely.Polygon(shown).area + 0.5, "a cleared footprint holds no wall"


def test_the_house_is_built_round_a_hole_in_its_footprint(ops):
    ops.use_template(template="family_house")
    root, yard = active_root(bpy.context), rectangle(5, 4, 9, 8)
    root.housediffusion_variants.count = 1
    footprint.set_footprint(root, rectangle(0, 0, 15, 13), [yard])
    ops.generate()
    assert shapes(root)["courtyard_1"].hausdorff_distance(shapely.Polygon(yard)) < 0.01
    assert whole_of(root).area == pytest.approx(15 * 13, abs=0.5)


def test_an_own_type_gets_its_usual_size_and_no_windows(ops, root, variants):
    variants.count = 1
    ops.add_type(label="Vault", area=40, windows=False)
    ops.add_room(type="vault")
    ops.add_door(to="living_room_1")
    ops.generate()
    assert 20 < shapes(root)["vault_1"].area < 80
    assert "vault_1" not in [window["room"] for window in plan_of(root)["windows"]]


def test_a_lock_is_marked_only_on_the_variant_that_meets_it(ops, root, variants):
    ops.generate()
    locks.toggle(root, ["kitchen_1"])
    assert colours.LOCK_TINT in overlay_colours(root)
    ops.show_variant(index=1)
    assert colours.LOCK_TINT not in overlay_colours(root)
    assert locks.held_elsewhere(root) == ["kitchen_1"]
    locks.toggle(root, ["kitchen_1"])
    assert locks.holding(root) == ["kitchen_1"], "a click moves the lock to this variant"


def test_a_click_locks_a_room_and_the_rest_is_rolled_again(ops, built, diagram):
    before, plan = shapes(built), BuiltPlan(viewport(), built)
    inside = before["kitchen_1"].buffer(-0.45).representative_point().coords[0]
    over = hit_at(viewport(), built, plan.plane.pixels(inside))
    assert over == Hit("built_room", diagram.rooms.find("kitchen_1"))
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
    slide(root, Hit("wall", int(walls[..., 0].sum(1).argmax())), 1).confirm()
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
