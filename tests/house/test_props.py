"""Furniture in Blender: edits, locks, re-rolls, the designer's assets, and exports."""

import json
import struct

import bpy
import numpy as np
import pytest

from housediffusion_blender.export.writing import export_house
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.scene import props
from housediffusion_blender.scene.roots import rebuild, room_key, show_plan
from housediffusion_blender.scene.roster import parts_in
from housediffusion_blender.scene.settings import configure
from tests.house.gltf import gltf_meshes, gltf_nodes
from tests.house.sample_plans import flat, villa

BED, SOFA = "bed_furniture_bed", "living_furniture_sofa"


@pytest.fixture
def house(root):
    configure(root, furnish=True)
    return root


def places(root, room=None):
    found = {name: obj for name, obj in parts_in(root).items() if obj.get("marker") == "prop"}
    return {
        name: np.round([*obj.location, obj.rotation_euler.z], 3).tolist()
        for name, obj in found.items()
        if room in (None, obj["room"])
    }


def add_block(collection, name, size, at=(5, 5, 1)):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    obj = bpy.context.object
    obj.name, obj.scale = name, size
    obj.data.materials.append(bpy.data.materials.new(name))
    obj.users_collection[0].objects.unlink(obj)
    collection.objects.link(obj)
    return obj


def test_switching_furniture_off_leaves_nothing_behind(root):
    before = len(bpy.data.objects), len(bpy.data.meshes)
    configure(root, furnish=True)
    for seed in range(3):
        configure(root, prop_seed=seed)
    assert all(mesh.users for mesh in bpy.data.meshes)
    configure(root, furnish=False)
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.lights)) == (*before, 0)


def test_a_preset_keeps_the_furniture_and_shows_it_as_boxes(house):
    configure(house, preset="godot")
    assert [material.name for material in parts_in(house)[BED].data.materials] == ["blockout_prop", "blockout_label"]


def test_rerolling_and_density_change_one_room_alone(house):
    before = places(house)
    for _ in range(3):
        props.reroll_room(house, "living")
    house.housediffusion_house.rooms[room_key("living")].prop_density = 0
    assert places(house) != before
    assert {name: at for name, at in before.items() if not name.startswith("living")}.items() <= places(house).items()


def test_furniture_sets_no_edit_to_a_wall_aside(root):
    parts_in(root)["bed_walls"].data.vertices[0].co.x += 0.1
    configure(root, furnish=True)
    props.reroll_room(root, "bed")
    assert not root.housediffusion_house.set_aside


def test_a_moved_or_deleted_prop_follows_the_rules_of_other_edits(house):
    parts_in(house)[SOFA].location.x += 0.3
    bpy.data.objects.remove(parts_in(house)[BED])
    edited = places(house)
    configure(house, look="blockout")
    assert places(house)[SOFA] == edited[SOFA]
    configure(house, look="finished")
    assert places(house) == edited
    configure(house, scale=1.3)
    assert [entry.name for entry in house.housediffusion_house.set_aside] == [SOFA]
    assert BED not in parts_in(house)
    configure(house, scale=1.0)
    assert places(house) == edited


def test_a_locked_prop_stays_where_it_was_moved_and_the_others_keep_clear(house):
    sofa = parts_in(house)[SOFA]
    sofa.location.xy = (0.1, 0.2)
    before = places(house)
    props.lock_props(house, [sofa])
    rebuild(house)
    assert places(house) == before
    for _ in range(4):
        props.reroll_room(house, "living")
        now = places(house, "living")
        assert now.pop(SOFA) == before[SOFA]
        assert not [name for name in now if name.startswith(SOFA)]
        assert all(
            np.hypot(x - 0.1, y - 0.2) > 0.5 for name, (x, y, z, _) in now.items() if not z and "rug" not in name
        )
    assert props.is_locked(house, sofa)
    assert not house.housediffusion_house.set_aside

    show_plan(house, villa())
    show_plan(house, flat())
    assert places(house)[SOFA] == before[SOFA]
    props.unlock_props(house, [parts_in(house)[SOFA]])
    assert not house.housediffusion_house.rooms[room_key("living")].locks


def test_assets_keep_their_true_size_and_share_a_mesh(context, house, tmp_path):
    collection = bpy.data.collections.new("Mine")
    frame = add_block(collection, "Oak Bed.001", (1.1, 1.9, 0.4))
    pillow = add_block(collection, "pillow", (0.5, 0.2, 0.5), at=(0, 0.3, 0.75))
    pillow.parent = frame
    pillow.modifiers.new("bevel", "BEVEL")
    add_block(collection, "teapot", (1, 1, 1))
    configure(house, prop_collection=collection, engine="godot")
    bed = parts_in(house)[BED]
    context.view_layer.update()
    assert tuple(bed.dimensions) == pytest.approx((1.1, 1.9, 0.6), abs=1e-3)
    assert [material.name for material in bed.data.materials] == ["Oak Bed.001", "pillow"]
    export_house(context, house, tmp_path / "house.glb")
    [hull] = [mesh for name, mesh in gltf_meshes(tmp_path / "house.glb").items() if name.startswith(f"{BED}_")]
    assert len(hull.faces) == 12

    frame.scale.x = 1.2
    rebuild(house)
    context.view_layer.update()
    assert bed.dimensions.x == pytest.approx(1.2)
    configure(house, prop_collection=None)
    assert parts_in(house)[BED] == bed
    assert "pillow" not in bed.data.materials
    assert all(mesh.users for mesh in bpy.data.meshes)


def test_an_asset_library_gives_only_its_assets(house, tmp_path):
    collection = bpy.data.collections.new("Mine")
    bed, sofa = add_block(collection, "bed", (1.1, 1.9, 0.4)), add_block(collection, "sofa", (1.6, 0.7, 0.8))
    bed.asset_mark()
    (tmp_path / "more").mkdir()
    bpy.data.libraries.write(str(tmp_path / "more" / "props.blend"), {bed, sofa})
    bpy.data.batch_remove([bed, sofa, collection])
    props.use_asset_library(house, tmp_path)
    assert [obj.name for obj in house.housediffusion_house.prop_collection.objects] == ["bed"]
    assert len(parts_in(house)[BED].data.polygons) == 6

    (tmp_path / "notes.blend").write_text("no")
    for path, cause in (("notes.blend", "cannot be read"), ("gone.blend", "There is no")):
        with pytest.raises(HouseError, match=cause):
            props.use_asset_library(house, tmp_path / path)


def test_an_export_has_markers_lights_and_a_room_marker_on_free_floor(context, house, tmp_path):
    path = tmp_path / "house.glb"
    export_house(context, house, path)
    nodes, data = gltf_nodes(path), path.read_bytes()
    assert nodes[BED]["extras"] == {"marker": "prop", "type": "bed", "room": "bed"}
    lights = [node for node in nodes.values() if "KHR_lights_punctual" in node.get("extensions", {})]
    assert {node["extras"]["room"] for node in lights} >= {"living", "kitchen", "bed"}
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    assert all(light["intensity"] > 0 for light in document["extensions"]["KHR_lights_punctual"]["lights"])
    x, _, z = nodes["room_bed"]["translation"]
    low, high = gltf_meshes(path)[BED].bounds
    assert not (low[0] - 0.25 < x < high[0] + 0.25 and low[1] - 0.25 < -z < high[1] + 0.25)
