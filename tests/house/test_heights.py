"""Tall rooms, chosen and outside stairs, columns and the roofs of wings."""

import math
from dataclasses import replace

import bpy  # noqa: F401 (brings mathutils)
import numpy as np
import pytest
from mathutils import Vector
from shapely import MultiPoint, Point

from housediffusion_blender.catalog.presets import PRESETS
from housediffusion_blender.catalog.settings import Settings
from housediffusion_blender.house.model.house import lay_out_house
from housediffusion_blender.house.model.stair_windows import window_in
from housediffusion_blender.plan.check import check_plan
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.plan.reading import read_plan
from housediffusion_blender.plan.stairs.forms import FORMS
from housediffusion_blender.plan.stairs.rule import holds_stair, least_size, usual_size, usual_stair_in
from tests.house.inspection import Model, assert_clean
from tests.house.sample_plans import flat, random_plan, rectangle, stairwell, turned, villa
from tests.house.tall_plans import block, great_hall, loft, with_fire_escape
from tests.house.test_storeys import UP, stair_markers, walk

BLOCKOUT = Settings(look="blockout")


def problems(model):
    return [part.problem for part in model.parts.values() if part.problem]


def height_over(model, x, y):
    return model.tree().ray_cast(Vector((x, y, 99)), -UP)[0].z


def plot_of(model):
    """Whether a place is well inside the pavement's edge."""
    plot = MultiPoint(np.concatenate(model.faces["storey_0_pavement"])[:, :2]).convex_hull.buffer(-0.5)
    return lambda place: plot.contains(Point(place.xy))


def assert_walkable(model, fenced):
    reached = walk(model, model.place(model.parts["player_start"]), fenced=fenced)
    for room in model.markers("room"):
        assert min((model.place(room) - place).length for place in reached) < 0.25, room.name


@pytest.mark.parametrize("settings", [Settings(), replace(BLOCKOUT, grid=1.0), PRESETS["godot"].settings])
def test_a_tall_room_has_no_slab_through_it(settings):
    model = Model(turned(great_hall(), 0.4), settings)
    assert_clean(model)
    assert problems(model) == []
    middle = model.place(model.parts["room_hall"])
    ceiling = model.tree().ray_cast(middle + UP, UP)[0]
    assert ceiling.z == pytest.approx(2 * settings.storey_height - 0.2)


def test_a_tall_room_is_one_volume():
    model = Model(great_hall(), Settings(look="massing"))
    assert np.concatenate(model.faces["hall_volume"])[:, 2].max() == pytest.approx(5.4)


def test_a_tall_room_has_upper_windows_and_railed_overlooks():
    model = Model(great_hall(), BLOCKOUT)
    windows = [model.place(window).z for window in model.markers("window") if window.properties["room"] == "hall"]
    assert sorted(height > 2.8 for height in windows) == [False, False, True, True]
    gallery, west = Vector((9, 4, 2.8)), Vector((-1, 0, 0))
    assert model.tree().ray_cast(gallery + 0.9 * UP, west)[3] < 1
    assert model.tree().ray_cast(gallery + 1.6 * UP, west)[3] > 8
    assert "hall" not in model.parts["room_gallery"].properties["connections"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda plan: plan["rooms"][0].pop("storeys"), "does not lead from above into a tall room"),
        (lambda plan: plan["rooms"][3].update(storeys=2), "'gallery' lies in the tall room 'parlour'"),
        (lambda plan: plan["rooms"][2].update(storeys=2), "stairs need a room on each storey"),
        (lambda plan: plan["rooms"][0].update(storeys=31), "the highest is 29"),
        (lambda plan: plan["windows"][0].update(storey=2), "on storey 2, which it does not reach"),
        (lambda plan: plan["rooms"][1].update(stair="helter-skelter"), "choose one of straight, l, u, spiral"),
        (lambda plan: plan.update(front="up"), "choose one of north"),
    ],
)
def test_a_plan_whose_heights_make_no_sense_is_refused(change, message):
    plan = great_hall()
    change(plan)
    with pytest.raises(HouseError, match=message):
        read_plan(plan)


