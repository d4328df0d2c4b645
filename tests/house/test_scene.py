"""Houses in Blender: live settings, and what a rebuild leaves alone."""

import bpy
import numpy as np
import pytest

from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.scene.roots import (
    active_root,
    new_root,
    plan_of,
    prepare,
    room_key,
    set_active_root,
    show_plan,
)
from housediffusion_blender.scene.settings import configure
from model_server.cli.benchmark import house as benchmark
from tests.house.inspection import add_box, extent, objects_of
from tests.house.sample_plans import flat, random_plan, rectangle, stairwell, villa


def test_objects_are_grouped_by_storey_and_room_with_valid_meshes(root):
    objects = objects_of(root)
    assert objects["bed_walls"].parent == objects["room_bed"]
    assert objects["room_bed"].parent == objects["storey_0"]
    assert objects["storey_0"].parent == root
    for mesh in bpy.data.meshes:
        assert not mesh.validate()
        assert mesh.uv_layers.keys() == ["UVMap", "Lightmap"]
        assert all(mesh.materials)
    assert plan_of(root) == flat()


def test_markers_carry_type_tags_and_connections(root):
    objects = objects_of(root)
    living, door = objects["room_living"], objects["door_living_bed"]
    assert (living["type"], list(living["tags"])) == ("living_room", ["start"])
    assert list(living["connections"]) == ["outside", "bed", "kitchen", "deck"]
    assert (door["type"], list(door["tags"]), list(door["connections"])) == ("door", ["locked"], ["living", "bed"])
    assert objects["room_bed"]["label"] == "Guest room"


def test_sliders_rebuild_the_same_objects(root):
    settings, before = root.housediffusion_house, objects_of(root)
    settings.storey_height, settings.scale, settings.inner_wall = 3.5, 1.1, 0.2
    assert objects_of(root) == before
    assert extent(before["bed_walls"]) == pytest.approx(np.array([[4.4, 2.2, 0], [7.7, 5.5, 3.3]]), abs=1e-5)
    assert tuple(before["bed_walls"].dimensions) == pytest.approx((3.3, 3.3, 3.3))
    settings.door_width, settings.door_height, settings.window_scale = 1.1, 2.4, 0.5
    assert (before["door_living_bed"]["width"], before["door_living_bed"]["height"]) == pytest.approx((1.1, 2.4))
    assert before["window_bed"]["width"] == pytest.approx(0.66)


def test_changing_the_look_or_plan_leaves_nothing_behind(root):
    counts = len(bpy.data.objects), len(bpy.data.meshes)
    for look in ("massing", "blockout", "finished"):
        root.housediffusion_house.look = look
        show_plan(root, random_plan(0, size=2))
        show_plan(root, flat())
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == counts


def test_the_cutaway_starts_on_and_hides_only_what_is_overhead(root):
    def hidden():
        return {name for name, obj in objects_of(root).items() if obj.hide_viewport and obj.type == "MESH"}

    assert hidden() == {"storey_0_roof", "living_ceiling", "kitchen_ceiling", "bed_ceiling"}
    root.housediffusion_house.cutaway = False
    assert hidden() == set()


def test_storeys_above_the_top_one_are_hidden_and_the_cutaway_opens_that_one(root):
    def shown(*names):
        return [not objects_of(root)[name].hide_viewport for name in names]

    names = "cellar_ceiling", "living_walls", "storey_0_roof", "bed_walls", "storey_1_roof"
    show_plan(root, villa())
    assert shown(*names) == [True, True, True, True, False]
    settings = root.housediffusion_house
    settings.top_storey = 0
    assert shown(*names) == [True, True, False, False, False]
    configure(root, look="massing", cutaway=False)
    assert shown("living_volume", "storey_0_roof", "bed_volume") == [True, True, False]
    settings.top_storey = -1
    show_plan(root, flat())
    assert shown("bed_volume") == [True]


def test_a_room_follows_the_plan_to_another_storey(root):
    show_plan(root, villa())
    assert extent(objects_of(root)["bed_floor"])[0, 2] == pytest.approx(2.8)
    show_plan(root, flat())
    assert extent(objects_of(root)["bed_floor"])[0, 2] == pytest.approx(0)
    assert not root.housediffusion_house.set_aside


def test_stairs_that_do_not_fit_are_reported_until_they_do(root):
    door = [[0.2, 0], [1.1, 0]]
    show_plan(root, stairwell(rectangle(0, 0, 1.3, 2), door, door))
    settings = root.housediffusion_house
    assert "The stairs from 'stairs_0' to 'stairs_1' do not fit" in settings.problem
    settings.scale = 2
    assert settings.problem == ""
    assert "stairs_0_steps" in objects_of(root)


def test_sizes_follow_the_unit_scale(context):
    context.scene.unit_settings.scale_length = 0.01
    root = new_root(context, "House")
    show_plan(root, flat())
    assert extent(objects_of(root)["bed_walls"])[1] == pytest.approx([700, 500, 260], abs=1e-3)


def test_a_room_is_set_up_from_the_settings(root):
    room = root.housediffusion_house.rooms[room_key("bed")]
    room.ceiling_height, room.windows = 2.2, False
    root.housediffusion_house.cutaway = False
    assert extent(objects_of(root)["bed_ceiling"])[0, 2] == pytest.approx(2.2)
    assert "window_bed" not in objects_of(root)


