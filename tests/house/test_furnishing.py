"""Arranging furniture, checked with shapely and without Blender."""

import cmath
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given, settings, strategies

from housediffusion_blender.catalog.definitions import CatalogError
from housediffusion_blender.catalog.presets import PRESETS
from housediffusion_blender.catalog.props import PROPS
from housediffusion_blender.catalog.room_types import ROOM_TYPES, room_types
from housediffusion_blender.house.assemble import house_parts
from housediffusion_blender.house.elements.props.models import MODELS
from housediffusion_blender.house.elements.props.shapes import BOXES, model_of
from housediffusion_blender.house.elements.props.sketch import PERIODS
from housediffusion_blender.house.furnishing import furniture_of
from housediffusion_blender.house.furnishing.cells import Grid
from housediffusion_blender.house.furnishing.site import outline_of
from housediffusion_blender.house.model.house import lay_out_house
from housediffusion_blender.plan.reading import read_plan
from tests.house.sample_plans import flat, random_plan, rectangle, rotunda, turned, villa

SEATS, TABLES = {"chair", "stool"}, {"table", "desk"}


def polygon(points):
    return shapely.Polygon([(point.real, point.imag) for point in points])


def line(start, end):
    return shapely.LineString([(start.real, start.imag), (end.real, end.imag)])


def furnished(plan, preset="real", **changes):
    return lay_out_house(read_plan(plan), replace(PRESETS[preset].settings, furnish=True, **changes))


def one_room(kind, area, **keys):
    width = math.sqrt(1.35 * area)
    door = {"between": ["outside", "room"], "kind": "door", "segment": [[0, 0.15], [0, 0.95]]}
    room = {"id": "room", "type": kind, "polygon": rectangle(0, 0, width, area / width)}
    return {"version": 1, "rooms": [room], "doors": [door], "windows": []} | keys


def props_in(plan, preset="real", **changes):
    house = furnished(plan, preset, **changes)
    return list(furniture_of(house, house.plan.rooms[0]).props.values())


def of_type(props, kind):
    return [placed for placed in props if placed.prop.type == kind]


def check_room(house, room):
    furniture, player = furniture_of(house, room), house.settings
    floor = polygon(outline_of(house, room))
    solids = [
        (one, polygon(one.corners), one.lift + (one.prop.height + one.prop.top or house.height_of(room)))
        for one in furniture.props.values()
        if not one.prop.is_flat
    ]
    openings = [one for one in house.storey_of(room).openings if room.id in (one.room, one.beyond)]
    sweeps = [polygon(leaf.sweep) for leaves in house.leaves.values() for leaf in leaves if leaf.room == room.id]
    windows = [
        line(one.cut.start, one.cut.end).buffer(0.5, cap_style="flat") for one in openings if one.kind == "window"
    ]
    for one, shadow, top in solids:
        assert floor.buffer(0.005).contains(shadow), one
        assert room.open_air or top <= house.height_of(room) + 1e-4
        assert one.lift >= player.door_height or all(shadow.intersection(sweep).area < 1e-3 for sweep in sweeps), one
        if top > 1.4 and one.lift < player.door_height:
            assert all(shadow.intersection(window).area < 1e-3 for window in windows), one
    for (first, a, a_top), (second, b, b_top) in combinations(solids, 2):
        kinds = {first.prop.type, second.prop.type}
        if min(a_top, b_top) - max(first.lift, second.lift) > 0.01 and not (kinds & SEATS and kinds & TABLES):
            assert a.intersection(b).area < 0.005, (first, second)

    radius = player.player_width / 2
    stair = house.stairs_up.get(room.id) or house.stairs_down.get(room.id)
    obstacles = [shadow for one, shadow, _ in solids if one.lift < player.player_height]
    if obstacles:
        obstacles += [polygon(stretch.base) for stretch in stair.stretches] if stair else []
        free = floor.buffer(-radius).difference(shapely.union_all(obstacles).buffer(radius - 0.005))
        doors = [line(one.cut.start, one.cut.end) for one in openings if one.planned.is_walked]
        doors += [polygon(stair.foot.base)] if room.id in house.stairs_up else []
        doors += [polygon(stair.head.base)] if room.id in house.stairs_down else []
        marker = furniture.free_point(house.standing_point(room))
        [way] = [
            part for part in shapely.get_parts(free) if part.distance(shapely.Point(marker.real, marker.imag)) < 0.1
        ]
        assert all(way.distance(door) < radius + 0.25 for door in doors)
        assert all(way.distance(shadow) < radius + 0.2 for one, shadow, _ in solids if one.prop.use)
    assert room.open_air or furniture.lamps


