"""Stairs, and roofs below an upper storey."""

import math
from collections import deque
from dataclasses import replace

import bpy  # noqa: F401 (brings mathutils)
import numpy as np
import pytest
from mathutils import Vector
from shapely import Polygon, box, union_all

from housediffusion_blender.catalog.presets import PRESETS
from housediffusion_blender.catalog.settings import ROOFS, Settings
from housediffusion_blender.house.geometry.regions import difference
from housediffusion_blender.plan.geometry.loops import area
from tests.house.inspection import Model, area_vector, assert_clean
from tests.house.sample_plans import STAIRWELLS, random_plan, rectangle, stair_tower, stairwell, turned, villa

UP = Vector((0, 0, 1))
AROUND = [Vector((math.cos(k * math.pi / 4), math.sin(k * math.pi / 4), 0)) for k in range(8)]


def walk(model, start, pace=0.2, fenced=None):
    """Where someone 0.5 wide and 2 tall can stand, who steps up or down by 0.25 at most. Fails at an open drop.

    `fenced` says of a place whether the walk may go on from it.
    """
    tree, found, waiting = model.tree(without=("leaf",)), {}, deque([start])
    while waiting:
        here = waiting.popleft()
        for way in AROUND[::2] if not fenced or fenced(here) else ():
            ground = tree.ray_cast(here + 0.5 * UP + pace * way, -UP)[0]
            if tree.ray_cast(here + 0.6 * UP, way, pace)[0] or tree.ray_cast(here + 1.0 * UP, way, pace)[0]:
                continue
            cramped = not ground or tree.ray_cast(ground + 0.01 * UP, UP, 2.0)[0]
            assert ground and ground.z > here.z - 0.45, f"A drop at {here}"
            key = tuple(round(c / pace) for c in (ground - start).xy), round(ground.z)
            if key not in found and not cramped and abs(ground.z - here.z) < 0.25:
                found[key] = ground
                if not any(tree.ray_cast(ground + 1.0 * UP, side, 0.25)[0] for side in AROUND):
                    waiting.append(ground)
    return list(found.values())


def stair_markers(model):
    return [door for door in model.markers("door") if door.properties["type"] == "stairs"]


@pytest.mark.parametrize("name", STAIRWELLS)
def test_each_room_gets_the_stair_that_fits_and_leads_to_every_door_without_a_drop(name):
    form, plan = STAIRWELLS[name]
    model = Model(plan, Settings(look="blockout"))
    assert {(stair.properties["form"], stair.problem) for stair in stair_markers(model)} == {(form, "")}
    assert_clean(model)
    reached = walk(model, model.place(model.parts["player_start"]))
    for room in model.markers("room"):
        assert min((model.place(room) - place).length for place in reached) < 0.25


@pytest.mark.parametrize("preset", PRESETS)
def test_steps_follow_the_preset(preset):
    style = PRESETS[preset].settings
    model = Model(STAIRWELLS["usual"][1], style)
    treads = [faces[0] for surface, faces in model.parts["stairs_0_steps"].shape.sheets if surface == "tread"]
    rises = np.diff([0, *(face[0][2] for face in treads), style.storey_height])
    assert rises == pytest.approx(rises[0])
    assert 0.9 * style.step_rise < rises[0] < style.step_rise + 1e-6
    assert np.ptp(treads[0], axis=0)[1] == pytest.approx(style.step_run)
    assert np.ptp(treads[0], axis=0)[0] >= style.stair_width


def test_a_flight_that_must_be_narrow_gets_the_width_of_its_second_railing_if_there_is_room():
    ends = [[0.1, 0], [1, 0]], [[1, 6], [0.1, 6]]
    plan = stair_tower(rectangle(0, 0, 2.7, 6), [ends, ends])
    (stair,) = stair_markers(Model(plan, replace(PRESETS["godot"].settings, stair_width=2)))
    assert (stair.properties["form"], stair.properties["width"]) == ("U", 1.7)


