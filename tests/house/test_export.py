"""Files for engines, read back without the builder."""

import json
import re
import signal
from urllib.parse import unquote

import bpy
import numpy as np
import pytest

from housediffusion_blender.export import batch
from housediffusion_blender.export.engines import ENGINES
from housediffusion_blender.export.formats import FORMATS
from housediffusion_blender.export.writing import export_house
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.scene.roots import active_root, new_root, plan_of, show_plan
from housediffusion_blender.scene.settings import configure
from tests.house.gltf import gltf_meshes, gltf_nodes
from tests.house.inspection import add_box, extent, objects_of
from tests.house.sample_plans import STAIRWELLS, flat, random_plan, villa


def export(path, **options):
    assert bpy.ops.housediffusion.export_house(filepath=str(path), **options) == {"FINISHED"}
    return path


def test_an_export_is_whole_and_about_the_houses_origin_whatever_the_cutaway_hides(context, root, tmp_path):
    add_box("Not the house")
    add_box("Table", parent=root)
    root.location, root.rotation_euler.z = (30, 40, 5), 1
    meshes = gltf_meshes(export(tmp_path / "house.glb"))
    assert "Table" in meshes
    assert "Not the house" not in meshes
    assert meshes["bed_floor"].bounds == pytest.approx(np.array([[4, 2, 0], [7, 5, 0]]), abs=1e-5)
    assert meshes["bed_ceiling"].bounds[0] == pytest.approx([4.06, 2.06, 2.6], abs=1e-5)


def test_names_are_the_same_for_every_house_and_the_scene_is_left_as_it_was(context, root, tmp_path):
    first = gltf_nodes(export(tmp_path / "first.glb"))
    add_box("bed_floor")
    show_plan(new_root(context, "Another"), flat())
    blocks = (bpy.data.objects, bpy.data.meshes, bpy.data.scenes)
    before, scene = [block.keys() for block in blocks], context.scene
    assert gltf_nodes(export(tmp_path / "second.glb")).keys() == first.keys()
    assert [block.keys() for block in blocks] == before
    assert context.scene == scene
    assert sorted(file.name for file in tmp_path.iterdir()) == ["first.glb", "second.glb"]


def test_gltf_is_in_metres_under_any_unit_scale(context, root, tmp_path):
    context.scene.unit_settings.scale_length = 0.01
    assert gltf_meshes(export(tmp_path / "early.glb"))["bed_floor"].bounds[1] == pytest.approx([7, 5, 0], abs=1e-4)
    bpy.ops.housediffusion.rebuild_house()
    add_box("Table", (100, 100, 100), parent=root).modifiers.new("Triangles", "TRIANGULATE")
    path = export(tmp_path / "house.glb")
    assert gltf_meshes(path)["bed_floor"].bounds[1] == pytest.approx([7, 5, 0], abs=1e-4)
    assert gltf_meshes(path)["Table"].extents == pytest.approx(1)
    assert "scale" not in gltf_nodes(path)["bed_floor"]


def test_ids_in_any_script_and_with_markup_stay_text(root, tmp_path):
    ids = {"bed": 'Salle "d\'armes" 🗡 -col', "kitchen": "रसोई", "deck": "<script>../a\\b&amp;%s{0}</script>"}
    text = json.dumps(flat())
    for old, new in ids.items():
        text = text.replace(f'"{old}"', json.dumps(new))
    show_plan(root, json.loads(text.replace(f'"type": {json.dumps(ids["kitchen"])}', '"type": "kitchen"')))
    nodes = gltf_nodes(export(tmp_path / "house.glb"))
    assert nodes["room_living"]["extras"]["connections"] == ["outside", *ids.values()]
    assert {node.get("extras", {}).get("id") for node in nodes.values()} == {None, "living", *ids.values()}
    assert "रसोई_floor" in nodes
    assert not re.search(r"[^\w\u0900-\u097f]", "".join(nodes))
    assert "housediffusion" not in json.dumps(nodes)
    assert "o रसोई_floor" in export(tmp_path / "house.obj").read_text(encoding="utf-8")
    assert ids["deck"].encode() in export(tmp_path / "house.fbx").read_bytes()


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_is_written_to_a_path_with_spaces_and_accents(root, tmp_path, suffix):
    configure(root, look="massing")
    path = export(tmp_path / "Mes maisons été" / f"Château n° 1{suffix}")
    assert path.stat().st_size > 2000
    if suffix == ".gltf":
        assert path.with_name(unquote(json.loads(path.read_bytes())["buffers"][0]["uri"])).exists()
    if suffix == ".obj":
        assert path.with_name(re.search("mtllib (.+)", path.read_text(encoding="utf-8"))[1]).exists()


