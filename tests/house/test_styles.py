"""The styles: their files, their geometry and their materials."""

import codecs
import json
import struct
from dataclasses import replace

import bpy
import numpy as np
import pytest
from mathutils import Vector

from housediffusion_blender.catalog.definitions import CatalogError
from housediffusion_blender.catalog.settings import ROOFS, Settings
from housediffusion_blender.catalog.styles import STYLES, choose_style, ground_level, style_file, style_of
from housediffusion_blender.catalog.substances import SUBSTANCES
from housediffusion_blender.export.writing import export_house
from housediffusion_blender.house.elements.facade.corners import QUOIN_LEGS
from housediffusion_blender.house.elements.roofs.cornices import add_cornice
from housediffusion_blender.house.geometry.shape import Shape
from housediffusion_blender.scene import maps
from housediffusion_blender.scene.design import settings_of
from housediffusion_blender.scene.records import record_of
from housediffusion_blender.scene.replacing import replace_material
from housediffusion_blender.scene.roots import new_root, show_plan
from housediffusion_blender.scene.settings import configure
from tests.house.inspection import Model, area_vectors, backs_seen, doubled_area, objects_of
from tests.house.sample_plans import flat, random_plan, rectangle, turned, villa
from tests.house.tall_plans import great_hall

SIX = ["modern", "suburban", "brick", "timber", "industrial", "stone"]
UP = Vector((0, 0, 1))


def one_room(room_type="room", door_width=1.0, **extras):
    return {
        "rooms": [{"id": "hall", "type": room_type, "polygon": rectangle(0, 0, 9, 7)}],
        "doors": [{"between": ["outside", "hall"], "segment": [[3, 0], [3 + door_width, 0]]}],
        "windows": [{"room": "hall", "segment": [[6.5, 0], [8, 0]]}],
    } | extras


def surfaces_of(model):
    return {surface for part in model.parts.values() if part.shape for surface, _ in part.shape.sheets}


def choices(settings):
    return {key: value for key, value in vars(style_of(settings)).items() if key != "name"}


def assert_sound(model):
    faces = model.all_faces(without=("leaf",))
    assert max(map(len, faces)) == 4
    assert np.linalg.norm(area_vectors(faces), axis=1).min() > 1e-8
    assert doubled_area(faces) < 0.01
    assert backs_seen(model.tree(), model.rays(150)) == []


# Files


