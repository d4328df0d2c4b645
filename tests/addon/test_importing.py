"""Plans from files and from traced meshes, with a real server."""

import json

import bpy
import numpy as np
import pytest
import shapely

from housediffusion_blender.editor import locks
from housediffusion_blender.editor.document import as_document, fingerprint
from housediffusion_blender.scene.roots import active_root, new_root, plan_of, show_plan
from tests.addon.driving import first_that_slides, overlay_words, shapes, tick_until, unmoved
from tests.addon.modelling import select, traced
from tests.house.sample_plans import flat, rectangle, villa

TRACED_FLAT = [
    ("Hallway", rectangle(0, 0, 2, 7)),
    ("Living Room", rectangle(2, 0, 7, 4)),
    ("bedroom.001", rectangle(2, 4, 7, 7)),
    ("Toilet", rectangle(-2, 0, 0, 1.5)),
    ("Material", rectangle(-3, 1.5, 0, 7)),
]


@pytest.fixture
def import_plan(ops, tmp_path):
    def bring_in(plan, encoding="utf-8"):
        path = tmp_path / "plan.json"
        path.write_text(plan if isinstance(plan, str) else json.dumps(plan), encoding=encoding)
        ops.import_plan(filepath=str(path))
        return active_root(bpy.context)

    return bring_in


def shapes_in(plan):
    return {room["id"]: shapely.Polygon(room["polygon"]) for room in plan["rooms"]}


def doors_of(root):
    return {frozenset(door.between) for door in root.housediffusion_diagram.doors}


def test_a_plan_without_a_diagram_can_be_dragged_locked_and_rolled_again(ops, import_plan):
    root = import_plan(flat(), encoding="utf-16")
    diagram, variants = root.housediffusion_diagram, root.housediffusion_variants
    drawn = shapes_in(flat())
    assert unmoved(drawn, shapes(root)) == set(drawn) == set(diagram.rooms.keys())
    assert doors_of(root) == {frozenset(door["between"]) for door in flat()["doors"]}
    assert diagram.rooms["bed"].at[1] > diagram.rooms["kitchen"].at[1]
    assert {"Imported", "Guest room"} <= set(overlay_words(root))
    assert variants.shown.asked == fingerprint(as_document(diagram))

    first_that_slides(root, "wall").confirm()
    tick_until()
    dragged = shapes(root)
    assert unmoved(drawn, dragged) != set(drawn)

    locks.toggle(root, ["living"])
    variants.count = 1
    ops.reroll()
    assert "living" in unmoved(dragged, shapes(root)) != set(dragged)
    assert [variant.origin for variant in variants.plans] == ["imported", "edited", ""]


def test_a_plan_brings_back_the_diagram_that_it_was_drawn_for(ops, root, diagram, variants, exported, import_plan):
    ops.add_type(label="Galley", base="kitchen", area=7)
    diagram.rooms["kitchen_1"].type_choice = "galley"
    diagram.rooms["living_room_1"].area = 24
    variants.count = 1
    ops.generate()
    sketch, plan = exported(), exported("plan")
    ops.new_house()
    assert import_plan(plan) != root
    assert (exported(), exported("plan")) == (sketch, plan)


def test_a_plan_that_was_changed_by_hand_gets_a_diagram_of_its_own_rooms(import_plan):
    stale = {"rooms": [{"id": "living", "type": "living_room", "area": 90}]}
    diagram = import_plan({**flat(), "diagram": stale}).housediffusion_diagram
    assert [(room.name, room.area) for room in diagram.rooms] == [(room["id"], 0) for room in flat()["rooms"]]


def test_a_base_is_enough_for_a_type_whose_definition_is_lost(import_plan, exported):
    plan = flat()
    plan["rooms"][2] |= {"type": "captains_cabin", "base": "bedroom"}
    import_plan(plan)
    assert exported()["types"] == {"captains_cabin": {"base": "bedroom"}}


def test_own_types_outlive_an_import_and_do_not_change_its_rooms(ops, root, import_plan, exported):
    ops.add_type(label="Brig")
    ops.add_type(label="Cell", area=90)
    plan = flat()
    plan["rooms"][2]["type"] = "cell"
    import_plan(plan)
    assert list(exported()["types"]) == ["brig"]


def test_a_plan_of_several_storeys_opens_on_the_ground(import_plan):
    root = import_plan(villa())
    assert {room.storey for room in root.housediffusion_diagram.rooms} == {-1, 0, 1}
    assert (root.housediffusion_diagram.storey, root.housediffusion_house.top_storey) == (0, 0)


