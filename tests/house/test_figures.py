import math
from itertools import pairwise

import pytest
from shapely import LineString, Polygon, unary_union

from housediffusion_blender.plan.figures import figures_of
from housediffusion_blender.plan.reading import read_plan
from tests.house.sample_plans import random_plan, rectangle, villa


def row(second_door=(0.5, 1.5), **of_second_door):
    """Three rooms of 4 x 2 m in a row, entered from the west."""
    rooms = [{"id": name, "type": "room", "polygon": rectangle(4 * k, 0, 4 * k + 4, 2)} for k, name in enumerate("abc")]
    doors = [
        {"between": ["outside", "a"], "segment": [[0, 0.5], [0, 1.5]]},
        {"between": ["a", "b"], "segment": [[4, 0.5], [4, 1.5]]},
        {"between": ["c", "b"], "segment": [[8, y] for y in second_door], **of_second_door},
    ]
    return {"version": 1, "rooms": rooms, "doors": doors}


def test_a_row_of_rooms():
    figures = figures_of(read_plan(row()))
    assert (figures.walk.length, figures.walk.spots[-1].room) == (pytest.approx(10, abs=0.05), "c")
    assert 12 < figures.sightline.length < math.hypot(12, 2)
    assert (figures.loops, figures.dead_ends) == (0, ["c"])


def test_a_secret_door_stops_the_eye_and_a_one_way_door_the_feet():
    assert figures_of(read_plan(row(secret=True))).sightline.length < math.hypot(8, 2)
    assert figures_of(read_plan(row(one_way=True))).walk.spots[-1].room == "b"


def test_a_ring_of_rooms_is_a_loop_and_the_way_to_it_is_not():
    plan = row()
    plan["rooms"].append({"id": "d", "type": "room", "polygon": rectangle(4, 2, 12, 4)})
    plan["doors"] += [{"between": [room, "d"], "segment": [[x, 2], [x + 1, 2]]} for room, x in (("b", 5), ("c", 9))]
    figures = figures_of(read_plan(plan))
    assert (figures.loops, figures.dead_ends) == (1, [])
    assert {"".join(door.between) for door in figures.loop_doors} == {"cb", "bd", "cd"}


def test_the_walk_climbs_stairs():
    walk = figures_of(read_plan(villa())).walk
    assert walk.spots[-1].room == "terrace"
    assert {spot.storey for spot in walk.spots} == {0, 1}


@pytest.mark.parametrize("seed", range(12))
def test_neither_the_walk_nor_the_sightline_goes_through_a_wall(seed):
    plan = random_plan(seed)
    figures = figures_of(read_plan(plan))
    doorways = unary_union([LineString(door["segment"]).buffer(0.02) for door in plan["doors"]])
    walls = unary_union([Polygon(room["polygon"]).exterior for room in plan["rooms"]]).difference(doorways)
    start, end = figures.sightline.ends
    sight = (0.999 * start + 0.001 * end, 0.001 * start + 0.999 * end)
    for ends in (sight, *pairwise(spot.point for spot in figures.walk.spots)):
        assert not LineString([(end.real, end.imag) for end in ends]).intersects(walls)
    assert figures.sightline.length > max(Polygon(room["polygon"]).area for room in plan["rooms"]) ** 0.5
