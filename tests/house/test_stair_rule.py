"""The rule that plans are held to, and what it promises of their houses."""

import random
from dataclasses import replace
from itertools import pairwise

import bpy  # noqa: F401 (brings mathutils)
import pytest
from shapely import LineString

from housediffusion_blender.catalog.presets import PRESETS
from housediffusion_blender.plan.check import check_plan
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.plan.stairs.rule import WantedDoor, door_walls, holds_stair, least_size, usual_size
from housediffusion_blender.plan.stairs.stairwells import stairwells, storey_faults
from tests.house.inspection import Model
from tests.house.sample_plans import random_stairwell, rectangle, stair_tower, villa


def stair_problems(plan, settings):
    model = Model(plan, replace(settings, look="blockout", roof="flat"))
    return [part.problem for part in model.parts.values() if part.problem]


@pytest.mark.parametrize("seed", range(12))
def test_a_stairwell_that_passes_gets_a_proper_stair_at_every_preset(seed):
    chance = random.Random(seed)
    while not holds_stair(*(stairwell := random_stairwell(chance))):
        pass
    plan = stair_tower(*stairwell)
    check_plan(plan)
    for preset in PRESETS.values():
        assert stair_problems(plan, preset.settings) == []


@pytest.mark.parametrize("storeys", [2, 3])
def test_the_least_size_is_the_least(storeys):
    width, length = least_size(storeys)
    no_doors = [[]] * storeys
    assert holds_stair(rectangle(0, 0, width, length), no_doors)
    for tenths in range(10, 25):
        assert not holds_stair(rectangle(0, 0, tenths / 10, 0.98 * width * length / (tenths / 10)), no_doors)


@pytest.mark.parametrize("count", [1, 3, 4])
def test_doors_that_are_put_where_the_rule_offers_leave_a_stair(count):
    polygon = rectangle(0, 0, *usual_size([0.9] * count))
    walls = list(pairwise([polygon[3], *polygon]))[:count]
    doors = [[], [], []]
    for storey in range(3):
        way = next(door_walls(polygon, doors, storey, [WantedDoor([wall[::-1]], 1.1) for wall in walls]))
        for wall, (part, *_) in zip(walls, way, strict=True):
            assert LineString(wall).buffer(1e-6).covers(LineString(part))
            doors[storey].append([LineString(part).interpolate(along).coords[0] for along in (0.1, 1.0)])
    assert holds_stair(polygon, doors)


def test_no_place_is_offered_for_doors_that_would_leave_no_stair():
    halfway = [WantedDoor([[[x, 1.5], [x, 2.8]]], 1.1) for x in (0, 2.2)]
    assert list(door_walls(rectangle(0, 0, 2.2, 4.3), [[], []], 0, halfway)) == []


def test_the_last_check_names_a_stairwell_that_is_too_small_and_a_room_without_a_door():
    door = [[0.2, 0], [1.1, 0]]
    with pytest.raises(HouseError, match="No stair fits in 'stairs_0' and 'stairs_1'"):
        check_plan(stair_tower(rectangle(0, 0, 2, 2), [[door], [door]]))
    plan = villa()
    check_plan(plan)
    plan["doors"] = [door for door in plan["doors"] if "wing" not in door["between"]]
    with pytest.raises(HouseError, match="'wing' cannot be reached"):
        check_plan(plan)


def test_stairs_make_columns_and_a_room_has_one_flight_each_way():
    storeys = {"a": 0, "b": 1, "c": 2, "x": 1}
    stairs = [("c", "b"), ("a", "b")]
    assert stairwells(stairs, storeys) == [["a", "b", "c"]]
    doors = [*((ends, "stairs") for ends in [*stairs, ("a", "x"), ("outside", "a")]), (("c", "x"), "door")]
    faults = storey_faults(doors, storeys, dict.fromkeys(storeys, "stairs"))
    assert [ends for ends, _ in faults] == [("a", "x"), ("outside", "a"), ("c", "x")]