def test_godot_collides_with_everything_but_the_leaves(root, tmp_path):
    configure(root, preset="godot", look="finished")
    meshes = [name for name, node in gltf_nodes(export(tmp_path / "house.glb")).items() if "mesh" in node]
    assert "bed_walls-col" in meshes
    assert all(name.endswith("-col") != ("leaf" in name) for name in meshes)


def test_an_export_has_every_storey_and_godot_climbs_a_ramp_over_the_steps(root, tmp_path):
    configure(root, preset="godot", top_storey=0)
    show_plan(root, villa())
    meshes = gltf_meshes(export(tmp_path / "house.glb"))
    assert meshes["bed_floor-col"].bounds[:, 2] == pytest.approx(3.2)
    assert {"stairs_0_steps", "stairs_0_railings-col"} < gltf_nodes(tmp_path / "house.glb").keys()
    ramp = meshes["stairs_0_steps_ramp-colonly"]
    slopes = np.degrees(np.arccos(ramp.face_normals[ramp.face_normals[:, 2] > 0.1, 2].clip(0, 1)))
    assert set(slopes.round(1)) == {0, 33.7}
    assert ramp.bounds[1, 2] == pytest.approx(3.2)


def test_in_godot_a_stairs_balusters_collide_as_smooth_panels(root, tmp_path):
    configure(root, preset="godot", look="finished")
    show_plan(root, villa())
    meshes = gltf_meshes(export(tmp_path / "house.glb"))
    seen, panels = meshes["stairs_0_railings"], meshes["stairs_0_railings_hull-colonly"]
    assert panels.bounds == pytest.approx(seen.bounds, abs=0.05)
    assert len(panels.faces) < len(seen.faces) / 4


def test_unitys_ramp_is_in_place_and_not_drawn(root, tmp_path):
    from io_scene_fbx import parse_fbx

    configure(root, preset="unity")
    show_plan(root, STAIRWELLS["usual"][1])
    meshes = gltf_meshes(export(tmp_path / "house.glb"))
    ramp = meshes["stairs_0_steps_ramp"]
    assert ramp.bounds[:, ::2] == pytest.approx(np.array([[0.3, 0], [4.3, 3.2]]), abs=1e-3)
    assert ramp.visual.material.baseColorFactor[3] == 0
    elements = parse_fbx.parse(str(export(tmp_path / "house.fbx")))[0].elems
    hidden = [
        model.props[1].split(b"\0")[0]
        for section in elements
        for model in section.elems
        for table in model.elems
        for row in table.elems
        if model.id == b"Model" and row.props[:1] == [b"Visibility"] and not row.props[-1]
    ]
    assert hidden == [b"stairs_0_steps_ramp"]


def test_unreal_gets_convex_hulls_that_fill_the_walls_and_leave_the_doorways_open(root, tmp_path):
    configure(root, preset="unreal", look="finished", scale=1)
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

    configure(root, preset=preset)
    size = extent(objects_of(root)["bed_floor"])
    path = export(tmp_path / "house.fbx", meshes="APART")
    (header,) = (element for element in parse_fbx.parse(str(path))[0].elems if element.id == b"GlobalSettings")
    values = {row.props[0]: row.props[-1] for table in header.elems for row in table.elems}
    assert (values[b"UnitScaleFactor"], values[b"UpAxis"]) == pytest.approx((centimetres_per_unit, up_axis))
    assert b"\x89PNG" in path.read_bytes()
    bpy.ops.import_scene.fbx(filepath=str(path))
    assert extent(bpy.data.objects["bed_floor"]) == pytest.approx(size, abs=1e-4)
    assert json.loads(bpy.data.objects["door_living_bed"]["tags"]) == ["locked"]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_gets_the_house_at_its_true_size(root, tmp_path, engine):
    configure(root, look="blockout", engine=engine)
    show_plan(root, STAIRWELLS["usual"][1])
    size = extent(objects_of(root)["stairs_0_floor"])
    meshes = gltf_meshes(export(tmp_path / "house.glb"))
    assert np.ptp([mesh.bounds[:, 2] for mesh in meshes.values()]) < 8
    bpy.ops.import_scene.fbx(filepath=str(export(tmp_path / "house.fbx", meshes="APART")))
    floor = next(obj for obj in bpy.data.objects if obj.name.startswith("stairs_0_floor"))
    assert extent(floor) == pytest.approx(size, abs=1e-3)


