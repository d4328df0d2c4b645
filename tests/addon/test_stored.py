"""Houses that come from other files: saved by the released version, or linked."""

import json
from pathlib import Path

import bpy
import pytest

from housediffusion_blender.editor import locks
from housediffusion_blender.editor.document import as_document, fingerprint
from housediffusion_blender.scene.roots import active_root, plan_of
from housediffusion_blender.ui import operators
from housediffusion_blender.ui.fields import new_type
from housediffusion_blender.ui.operators import street_export, streets
from housediffusion_blender.ui.operators.base import HouseOperator, ReadingOperator
from tests.addon.driving import overlay_words, shapes, unmoved
from tests.addon.modelling import select, traced
from tests.house.sample_plans import rectangle

RELEASED = Path(__file__).parents[1] / "released"
DIAGRAM = json.loads((RELEASED / "editor-diagram.json").read_bytes())  # as the released version exports it
WRITING = [
    cls
    for cls in operators.CLASSES
    if issubclass(cls, HouseOperator) and not issubclass(cls, ReadingOperator) and "new_house" not in cls.bl_idname
    if cls.__module__ not in {streets.__name__, street_export.__name__}  # these work on the scene
]


@pytest.fixture
def released(ops):
    bpy.ops.wm.open_mainfile(filepath=str(RELEASED / "editor.blend"))
    return bpy.data.objects["House"]


@pytest.fixture(params=["link", "override"])
def linked(request, ops):
    with bpy.data.libraries.load(str(RELEASED / "editor.blend"), link=True) as (there, here):
        here.objects = there.objects
    root = next(obj for obj in here.objects if obj.name == "House")
    if request.param == "override":
        root = root.override_create()
    bpy.context.scene.collection.objects.link(root)
    return root


def test_a_released_file_opens_whole(released, exported):
    diagram, variants = released.housediffusion_diagram, released.housediffusion_variants
    assert exported() == DIAGRAM
    assert (diagram.storey, round(diagram.shift, 2), round(diagram.doors[0].heading, 2)) == (1, -15.54, -2.26)
    assert [(variant.seed, variant.rank, variant.favourite) for variant in variants.plans] == [
        (3, 1, True),
        (3, 2, False),
    ]
    assert json.loads(variants.shown.plan_json) == plan_of(released)
    assert variants.shown.asked == fingerprint(as_document(diagram)), "the plan is still up to date"
    assert locks.holding(released) == ["kitchen_1"]
    assert len(released.children_recursive) == 77
    assert new_type(bpy.context).name == "garage"
    assert {"Bedroom", "Seed 3 · no. 2"} <= set(overlay_words(released))


def test_work_goes_on_in_a_released_file(ops, released):
    before = shapes(released)
    ops.show_variant(index=0)
    assert locks.held_elsewhere(released) == ["kitchen_1"]
    released.housediffusion_variants.count = 1
    ops.reroll()
    assert "kitchen_1" in unmoved(before, shapes(released)) != set(before)


def test_on_a_linked_house_whatever_would_write_is_greyed_with_the_reason(ops, linked):
    select(traced([("", rectangle(0, 0, 9, 9))]))
    for cls in WRITING:
        name = cls.bl_idname.removeprefix("housediffusion.")
        with pytest.raises(RuntimeError, match=r"This house is (linked|a library override)|needs the pointer"):
            getattr(ops, name)()


def test_a_linked_house_can_be_looked_at_and_saved_as_files(linked, exported):
    assert exported() == DIAGRAM
    assert exported("plan") == plan_of(linked)
    assert "Bedroom" in overlay_words(linked)


def test_a_house_beside_a_linked_one_can_be_worked_on_and_each_can_be_chosen(ops, linked):
    ops.new_house()
    ops.use_template(template="studio")
    own = active_root(bpy.context)
    for root in (linked, own):
        ops.choose_house(root=root.name_full)
        assert active_root(bpy.context) == root
        assert ops.generate.poll() == (root == own)
