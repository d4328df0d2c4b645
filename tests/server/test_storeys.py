from random import Random

import numpy as np
import pytest
from shapely import LineString, MultiPoint, Polygon, box

from housediffusion_blender.plan.check import check_plan
from housediffusion_blender.plan.stairs.rule import least_stair_in
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.reading import Refusal, validated
from model_server.pipeline.edits import Edit, edited
from model_server.pipeline.requests import Request
from model_server.pipeline.setbacks import Site, outline_on
from model_server.pipeline.stacking import Stack
from model_server.pipeline.storey_areas import AreaRange
from tests.server.buildings import OPEN, OVERLOOK, STAIRS, block, doors, great_hall, house, rooms, terraced
from tests.server.checks import assert_valid, merged, shapes_of, storey_of
from tests.server.test_any_diagram import constructed


def outline(plan, level):
    return merged(Polygon(room.polygon) for room in plan.rooms if level in (room.storey, *room.upper_storeys))


def stack(diagram):
    return Stack(checked(Diagram.model_validate(diagram)))


@pytest.fixture(scope="module")
def hall(plans_for):
    return plans_for(great_hall(), count=1)[0]


def test_storeys_of_about_one_size_have_one_outline(plans_for):
    for plan in plans_for(house(), count=2):
        assert plan.source.method == "model"
        assert outline(plan, 0).hausdorff_distance(outline(plan, 1)) < 1e-3


@pytest.mark.parametrize(
    ("floor", "stairs", "area", "expected"),
    [
        (box(0, 0, 10, 8) | box(10, 0, 16, 5), box(0, 0, 2, 4), 110, box(0, 0, 10, 8) | box(10, 0, 16, 5)),
        (box(0, 0, 10, 8) | box(10, 0, 16, 5), box(0, 0, 2, 4), 75, box(0, 0, 10, 8)),
        (box(0, 0, 16, 8), box(14, 0, 16, 4), 48, box(10, 0, 16, 8)),
        (box(0, 0, 16, 8), box(0, 1.2, 2, 8), 128, box(0, 0, 16, 8)),
    ],
    ids=["all of it", "without a wing", "the end with the stairs", "with a passage round the stairs"],
)
def test_a_smaller_storey_gives_up_a_whole_wing_or_end(floor, stairs, area, expected):
    nowhere = np.zeros((0, 2))
    site = Site(floor, np.array([[4, 4], [10, 5]]), stairs, nowhere, nowhere, groups=1)
    assert Polygon(outline_on(site, AreaRange(0.9 * area, area, 1.1 * area))).equals(expected)


def test_a_nook_that_the_stairs_cut_off_is_left_out_of_the_storey_above():
    nowhere = np.zeros((0, 2))
    floor, stairs = box(0, 0, 10, 8) | box(10, 0, 14, 2), box(10, 0, 12, 2)
    site = Site(floor, nowhere, stairs, nowhere, nowhere, groups=1)
    assert Polygon(outline_on(site, AreaRange(70, 80, 100))).equals(box(0, 0, 10, 8) | stairs)


def test_thirty_like_storeys_have_the_same_numbers_and_cost_no_more_samples(generator):
    low, high = (generator.generate(Request(diagram=Diagram(**block(range(n))), count=1)) for n in (3, 30))
    (plan,) = high.plans
    assert high.samples == low.samples
    assert_valid(plan, plan.diagram)
    assert len({tuple(room.polygon) for room in plan.rooms}) == 5
    windows = [{one.segment for one in plan.windows if storey_of(one, plan) == level} for level in range(1, 30)]
    assert windows[0]
    assert all(own == windows[0] for own in windows)


def test_like_storeys_are_found_whatever_the_order_of_their_rooms(plans_for):
    diagram = block(range(-3, 3))
    for things in diagram.values():
        Random(0).shuffle(things)
    assert {level: repeat.original for level, repeat in stack(diagram).repeats.items()} == {1: 0, 2: 0, -2: -1, -3: -1}
    shapes = shapes_of(plans_for(diagram, count=1)[0])
    assert shapes["bed0"].equals(shapes["bed2"])


@pytest.mark.parametrize("change", [{"area": 20}, {"windows": False}, {"type": "study"}, {"min_width": 3}])
def test_a_storey_with_another_room_is_no_repeat(change):
    diagram = block(range(3))
    diagram["rooms"][-2] |= change
    assert set(stack(diagram).repeats) == {1}