def test_an_unknown_engine_is_explained(root, tmp_path):
    configure(root, engine="frostbite")
    with pytest.raises(RuntimeError, match=r"There is no engine 'frostbite'\. Choose one of none, godot"):
        export(tmp_path / "house.glb")


def test_obj_comes_with_its_materials_and_textures(root, tmp_path):
    configure(root, preset="unreal")
    text = export(tmp_path / "house.obj").read_text()
    assert "mtllib house.mtl" in text
    assert "UCX_" not in text
    assert max(float(line.split()[1]) for line in text.splitlines() if line.startswith("v ")) == pytest.approx(1200)
    textures = re.findall(r"map_Kd (.+)", (tmp_path / "house.mtl").read_text())
    assert textures
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in textures)


def test_a_blend_opens_as_a_live_house(root, tmp_path):
    configure(root, preset="unreal")
    bpy.ops.wm.open_mainfile(filepath=str(export(tmp_path / "house.blend")))
    assert not bpy.context.scene.objects["storey_0_roof"].hide_viewport
    assert "UCX_bed_floor_00" in bpy.context.scene.objects
    active_root(bpy.context).housediffusion_house.scale = 3
    assert extent(bpy.data.objects["bed_floor"])[1, 0] == pytest.approx(21)
    assert "UCX_bed_floor_00" not in bpy.data.objects
    with pytest.raises(RuntimeError, match="the file that is open"):
        export(tmp_path / "house.blend")


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_full_disk_keeps_the_old_file(root, tmp_path, suffix):
    resource = pytest.importorskip("resource")
    configure(root, look="massing")
    path, names = tmp_path / f"house{suffix}", bpy.data.objects.keys()
    path.write_text("old")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))  # no file grows beyond this
    try:
        with pytest.raises(HouseError, match=f"house{suffix} cannot be written"):
            export_house(bpy.context, root, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    assert bpy.data.objects.keys() == names


def test_an_unknown_format_and_a_missing_house_are_explained(context, tmp_path):
    with pytest.raises(RuntimeError, match="Generate a house first"):
        export(tmp_path / "house.glb")
    show_plan(new_root(context, "House"), flat())
    with pytest.raises(RuntimeError, match=r"'\.stl'.*\.glb"):
        export(tmp_path / "house.stl")


def test_a_street_has_houses_side_by_side_facing_one_way(context, root):
    configure(root, look="blockout", scale=1.5)
    plans = [random_plan(seed, size=2) for seed in range(4)]
    street = batch.lay_out_street(context, root, plans[:2]) + batch.lay_out_street(context, root, plans[2:])
    assert [plan_of(each) for each in street] == plans
    edges = np.concatenate([extent(objects_of(each)["storey_0_slab"])[:, 0] for each in [root, *street]])
    assert (np.diff(edges) > 1).all()
    for each in street:
        assert each.housediffusion_house.scale == 1.5
        assert objects_of(each)["player_start"].matrix_world.col[1].y > 0.7


def test_a_batch_of_files_overwrites_nothing_and_leaves_the_scene_alone(context, root, tmp_path):
    (tmp_path / "House-1.glb").write_text("mine")
    names, plans = bpy.data.objects.keys(), [flat(), random_plan(0, size=2)]
    written = batch.write_files(context, root, plans, tmp_path, "glb")
    assert [path.name for path in written] == ["House-2.glb", "House-3.glb"]
    assert [json.loads(path.with_suffix(".json").read_text()) for path in written] == plans
    assert "bed_floor" in gltf_nodes(written[0])
    assert (tmp_path / "House-1.glb").read_text() == "mine"
    assert bpy.data.objects.keys() == names
