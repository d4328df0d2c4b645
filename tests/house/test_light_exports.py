"""Merged houses, shells and streets, read back without the builder."""

import json
import math
import re

import bpy
import numpy as np
import pytest
import shapely
import trimesh

from housediffusion_blender.export.options import ExportOptions
from housediffusion_blender.export.street import export_street
from housediffusion_blender.export.writing import export_house
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.scene.copies import remove_house
from housediffusion_blender.scene.roots import new_root, show_plan
from housediffusion_blender.scene.settings import configure
from tests.house.gltf import gltf_meshes, gltf_nodes
from tests.house.sample_plans import flat, villa


def export(root, path, **options):
    export_house(bpy.context, root, path, ExportOptions(**options))
    return path


def drawn(path):
    return {name: mesh for name, mesh in gltf_meshes(path).items() if not re.search("colonly|UCX_", name)}


def markers(path):
    return {name: node["extras"] for name, node in gltf_nodes(path).items() if "marker" in node.get("extras", {})}


def fbx_meshes(path):
    from io_scene_fbx import parse_fbx

    models = (model for section in parse_fbx.parse(str(path))[0].elems for model in section.elems)
    return [one.props[1].split(b"\0")[0].decode() for one in models if one.id == b"Model" and one.props[2] == b"Mesh"]


def blocks(mesh, start, end):
    """Whether a face that looks towards the start lies between two points."""
    start, way = np.array(start), np.subtract(end, start)
    facing = mesh.face_normals @ way < -1e-6
    triangles, normals = mesh.triangles[facing], mesh.face_normals[facing]
    shares = np.einsum("fi,fi->f", triangles[:, 0] - start, normals) / (normals @ way)
    weights = trimesh.triangles.points_to_barycentric(triangles, start + shares[:, None] * way)
    return bool(((weights >= 0).all(1) & (shares > 0) & (shares < 1)).any())


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_merged_house_has_the_same_faces_and_markers_in_few_meshes(root, tmp_path, mirror):
    show_plan(root, villa())
    configure(root, engine="godot")
    root.scale.x = mirror
    apart, merged = export(root, tmp_path / "apart.glb"), export(root, tmp_path / "merged.glb", merge=True)
    assert {name for name in drawn(merged) if "leaf" not in name} == {"structure", "glass"}
    assert markers(merged) == markers(apart)
    for measure in (lambda mesh: mesh.area, lambda mesh: mesh.area_faces @ (mesh.triangles_center * mesh.face_normals)):
        one, other = (sum(map(measure, drawn(path).values())) for path in (apart, merged))
        assert one == pytest.approx(other, rel=1e-4)
    hulls = gltf_meshes(merged)["structure_hull-colonly"]
    assert blocks(hulls, (mirror * 3.1, 1.1, 1), (mirror * 3.1, -1, 1))
    assert not blocks(hulls, (mirror * 2.1, 1.1, 1), (mirror * 2.1, -1, 1))


def test_a_merged_lightmap_stays_in_its_square_without_overlaps(root, tmp_path):
    bpy.ops.import_scene.gltf(filepath=str(export(root, tmp_path / "house.glb", merge=True)))
    mesh = bpy.data.objects["structure"].data
    corners = np.array([corner.vector for corner in mesh.uv_layers[1].uv]).reshape(-1, 3, 2)
    assert 0 <= corners.min() < corners.max() <= 1
    triangles = shapely.polygons(corners)
    assert shapely.union_all(triangles).area == pytest.approx(shapely.area(triangles).sum(), rel=1e-3)


def test_an_fbx_for_unreal_has_collision_for_one_mesh_alone(root, tmp_path):
    configure(root, engine="unreal")
    names = fbx_meshes(export(root, tmp_path / "house.fbx"))
    assert {re.fullmatch(r"UCX_(.+)_\d+", name)[1] for name in names if name.startswith("UCX_")} == {"structure"}