def test_a_wall_of_a_house_with_no_diagram_can_be_dragged(ops):
    root = new_root(bpy.context, "House")
    show_plan(root, flat())
    first_that_slides(root, "wall").confirm()
    tick_until()
    assert root.housediffusion_variants.shown.origin == "edited"
    assert "Edited by hand" in overlay_words(root)


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (json.dumps(flat())[:80], "cut short"),
        ({"rooms": [{"id": "a", "type": "study"}]}, "polygon"),
        ({**flat(), "source": {"raw": True}}, "unrepaired sample"),
        ({**flat(), "windows": [{"room": "bed", "segment": [[20, 0], [21, 0]]}]}, "not on their wall"),
    ],
    ids=["cut", "diagram", "raw", "stray window"],
)
def test_a_bad_plan_is_refused_and_the_house_stays(root, exported, import_plan, plan, cause):
    before = exported()
    with pytest.raises(RuntimeError, match=rf"plan\.json: .*{cause}"):
        import_plan(plan)
    assert (exported(), plan_of(root)) == (before, None)


def test_faces_become_rooms_of_the_types_that_their_materials_name(ops):
    select(traced(TRACED_FLAT)).location = (30, 5, 2)
    ops.rooms_from_faces()
    root = active_root(bpy.context)
    names = ["hallway_1", "living_room_1", "bedroom_1", "wc_1", "room_1"]
    moved = [shapely.Polygon([(x + 30, y + 5) for x, y in face]) for _, face in TRACED_FLAT]
    faces = dict(zip(names, moved, strict=True))
    assert unmoved(faces, shapes(root)) == set(names)
    assert doors_of(root) == {frozenset(("hallway_1", other)) for other in ["outside", *names[1:]]}
    assert root.location.z == 2
    assert plan_of(root)["windows"]
    assert root.housediffusion_variants.shown.favourite

    locks.toggle(root, ["bedroom_1"])
    root.housediffusion_variants.count = 1
    ops.reroll()
    assert unmoved(faces, shapes(root)) >= set(names) - {"bedroom_1"}
    assert plan_of(root)["source"]["method"] == "model"


def test_a_traced_room_can_be_given_another_type(ops):
    select(traced(TRACED_FLAT))
    ops.rooms_from_faces()
    root = active_root(bpy.context)
    before = shapes(root)["room_1"]
    root.housediffusion_diagram.rooms["room_1"].type_choice = "kitchen"
    assert locks.held_elsewhere(root) == []
    root.housediffusion_variants.count = 1
    ops.generate()
    assert shapes(root)["kitchen_1"].equals(before)


@pytest.mark.parametrize(("seed", "turn"), [(0, 0), (1, 0), (2, 0.6), (3, -2)])
def test_faces_that_were_traced_by_hand_share_their_walls(ops, seed, turn):
    chance = np.random.default_rng(seed)
    cut_corner = ("Study", [(7, 0), (9, 0), (11, 2), (11, 7), (7, 7)])
    rooms = [(name, face + chance.uniform(-0.02, 0.02, np.shape(face))) for name, face in [*TRACED_FLAT, cut_corner]]
    select(traced(rooms)).rotation_euler.z = turn
    ops.rooms_from_faces()
    made = shapes(active_root(bpy.context))
    whole = shapely.union_all([shape.buffer(1e-4, join_style="mitre") for shape in made.values()])
    assert (whole.geom_type, len(whole.interiors)) == ("Polygon", 0)
    assert whole.area == pytest.approx(sum(shape.area for shape in made.values()), abs=0.01)
    assert made["hallway_1"].area == pytest.approx(made["hallway_1"].oriented_envelope.area, abs=0.005), "it is square"
    assert made["study_1"].area == pytest.approx(26, abs=0.3)


def test_faces_at_two_heights_become_two_storeys_that_their_stairs_join(ops):
    storey = [("Stairs", rectangle(0, 0, 2.4, 5)), ("Corridor", rectangle(0, 5, 7, 7)), ("", rectangle(2.4, 0, 7, 5))]
    select(traced([(name, [(x, y, z) for x, y in face]) for z in (0, 3) for name, face in storey]))
    ops.rooms_from_faces()
    plan = plan_of(active_root(bpy.context))
    assert [room["storey"] for room in plan["rooms"]] == [0, 0, 0, 1, 1, 1]
    assert [door["between"] for door in plan["doors"] if door["kind"] == "stairs"] == [["stairs_1", "stairs_2"]]


def test_a_face_that_touches_no_other_is_named_and_the_rooms_stay_to_be_fixed(ops):
    select(traced([*TRACED_FLAT, ("Garage", rectangle(20, 0, 24, 6))]))
    with pytest.raises(RuntimeError, match="No wall joins 'Garage' to the other"):
        ops.rooms_from_faces()
    assert len(active_root(bpy.context).housediffusion_diagram.rooms) == 6


def test_a_mesh_with_no_level_face_changes_nothing(ops, root, exported):
    before = exported()
    select(traced([("Wall", [(0, 0, 0), (4, 0, 0), (4, 0, 3)])]))
    with pytest.raises(RuntimeError, match="Plot has no level faces"):
        ops.rooms_from_faces()
    assert exported() == before