@settings(max_examples=14, derandomize=True, deadline=None)
@given(
    seed=strategies.integers(0, 500),
    preset=strategies.sampled_from(list(PRESETS)),
    angle=strategies.sampled_from([0, 0, 0.4]),
    shear=strategies.sampled_from([0, 0, 0.2]),
    density=strategies.sampled_from([0.0, 1.0, 2.0]),
)
def test_any_house_can_be_played(seed, preset, angle, shear, density):
    house = furnished(turned(random_plan(seed), angle, shear), preset, prop_seed=seed, prop_density=density)
    for room in house.plan.rooms:
        check_room(house, room)


@pytest.mark.parametrize("plan", [villa(), rotunda(16, 1)])
@pytest.mark.parametrize("changes", [{}, {"style": "stone"}, {"player_height": 1.0}, {"scale": 3.0}])
def test_stairs_curves_styles_and_other_sizes(plan, changes):
    house = furnished(plan, **changes)
    for room in house.plan.rooms:
        check_room(house, room)


@pytest.mark.parametrize("style", ["modern", "timber"])
def test_every_shipped_type_gets_what_it_needs(style):
    for name, room_type in ROOM_TYPES.items():
        house = furnished(one_room(name, max(room_type.typical_area, 4)), style=style)
        [room] = house.plan.rooms
        assert not furniture_of(house, room).missing, name
        assert room_type.props or room_type.extra_props, name
        check_room(house, room)


def test_a_bed_has_its_head_at_a_wall_and_a_table_on_each_side():
    props = props_in(one_room("bedroom", 16))
    [bed] = of_type(props, "bed")
    walls = shapely.Polygon(one_room("bedroom", 16)["rooms"][0]["polygon"]).exterior
    assert line(*bed.corners[2:]).centroid.distance(walls) < 0.1
    beside = [((table.centre - bed.centre) / bed.facing).imag for table in of_type(props, "nightstand")]
    assert sorted(np.sign(beside)) == [-1, 1]


def test_a_kitchen_is_one_run_with_a_counter_between_sink_and_stove():
    props = props_in(one_room("kitchen", 11))
    [sink], [stove] = of_type(props, "sink"), of_type(props, "stove")
    assert sink.facing == stove.facing
    assert any(line(sink.centre, stove.centre).crosses(polygon(one.corners)) for one in of_type(props, "counter"))


def test_seats_face_the_hearth_and_pupils_the_board():
    props = props_in(one_room("living_room", 30), style="timber")
    assert of_type(props, "sofa")[0].facing == pytest.approx(-of_type(props, "fireplace")[0].facing)
    props = props_in(one_room("classroom", 55))
    [board] = of_type(props, "board")
    assert sum(cmath.isclose(chair.facing, -board.facing) for chair in of_type(props, "chair")) >= 18


def test_a_room_of_no_set_use_has_low_and_high_cover_and_pillars():
    props = props_in(one_room("room", 120))
    heights = {one.prop.height for one in of_type(props, "cover")}
    assert min(heights) < 1.2 < 1.8 < max(heights)
    assert of_type(props, "pillar")


def test_a_small_dining_room_between_two_wide_openings_has_its_table():
    kinds = {"kitchen": (0, 3), "dining_room": (3, 5.4), "living_room": (5.4, 9)}
    rooms = [{"id": kind, "type": kind, "polygon": rectangle(0, near, 3.7, far)} for kind, (near, far) in kinds.items()]
    doors = [
        {"between": ["kitchen", "dining_room"], "kind": "open", "segment": [[0.5, 3], [3, 3]]},
        {"between": ["dining_room", "living_room"], "kind": "open", "segment": [[0.7, 5.4], [3.2, 5.4]]},
        {"between": ["outside", "living_room"], "kind": "door", "segment": [[0.3, 9], [1.3, 9]]},
    ]
    house = furnished({"version": 1, "rooms": rooms, "doors": doors, "windows": []})
    for room in house.plan.rooms:
        assert not furniture_of(house, room).missing
        check_room(house, room)


def test_props_follow_the_player_and_not_the_scale():
    def bed(**changes):
        return of_type(props_in(one_room("bedroom", 20), **changes), "bed")[0].prop

    assert bed(scale=3.0) == bed()
    assert bed(scale=2.0, player_width=1.0, player_height=3.5, storey_height=5.6).depth == 2 * bed().depth


