"""Ordinary Blender habits: what becomes of the designer's work, and of the export."""

import json

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Matrix

from housediffusion_blender.export import batch
from housediffusion_blender.export.formats import FORMATS
from housediffusion_blender.scene.roots import new_root, plan_of, show_plan
from housediffusion_blender.scene.roster import parts_in
from housediffusion_blender.scene.settings import configure
from tests.edits import eyes, hands
from tests.edits.files import assert_alike, exported_meshes
from tests.edits.hands import house, part, press
from tests.house.gltf import gltf_meshes, gltf_nodes
from tests.house.inspection import extent
from tests.house.sample_plans import flat, rectangle, villa


def wider_bedroom():
    """The flat, with only the bedroom and its window changed."""
    plan = flat()
    plan["rooms"][2]["polygon"] = rectangle(4, 2, 8, 5)
    plan["windows"][1]["segment"] = [[8, 2.9], [8, 4.1]]
    return plan


def seen():
    return eyes.look_at(house())


def edits_on_show():
    return {name: described["edits"] for name, described in seen()["parts"].items() if described["edits"]}


@pytest.fixture
def export(tmp_path):
    """Exports a .glb, checks it against the viewport, and returns its path."""

    def checked(without=()):
        path = tmp_path / "house.glb"
        eyes.export(path)
        assert_alike(
            exported_meshes(path), {name: each for name, each in eyes.viewport().items() if name not in without}
        )
        return path

    return checked


@pytest.mark.parametrize("how", ["objects", "instance", "override"])
def test_a_linked_house_exports_as_it_is_and_cannot_be_changed(ops, root, export, tmp_path, how):
    configure(root, preset="unreal")
    hands.reshape("bed_walls", 1)
    hands.cut_hole("living_walls", "Cutter", (0, 1, 1))
    hands.add_box("Table", (1, 1, 0), parent="house")
    hands.delete("deck_floor")
    expected = exported_meshes(export())
    hands.link(str(tmp_path / "library.blend"), "House", as_instance=how != "objects")
    if how == "override":
        bpy.ops.object.make_override_library()
        bpy.context.view_layer.objects.active = bpy.data.objects["House", None]
    for suffix in FORMATS:
        eyes.export(tmp_path / f"linked{suffix}")
    found = exported_meshes(tmp_path / "linked.glb")
    assert_alike({name.removesuffix(".001"): each for name, each in found.items()}, expected)
    before = eyes.everything()
    for operator in (ops.rebuild_house, ops.discard_house_edits, ops.restore_parts, ops.choose_engine, ops.generate):
        with pytest.raises(RuntimeError, match=r"linked from another file|library override"):
            operator()
    assert eyes.everything() == before


def test_an_appended_house_has_its_edits_and_shows_nothing_that_was_put_away(root, export, tmp_path):
    hands.reshape("bed_walls", 1)
    hands.dress("window_bed_frame")
    before = seen()
    collection = bpy.data.collections.new("Home")
    bpy.context.scene.collection.children.link(collection)
    for obj in bpy.context.scene.collection.objects[:]:
        collection.objects.link(obj)
        bpy.context.scene.collection.objects.unlink(obj)
    hands.set_setting("look", "massing")
    hands.delete("storey_0_slab")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.append(directory=f"{tmp_path / 'library.blend'}/Collection/", filename="Home")
    assert eyes.look()["others"] == {}
    assert seen()["deleted"] == ["storey_0_slab"]
    hands.set_setting("look", "finished")
    press("restore_parts")
    assert seen() == before
    export()


def test_an_edit_goes_with_its_variant_and_comes_back_with_it(ops, export):
    hands.start("studio", variants=2)
    hands.reshape("living_room_1_walls", 1)
    hands.move("bathroom_1_walls", 2)
    first = seen()
    press("show_variant", index=1)
    assert "living_room_1_walls" not in edits_on_show()
    export()
    hands.generate(seed=5)
    hands.generate(seed=6)
    press("show_variant", index=seen()["variants"].index(first["plan"]))
    assert edits_on_show() == {"living_room_1_walls": [1], "bathroom_1_walls": [2]}
    assert_alike(exported_meshes(export()), {name: each["measures"] for name, each in first["parts"].items()})
    assert seen()["set_aside"] == []