def test_a_tall_room_is_open_to_its_gallery_and_its_staircase(hall):
    shapes = shapes_of(hall)
    assert hall.source.method == "model"
    assert hall.rooms[0].storeys == 2
    assert {window.storey for window in hall.windows if window.room == "hall"} == {None, 1}
    assert hall.report.area == pytest.approx(sum(shape.area for shape in shapes.values()), abs=0.01)
    overlook = next(LineString(door.segment) for door in hall.doors if door.kind == "overlook")
    shared = shapes["gallery"].boundary.intersection(shapes["hall"].boundary.buffer(1e-3))
    assert shared.buffer(1e-3).covers(overlook)
    assert overlook.length >= 1
    assert shapes["up"].area >= 14
    opening = next(LineString(door.segment) for door in hall.doors if door.kind == "open")
    assert MultiPoint(shapes["up"].exterior.coords).distance(opening) < 1e-3


def test_a_tall_room_has_windows_above_the_top_storey(plans_for):
    diagram = {"rooms": rooms(nave={"type": "room", "storeys": 3, "area": 80}), "doors": doors("outside", "nave")}
    (plan,) = plans_for(diagram, count=1)
    assert {window.storey for window in plan.windows} == {None, 1, 2}


def test_an_edit_keeps_a_tall_room_s_void_and_overlook(hall):
    door = next(door for door in hall.doors if "big" in door.between)
    start, end = np.array(door.segment)
    grab = (start + end) / 2
    after = edited(Edit(plan=hall.as_json(), storey=1, what="door", grab=tuple(grab), to=tuple(end)))
    assert_valid(after, hall.diagram)
    assert any(window.storey for window in after.windows)


def test_variations_of_a_tall_plan_are_valid(plans_for, hall):
    assert plans_for(great_hall(), count=1, like=hall, strength=0.2)[0].source.method == "model"


def test_nothing_stands_over_a_high_ceiling(plans_for):
    diagram = house(living={"type": "living_room", "ceiling_height": 5})
    diagram["rooms"] = [room for room in diagram["rooms"] if room["id"] not in ("small", "bath")]
    diagram["doors"] = [door for door in diagram["doors"] if not {"small", "bath"} & {*door["between"]}]
    (plan,) = plans_for(diagram, count=1)
    assert outline(plan, 1).intersection(shapes_of(plan)["living"]).area < 1e-2
    assert "ceiling" not in {remark.kind for remark in plan.report.remarks}


def test_a_ceiling_that_lies_under_a_storey_is_remarked_on(plans_for):
    (plan,) = plans_for(house(living={"type": "living_room", "ceiling_height": 3.2}), count=1)
    (remark,) = [remark for remark in plan.report.remarks if remark.kind == "ceiling"]
    assert remark.room == "living"
    assert "storeys 3.40 m high" in remark.message


@pytest.mark.parametrize("way_up", ["stairs", "entrance"])
def test_a_shop_and_the_flat_above_it_are_one_building(plans_for, way_up):
    diagram = {
        "rooms": [*rooms(shop="room", stock="storage"), *rooms(1, flat="living_room", bath="bathroom")],
        "doors": [*doors("shop", "outside", "stock"), *doors("flat", "bath")],
    }
    if way_up == "stairs":
        diagram["rooms"] += [*rooms(up="stairs"), *rooms(1, top="stairs")]
        diagram["doors"] += [*doors("outside", "up"), *doors("up", "top", **STAIRS), *doors("top", "flat")]
    else:
        diagram["doors"] += doors("outside", "flat")
    assert plans_for(diagram, count=1)[0].source.method == "model"


@pytest.mark.parametrize("form", ["straight", "L", "U", "spiral"])
def test_a_stairwell_holds_the_chosen_stair(plans_for, form):
    (plan,) = plans_for(house(stairs={"type": "stairs", "stair": form}), count=1)
    assert [room.stair for room in plan.rooms if room.type == "stairs"] == [form.lower()] * 2
    assert least_stair_in(check_plan(plan.as_json()), ["up", "top"]).form == form.lower()


