"""A house that is built of the designer's modules."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion, Vector

from housediffusion_blender.export.kit_list import kit_list
from housediffusion_blender.export.writing import export_house
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.scene.modules import read_modules
from housediffusion_blender.scene.roots import rebuild, show_plan
from housediffusion_blender.scene.settings import configure
from tests.house.gltf import gltf_nodes
from tests.house.inspection import extent, objects_of
from tests.house.sample_plans import random_plan, turned, villa

JAMBS = [((0, -0.1, 0), (0.4, 0.1, 3)), ((1.6, -0.1, 0), (2, 0.1, 3)), ((0.4, -0.1, 2.2), (1.6, 0.1, 3))]
BOXES = {
    "SM_Wall": [((0, -0.1, 0), (2, 0.1, 3))],
    "SM_WallWindow": [*JAMBS, ((0.4, -0.2, 0), (1.6, 0.1, 1))],
    "SM_WallDoor": JAMBS,
    "SM_Corner": [((0, 0, 0), (0.3, 0.3, 3))],
    "SM_Floor": [((0, 0, 0), (2, 2, 0.2))],
    "SM_Stairs": [((0, k / 4, 0), (1, (k + 1) / 4, (k + 1) / 6)) for k in range(8)],
    "SM_RoofEdge": [((0, -0.2, 0), (2, 0.1, 0.5))],
}
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


@pytest.fixture
def kit(context):
    collection = bpy.data.collections.new("Kit")
    for number, (name, boxes) in enumerate(BOXES.items()):
        points = [(x[0], y[1], z[2]) for box in boxes for x in box for y in box for z in box]
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(points, [], [[8 * k + corner for corner in face] for k in range(len(boxes)) for face in FACES])
        collection.objects.link(obj := bpy.data.objects.new(name, mesh))
        obj.location = (3 * number, -40, 0)
    context.scene.collection.children.link(collection)
    context.view_layer.update()
    return collection


def instances(root, *kinds):
    return [obj for obj in objects_of(root).values() if obj.get("module") in kinds]


def hit(context, start, way, distance):
    found, *_, obj, _ = context.scene.ray_cast(context.evaluated_depsgraph_get(), start, way, distance=distance)
    return obj if found else None


@pytest.mark.parametrize("plan", [villa(), turned(villa(), 0.4), random_plan(1), random_plan(2)])
def test_modules_stand_unstretched_with_holes_at_the_doors_and_a_floor_in_every_room(context, root, kit, plan):
    show_plan(root, plan)
    configure(root, cutaway=False, module_collection=kit)
    settings, parts = root.housediffusion_house, objects_of(root)
    assert (settings.grid, settings.storey_height, settings.problem) == (2, 3, "")
    context.view_layer.update()
    walls = instances(root, "wall", "window_wall", "door_wall")
    assert {obj.data.name for obj in walls} <= {"SM_Wall", "SM_WallWindow", "SM_WallDoor"}
    square = [obj for obj in walls if np.allclose(obj.scale, 1, atol=1e-3)]
    assert len(square) > 0.6 * len(walls)
    assert not [name for name in parts if name.endswith(("_facade", "_roof", "_frame"))]
    for marker in parts.values():
        frame = marker.matrix_world
        if marker.get("marker") == "room":
            assert hit(context, frame @ Vector((0.03, 0.03, 0.3)), (0, 0, -1), 0.31), marker.name
        elif marker.get("type") == "door":
            across = frame.to_3x3() @ Vector((0, 1, 0))
            assert any(not hit(context, frame @ Vector((x, -0.4, 1.5)), across, 0.8) for x in (0, 0.8, -0.8))


def test_a_flight_is_one_module_and_a_sill_does_not_shift_its_wall(root, kit):
    show_plan(root, villa())
    configure(root, cutaway=False, module_collection=kit)
    assert instances(root, "stair")
    assert not [name for name in objects_of(root) if name.endswith("_steps")]
    for wall in instances(root, "window_wall", "wall"):
        bpy.context.view_layer.update()
        on_line = wall.matrix_world @ Vector((0, 0, 0))
        assert [round(on_line.x, 3) % 2, round(on_line.y, 3) % 2] == [0, 0]
    assert {round(extent(tile)[1, 2], 3) % 3 for tile in instances(root, "floor")} == {0}


def test_what_is_missing_or_the_wrong_size_is_named_and_the_rest_is_still_built(root, kit):
    assert read_modules(kit, 1.0).faults(2.0, 3.0) == []
    bpy.data.objects.remove(bpy.data.objects["SM_Floor"])
    bpy.data.objects["SM_WallDoor"].scale.x = 0.9
    bpy.data.objects["SM_Corner"].name = "Thing"
    root.housediffusion_house.module_collection = kit
    assert read_modules(kit, 1.0).faults(2.0, 3.0) == [
        "No corner: corners are bare.",
        "No floor: floors are built as usual.",
        "'SM_WallDoor' is 1.8 m wide and the grid is 2 m, so it is stretched.",
        "'Thing' is not used: its name does not say what it is.",
    ]
    assert "living_floor" in objects_of(root)
    assert all(max(np.ptp(extent(door), axis=0)[:2]) == pytest.approx(2) for door in instances(root, "door_wall"))


def test_a_wall_that_no_house_can_have_is_reported_and_the_house_comes_back_without_the_kit(root, kit):
    before = set(objects_of(root))
    bpy.data.objects["SM_Wall"].scale.z = 100
    root.housediffusion_house.module_collection = kit
    assert "'SM_Wall' is 300 m high" in root.housediffusion_house.problem
    root.housediffusion_house.module_collection = None
    assert set(objects_of(root)) == before
    with pytest.raises(HouseError, match="no modules"):
        kit_list(root)


@pytest.mark.parametrize(("engine", "units"), [("godot", 1), ("unreal", 100)])
def test_the_list_rebuilds_the_house_from_the_kits_own_meshes(context, root, kit, engine, units):
    configure(root, cutaway=False, module_collection=kit, engine=engine)
    instances(root, "wall")[0].location.z += 1
    bpy.data.objects.remove(instances(root, "corner")[0])
    rebuild(root)
    listed, parts = kit_list(root), objects_of(root)
    assert len(listed["instances"]) == len([obj for obj in parts.values() if "module" in obj])
    axes = Matrix.Rotation(-np.pi / 2 * (listed["up"] == "Y"), 4, "X") @ Matrix.Scale(units, 4)
    context.view_layer.update()
    for one in listed["instances"]:
        x, y, z, w = one["rotation"]
        place = Matrix.LocRotScale(one["position"], Quaternion((w, x, y, z)), one["scale"])
        corner = bpy.data.objects[one["piece"]].data.vertices[7].co
        assert (place @ axes @ corner - axes @ parts[one["name"]].matrix_world @ corner).length < 1e-3 * units


def test_exported_modules_share_their_meshes_and_collide(context, root, kit, tmp_path):
    configure(root, module_collection=kit, engine="godot")
    export_house(context, root, tmp_path / "house.glb")
    nodes = gltf_nodes(tmp_path / "house.glb")
    walls = {name: node for name, node in nodes.items() if node.get("extras", {}).get("module") == "wall"}
    assert len(walls) > 10
    assert all(name.endswith("-col") for name in walls)
    assert len({node["mesh"] for node in walls.values()}) == 1