def test_each_variant_has_its_own_edit_of_a_part(root):
    hands.reshape("bed_walls", 1)
    show_plan(root, wider_bedroom())
    hands.reshape("bed_walls", 2)
    for plan, number in ((flat(), 1), (wider_bedroom(), 2), (flat(), 1)):
        show_plan(root, plan)
        assert edits_on_show() == {"bed_walls": [number]}
        assert seen()["set_aside"] == [["bed_walls", [3 - number]]]


def test_a_part_whose_shape_has_not_changed_keeps_its_edit_once(root, export):
    hands.reshape("living_walls", 1)
    hands.move("door_outside_living_leaf", 2)
    show_plan(root, wider_bedroom())
    assert edits_on_show() == {"living_walls": [1], "door_outside_living_leaf": [2]}
    assert (seen()["set_aside"], eyes.look()["others"]) == ([], {})
    export()


def test_a_locked_rooms_edit_stays_through_a_reroll(ops, export):
    hands.start("studio", variants=1)
    hands.reshape("living_room_1_floor", 1)
    before = plan_of(house())
    hands.lock_and_reroll("living_room_1")
    assert plan_of(house()) != before
    assert edits_on_show() == {"living_room_1_floor": [1]}
    assert (seen()["set_aside"], eyes.look()["others"]) == ([], {})
    export()


@pytest.mark.parametrize("look", ["massing", "blockout"])
def test_all_is_still_there_after_another_look(root, export, tmp_path, look):
    for name in ("bed_walls", "door_living_bed_frame"):
        hands.dress(name)
        hands.paint(name, "Gold")
    hands.reshape("window_bed_frame", 1)
    hands.add_box("Knob", (4, 2.5, 1), parent="door_living_bed_leaf")
    hands.smooth_house()
    before, shown = eyes.look(), eyes.viewport()
    hands.set_setting("look", look)
    assert eyes.look()["others"] == {"Knob": "House"}
    export()
    hands.reopen(str(tmp_path / "scene.blend"))
    hands.set_setting("look", "finished")
    assert eyes.look() == before
    assert_alike(eyes.viewport(), shown)
    assert bpy.data.objects["Knob"].parent == part("door_living_bed_leaf")


@pytest.mark.parametrize("operator", ["shade_smooth", "shade_smooth_by_angle"])
def test_a_smoothed_house_follows_its_settings_and_stays_smooth(root, operator):
    hands.click(*seen()["parts"])
    assert getattr(bpy.ops.object, operator)() == {"FINISHED"}
    hands.set_setting("scale", 2)
    assert seen()["set_aside"] == []
    assert all(described["is_smooth"] for described in seen()["parts"].values())
    assert extent(part("bed_walls"))[1, 0] == pytest.approx(14)


@pytest.mark.parametrize("change", [{"scale": 2}, {"preset": "godot"}])
def test_at_another_size_the_house_is_whole_and_an_edit_can_be_brought_back(root, export, change):
    hands.reshape("bed_walls", 1)
    hands.reshape("bed_floor", 2)
    configure(root, **change)
    assert edits_on_show() == {}
    assert extent(part("bed_walls"))[1, :2] == pytest.approx([14, 10])
    assert sorted(seen()["set_aside"]) == [["bed_floor", [2]], ["bed_walls", [1]]]
    export()
    press("bring_back_edit", index=seen()["set_aside"].index(["bed_floor", [2]]))
    assert edits_on_show() == {"bed_floor": [2]}
    press("bring_back_edit")
    assert edits_on_show() == {"bed_floor": [2], "bed_walls": [1]}
    assert extent(part("bed_walls"))[1, 1] == pytest.approx(10, abs=0.25)
    assert seen()["set_aside"] == []
    export()


def test_a_slider_that_is_dragged_there_and_back_loses_nothing(root):
    hands.reshape("bed_walls", 1)
    hands.move("player_start", 2)
    before = seen(), part("player_start").matrix_basis.copy()
    for scale in (1.1, 1.5, 1.2, 1):
        hands.set_setting("scale", scale)
    assert (seen(), part("player_start").matrix_basis) == before


def test_discarding_builds_the_parts_afresh_and_leaves_the_rest(root):
    hands.dress("bed_walls")
    hands.paint("bed_walls", "Gold")
    hands.add_box("Table", (1, 1, 0), parent="bed_floor")
    before = eyes.look()
    hands.reshape("bed_walls", 1)
    hands.move("living_floor", 2)
    hands.delete("deck_floor")
    press("discard_house_edits")
    assert eyes.look() == before


