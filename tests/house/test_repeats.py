"""Repeated storeys are built once."""

from collections import Counter

import bpy
import pytest

from housediffusion_blender.catalog.settings import Settings
from housediffusion_blender.catalog.styles import styled
from housediffusion_blender.house.assemble import house_parts
from housediffusion_blender.house.elements.element import Element
from housediffusion_blender.plan.reading import read_plan
from housediffusion_blender.scene.roots import new_root, show_plan
from tests.house.inspection import extent, objects_of
from tests.house.tall_plans import block, with_fire_escape


def described(part):
    return {**vars(part), "model": None}


@pytest.mark.parametrize("settings", [Settings(look="blockout"), styled(Settings(style="brick", furnish=True))])
def test_copies_are_what_each_storey_would_have_been_built_as(settings, monkeypatch):
    document = with_fire_escape(7)
    next(door for door in document["doors"] if door["between"] == ["stairs_4", "east_4"])["secret"] = True
    plan = read_plan(document)
    copied = house_parts(plan, settings)
    monkeypatch.setattr(Element, "repeats", False)
    assert list(map(described, copied)) == list(map(described, house_parts(plan, settings)))


def test_more_like_storeys_need_no_more_shapes():
    def shapes(storeys):
        return len({id(part.shape) for part in house_parts(read_plan(block(storeys)), Settings())})

    assert shapes(30) == shapes(5)


def test_like_storeys_share_their_meshes(root):
    root = new_root(bpy.context, "Block")
    show_plan(root, block(6))
    objects = objects_of(root)
    assert Counter(objects[f"west_{storey}_walls"].data for storey in range(1, 6)).most_common(1)[0][1] == 5
    assert extent(objects["west_4_walls"])[0, 2] == pytest.approx(4 * 2.8)
    assert objects["storey_4"]["repeats"] == 1


def test_a_room_of_its_own_height_is_no_instance_of_the_others():
    document = block(6)
    next(room for room in document["rooms"] if room["id"] == "east_3")["ceiling_height"] = 2.2
    parts = {part.name: part for part in house_parts(read_plan(document), Settings())}
    assert [parts[f"east_{storey}_ceiling"].shape.sheets[0][1][0][0][2] for storey in (2, 3, 4)] == pytest.approx(
        [2.6, 2.2, 2.6]
    )
