"""The geometry of houses, over seeded random plans."""

import math
from dataclasses import replace
from itertools import combinations

import bpy  # noqa: F401 (brings mathutils)
import numpy as np
import pytest
import shapely
from mathutils import Vector
from shapely import LineString, Point, Polygon

from housediffusion_blender.catalog.presets import PRESETS
from housediffusion_blender.catalog.settings import ROOFS, SLAB, Settings
from housediffusion_blender.house.geometry.buffers import buffers
from tests.house.inspection import Model, area_vector, assert_clean, backs_seen, overlap_area
from tests.house.sample_plans import OPEN_AIR, flat, random_plan, rectangle, rotunda, villa

UP = Vector((0, 0, 1))


def style_for(seed):
    preset = list(PRESETS.values())[seed % 4].settings
    return replace(preset, look=("finished", "blockout")[seed // 4 % 2], roof=list(ROOFS)[seed % 3])


def one_room(polygon, **extras):
    return {"rooms": [{"id": "hall", "type": "room", "polygon": polygon}], **extras}


@pytest.mark.parametrize("seed", range(16))
def test_houses_have_no_gaps_and_no_doubled_flipped_or_degenerate_faces(seed):
    model = Model(random_plan(seed), style_for(seed))
    assert_clean(model)
    sizes = [len(face) for face in model.all_faces()]
    assert max(sizes) == 4
    assert sizes.count(4) > 0.9 * len(sizes)


@pytest.mark.parametrize("seed", range(12))
def test_round_and_many_sided_houses_are_as_clean(seed):
    assert_clean(Model(rotunda((8, 12, 20, 32)[seed // 3], seed), style_for(seed)))


def test_the_cutaway_shows_no_hollow_walls():
    model = Model(random_plan(1), Settings())
    assert backs_seen(model.tree(without=("roof", "ceiling")), model.rays(1000)) == []


def test_massing_is_one_closed_volume_for_each_room():
    plan = random_plan(2)
    model = Model(plan, Settings(look="massing"))
    for room in plan["rooms"]:
        faces = model.faces[f"{room['id']}_volume"]
        volume = sum(area_vector(face) @ face[0] for face in faces) / 3
        height = 0.3 if room["type"] in OPEN_AIR else 2.8 - SLAB
        assert volume == pytest.approx(Polygon(room["polygon"]).area * height, rel=0.05)
        assert sum(map(area_vector, faces)) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_every_doorway_is_open_with_a_floor_and_every_other_wall_is_shut(seed):
    plan, style = random_plan(seed), style_for(seed)
    model = Model(plan, style)
    tree = model.tree(without=("leaf",))
    for door in plan["doors"]:
        start, end = (Vector((*point, 0)) * style.scale for point in door["segment"])
        across = (end - start).normalized().cross(UP)
        assert tree.ray_cast((start + end) / 2 + UP + across / 100, -UP)[3] == pytest.approx(1, abs=1e-4)
        for height in (0.05, 1.0, 1.9):
            assert tree.ray_cast((start + end) / 2 + height * UP - 0.4 * across, across, 0.8)[0] is None

    junctions = [Point(corner) for room in plan["rooms"] for corner in room["polygon"]]
    openings = [LineString(item["segment"]) for item in plan["doors"] + plan["windows"]]
    for room in (room for room in plan["rooms"] if room["type"] not in OPEN_AIR):
        boundary = Polygon(room["polygon"]).exterior
        for along in np.arange(0.01, boundary.length - 0.01, 0.37):
            here, ahead = boundary.interpolate(along), boundary.interpolate(along + 0.001)
            if shapely.distance(here, [*openings, *junctions]).min() > 0.3:
                point = Vector((here.x, here.y, 0)) * style.scale + 1.3 * UP
                across = Vector((ahead.x - here.x, ahead.y - here.y, 0)).normalized().cross(UP)
                assert tree.ray_cast(point, across, 0.3)[0] is not None


@pytest.mark.parametrize("seed", range(40))
def test_a_pitched_roof_covers_any_outline_once_at_its_pitch(seed):
    plan = random_plan(seed, size=3 + seed % 3)
    model = Model(plan, Settings(look="massing", roof=("hipped", "gabled")[seed % 2], roof_pitch=35))
    sheets = model.parts["storey_0_roof"].shape.sheets
    slopes = [np.array(face) for surface, faces in sheets if surface == "roof" for face in faces]
    for face in slopes:
        vector = area_vector(face)
        assert vector[2] / np.linalg.norm(vector) == pytest.approx(math.cos(math.radians(35)), abs=1e-3)
    assert overlap_area([face[:, :2] for face in slopes]) < 1e-3
    cover = shapely.union_all([Polygon(face[:, :2]).buffer(1e-4) for face in slopes])
    for room in plan["rooms"]:
        assert room["type"] in OPEN_AIR or cover.covers(Polygon(room["polygon"]))
    closure = sum(map(area_vector, model.faces["storey_0_roof"]))
    assert closure[:2] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    ("polygon", "gables"),
    [
        (rectangle(0, 0, 8, 5), 2),
        (rectangle(0, 0, 5, 5), 2),
        ([[0, 0], [9, 0], [9, 4], [4, 4], [4, 9], [0, 9]], 2),
        ([[0, 0], [12, 0], [12, 4], [8, 4], [8, 9], [4, 9], [4, 4], [0, 4]], 3),
    ],
)
def test_each_wing_ends_in_a_gable(polygon, gables):
    model = Model(one_room(polygon), Settings(roof="gabled"))
    assert_clean(model)
    walls = [face for face in model.faces["storey_0_roof"] if len(face) == 3 and abs(area_vector(face)[2]) < 1e-9]
    assert len(walls) == gables


def test_a_courtyard_stays_open_to_the_sky():
    plan = {
        "rooms": [
            {"id": "north", "type": "room", "polygon": rectangle(0, 6, 9, 9)},
            {
                "id": "south",
                "type": "room",
                "polygon": [[0, 0], [9, 0], [9, 6], [6, 6], [6, 3], [3, 3], [3, 6], [0, 6]],
            },
            {"id": "yard", "type": "courtyard", "polygon": rectangle(3, 3, 6, 6)},
        ]
    }
    for roof in ROOFS:
        model = Model(plan, Settings(roof=roof))
        assert_clean(model)
        assert model.tree().ray_cast(Vector((4.5, 4.5, 1)), UP)[0] is None


@pytest.mark.parametrize("seed", range(20))
def test_leaves_swing_inside_a_room_and_clear_of_each_other(seed):
    plan = random_plan(seed)
    model, rooms = Model(plan, Settings(leaf_angle=0)), {room["id"]: Polygon(room["polygon"]) for room in plan["rooms"]}
    sweeps = []
    for name, part in model.parts.items():
        if "swing" in part.properties:
            width = max(x for _, faces in part.shape.sheets for face in faces for x, _, _ in face)
            angles = np.radians(np.linspace(0, part.properties["swing"], 10))
            local = [(0, 0, 0, 1), *((width * math.cos(a), width * math.sin(a), 0, 1) for a in angles)]
            sweeps.append(Polygon((np.array(local) @ model.frames[name].T)[:, :2]))
            others = [room for id_, room in rooms.items() if id_ != part.properties["opens_into"]]
            assert not shapely.intersects(sweeps[-1], others).any()
    assert sweeps
    assert all(first.intersection(second).area < 1e-4 for first, second in combinations(sweeps, 2))


def garage_with_a_door_in_its_corner():
    return {
        "rooms": [
            {"id": "store", "type": "storage", "polygon": rectangle(0, 0, 3, 2)},
            {"id": "garage", "type": "garage", "polygon": rectangle(-3, 0, 0, 6)},
        ],
        "doors": [
            {"between": ["outside", "store"], "kind": "door", "segment": [[3, 0.5], [3, 1.4]]},
            {"between": ["store", "garage"], "kind": "door", "segment": [[0, 0.9], [0, 1.8]]},
            {"between": ["outside", "garage"], "kind": "door", "segment": [[-2.75, 0], [-0.25, 0]]},
        ],
        "windows": [],
    }


def test_a_wide_door_opens_outwards_rather_than_across_another():
    model = Model(garage_with_a_door_in_its_corner(), replace(PRESETS["godot"].settings, look="finished"))
    leaves = [part.properties for name, part in model.parts.items() if "outside_garage_leaf" in name]
    assert [leaf["opens_into"] for leaf in leaves] == ["outside", "outside"]


@pytest.mark.parametrize("seed", range(12))
def test_leaves_that_fold_back_leave_a_way_to_every_room(seed):
    plan = random_plan(seed)
    settings = replace(PRESETS["godot"].settings, look="finished")
    model = Model(plan, settings)

    def free_floor(without):
        """Where someone can be who is nearly as wide as a door."""
        faces = [face for face in model.all_faces(without) if face[:, 2].min() < 1.01 < face[:, 2].max()]
        obstacles = shapely.multilinestrings([LineString(face[:, :2]) for face in faces])
        floors = shapely.union_all([Polygon(np.array(room["polygon"]) * 2).buffer(0.01) for room in plan["rooms"]])
        return shapely.get_parts(floors.difference(shapely.union_all(shapely.buffer(obstacles.geoms, 0.72))))

    def rooms_reached(floors):
        rooms = [Point(room.location[:2]) for room in model.markers("room")]
        return max(shapely.dwithin(floor, rooms, 0.3).sum() for floor in floors)

    assert max(abs(part.properties.get("swing", 0)) for part in model.parts.values()) > 150
    assert rooms_reached(free_floor(without=())) == rooms_reached(free_floor(without=("leaf",)))


def test_a_basement_has_no_windows():
    plan = villa()
    plan["windows"] = [{"room": "cellar", "segment": [[0, -1], [1.5, -1]]}]
    model = Model(plan, Settings())
    assert model.markers("window") == []
    assert model.tree().ray_cast(Vector((0.75, 0, -1)), Vector((0, -1, 0)))[3] < 1


def test_a_window_keeps_clear_of_corners_and_doors_however_wide_it_is_made():
    doors = [{"between": ["outside", "hall"], "segment": [[0.1, 0], [0.9, 0]]}]
    plan = one_room(rectangle(0, 0, 3, 3), doors=doors, windows=[{"room": "hall", "segment": [[0.9, 0], [3, 0]]}])
    model = Model(plan, Settings(window_scale=3))
    (window,) = model.markers("window")
    half = window.properties["width"] / 2
    assert window.location[0] - half > 0.9 + 0.1
    assert 2.7 < window.location[0] + half < 3 - 0.15
    assert_clean(model)


def test_a_wall_too_short_for_a_window_has_none():
    polygon = [[0, 0], [3, 0], [3, 2.6], [2.6, 3], [0, 3]]
    plan = one_room(polygon, windows=[{"room": "hall", "segment": [[2.95, 2.65], [2.65, 2.95]]}])
    assert len(Model(plan, Settings()).markers("window")) == 1
    assert Model(plan, Settings(inner_wall=0.5)).markers("window") == []


def test_windows_suit_their_rooms():
    plan = flat()
    plan["rooms"][2]["type"] = "bathroom"
    living, bathroom = (window.location[2] for window in Model(plan, Settings()).markers("window"))
    assert living < 0.9 < 1.3 < bathroom


def test_a_room_can_have_its_own_ceiling_and_no_windows():
    plan = flat()
    plan["rooms"][0] |= {"ceiling_height": 5.0, "windows": False}
    plan["rooms"][1]["ceiling_height"] = 2.0
    model = Model(plan, Settings())
    assert_clean(model)
    heights = [model.faces[f"{room}_ceiling"][0][0, 2] for room in ("living_upper", "kitchen", "bed")]
    assert heights == pytest.approx([5.0, 2.0, 2.6])
    assert [window.properties["room"] for window in model.markers("window")] == ["bed"]


def test_walls_thicker_than_a_room_get_thinner_instead_of_turning_inside_out():
    model = Model(one_room([[0, 0], [4, 0], [4, 1], [1, 1], [1, 4], [0, 4]]), Settings(inner_wall=1.0, outer_wall=1.5))
    assert_clean(model)


@pytest.mark.parametrize("seed", [0, 4, 5])
def test_uvs_have_one_density_and_the_lightmap_has_no_overlaps(seed):
    for part in Model(random_plan(seed, size=3), style_for(seed)).parts.values():
        if part.shape:
            data = buffers(part.shape)
            positions, uvs, lightmap = (
                np.split(values, data.face_starts[1:])
                for values in (data.vertices[data.corners], data.uv, data.lightmap)
            )
            for face, uv in zip(positions, uvs, strict=True):
                lengths = [np.linalg.norm(np.diff(points, axis=0), axis=1) for points in (face, uv)]
                assert np.allclose(*lengths, atol=2e-4)
            assert 0 <= data.lightmap.min() < data.lightmap.max() <= 1
            assert overlap_area(lightmap) < 1e-5


@pytest.mark.parametrize("seed", range(8))
def test_the_player_starts_inside_the_entrance(seed):
    plan = random_plan(seed)
    (start,) = Model(plan, Settings()).markers("player_start")
    (room,) = (room for room in plan["rooms"] if room["id"] == plan["doors"][-1]["between"][1])
    assert start.properties["connections"] == [room["id"]]
    assert Polygon(room["polygon"]).buffer(-0.35).contains(Point(start.location[:2]))