def test_what_is_set_aside_can_be_discarded_with_its_meshes(root):
    meshes = len(bpy.data.meshes)
    hands.reshape("bed_walls", 1)
    hands.set_setting("scale", 2)
    with pytest.raises(RuntimeError, match="There is no edit 3"):
        press("discard_set_aside", index=3)
    press("discard_set_aside")
    hands.set_setting("scale", 1)
    assert (edits_on_show(), len(bpy.data.meshes)) == ({}, meshes)


@pytest.mark.parametrize("how", ["viewport", "script"])
def test_a_deleted_part_stays_deleted_until_it_is_restored(root, export, tmp_path, how):
    names = ["bed_ceiling", "door_living_bed_leaf", "storey_0_roof"]
    if how == "viewport":
        hands.dress("bed_ceiling")
        hands.reshape("storey_0_roof", 1)
    before = seen()
    if how == "viewport":
        hands.delete(*names)
    else:
        bpy.data.batch_remove([part(name) for name in names])
    assert not set(names) & gltf_nodes(export()).keys()
    hands.reopen(str(tmp_path / "scene.blend"))
    for change in ({"look": "massing"}, {"look": "finished", "scale": 2}, {"scale": 1}):
        configure(house(), **change)
    press("rebuild_house")
    assert not set(names) & seen()["parts"].keys()
    assert sorted(seen()["deleted"]) == names
    press("restore_parts", part="bed_ceiling")
    assert sorted(seen()["deleted"]) == names[1:]
    press("restore_parts")
    assert seen() == before


@pytest.mark.parametrize("what", ["bed_walls", "room_bed", "the root", "everything"])
def test_undo_takes_a_deletion_back(root, what):
    hands.reshape("bed_walls", 1)
    hands.reshape("storey_0_roof", 2)
    hands.set_setting("cutaway", True)
    before = eyes.look()
    bpy.ops.ed.undo_push(message="Original")
    hands.select(*{"the root": [root], "everything": bpy.context.visible_objects}.get(what) or [part(what)])
    hands.delete_selected_and_undo()
    assert eyes.look() == before
    press("rebuild_house")
    assert eyes.look() == before


def test_the_parts_of_a_deleted_marker_stay_where_they_are(root, export):
    before = seen()["parts"]
    hands.delete("room_bed", "door_living_bed")
    press("rebuild_house")
    assert_alike(*({name: each["measures"] for name, each in parts.items()} for parts in (seen()["parts"], before)))
    assert "room_bed" not in gltf_nodes(export())
    hands.set_setting("scale", 2)
    assert seen()["set_aside"] == []
    assert extent(part("bed_floor")) == pytest.approx(np.array([[8, 4, 0], [14, 10, 0]]), abs=1e-4)


def test_a_deleted_house_leaves_nothing_behind(root):
    hands.dress("window_bed_frame")
    hands.set_setting("look", "blockout")
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.delete()
    assert bpy.data.objects.keys() == []


@pytest.mark.parametrize("parent", [None, "house", "storey_0_roof"])
@pytest.mark.parametrize("name", ["bed_floor", "bed_ceiling"])
def test_a_boolean_hole_is_exported_and_its_cutter_is_not(root, export, name, parent):
    hands.place_house((30, -20, 4), turn=0.7)
    hands.set_setting("cutaway", False)
    whole = eyes.viewport()[name]
    hands.cut_hole(name, "Cutter", (5.5, 3.5, 0 if name == "bed_floor" else 2.6), parent)
    hands.set_setting("cutaway", True)
    meshes = exported_meshes(export(without=["Cutter"]))
    assert abs(meshes[name][0] - whole[0]) > 0.4


def test_unreals_hulls_leave_a_hole_open(root, export):
    def is_blocked(point):
        hulls = [mesh for name, mesh in gltf_meshes(export()).items() if name.startswith("UCX_bed_floor")]
        return any((((point - hull.triangles[:, 0]) * hull.face_normals).sum(1) < 1e-6).all() for hull in hulls)

    configure(root, engine="unreal")
    assert is_blocked((5.5, 3.5, -0.02))
    hands.cut_hole("bed_floor", "Cutter", (5.5, 3.5, -0.1))
    part("bed_floor").modifiers["Cutter"].use_hole_tolerant = True
    assert not is_blocked((5.5, 3.5, -0.02))
    assert is_blocked((4.5, 2.5, -0.02))