def test_two_stairwells_serve_different_ends(plans_for):
    diagram = {"rooms": [], "doors": [*doors("outside", "hall0"), *doors("a0", "a1", **STAIRS)]}
    diagram["doors"] += doors("b0", "b1", **STAIRS)
    for level in (0, 1):
        own = {f"a{level}": "stairs", f"b{level}": "stairs", **{f"office{level}{k}": "study" for k in range(6)}}
        diagram["rooms"] += rooms(level, **{f"hall{level}": "corridor"}, **own)
        diagram["doors"] += doors(f"hall{level}", *own)
    (plan,) = plans_for(diagram, count=1)
    shapes = shapes_of(plan)
    left, bottom, right, top = outline(plan, 0).bounds
    assert shapes["a0"].centroid.distance(shapes["b0"].centroid) > np.hypot(right - left, top - bottom) / 3


@pytest.mark.parametrize("diagram", [great_hall(), terraced(8, 9)], ids=["tall room", "party walls"])
def test_the_fallback_knows_them_too(diagram):
    diagram = Diagram.model_validate(diagram)
    assert_valid(constructed(diagram, 0), diagram)


def test_locks_and_keys_reach_the_plan(plans_for):
    diagram = house(living={"type": "living_room", "keys": ["brass"]})
    diagram["doors"][-1] |= {"key": "brass", "one_way": True, "secret": True}
    plan = plans_for(diagram, count=1)[0].as_json()
    assert plan["rooms"][1]["keys"] == ["brass"]
    assert plan["doors"][-1].items() >= diagram["doors"][-1].items()


def flat_over(lobby):
    return {
        "rooms": [
            *rooms(lobby=lobby, up="stairs"),
            *rooms(1, top="stairs", flat="living_room", bed="bedroom", wc="wc"),
        ],
        "doors": [*doors("lobby", "outside", "up"), *doors("up", "top", **STAIRS), *doors("flat", "top", "bed", "wc")],
    }


@pytest.mark.parametrize("lobby", ["entrance", "corridor"])
def test_a_small_ground_storey_grows_to_carry_the_one_above(plans_for, lobby):
    assert plans_for(flat_over(lobby), count=1)[0].source.method == "model"


def _with(diagram, rooms=(), doors=(), **keys):
    return diagram | {"rooms": [*diagram["rooms"], *rooms], "doors": [*diagram["doors"], *doors]} | keys


@pytest.mark.parametrize(
    ("diagram", "words"),
    [
        (great_hall(storeys=1), "an overlook joins a tall room"),
        (great_hall(storeys=31), "rises above storey 29"),
        (_with(great_hall(), doors=doors("outside", "gallery", **OVERLOOK)), "an overlook joins a tall room"),
        (_with(great_hall(), doors=doors("big", "hall")), "different storeys"),
        (_with(great_hall(), rooms(1, loft="study"), doors("loft", "hall", **OVERLOOK)), "'loft' cannot be reached"),
        (house(stairs={"type": "stairs", "storeys": 2}), "is stairs"),
        (house(living={"type": "courtyard", "storeys": 2}), "has no roof"),
        (house(living={"type": "room", "stair": "u"}), "no 'stairs' room"),
        (house(stairs={"type": "stairs", "stair": "ladder"}), "'spiral'"),
        (house(stairs={"type": "stairs", "stair": "l", "area": 7}), "No L-shaped stair fits"),
        (_with(house(), doors=doors("hall", "kitchen", key="brass", **OPEN)), "no leaf for 'key'"),
        (_with(house(), rooms(3, loft="study"), doors("outside", "loft")), "Storey 3 stands on nothing"),
        (_with(house(), rooms(-1, cellar="storage"), doors("outside", "cellar")), "'cellar' cannot be reached"),
        (_with(house(), rooms(-4, cellar="storage")), "'storey'"),
        (flat_over({"type": "entrance", "area": 2}), "Storey 1 needs 3.0 m² to stand on"),
        (house(front="up"), "'north'"),
        (house(party_walls=[[[0, 0], [0, 9]]]), "there is none"),
        (terraced() | {"party_walls": [[[3, 0], [3, 9]]]}, "Party wall 1 does not run along"),
        (terraced() | {"front": "east"}, "no wall of the east front"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_built_is_refused_with_its_cause(diagram, words):
    with pytest.raises(Refusal, match=words):
        checked(validated(Diagram, diagram))