def test_a_shell_has_nothing_inside_and_cannot_be_seen_through_or_entered(root, tmp_path):
    configure(root, engine="godot")
    whole, path = export(root, tmp_path / "whole.glb"), export(root, tmp_path / "shell.glb", interiors=False)
    ((name, shell),) = drawn(path).items()
    assert (name, list(markers(path))) == ("shell", ["house"])
    assert len(shell.faces) < sum(len(mesh.faces) for mesh in drawn(whole).values())
    assert not blocks(shell, (2, 4, 1), (6, 4, 1))
    for mesh in (shell, gltf_meshes(path)["shell_hull-colonly"]):
        assert blocks(mesh, (0.81, -1, 1), (0.81, 0.5, 1))  # the front door
        assert blocks(mesh, (-1, 2.1, 1.5), (0.5, 2.1, 1.5))  # a window


@pytest.mark.parametrize(("engine", "near", "far"), [("godot", "", "_distant"), ("unity", "_LOD0", "_LOD1")])
def test_a_version_for_distance_is_as_large_and_lighter(root, tmp_path, engine, near, far):
    configure(root, engine=engine)
    path = export(root, tmp_path / "house.glb", distance_version=True)
    close, distant = (drawn(path)[f"structure{suffix}"] for suffix in (near, far))
    assert distant.bounds == pytest.approx(close.bounds, abs=0.01)
    assert distant.area < close.area
    assert markers(path)[f"structure{far}"] == {"marker": "distant"}


def test_a_blend_is_not_merged(root, tmp_path):
    with pytest.raises(HouseError, match="not merged"):
        export(root, tmp_path / "house.blend", merge=True)


def houses(context, engine, count=2):
    """Each is gone once the next has been asked for. They stand 20 m apart, turned by a right angle."""
    for number in range(count):
        root = new_root(context, f"Number {number}")
        configure(root, engine=engine)
        show_plan(root, flat())
        root.location, root.rotation_euler.z = (20 * number, 0, 1), math.pi / 2
        yield root
        remove_house(root)


@pytest.fixture
def ground(context):
    bpy.ops.mesh.primitive_grid_add(size=100, x_subdivisions=7, y_subdivisions=7, location=(0, 0, 1))
    return context.active_object


def test_a_street_has_its_houses_in_place_with_shared_meshes_and_holes_in_the_ground(context, ground, tmp_path):
    path = tmp_path / "street.glb"
    list(export_street(context, houses(context, "godot"), path, ground))
    meshes, nodes = gltf_meshes(path), gltf_nodes(path)
    assert meshes["1_structure"].bounds - meshes["0_structure"].bounds == pytest.approx(np.array([[20, 0, 0]] * 2))
    assert blocks(meshes["1_structure"], (18, 2.2, 2), (18, 2.2, 0.99))
    assert nodes["0_structure"]["mesh"] == nodes["1_structure"]["mesh"]
    assert meshes["2_ground_1-col"].area == pytest.approx(100**2 - 2 * (7 * 5 + 3 * 1.5))
    assert len(ground.data.polygons) == 49
    content = path.read_bytes()
    materials = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])["materials"]
    assert not [material for material in materials if re.search(r"\.\d+$", material["name"])]


def test_a_street_for_unreal_is_a_file_for_each_house(context, tmp_path):
    list(export_street(context, houses(context, "unreal"), tmp_path / "street.fbx"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["street.fbx", "street.part2.fbx"]
    assert "UCX_0_structure_00" in fbx_meshes(tmp_path / "street.part2.fbx")


@pytest.mark.parametrize("name", ["street.glb", "project.godot"])
def test_a_street_that_is_cancelled_leaves_nothing(context, tmp_path, name):
    steps = export_street(context, houses(context, "godot"), tmp_path / name)
    next(steps)
    steps.close()
    assert not list(tmp_path.iterdir())
    assert len(bpy.data.scenes) == 1