@pytest.mark.parametrize("scale", [(2, 2, 2), (-1, 1, 1), (1.5, -1, 2)])
@pytest.mark.parametrize("engine", ["godot", "unreal"])
def test_a_scaled_or_mirrored_house_is_exported_so_with_its_faces_outwards(root, export, scale, engine):
    configure(root, engine=engine)
    hands.add_box("Table", (1, 1, 0), parent="bed_floor")
    hands.place_house((5, 6, 7), turn=2.5, scale=scale)
    path = export()
    nodes, meshes = gltf_nodes(path), gltf_meshes(path)
    assert all(min(node.get("scale", [1])) > 0 for node in nodes.values())
    assert all(mesh.volume > 0 for name, mesh in meshes.items() if name.startswith(("UCX_", "Table")))
    floor = next(mesh for name, mesh in meshes.items() if name.startswith("bed_floor"))
    assert floor.face_normals[:, 2] == pytest.approx(1)
    assert nodes["room_bed"]["extras"]["area"] == pytest.approx(9 * abs(scale[0] * scale[1]))
    assert nodes["door_outside_living"]["extras"]["width"] == pytest.approx(abs(scale[0]))
    if engine == "unreal":
        assert meshes["UCX_bed_floor_00"].bounds[:, :2] == pytest.approx(floor.bounds[:, :2], abs=1e-4)


def test_a_mirror_that_blender_stores_as_a_half_turn_stays_upright(root, tmp_path):
    root.matrix_basis = Matrix.Scale(-1, 4, (1, 0, 0))
    assert max(root.scale) < 0
    eyes.export(tmp_path / "house.glb")
    assert gltf_meshes(tmp_path / "house.glb")["bed_walls"].bounds == pytest.approx(
        np.array([[-7, 2, 0], [-4, 5, 2.6]]), abs=1e-4
    )


@pytest.mark.parametrize("cutaway", [True, False])
def test_duplicating_everything_makes_two_independent_houses(root, export, cutaway):
    hands.reshape("bed_ceiling", 1)
    hands.cut_hole("bed_floor", "Cutter", (5.5, 3.5, 0))
    hands.add_box("Table", (1, 1, 0), parent="living_floor")
    hands.dress("window_bed_frame")
    configure(root, look="blockout", cutaway=cutaway)
    before, expected = seen(), exported_meshes(export())
    hands.duplicate_all()
    assert house() != root
    assert eyes.look()["others"] == {"Cutter": None, "Cutter.001": None, "Table": "House", "Table.001": house().name}
    assert_alike({name.removesuffix(".001"): each for name, each in exported_meshes(export()).items()}, expected)
    assert extent(part("storey_0_roof"))[0, 0] > 29
    configure(house(), look="finished", scale=2)
    assert seen()["parts"]["window_bed_frame"]["modifiers"] == ["Thick"]
    hands.work_on("House")
    assert seen() == before
    assert_alike(exported_meshes(export()), expected)


@pytest.mark.parametrize("parent", [None, "house"])
def test_the_cutter_of_a_part_that_the_cutaway_hides_is_duplicated_once(root, parent):
    hands.cut_hole("bed_ceiling", "Cutter", (5.5, 3.5, 2.6), parent)
    configure(root, cutaway=True)
    hands.duplicate_all()
    assert sorted(eyes.look()["others"]) == ["Cutter", "Cutter.001"]
    assert part("bed_ceiling").modifiers["Cutter"].object.name == "Cutter.001"


def test_the_cutter_of_a_part_that_another_look_lacks_is_still_one_in_a_duplicate(root, tmp_path):
    hands.cut_hole("bed_walls", "Cutter", (5.5, 3.5, 1), "house")
    configure(root, look="massing")
    hands.duplicate_all()
    eyes.export(str(tmp_path / "copy.glb"))
    assert not any(name.startswith("Cutter") for name in exported_meshes(tmp_path / "copy.glb"))