def test_the_users_kit_fills_the_openings(root):
    kit = add_box("My door", (2, 0.1, 4))
    add_box("My handle", (0.1, 2, 0.1), parent=kit)
    root.housediffusion_house.door_object = kit
    objects = objects_of(root)
    assert "door_outside_living_leaf" not in objects
    assert objects["door_outside_living_kit_leaf_1"].data == kit.data
    assert "door_outside_living_kit_leaf_2" in objects
    assert extent(objects["door_outside_living_kit_leaf_1"])[:, ::2] == pytest.approx(
        np.array([[0.3, 0], [1.3, 2.1]]), abs=1e-5
    )
    root.housediffusion_house.door_object = None
    assert "door_outside_living_leaf" in objects_of(root)
    assert kit.data.users == 1


def test_a_kit_without_a_mesh_is_explained_and_the_house_stays(root):
    before = objects_of(root)
    root.housediffusion_house.window_object = bpy.data.objects.new("Nothing", None)
    assert "'Nothing' cannot fill an opening" in root.housediffusion_house.problem
    assert objects_of(root) == before


def test_the_users_objects_survive_where_they_stand(root):
    lamp = add_box("Lamp", parent=objects_of(root)["bed_floor"])
    place = extent(lamp)
    root.housediffusion_house.look = "massing"
    assert extent(lamp) == pytest.approx(place)
    show_plan(root, random_plan(0, size=2))
    assert lamp.parent == root
    assert extent(lamp) == pytest.approx(place)


def test_duplicates_and_modifiers_are_the_users(context, root):
    objects = objects_of(root)
    twin = objects["bed_walls"].copy()
    context.scene.collection.objects.link(twin)
    objects["door_living_bed_frame"].modifiers.new("Bevel", "BEVEL")
    configure(root, look="blockout", storey_height=4)
    assert extent(twin)[1, 2] == pytest.approx(2.6)
    assert extent(objects["bed_walls"])[1, 2] == pytest.approx(3.8)
    assert objects["door_living_bed_frame"].modifiers


def test_changes_to_materials_survive(root):
    shared = objects_of(root)["living_floor"].data.materials[0]
    shared.name, shared.diffuse_color = "Oak", (1, 0, 0, 1)
    carpet = objects_of(root)["bed_floor"].data.materials[0] = bpy.data.materials.new("Carpet")
    for look in ("blockout", "massing", "finished"):
        root.housediffusion_house.look = look
    assert objects_of(root)["living_floor"].data.materials[0] == shared
    assert tuple(shared.diffuse_color) == (1, 0, 0, 1)
    assert objects_of(root)["bed_floor"].data.materials[0] == carpet


def test_several_houses_share_materials_and_keep_their_own_settings(context, root):
    other = new_root(context, "Other")
    show_plan(other, flat())
    other.location.x, other.housediffusion_house.scale = 20, 2
    floors = [objects_of(each)["bed_floor"] for each in (root, other)]
    assert [extent(floor)[1, 0] for floor in floors] == pytest.approx([7, 34])
    assert floors[0].data.materials[0] == floors[1].data.materials[0]
    assert active_root(context) == other
    context.view_layer.objects.active = floors[0]
    assert active_root(context) == root
    set_active_root(context, other)
    assert active_root(context) == other


def test_a_house_reopens_and_still_rebuilds(root, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    root = active_root(bpy.context)
    root.housediffusion_house.scale = 2
    assert plan_of(root) == flat()
    assert extent(objects_of(root)["living_floor"])[1, 0] == pytest.approx(8)
    assert all(image.packed_file for image in bpy.data.images if image.name.endswith(".png"))


@pytest.mark.parametrize(
    ("key", "index", "change", "message"),
    [
        ("rooms", 0, {"type": "throne"}, "'living' has the unknown type"),
        ("rooms", 0, {"polygon": [[0, 0], [4, 5], [4, 0], [0, 5]]}, "'living' crosses itself"),
        ("rooms", 0, {"polygon": [[0, 0], [float("nan"), 5], [4, 0]]}, "not within"),
        ("rooms", 0, {"polygon": "square"}, "not a plan"),
        ("rooms", 0, {"ceiling_height": -1}, "'living' has a ceiling height"),
        ("rooms", 1, {"id": "living"}, "'living' is taken"),
        ("rooms", 2, {"storey": 30}, "'bed' is on storey 30"),
        ("rooms", 2, {"storey": 1}, "'living' to 'bed': they are on different storeys"),
        ("doors", 1, {"kind": "stairs"}, "'living' to 'bed': kind 'stairs' joins"),
        ("doors", 1, {"between": ["living", "attic"]}, "'attic' does not join"),
        ("doors", 1, {"segment": [[2, 2], [2, 3]]}, "'bed' is not on their wall"),
    ],
)
def test_a_bad_plan_is_refused_and_changes_nothing(root, key, index, change, message):
    plan, before = flat(), objects_of(root)
    plan[key][index] |= change
    with pytest.raises(HouseError, match=message):
        show_plan(root, plan)
    assert plan_of(root) == flat()
    assert objects_of(root) == before


def test_the_benchmark_counts_triangles_and_tidies_up(context, monkeypatch):
    monkeypatch.setattr(benchmark, "LARGE_ROOMS", 20)
    plan = random_plan(0, size=5)
    assert len(plan["rooms"]) >= 10
    assert 500 < benchmark.measure(plan, repeats=1)["blockout"]["triangles"] < 5000
    assert not bpy.data.objects


def test_a_prepared_plan_follows_a_setting_that_changed_meanwhile(root):
    for scale in (1, 2):
        show_plan(root, villa())
        for _ in prepare(root, flat()):
            pass
        assert plan_of(root) == villa()
        root.housediffusion_house.scale = scale
        show_plan(root, flat())
        assert objects_of(root)["bed_walls"].dimensions.x == pytest.approx(3 * scale)
