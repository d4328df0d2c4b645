"""Files for engines, read back without the builder."""

import json
import re
import struct

import bpy
import numpy as np
import pytest
import trimesh

from housediffusion_blender import house
from tests.house.inspection import add_box, extent, objects_of
from tests.house.sample_plans import flat, random_plan


def export(path):
    assert bpy.ops.housediffusion.export_house(filepath=str(path)) == {"FINISHED"}
    return path


def gltf_nodes(path):
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    return {node["name"]: node for node in json.loads(data[20 : 20 + length])["nodes"]}


def gltf_meshes(path):
    """In the house's frame, with z up."""
    scene = trimesh.load(path, force="scene", process=False)
    upright = trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0])
    nodes = {node: scene.graph[node] for node in scene.graph.nodes_geometry}
    return {node: scene.geometry[name].copy().apply_transform(upright @ place) for node, (place, name) in nodes.items()}


def test_an_export_is_whole_and_about_the_houses_origin_whatever_the_scene_shows(context, root, tmp_path):
    add_box("Not the house")
    add_box("Table", parent=root).hide_set(True)
    objects_of(root)["bed_floor"].hide_viewport = True
    root.location, root.rotation_euler.z = (30, 40, 5), 1
    meshes = gltf_meshes(export(tmp_path / "house.glb"))
    assert "Table" in meshes
    assert "Not the house" not in meshes
    assert meshes["bed_floor"].bounds == pytest.approx(np.array([[4, 2, 0], [7, 5, 0]]), abs=1e-5)
    assert meshes["bed_ceiling"].bounds[0] == pytest.approx([4.06, 2.06, 2.6], abs=1e-5)


def test_names_are_the_same_for_every_house_and_the_scene_is_left_as_it_was(context, root, tmp_path):
    first = gltf_nodes(export(tmp_path / "first.glb"))
    add_box("bed_floor")
    house.show_plan(house.new_root(context, "Another"), flat())
    blocks = (bpy.data.objects, bpy.data.meshes, bpy.data.scenes)
    before, scene = [block.keys() for block in blocks], context.scene
    assert gltf_nodes(export(tmp_path / "second.glb")).keys() == first.keys()
    assert [block.keys() for block in blocks] == before
    assert context.scene == scene
    assert sorted(file.name for file in tmp_path.iterdir()) == ["first.glb", "second.glb"]


def test_gltf_is_in_metres_under_any_unit_scale(context, root, tmp_path):
    context.scene.unit_settings.scale_length = 0.01
    add_box("Table", (100, 100, 100), parent=root).modifiers.new("Triangles", "TRIANGULATE")
    path = export(tmp_path / "house.glb")
    assert gltf_meshes(path)["bed_floor"].bounds[1] == pytest.approx([7, 5, 0], abs=1e-4)
    assert gltf_meshes(path)["Table"].extents == pytest.approx(1)
    assert "scale" not in gltf_nodes(path)["bed_floor"]


def test_markers_keep_any_text_and_nothing_of_the_add_on_leaks(root, tmp_path):
    text = 'Salle "d\'armes" 🗡 -col'
    plan = json.loads(json.dumps(flat()).replace('"bed"', json.dumps(text)))
    house.show_plan(root, plan)
    nodes = gltf_nodes(export(tmp_path / "house.glb"))
    assert text in nodes["room_living"]["extras"]["connections"]
    assert [node["extras"]["type"] for node in nodes.values() if node.get("extras", {}).get("id") == text] == [
        "bedroom"
    ]
    assert all(re.fullmatch(r"\w+", name) for name in nodes)
    assert "housediffusion" not in json.dumps(nodes)


def test_godot_collides_with_everything_but_the_leaves(root, tmp_path):
    house.configure(root, preset="godot", look="finished")
    meshes = [name for name, node in gltf_nodes(export(tmp_path / "house.glb")).items() if "mesh" in node]
    assert "bed_walls-col" in meshes
    assert all(name.endswith("-col") != ("leaf" in name) for name in meshes)


def test_unreal_gets_convex_hulls_that_fill_the_walls_and_leave_the_doorways_open(root, tmp_path):
    house.configure(root, preset="unreal", look="finished", scale=1)
    path = export(tmp_path / "house.glb")
    hulls = {name: mesh for name, mesh in gltf_meshes(path).items() if name.startswith("UCX_")}
    owners = {name for name, node in gltf_nodes(path).items() if "mesh" in node and not re.search("UCX_|leaf", name)}
    assert {re.fullmatch(r"UCX_(.+)_\d\d+", name)[1] for name in hulls} == owners

    def heights(hull, points):
        """Of points above each face's plane."""
        return np.einsum("fi,pfi->pf", hull.face_normals, np.array(points)[:, None] - hull.triangles[:, 0])

    assert all(heights(hull, hull.vertices).max() < 1e-3 for hull in hulls.values())
    solid = [(4.05, 4, 1), (2, -0.05, 1), (4.05, 2.5, 2.5), (2, 2, -0.05), (1.5, 6.51, 0.5), (0, 2.5, 1.5)]
    free = [(4, 2.5, 1), (0.8, 0, 1), (4, 1, 1), (2.5, 5, 1)]
    inside = np.any([heights(hull, solid + free).max(1) < 1e-6 for hull in hulls.values()], axis=0)
    assert inside.tolist() == [True] * len(solid) + [False] * len(free)