@pytest.mark.parametrize("name", SIX)
def test_a_saved_style_gives_the_same_choices_for_every_seed(name, tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(style_file(Settings(style=name)))
    own = choose_style(str(path))
    seen = [choices(Settings(style=name, style_seed=seed)) for seed in range(12)]
    assert [choices(Settings(**own, style_seed=seed)) for seed in range(12)] == seen
    assert len({str(each["materials"]["facade"]) for each in seen}) >= 3


def test_a_file_needs_only_what_differs_from_its_base_however_it_was_saved(tmp_path):
    text = '{\r\n"Base": " Brick", "Roof Pitch": 44, "materials": {"Facade": "Painted Brick #FFEEDD"}}\r\n'
    for data in (text.encode(), codecs.BOM_UTF8 + text.encode(), text.encode("utf-16")):
        (tmp_path / "mine.JSON").write_bytes(data)
        style = style_of(Settings(**choose_style(str(tmp_path / "mine.JSON")), style_seed=2))
        assert (style.windows, style.roof, style.roof_pitch) == ("sash", "gabled", 44)
        assert str(style.materials["facade"]) == "painted_brick #ffeedd"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"rooof": "flat"}', "unknown key 'rooof'. Did you mean 'roof'"),
        ('{"roof": ["flat", "dome"]}', "'roof' should be one of: flat"),
        ('{"eaves": NaN}', "'eaves' should be a number from 0 to 2"),
        ('{"arches": "yes"}', "'arches' should be true or false"),
        ('{"doors": []}', "'doors' should be one value, or a list"),
        ('{"base": "gothic"}', "'base' should be one of: plain"),
        ('{"version": 2}', "'version' should be 1"),
        ('{"materials": {"facade": "cheese #ffee00"}}', "'facade' should be a substance and a colour"),
        ('{"materials": {"moat": "glass #0000ff"}}', "in 'materials', has the unknown key 'moat'"),
        ('{"schemes": [{}, {"plinth": 9}]}', "scheme 2.*'plinth' should be a number"),
        ('{"roof": "flat", "Roof": "shed"}', "key 'roof' twice"),
        ('{"roof": ', "not JSON.*line 1"),
        ("[]", "should be an object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(" " * 300_000, "over the limit", id="large"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_key(text, message, tmp_path):
    (tmp_path / "mine.json").write_text(text)
    with pytest.raises(CatalogError, match=f"(?i)mine.json.*{message}"):
        choose_style(str(tmp_path / "mine.json"))


def test_an_unknown_name_gets_the_list():
    with pytest.raises(CatalogError, match=", ".join(STYLES)):
        choose_style("gothic")


# Geometry


@pytest.mark.parametrize("name", SIX)
@pytest.mark.parametrize("seed", range(3))
def test_a_styled_house_has_no_gaps_and_no_doubled_flipped_or_degenerate_faces(name, seed):
    plan = (great_hall(), turned(villa(), 0.4), random_plan(SIX.index(name), size=3))[seed]
    assert_sound(Model(plan, Settings(style=name, style_seed=seed)))


@pytest.mark.parametrize("length", [1.5, 6.53, 20])
def test_corbels_keep_clear_of_the_quoins(length):
    shape = Shape()
    add_cornice(shape, [(0j, complex(length))], 3.0, style_of(Settings(style="stone")))
    along = [x for _, faces in shape.sheets for face in faces for x, _, z in face if z < 2.8]
    assert max(QUOIN_LEGS) < min(along) < max(along) < length - max(QUOIN_LEGS)


@pytest.mark.parametrize("name", SIX)
def test_every_doorway_stays_open_at_head_height_and_every_window_lets_light_in(name):
    model = Model(villa(), Settings(style=name))
    tree = model.tree(without=("leaf", "glass", "railings"))
    for marker in [*model.markers("door"), *model.markers("window")]:
        frame, size = model.frames[marker.name], marker.properties

        def is_open(x, z, frame=frame):
            return tree.ray_cast(Vector((frame @ (x, -0.6, z, 1))[:3]), Vector(frame[:3, 1]), 0.75)[0] is None

        if size["marker"] == "window":
            assert any(is_open(x * size["width"], 0.42 * size["height"]) for x in np.arange(-0.4, 0.4, 0.05))
        elif size["type"] != "stairs":
            assert all(is_open(x, z) for x in (-0.25, 0, 0.25) for z in (0.05, 1.75))


@pytest.mark.parametrize("roof", ROOFS)
@pytest.mark.parametrize("name", ["plain", "suburban"])
def test_every_roof_is_sound_and_covers_an_l(name, roof):
    polygon = [[0, 0], [11, 0], [11, 6], [6, 6], [6, 12], [0, 12]]
    plan = {"rooms": [{"id": "hall", "type": "room", "polygon": polygon}]}
    model = Model(plan, Settings(style=name, roof=roof, style_sizes=False))
    assert_sound(model)
    sheets = model.parts["storey_0_roof"].shape.sheets
    slopes = area_vectors(
        [np.array(face) for surface, faces in sheets if surface in ("roof", "deck") for face in faces]
    )
    assert slopes[:, 2].clip(0).sum() > 102
    if name == "plain":
        pitches = {round(np.degrees(np.arccos(z)), 1) for z in slopes[:, 2] / np.linalg.norm(slopes, axis=1)}
        assert len(pitches) == (2 if roof in ("mansard", "gambrel") else 1)


@pytest.mark.parametrize("look", ["massing", "blockout"])
def test_the_other_looks_take_nothing_from_a_style(look):
    plain, styled = (Model(villa(), Settings(look=look, style=name)).parts for name in ("plain", "stone"))
    assert plain == styled


@pytest.mark.parametrize("name", SIX)
def test_nothing_reaches_over_a_party_wall(name):
    plan = one_room(party_walls=[[[0, 0], [0, 7]], [[9, 0], [9, 7]]])
    for seed in range(4):
        settings = Settings(style=name, style_seed=seed)
        points = np.concatenate(Model(plan, settings).all_faces())
        depth = style_of(settings).outer_wall - settings.inner_depth
        assert -depth - 0.015 < points[:, 0].min() < points[:, 0].max() < 9 + depth + 0.015


@pytest.mark.parametrize("name", ["plain", *SIX])
def test_steps_lead_from_the_ground_to_the_door_on_a_slope(name):
    settings = Settings(style=name, foundation=0.8)
    tree, ground = Model(one_room(), settings).tree(without=("leaf",)), ground_level(settings) - 0.8
    hits = [tree.ray_cast(Vector((3.5, -y, 1.0)), -UP)[0] for y in np.arange(0.013, 7, 0.05)]
    heights = [hit.z if hit else ground for hit in hits]
    assert (heights[0], heights[-1]) == pytest.approx((0, ground), abs=1e-4)
    assert np.abs(np.diff(heights)).max() < 0.17
    assert tree.ray_cast(Vector((-5, 3, ground + 0.01)), Vector((1, 0, 0)))[3] < 5


def test_a_style_takes_no_window_further_from_the_plans_than_a_door_may_go():
    plan = one_room(windows=[{"room": "hall", "segment": [[5.8, 0], [8.8, 0]]}])
    (window,) = Model(plan, Settings(style="industrial")).markers("window")
    assert 5.5 < window.location[0] - window.properties["width"] / 2 < 5.8


def test_thick_walls_leave_room_on_a_narrow_balcony():
    plan = one_room()
    plan["rooms"].append({"id": "deck", "type": "balcony", "polygon": rectangle(9, 0, 10.2, 3)})
    tree = Model(plan, Settings(style="stone")).tree()
    assert sum(tree.ray_cast(Vector((9.7, 1.5, 0.9)), Vector((way, 0, 0)))[3] for way in (1, -1)) > 0.85


def test_rooms_show_their_use_from_the_street():
    def model(room_type, name, width=1.0, **door):
        plan = one_room(room_type, width)
        plan["doors"][0] |= door
        return Model(plan, Settings(style=name))

    assert "shop_front" in surfaces_of(model("shop_floor", "brick")) - surfaces_of(model("room", "brick"))
    assert "sign" in surfaces_of(model("taproom", "timber")) - surfaces_of(model("room", "timber"))
    garage, locked = model("garage", "suburban", 2.5), model("garage", "suburban", 2.5, key="brass")
    assert [name for name in garage.parts if "leaf" in name] == ["door_outside_hall_leaf"]
    assert "swing" in locked.parts["door_outside_hall_leaf_2"].properties


@pytest.mark.parametrize("name", ["plain", *SIX])
def test_a_secret_door_has_only_its_walls_surfaces(name):
    plan = flat()
    door = next(door for door in plan["doors"] if set(door["between"]) == {"living", "bed"})
    door["secret"] = True
    parts = Model(plan, Settings(style=name)).parts
    (panel,) = (part for part in parts.values() if part.parent == "door_living_bed")
    walls = {surface for room in ("living", "bed") for surface, _ in parts[f"{room}_walls"].shape.sheets}
    assert {surface for surface, _ in panel.shape.sheets} <= walls


@pytest.mark.parametrize("name", SIX)
def test_ten_rooms_stay_under_twenty_thousand_triangles(name):
    plan = next(plan for plan in map(random_plan, range(50)) if len(plan["rooms"]) >= 10)
    faces = Model(plan, replace(Settings(), style=name)).all_faces()
    assert sum(len(face) - 2 for face in faces) < 20_000


# Materials


@pytest.mark.parametrize("name", [name for name, substance in SUBSTANCES.items() if substance.textured])
def test_maps_tile_without_a_seam(name):
    for pixels in (maps.colour_map(name, (0.6, 0.5, 0.4)), maps.normal_map(name), maps.roughness_map(name)):
        assert 0 <= pixels.min() <= pixels.max() <= 1
        for axis in (0, 1):
            steps = np.abs(pixels - np.roll(pixels, 1, axis))[..., :3].mean((1 - axis, 2))
            assert steps[0] <= 1.6 * steps[1:].max() + 1e-4


def facade_material(root):
    return objects_of(root)["storey_0_facade"].data.materials[0]


def test_the_style_is_live_and_leaves_the_designers_sizes_alone(root):
    plain = set(objects_of(root))
    configure(root, look="blockout")
    root.housediffusion_house.style = "timber"
    assert (settings_of(root).look, settings_of(root).roof) == ("finished", "gabled")
    first = facade_material(root)
    root.housediffusion_house.style_seed = 1
    assert facade_material(root) != first
    root.housediffusion_house.style = "plain"
    assert (set(objects_of(root)), settings_of(root).roof) == (plain, "hipped")
    configure(root, style="stone", roof="shed")
    assert (settings_of(root).roof, settings_of(root).outer_wall) == ("shed", 0.6)
    assert json.loads(style_file(settings_of(root)))["roof"] == "shed"


@pytest.mark.parametrize("name", ["stone", "suburban"])
def test_blender_finds_nothing_to_mend_in_a_styles_meshes(root, name):
    configure(root, style=name)
    assert [part for part, obj in objects_of(root).items() if obj.type == "MESH" and obj.data.validate()] == []


def test_a_material_is_replaced_in_one_house_or_in_all_and_comes_back(context, root):
    def house():
        made = new_root(context, "Other")
        configure(made, style="brick")
        show_plan(made, flat())
        return made

    def sash(of):
        frame = objects_of(of)["window_bed_frame"]
        return next(
            (role, slot.material)
            for role, slot in zip(record_of(frame).roles, frame.material_slots, strict=True)
            if "sash" in role
        )

    configure(root, style="brick")
    other, mine, ours = house(), bpy.data.materials.new("Mine"), bpy.data.materials.new("Ours")
    role, shared = sash(root)
    assert facade_material(root) == facade_material(other)
    replace_material(root, role, mine, everywhere=False)
    assert (sash(root)[1], sash(other)[1]) == (mine, shared)
    replace_material(other, role, ours, everywhere=True)
    configure(root, scale=1.2)
    assert [sash(each)[1] for each in (root, other, house())] == [mine, ours, ours]
    replace_material(root, role, None, everywhere=True)
    configure(other, scale=1.2)
    assert [sash(each)[1] for each in (root, other)] == [shared, shared]


def test_all_three_maps_arrive_in_gltf_and_fbx_at_one_density(context, root, tmp_path):
    configure(root, style="brick")
    name = facade_material(root).name
    for suffix in (".glb", ".fbx"):
        export_house(context, root, tmp_path / f"house{suffix}")
    data = (tmp_path / "house.glb").read_bytes()
    materials = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["materials"]
    assert not any(material.get("doubleSided") for material in materials)
    brick = next(material for material in materials if material["name"] == name)
    pbr = brick["pbrMetallicRoughness"]
    for texture in (pbr["baseColorTexture"], pbr["metallicRoughnessTexture"], brick["normalTexture"]):
        assert texture["extensions"]["KHR_texture_transform"]["scale"] == [1 / maps.TILE] * 2

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "house.fbx"))
    nodes = bpy.data.materials[name].node_tree.nodes
    assert all(nodes["Principled BSDF"].inputs[socket].is_linked for socket in ("Base Color", "Roughness", "Normal"))
    assert {tuple(node.image.size) for node in nodes if node.type == "TEX_IMAGE"} == {(maps.SIZE, maps.SIZE)}
