"""Streets in a scene, with a real server."""

import json
from functools import partial

import bpy
import numpy as np
import pytest
import shapely
import trimesh
from mathutils import Vector

from housediffusion_blender.editor import tasks
from housediffusion_blender.editor.connection import SERVER
from housediffusion_blender.editor.streets import work
from housediffusion_blender.editor.streets.laying_out import read_site
from housediffusion_blender.editor.streets.settings import brief_of
from housediffusion_blender.scene.buildings import was_changed
from housediffusion_blender.scene.plots import buildings_in, plot_record, streets_in
from housediffusion_blender.scene.roots import active_root, plan_of
from housediffusion_blender.scene.roster import parts_in
from housediffusion_blender.scene.tree import place_in
from tests.addon.driving import tick_until
from tests.engines.programs import needs_godot, play_in_godot
from tests.server.test_kinds import CHAPEL


@pytest.fixture
def street(ops):
    """The settings, for cottages alone."""
    settings = bpy.context.scene.housediffusion_street
    settings.settlement = "custom"
    for entry in settings.kinds:
        entry.weight = entry.name == "cottage"
    return settings


def added(data, selected=True):
    obj = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.update()
    obj.select_set(selected)
    return obj


def curve(length):
    data = bpy.data.curves.new("Lane", "CURVE")
    data.bevel_depth = 1
    spline = data.splines.new("POLY")
    spline.points.add(1)
    spline.points[1].co = length, 0, 0, 1
    return added(data)


def mesh(*faces, selected=True):
    data = bpy.data.meshes.new("Faces")
    corners = list(dict.fromkeys(corner for face in faces for corner in face))
    data.from_pydata(corners, [], [[corners.index(corner) for corner in face] for face in faces])
    return added(data, selected)


def square(x, y, width=9, depth=8, z=0):
    return [(x, y, z), (x + width, y, z), (x + width, y + depth, z), (x, y + depth, z)]


def buildings():
    bpy.context.view_layer.update()
    return sorted(buildings_in(bpy.context.scene), key=lambda obj: obj.name.split()[-1])


def plan(obj):
    return json.loads(obj.housediffusion_house.plan)


def select_only(obj):
    bpy.ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj


def in_world(obj, point):
    return obj.matrix_world @ Vector((*point, 0))


def start_in_background():
    scene = bpy.context.scene
    make = partial(work.make_street, site=read_site(bpy.context), brief=brief_of(scene), then=lambda corners: None)
    task = tasks.Task(scene, "Make Street", make)
    task.start()
    return task


def test_buildings_along_a_curve_face_it_stand_on_the_ground_and_share_materials(ops, street):
    mesh([(-40, -40, 0), (80, -40, 12), (80, 40, 12), (-40, 40, 0)], selected=False)
    curve(26)
    ops.make_street()
    made = buildings()
    assert {obj.location.y > 0 for obj in made} == {True, False}
    (collection,) = streets_in(bpy.context.scene)
    assert sorted(len(child.objects) for child in collection.children) == [2] * len(made)  # each with its paths
    for obj in made:
        start, end = (in_world(obj, point) for point in plan(obj)["doors"][0]["segment"])
        assert start.y == pytest.approx(end.y, abs=0.01)
        assert abs(start.y) < abs(obj.location.y) + 4.5
        ground = [4 + in_world(obj, corner).x / 10 for corner in plot_record(obj).outline]
        assert max(ground) < obj.location.z < max(ground) + 0.6
        assert obj.location.z + obj.bound_box[0][2] < min(ground)
    assert set(made[0].data.materials) & set(made[1].data.materials)


def test_terraced_footprints_have_blind_party_walls_and_a_misfit_is_marked(ops, street):
    mesh(square(0, 0), square(9, 0), square(40, 0, 3, 3))
    ops.make_street()
    shared = shapely.LineString([(9, 1), (9, 7)])
    assert len(buildings()) == 2
    for obj in buildings():
        for opening in [*plan(obj)["windows"], *plan(obj)["doors"]]:
            if "segment" in opening:
                assert shared.distance(shapely.Point(in_world(obj, np.mean(opening["segment"], 0)).xy)) > 0.7
    (empty,) = work.empty_plots(bpy.context.scene)
    assert "too small" in empty.name
    assert empty.show_name


