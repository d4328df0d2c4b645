"""Parts that share a model's mesh, in Blender and in exports; and lamps."""

import bpy
import pytest

from housediffusion_blender.export.writing import export_house
from housediffusion_blender.house import assemble
from housediffusion_blender.house.elements.element import Element
from housediffusion_blender.house.geometry.shape import Shape, rectangle
from housediffusion_blender.house.parts import Light, Model
from housediffusion_blender.scene.roots import new_root, rebuild, show_plan
from housediffusion_blender.scene.settings import configure
from tests.house.gltf import gltf_nodes
from tests.house.inspection import objects_of
from tests.house.sample_plans import flat


class Posts(Element):
    looks = ("finished",)

    def in_room(self, room, parent):
        shape = Shape()
        shape.box(rectangle(-0.1 - 0.1j, 0.1 + 0.1j), 0.0, self.settings.door_height, "trim")
        yield parent.instance("post", Model("post", shape), parent.origin, turn=len(room.id))
        yield parent.marker(f"{parent.stem}_lamp", parent.origin, light=Light((1, 1, 1), self.settings.door_height, 0))


@pytest.fixture(autouse=True)
def with_posts(monkeypatch):
    monkeypatch.setattr(assemble, "ELEMENTS", (*assemble.ELEMENTS, Posts))


def post_meshes():
    return [mesh for mesh in bpy.data.meshes if mesh.name.startswith("post")]


def test_instances_share_one_mesh_between_houses_and_leave_none_behind(context, root):
    other = new_root(context, "Other")
    show_plan(other, flat())
    assert [mesh.users for mesh in post_meshes()] == [2 * len(flat()["rooms"])]
    configure(other, door_height=2.3)
    assert objects_of(root)["bed_post"].data != objects_of(other)["bed_post"].data
    configure(root, door_height=2.3)
    assert len(post_meshes()) == 1
    for house in (root, other):
        configure(house, look="blockout")
    assert not post_meshes()


def test_an_export_holds_the_mesh_once(context, root, tmp_path):
    export_house(context, root, tmp_path / "house.glb")
    posts = [node for name, node in gltf_nodes(tmp_path / "house.glb").items() if name.endswith("_post")]
    assert len(posts) == len(flat()["rooms"])
    assert len({node["mesh"] for node in posts}) == 1


def test_an_edit_to_a_shared_mesh_is_kept_and_a_new_house_is_built_without_it(context, root):
    edited = objects_of(root)["bed_post"].data
    edited.vertices[0].co.z += 0.5
    rebuild(root)
    other = new_root(context, "Other")
    show_plan(other, flat())
    assert objects_of(root)["living_post"].data == edited != objects_of(other)["living_post"].data
    configure(root, door_height=2.3)
    assert objects_of(root)["bed_post"].data != edited
    configure(root, door_height=2.1)
    assert objects_of(root)["bed_post"].data == objects_of(root)["living_post"].data == edited


def test_a_lamp_follows_the_settings_until_the_designer_sets_it(root):
    objects = objects_of(root)
    objects["bed_lamp"].data.energy = 77
    configure(root, door_height=2.3)
    assert objects["living_lamp"].data.energy == pytest.approx(2.3)
    assert objects["bed_lamp"].data.energy == 77