def test_a_duplicated_wall_is_the_designers_and_collides(root, export):
    configure(root, engine="godot")
    hands.click("bed_walls")
    bpy.ops.object.duplicate()
    bpy.ops.transform.translate(value=(10, 0, 0))
    hands.set_setting("storey_height", 4)
    (name,) = eyes.look()["others"]
    assert extent(bpy.data.objects[name])[1] == pytest.approx([17, 5, 2.6])
    assert f"{name}-col" in gltf_nodes(export())


def test_joined_parts_are_not_built_twice(root, export):
    hands.click("bed_walls", "kitchen_walls")
    bpy.ops.object.join()
    joined = seen()
    press("rebuild_house")
    assert (seen(), joined["deleted"]) == (joined, [])
    show_plan(root, wider_bedroom())
    assert "kitchen_walls" in seen()["parts"]
    show_plan(root, flat())
    assert seen() == joined
    export()


def test_a_separated_piece_goes_and_returns_with_its_wall(root, export):
    hands.click("bed_walls")
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    next(iter(bmesh.from_edit_mesh(part("bed_walls").data).faces)).select_set(True)
    bpy.ops.mesh.separate(type="SELECTED")
    bpy.ops.object.mode_set(mode="OBJECT")
    shown = eyes.viewport()
    show_plan(root, wider_bedroom())
    assert eyes.look()["others"] == {}
    show_plan(root, flat())
    assert_alike(exported_meshes(export()), shown)


@pytest.mark.parametrize("habit", ["apply transforms", "clear a parent", "set origins"])
def test_tidying_the_objects_moves_nothing(root, export, habit):
    shown = eyes.viewport()
    hands.click("bed_walls", "door_living_bed_leaf", "door_living_bed")
    if habit == "apply transforms":
        bpy.ops.object.transform_apply()
    elif habit == "clear a parent":
        bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    else:
        bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    hands.set_setting("scale", 2)
    assert extent(part("bed_walls"))[:, :2] == pytest.approx(np.array([[8, 4], [14, 10]]), abs=1e-4)
    hands.set_setting("scale", 1)
    assert_alike(exported_meshes(export()), shown)


def test_work_in_edit_mode_is_exported_and_survives_a_setting(root, tmp_path):
    hands.click("bed_floor")
    bpy.ops.object.mode_set(mode="EDIT")
    next(iter(bmesh.from_edit_mesh(part("bed_floor").data).verts)).co.z = 1
    press("export_house", filepath=str(tmp_path / "house.glb"))
    assert bpy.context.mode == "EDIT_MESH"
    assert gltf_meshes(tmp_path / "house.glb")["bed_floor"].bounds[1, 2] == pytest.approx(1)
    hands.set_setting("storey_height", 4)
    assert extent(part("bed_floor"))[1, 2] == pytest.approx(1)


def test_looking_at_a_mesh_in_edit_mode_is_no_edit(root):
    hands.click("bed_walls")
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    hands.set_setting("storey_height", 4)
    assert seen()["set_aside"] == []
    assert extent(part("bed_walls"))[1, 2] == pytest.approx(3.8)


def test_what_the_designer_hid_is_left_out_and_named(root, export, capfd):
    hands.add_box("Spare", (1, 1, 0), parent="house")
    hands.add_box("Lamp", (1, 1, 1), parent="bed_floor")
    part("bed_floor").hide_set(True)
    part("room_bed").hide_set(True)
    bpy.data.objects["Spare"].hide_viewport = True
    nodes = gltf_nodes(export())
    assert {"room_bed", "Lamp", "storey_0_roof"} <= nodes.keys()
    assert not {"bed_floor", "Spare"} & nodes.keys()
    assert "without what you hid: House.bed_floor, Spare" in capfd.readouterr().out