def test_a_games_scale_in_a_scene_of_centimetres_fills_the_same_footprint(ops, street):
    bpy.context.scene.unit_settings.scale_length = 0.01
    street.preset, street.look = "godot", "blockout"
    mesh(square(-3000, -3000, 9000, 9000, z=150), selected=False)
    mesh(square(0, 0, 1800, 1600))
    ops.make_street()
    (building,) = buildings()
    corners = np.array([building.matrix_world @ vertex.co for vertex in building.data.vertices])
    walls = corners[(corners[:, 2] > 250) & (corners[:, 2] < 350)]
    assert [*walls.min(0)[:2], *walls.max(0)[:2]] == pytest.approx([0, 0, 1800, 1600], abs=10)
    assert 150 < building.location.z < 175


def test_a_solid_gives_its_footprint_and_its_storeys(ops, street):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(500, 200, 13), rotation=(0, 0, 0.4), scale=(9, 7, 6))
    solid = bpy.context.object
    ops.make_street()
    (building,) = buildings()
    assert {room["storey"] for room in plan(building)["rooms"]} == {0, 1}
    assert 10 < building.location.z < 10.6
    assert not solid.visible_get()


def test_one_building_is_rerolled_and_then_opened_as_the_same_house(ops, street):
    mesh(square(0, 0), square(20, 0))
    ops.make_street()
    first, second = buildings()
    before = plan(first), plan(second)
    select_only(first)
    ops.reroll_buildings(kind="shop")
    assert (first.name, plan(first) != before[0], plan(second)) == ("Shop 1", True, before[1])

    graph = bpy.context.evaluated_depsgraph_get()
    instances = (each for each in graph.object_instances if each.is_instance and each.parent.original == first)
    props = [(each.object.data.name, np.array(each.matrix_world)) for each in instances]
    rerolled, place, faces = plan(first), first.matrix_world.copy(), len(first.data.polygons)
    ops.open_building()
    root = active_root(bpy.context)
    assert (root.name, plan_of(root)) == ("Shop 1", rerolled)
    assert np.allclose(root.matrix_world, place, atol=1e-5)
    assert len(root.housediffusion_diagram.rooms) == len(rerolled["rooms"])
    meshes = [obj for obj in parts_in(root).values() if obj.type == "MESH"]
    opened = [obj for obj in meshes if obj.get("marker") == "prop"]
    assert sum(len(obj.data.polygons) for obj in meshes if obj not in opened) == faces
    assert len(opened) == len(props) > 10
    for obj in opened:
        assert any(name == obj.data.name and np.allclose(place_in(None, obj), spot, atol=1e-3) for name, spot in props)
    assert root in buildings()


def test_work_on_a_buildings_mesh_is_exported_and_survives_rerolling_and_opening(ops, street, tmp_path):
    mesh(square(0, 0))
    ops.make_street()
    (building,) = buildings()
    before = plan(building)
    select_only(building)
    ops.reroll_buildings(kind="school")  # which does not fit
    assert plan(building) == before
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.object.mode_set(mode="OBJECT")
    assert not was_changed(building)

    building.data.vertices[0].co.z = 40
    mesh(square(0, -30, 1, 1), selected=False).parent = building
    objects = set(bpy.data.objects)
    ops.export_street(filepath=str(tmp_path / "street.glb"))
    assert set(bpy.data.objects) == objects
    scene = trimesh.load(tmp_path / "street.glb")
    assert scene.bounds[1, 1:] == pytest.approx([40, 30], abs=0.6)
    assert any("furniture" in node for node in scene.graph.nodes_geometry)

    for height, act in ((41, ops.reroll_buildings), (42, ops.open_building)):
        building.data.vertices[0].co.z = height
        act()
    kept = [obj for obj in bpy.data.objects if "(before" in obj.name and obj.hide_render]
    assert sorted(obj.data.vertices[0].co.z for obj in kept) == [41, 42]