@pytest.mark.parametrize("change", [{"ceiling_height": 2.7}, {"ceiling_height": 4.0}, {"storeys": 3}])
def test_a_high_room_on_the_top_storey_raises_only_its_own_roof(change):
    plan = flat()
    plan["rooms"][0] |= change
    model = Model(plan, Settings(roof="flat"))
    assert_clean(model)
    wanted = change.get("ceiling_height", 8.2)
    assert model.tree().ray_cast(Vector((2, 2, 1)), UP)[0].z == pytest.approx(wanted)
    assert height_over(model, 2, 2) > wanted
    assert height_over(model, 5.5, 3) == pytest.approx(2.7, abs=1e-3)
    assert all(part.overhead and part.storey == 0 for name, part in model.parts.items() if "_upper" in name)


@pytest.mark.parametrize("seed", range(8))
def test_any_rooms_may_be_raised(seed):
    plan = random_plan(seed, size=3)
    for number, room in enumerate(plan["rooms"][::2]):
        room["ceiling_height"] = 3.5 + 2 * number
    assert_clean(Model(plan, replace(BLOCKOUT, roof=("flat", "hipped", "gabled")[seed % 3])))


def test_a_ceiling_rises_beside_an_upper_storey_and_says_which_window_it_closes():
    plan = villa()
    plan["rooms"][3]["ceiling_height"] = 5.0
    model = Model(plan, Settings())
    assert_clean(model)
    assert model.parts["room_wing"].properties["height"] == 5.0
    assert problems(model) == ["A window of 'bed' is left out: the high ceiling of 'wing' stands before it."]


@pytest.mark.parametrize(("room", "cause"), [(1, "'bed' lies above it"), (4, "its stair needs")])
def test_a_ceiling_that_does_not_fit_is_reported(room, cause):
    plan = villa()
    plan["rooms"][room]["ceiling_height"] = 5.0
    (problem,) = problems(Model(plan, BLOCKOUT))
    assert f"is 2.6 m high, not 5: {cause}" in problem


@pytest.mark.parametrize("form", FORMS)
def test_the_chosen_stair_is_built_with_headroom_and_no_drop(form):
    plan = great_hall(form.upper())
    check_plan(plan)
    model = Model(plan, BLOCKOUT)
    assert [stair.properties["form"].lower() for stair in stair_markers(model)] == [form]
    assert_clean(model)
    assert_walkable(model, fenced=lambda place: place.y > 0.4)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("storeys", [2, 3])
def test_the_rules_sizes_are_those_that_hold_each_form(form, storeys):
    def holds(width, length):
        return holds_stair(rectangle(0, 0, width, length), [[]] * storeys, form)

    width, length = least_size(storeys, form)
    assert holds(width + 0.01, length + 0.01)
    assert not holds(width, length - 0.1)
    for doors in ([0.8], [0.8] * 4):
        assert holds(*usual_size(doors, form))


def test_a_plan_is_held_to_its_chosen_stair():
    plan = villa()
    plan["rooms"][4]["stair"] = "straight"
    with pytest.raises(HouseError, match="No straight stair fits"):
        check_plan(plan)


def test_a_grand_staircase_is_wide_and_rises_from_its_hall():
    plan = read_plan(great_hall())
    house = lay_out_house(plan, Settings())
    stair = house.stairs_up["stairs_0"]
    assert (stair.foot.direction, stair.foot.width) == pytest.approx((1j, 1.6))
    assert usual_stair_in(plan, ["stairs_0", "stairs_1"]).foot.middle == pytest.approx(stair.foot.middle)
    (opening,) = (one for one in house.storeys[0].openings if one.kind == "open")
    assert opening.height == pytest.approx(2.5)