def test_density_and_seed():
    plan = one_room("living_room", 45)
    counts = [len(props_in(plan, prop_density=density)) for density in (0.0, 1.0, 2.0)]
    assert counts[0] < counts[1] < counts[2]
    assert props_in(plan, prop_seed=1) != props_in(plan, prop_seed=2)


def test_a_type_of_the_designers_own_lists_shipped_props_and_new_ones():
    oven = {"size": [1.4, 1.0, 1.3], "front": 0.9, "use": "front", "count": 2}
    types = {
        "bakery": {"base": "kitchen", "props": {"Bread Oven": oven, "counter_run": 1}, "extra_props": {"sacks": 9}}
    }
    plan = one_room("bakery", 30, diagram={"version": 1, "types": types})
    plan["rooms"][0]["base"] = "kitchen"
    parts = house_parts(read_plan(plan), replace(PRESETS["real"].settings, furnish=True))
    kinds = [part.properties["type"] for part in parts if part.properties.get("marker") == "prop"]
    assert (kinds.count("bread_oven"), kinds.count("sacks"), "stove" in kinds) == (2, 3, False)


@pytest.mark.parametrize(
    ("props", "cause"),
    [
        (["bedd"], "Did you mean 'bed'"),
        ({"oven": 1}, "needs a 'size'"),
        ({"oven": {"size": [1, 1]}}, "a width, a depth and a height"),
        ({"bed": 1000}, "whole number from 1 to 100"),
        ({"bed": {"with": [{"prop": "ghost", "where": "beside"}]}}, "no prop 'ghost'"),
        ({"bed": {"colour": "red"}}, "unknown key 'colour'"),
        ("bed", "props by name"),
    ],
)
def test_a_bad_list_of_props_is_refused_with_its_cause(props, cause):
    with pytest.raises(CatalogError, match=f"Type 'den'.*{cause}"):
        room_types({"den": {"base": "room", "props": props}})


def test_the_catalog_names_only_what_it_has_and_never_in_a_circle():
    def visit(name, path):
        assert name not in path
        prop = PROPS[name]
        needed = [companion.prop for companion in prop.companions if companion.needed]
        for other in filter(None, (prop.instead, prop.rustic, *prop.run, *needed)):
            visit(other, (*path, name))

    for name, prop in PROPS.items():
        visit(name, ())
        assert all(companion.prop in PROPS for companion in prop.companions)
    assert {prop.model for prop in PROPS.values()} == set(MODELS)


@pytest.mark.parametrize("period", [*PERIODS, BOXES])
def test_every_model_keeps_within_the_room_that_its_prop_is_given(period):
    for prop in {(prop.model, prop.width): prop for prop in PROPS.values()}.values():
        shape = model_of(prop, period, 1.0, 1.0, 2.6).shape
        points = np.array([point for _, faces in shape.sheets for face in faces for point in face])
        half = np.array([prop.width / 2, prop.depth / 2])
        assert (np.abs(points[:, :2]) <= half + 0.012).all(), prop.name
        assert points[:, 2].min() >= -0.015, prop.name
        assert points[:, 2].max() <= (prop.height + prop.top or 2.6) + 0.012, prop.name
        sizes = [len(face) for _, faces in shape.sheets for face in faces]
        assert (len(sizes) < 1000, max(sizes)) == (True, 4), prop.name
        assert len(shape.hulls) == (0 if prop.lift or prop.decor else 1)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(strategies.lists(strategies.tuples(*[strategies.floats(0, 4)] * 2), max_size=12))
def test_the_grid_spreads_exactly_as_far_as_a_cell_by_cell_walk(corners):
    outline = [0j, 4 + 0j, 4 + 3j, 1 + 4j]
    grid = Grid(outline, 0.2)
    free = grid.polygon(outline)
    for number, (x, y) in enumerate(corners):
        free &= ~grid.box(x, x + (1.5 if number % 2 else 0.3), y, y + (0.3 if number % 2 else 1.5))
    start = reached = 1 << free.bit_length() - 1
    for _ in range(grid.columns * grid.rows):
        reached |= free & (reached << 1 | reached >> 1 | reached << grid.columns | reached >> grid.columns)
    assert grid.spread(start, free) == reached


def test_an_unfurnished_house_has_neither_props_nor_lights():
    parts = house_parts(read_plan(flat()), PRESETS["real"].settings)
    assert not [part for part in parts if part.light or part.properties.get("marker") == "prop"]