def test_instances_curves_and_constrained_objects_are_exported_as_they_are_shown(root, tmp_path):
    chairs = bpy.data.collections.new("Chairs")
    hands.add_box("Chair", (0, 0, 0.25))
    chairs.objects.link(bpy.data.objects["Chair"])
    for x in (1, 2):
        bpy.ops.object.collection_instance_add(collection="Chairs", location=(x, 1, 0))
        bpy.context.object.parent = root
    bpy.ops.object.text_add(location=(0, 0, 2))
    bpy.context.object.name, bpy.context.object.parent = "Sign", root
    hands.add_box("Follower", (0, 0, 0), parent="house")
    bpy.data.objects["Follower"].constraints.new("COPY_LOCATION").target = part("player_start")
    hands.place_house((50, 0, 0), turn=1)
    eyes.export(tmp_path / "house.glb")
    nodes, meshes = gltf_nodes(tmp_path / "house.glb"), gltf_meshes(tmp_path / "house.glb")
    assert nodes["Chair"]["mesh"] == nodes["Chair_2"]["mesh"]
    assert sorted(meshes[name].centroid[0] for name in ("Chair", "Chair_2")) == pytest.approx([1, 2], abs=1e-4)
    assert [mesh.bounds[0, 2] for name, mesh in meshes.items() if "Sign" in name] == pytest.approx([2])
    assert meshes["Follower"].centroid == pytest.approx(part("player_start").location[:], abs=1e-4)


def test_a_blend_export_keeps_the_edits_alive(root, export, tmp_path):
    hands.reshape("bed_walls", 1)
    hands.reshape("window_bed_frame", 2)
    hands.dress("door_living_bed_frame")
    hands.set_setting("look", "blockout")
    hands.delete("deck_floor")
    hands.place_house((30, 0, 0), turn=1, scale=(2, 2, 2))
    hands.cut_hole("bed_floor", "Cutter", (5.5, 3.5, 0))
    expected = exported_meshes(export())
    eyes.export(tmp_path / "house.blend")
    hands.open_file(str(tmp_path / "house.blend"))
    assert_alike(eyes.viewport(), expected)
    hands.set_setting("look", "finished")
    assert edits_on_show() == {"bed_walls": [1], "window_bed_frame": [2]}
    assert seen()["parts"]["door_living_bed_frame"]["modifiers"] == ["Thick"]
    assert seen()["deleted"] == ["deck_floor"]


def test_each_house_of_a_batch_is_as_the_one_on_show(root, tmp_path):
    for name in ("window_bed_frame", "window_living_frame", "bed_floor"):
        hands.paint(name, "Gold")
    hands.dress("bed_walls")
    hands.reshape("living_walls", 1)
    hands.cut_hole("living_floor", "Cutter", (2, 2, 0))
    hands.delete("living_ceiling")
    configure(root, storey_height=3.1, cutaway=False)
    bpy.data.collections.new("Not in the scene").objects.link(root)
    before = seen()
    (neighbour,) = batch.lay_out_street(bpy.context, root, [villa()])
    found = eyes.look_at(neighbour)
    assert (found["settings"], found["deleted"], found["set_aside"]) == (before["settings"], ["living_ceiling"], [])
    assert all(
        "Gold" in each["materials"] for name, each in found["parts"].items() if "window" in name and "frame" in name
    )
    assert (found["parts"]["bed_walls"]["modifiers"], found["parts"]["living_floor"]["modifiers"]) == (["Thick"], [])
    assert all(obj.visible_get() for obj in parts_in(neighbour).values() if obj.type == "MESH")
    state = eyes.everything()
    (path,) = batch.write_files(bpy.context, root, [villa()], tmp_path, "glb")
    assert gltf_meshes(path)["bed_floor"].visual.material.name == "Gold"
    assert (seen(), eyes.everything()) == (before, state)


def test_rebuilding_a_copy_leaves_the_first_houses_meshes_alone(root):
    batch.lay_out_street(bpy.context, root, [wider_bedroom()])
    configure(root, scale=2)
    assert eyes.look_at(root)["set_aside"] == []


def test_a_street_shows_every_storey_if_the_first_house_does(ops):
    hands.start("two_storey_house", variants=1)
    press("show_storey", storey=1)
    press("batch", count=1)
    (neighbour,) = (each for name, each in eyes.look()["houses"].items() if name != "House")
    assert neighbour["variants"] == [neighbour["plan"]]
    assert json.loads(neighbour["plan"]) != plan_of(house())
    assert parts_in(bpy.data.objects["House.001"])["storey_1_facade"].visible_get()


def test_a_house_that_hangs_from_another_keeps_its_own_parts(root, export):
    shed = new_root(bpy.context, "Shed")
    show_plan(shed, flat())
    shed.parent, shed.location.x = root, 20
    before = eyes.look_at(shed)
    configure(root, look="massing")
    assert eyes.look_at(shed) == before