def test_a_street_is_cancelled_in_the_background_and_filled_later(ops, street):
    curve(40)
    task = start_in_background()
    tick_until(lambda: task.progress > 0)
    task.cancel()
    tick_until()
    made, waiting = len(buildings()), work.empty_plots(bpy.context.scene)
    assert made >= 1
    assert len(waiting) >= 3
    bpy.data.objects.remove(waiting.pop())
    ops.fill_plots()
    assert len(buildings()) == made + len(waiting)


def test_a_plot_that_is_deleted_meanwhile_stops_no_other(ops, street):
    mesh(square(0, 0), square(20, 0))
    task = start_in_background()
    tick_until(lambda: task.stage.startswith("Building 1"))
    bpy.data.objects.remove(bpy.data.objects["Plot 1"])
    tick_until()
    assert tasks.notice_of(bpy.context.scene) == ("Made 1 building.", False)


def test_a_server_that_dies_stops_the_street_and_says_so(ops, street):
    curve(40)
    task = start_in_background()
    tick_until(lambda: task.stage.startswith("Building 1"))
    SERVER.process.stop("a test ended it.")
    tick_until()
    assert tasks.notice_of(bpy.context.scene).failed
    assert work.empty_plots(bpy.context.scene)


def test_a_kind_of_ones_own_serves_streets_and_describe(ops, street, tmp_path):
    (path := tmp_path / "chapel.json").write_text(json.dumps(CHAPEL))
    ops.add_to_mix(filepath=str(path))
    path.unlink()
    street.kinds["cottage"].weight = 0
    mesh(square(0, 0))
    ops.make_street()
    assert [obj.name for obj in buildings()] == ["Wayside chapel 1"]
    ops.describe_home(kind="chapel")
    assert "vestry_1" in active_root(bpy.context).housediffusion_diagram.rooms


def test_describe_makes_a_kinds_diagram_in_a_style_that_suits_it(ops):
    ops.describe_home(kind="dungeon", seed=3, size="small", storeys=1)
    root = active_root(bpy.context)
    assert "gatehouse_1" in root.housediffusion_diagram.rooms
    assert root.housediffusion_house.style == "stone"


def test_an_empty_mix_and_a_short_curve_are_refused(ops, street):
    curve(3)
    with pytest.raises(RuntimeError, match="No building fits along the curve"):
        ops.make_street()
    street.kinds["cottage"].weight = 0
    with pytest.raises(RuntimeError, match="no kind of building"):
        ops.make_street()
    assert not streets_in(bpy.context.scene)


def test_an_export_has_the_buildings_where_they_stand_and_leaves_the_scene_as_it_was(ops, street, tmp_path):
    mesh(square(-40, -40, 120, 80, z=2), selected=False)
    street.sides = "left"
    curve(28)
    ops.make_street()
    shell, entered, *_ = buildings()
    shell.housediffusion_plot.enterable = False
    before = set(bpy.data.objects)
    ops.export_street(filepath=str(tmp_path / "street.glb"))
    assert set(bpy.data.objects) == before
    scene = trimesh.load(tmp_path / "street.glb")
    props = [scene.graph[node][0][:3, 3] for node in scene.graph.nodes_geometry if "furniture" in node]
    spots = shapely.points([(x, -z) for x, _, z in props])
    for obj, is_furnished in ((shell, False), (entered, True)):
        outline = shapely.Polygon([in_world(obj, corner).xy for corner in plot_record(obj).outline])
        assert outline.contains(spots).any() == is_furnished
    assert sum("_ground_" in node for node in scene.graph.nodes) == 2 + len(buildings())  # with the road and the paths


@needs_godot
def test_a_street_on_a_slope_is_played_in_godot_through_every_room(ops, street, tmp_path):
    mesh([(-20, -30, 0), (45, -30, 4), (45, 30, 4), (-20, 30, 0)], selected=False)
    curve(16)
    ops.make_street()
    ops.export_street(filepath=str(tmp_path / "project.godot"))
    game = play_in_godot(tmp_path)
    assert game.stuck == []
    entered = {event[1] for event in game.events if event[0] == "entered"}
    assert len(buildings()) >= 2
    assert len(entered) == sum(len(plan(obj)["rooms"]) for obj in buildings())