@pytest.mark.parametrize(("preset", "centimetres_per_unit", "up_axis"), [("unity", 100, 1), ("unreal", 1, 2)])
def test_fbx_has_the_engines_axes_and_units(root, tmp_path, preset, centimetres_per_unit, up_axis):
    from io_scene_fbx import parse_fbx

    house.configure(root, preset=preset)
    size = extent(objects_of(root)["bed_floor"])
    path = export(tmp_path / "house.fbx")
    (header,) = (element for element in parse_fbx.parse(str(path))[0].elems if element.id == b"GlobalSettings")
    values = {row.props[0]: row.props[-1] for table in header.elems for row in table.elems}
    assert (values[b"UnitScaleFactor"], values[b"UpAxis"]) == pytest.approx((centimetres_per_unit, up_axis))
    assert b"\x89PNG" in path.read_bytes()
    bpy.ops.import_scene.fbx(filepath=str(path))
    assert extent(bpy.data.objects["bed_floor"]) == pytest.approx(size, abs=1e-4)
    assert json.loads(bpy.data.objects["door_living_bed"]["tags"]) == ["locked"]


def test_obj_comes_with_its_materials_and_textures(root, tmp_path):
    house.configure(root, preset="unreal")
    text = export(tmp_path / "house.obj").read_text()
    assert "mtllib house.mtl" in text
    assert "UCX_" not in text
    assert max(float(line.split()[1]) for line in text.splitlines() if line.startswith("v ")) == pytest.approx(1060)
    textures = re.findall(r"map_Kd (.+)", (tmp_path / "house.mtl").read_text())
    assert textures
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in textures)


def test_a_blend_opens_as_a_live_house(root, tmp_path):
    house.configure(root, preset="unreal")
    bpy.ops.wm.open_mainfile(filepath=str(export(tmp_path / "house.blend")))
    assert not bpy.context.scene.objects["storey_0_roof"].hide_viewport
    assert "UCX_bed_floor_00" in bpy.context.scene.objects
    house.active_root(bpy.context).housediffusion_house.scale = 3
    assert extent(bpy.data.objects["bed_floor"])[1, 0] == pytest.approx(21)
    assert "UCX_bed_floor_00" not in bpy.data.objects
    with pytest.raises(RuntimeError, match="the file that is open"):
        export(tmp_path / "house.blend")


def test_a_failed_export_keeps_the_old_file(root, tmp_path, monkeypatch):
    def fail_halfway(path, *_):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    path, names = tmp_path / "house.glb", bpy.data.objects.keys()
    path.write_text("old")
    monkeypatch.setitem(house.export.WRITERS, ".glb", fail_halfway)
    with pytest.raises(RuntimeError, match="No space left"):
        export(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    assert bpy.data.objects.keys() == names


def test_an_unknown_format_and_a_missing_house_are_explained(context, tmp_path):
    with pytest.raises(RuntimeError, match="Generate a house first"):
        export(tmp_path / "house.glb")
    house.show_plan(house.new_root(context, "House"), flat())
    with pytest.raises(RuntimeError, match=r"'\.stl'.*\.glb"):
        export(tmp_path / "house.stl")


def test_a_street_has_houses_side_by_side_facing_one_way(context, root):
    house.configure(root, look="blockout", scale=1.5)
    plans = [random_plan(seed, size=2) for seed in range(4)]
    street = house.batch.lay_out_street(context, root, plans[:2]) + house.batch.lay_out_street(context, root, plans[2:])
    assert [house.plan_of(each) for each in street] == plans
    edges = np.concatenate([extent(objects_of(each)["storey_0_slab"])[:, 0] for each in [root, *street]])
    assert (np.diff(edges) > 1).all()
    for each in street:
        assert each.housediffusion_house.scale == 1.5
        assert objects_of(each)["player_start"].matrix_world.col[1].y > 0.7


def test_a_batch_of_files_overwrites_nothing_and_leaves_the_scene_alone(context, root, tmp_path):
    (tmp_path / "House-1.glb").write_text("mine")
    names, plans = bpy.data.objects.keys(), [flat(), random_plan(0, size=2)]
    written = house.batch.write_files(context, root, plans, tmp_path, "glb")
    assert [path.name for path in written] == ["House-2.glb", "House-3.glb"]
    assert [json.loads(path.with_suffix(".json").read_text()) for path in written] == plans
    assert "bed_floor" in gltf_nodes(written[0])
    assert (tmp_path / "House-1.glb").read_text() == "mine"
    assert bpy.data.objects.keys() == names