@pytest.mark.parametrize("y", np.arange(1.6, 3.4, 0.2).round(1).tolist())
def test_no_flight_runs_across_a_window(y):
    plan = stairwell(rectangle(0, 0, 2.2, 4.3), [[0.1, 0], [1, 0]], [[1.2, 0], [2.1, 0]])
    plan["windows"] = [{"room": "stairs_0", "segment": [[x, y - 0.3], [x, y + 0.6]]} for x in (0, 2.2)]
    house = lay_out_house(read_plan(plan), Settings())
    ring, stair = house.storeys[0].rings["stairs_0"], house.stairs_up["stairs_0"]
    windows = [window_in(side, cut) for side in ring for cut in side.cuts if cut.low]
    assert len(windows) == 2
    assert not any(window.is_crossed(stair, 0.175) for window in windows)


@pytest.mark.parametrize("plan", [loft(), turned(loft(set_back=True), 0.3), with_fire_escape(3)])
def test_an_outside_stair_leads_to_each_upper_entrance(plan):
    plan = plan | {"doors": [door for door in plan["doors"] if door["kind"] != "stairs"]}
    check_plan(plan)
    model = Model(plan, BLOCKOUT)
    assert_clean(model)
    assert problems(model) == []
    assert_walkable(model, fenced=plot_of(model))


def test_an_upper_entrance_without_room_for_a_stair_is_refused_or_railed_off():
    plan = loft(set_back=True)
    plan["rooms"].append({"id": "tower", "type": "room", "storey": 1, "polygon": rectangle(5, 0, 7, 5)})
    plan["rooms"].append({"id": "link", "type": "room", "storey": 1, "polygon": rectangle(4, 3, 5, 5)})
    with pytest.raises(HouseError, match="No outside stair fits at the entrance of 'loft'"):
        check_plan(plan)
    assert "No outside stair fits" in Model(plan, BLOCKOUT).parts["door_outside_loft_railings"].problem


def test_columns_carry_stacked_balconies_down_to_the_ground():
    model = Model(block(3), Settings())
    assert_clean(model)
    for storey, foot in ((1, -0.2), (2, 2.8)):
        points = np.concatenate(model.faces[f"storey_{storey}_columns"])
        assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx((foot, storey * 2.8 - 0.1))
        assert points[:, 1].max() < -1.5
        assert np.ptp(points[:, 0]) > 5
    assert not [name for name in Model(villa(), Settings()).parts if name.endswith("columns")]


@pytest.mark.parametrize("roof", ["hipped", "gabled"])
def test_no_eaves_run_along_a_flush_wall(roof):
    model = Model(great_hall(), Settings(roof=roof))
    slopes = [
        face for surface, faces in model.parts["storey_0_roof"].shape.sheets if surface == "roof" for face in faces
    ]
    points = np.concatenate(slopes)
    assert points[:, 0].min() > 11.5
    assert points[:, 1].max() < 6.6


def test_a_party_wall_has_a_gable_and_no_eaves():
    model = Model(block(2) | {"party_walls": [[[13, 0], [13, 5]]]}, Settings())
    assert_clean(model)
    assert np.concatenate(model.faces["storey_1_roof"])[:, 0].max() == pytest.approx(13.16)
    assert height_over(model, 13.1, 2.5) > 5.5 + 2.5 * math.tan(math.radians(30))


def test_separate_units_are_joined_by_a_pavement():
    plan = flat()
    assert "storey_0_pavement" not in Model(plan, BLOCKOUT).parts
    plan["doors"][1] = {"between": ["outside", "bed"], "kind": "door", "segment": [[5, 5], [5.9, 5]]}
    model = Model(turned(plan, 0.5), BLOCKOUT)
    assert_clean(model)
    assert_walkable(model, fenced=plot_of(model))


def test_a_pavement_keeps_off_a_neighbour_and_off_a_slope():
    plan = loft() | {"party_walls": [[[7, 5], [7, 0]]]}
    plan["windows"].pop()
    model = Model(plan, BLOCKOUT)
    assert_clean(model)
    assert model.tree().ray_cast(Vector((8, 2.5, 1)), -UP)[0] is None
    assert model.tree().ray_cast(Vector((5, -1, 1)), -UP)[0]
    assert "storey_0_pavement" not in Model(plan, replace(BLOCKOUT, foundation=0.5)).parts