def test_a_wide_flight_does_not_grow_to_fill_its_room():
    plan = stair_tower(rectangle(0, 0, 2.6, 4.4), [[[[0.1, 0], [1, 0]]]] * 2)
    (stair,) = stair_markers(Model(plan, PRESETS["godot"].settings))
    assert stair.properties["width"] == PRESETS["godot"].settings.stair_width


def test_a_room_too_short_for_stairs_gets_a_ladder_and_says_so():
    model = Model(stairwell(rectangle(0, 0, 1.2, 3), [[0.1, 0], [1, 0]], [[1, 3], [0.1, 3]]), Settings())
    assert "as steep as a ladder" in model.parts["player_start"].problem
    assert_clean(model)


def test_no_leaf_swings_into_the_stairs():
    leaves = [part for part in Model(villa(), Settings()).parts.values() if "opens_into" in part.properties]
    assert leaves
    assert not [leaf for leaf in leaves if "stairs" in leaf.properties["opens_into"]]


@pytest.mark.parametrize(("roof", "angle"), [("flat", 0.6), ("hipped", 0.0), ("gabled", 1.0)])
def test_a_lower_roof_covers_the_wing_but_not_the_terrace_or_a_window(roof, angle):
    model = Model(turned(villa(), angle), Settings(roof=roof))
    assert_clean(model)
    tree, bare = model.tree(), model.tree(without=("glass", "frame"))
    sky = Vector((0.3, 0, 9))
    top = {name: tree.ray_cast(model.place(model.parts[f"room_{name}"]) + sky, -UP) for name in ("wing", "terrace")}
    assert top["terrace"][0].z == pytest.approx(2.8)
    assert top["wing"][0].z == pytest.approx(2.7) if roof == "flat" else top["wing"][0].z > 3
    outwards = Vector((math.cos(angle), math.sin(angle), 0))
    sill = model.place(model.parts["window_bed"])
    assert not bare.ray_cast(sill + 0.02 * UP, outwards, 1.0)[0]
    assert not bare.ray_cast(sill + 0.7 * UP, outwards)[0]  # at eye level
    gables = [face for face in model.faces["storey_0_roof"] if len(face) == 3 and abs(area_vector(face)[2]) < 1e-6]
    assert bool(gables) == (roof == "gabled")


def test_a_basement_lies_under_a_deck_that_leaves_the_entrance_free():
    model = Model(villa(), Settings())
    assert model.faces["cellar_floor"][0][:, 2] == pytest.approx(-2.8)
    assert np.concatenate(model.faces["basement_1_roof"])[:, 2].max() == pytest.approx(-0.1)


@pytest.mark.parametrize("seed", range(9))
def test_any_upper_storey_stands_cleanly_on_any_lower_one(seed):
    plan = random_plan(seed, size=3)
    upper = plan["rooms"][::2] if seed % 2 else random_plan(seed + 50, size=2)["rooms"]
    plan["rooms"] += [room | {"id": f"upper_{room['id']}", "storey": 1} for room in upper[: 1 if seed % 2 else None]]
    assert_clean(Model(plan, replace(Settings(look="blockout"), roof=list(ROOFS)[seed % 3])))


@pytest.mark.parametrize("seed", range(20))
def test_the_difference_of_regions_agrees_with_shapely(seed):
    corners = np.random.default_rng(seed).integers(0, 5, (2, 3, 2))
    regions = [union_all([box(x, y, x + 2, y + 3) for x, y in boxes]) for boxes in corners]
    if seed % 2:
        regions[1] = Polygon([(1, 0), (6, 2), (3, 6)])
    loops = [
        [
            [complex(*point) for point in (ring.coords if ring.is_ccw == (k == 0) else ring.coords[::-1])][:-1]
            for polygon in getattr(region, "geoms", [region])
            for k, ring in enumerate([polygon.exterior, *polygon.interiors])
        ]
        for region in regions
    ]
    assert sum(map(area, difference(*loops, 1e-6))) == pytest.approx(regions[0].difference(regions[1]).area)
