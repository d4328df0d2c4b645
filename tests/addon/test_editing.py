"""Editing a diagram, which needs no server."""

import itertools
import json

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housediffusion_blender.catalog.templates import TEMPLATES
from housediffusion_blender.client.steps import finish
from housediffusion_blender.editor import edits, ground, homes, naming
from housediffusion_blender.editor.arrange import arrange
from housediffusion_blender.editor.connection import SERVER
from housediffusion_blender.editor.document import as_document, fingerprint
from housediffusion_blender.editor.properties import FORMAT
from housediffusion_blender.scene.roots import active_root
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.reading import parse

QUICK = settings(max_examples=40, derandomize=True, deadline=None)


def accepted(document):
    return checked(parse(Diagram, json.dumps(document).encode()))


def least_gap(diagram):
    centres, radii = edits.circles(edits.rooms_on_show(diagram))
    pairs = itertools.combinations(range(len(radii)), 2)
    return min(np.linalg.norm(centres[a] - centres[b]) - radii[a] - radii[b] for a, b in pairs)


def crossings(document, points):
    at = {room["id"]: complex(*point) for room, point in zip(document["rooms"], points, strict=True)}
    pairs = [door["between"] if isinstance(door, dict) else door for door in document["doors"]]
    ground_floor = {room["id"] for room in document["rooms"] if not room.get("storey")}
    lines = [(at[a], at[b]) for a, b in pairs if {a, b} <= ground_floor]

    def parts(line, ends):
        return np.prod([((end - line[0]) / (line[1] - line[0])).imag for end in ends]) < -1e-9

    return sum(parts(one, other) and parts(other, one) for one, other in itertools.combinations(lines, 2))


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_is_valid_and_lies_untangled(ops, exported, name):
    ops.use_template(template=name)
    document = exported()
    assert accepted(document).doors == accepted(TEMPLATES[name]).doors
    assert least_gap(bpy.data.objects["House"].housediffusion_diagram) > 0.3
    assert crossings(document, [room["at"] for room in document["rooms"]]) == 0
    assert not SERVER.running


@QUICK
@given(st.integers(0, 5), st.integers(1, 3), st.sets(st.sampled_from(list(homes.EXTRAS))))
def test_every_description_gives_a_valid_diagram_of_what_was_asked(bedrooms, bathrooms, extras):
    types = [room.type for room in accepted(homes.diagram_for(bedrooms, bathrooms, extras)).rooms]
    assert (types.count("bedroom"), types.count("bathroom")) == (bedrooms, bathrooms)
    assert extras - {"open_kitchen", "back_door"} <= set(types)
    assert len(types) <= 18


@QUICK
@given(st.integers(1, 9), st.sets(st.tuples(st.integers(-1, 8), st.integers(0, 8))), st.sets(st.integers(0, 8)))
def test_any_graph_is_laid_out_around_its_given_positions(count, pairs, placed):
    rooms = [{"id": str(n), "type": "study", **({"at": [n * 0.125, 1]} if n in placed else {})} for n in range(count)]
    doors = [["outside" if a < 0 else str(a), str(b)] for a, b in sorted(pairs)]
    arrangement = finish(arrange({"rooms": rooms, "doors": doors}))
    assert np.isfinite([*np.ravel(arrangement.points), *arrangement.headings.values()]).all()
    assert all(
        list(point) == room.get("at", list(point)) for room, point in zip(rooms, arrangement.points, strict=True)
    )


def test_a_ring_of_rooms_is_laid_out_without_crossings():
    rooms = [{"id": str(n), "type": "room"} for n in range(9)]
    document = {"rooms": rooms, "doors": [[str(4 * n % 9), str(4 * (n + 1) % 9)] for n in range(9)]}
    assert crossings(document, finish(arrange(document)).points) == 0


def test_a_diagram_can_be_made_from_the_panel_alone(ops, exported):
    ops.add_room(type="living_room")
    ops.add_door(to="outside")
    for room_type in ("bedroom", "bedroom", "bathroom"):
        ops.add_room(type=room_type)
        ops.add_door(to="living_room_1")
    ops.add_door(to="living_room_1")
    assert len(accepted(exported()).doors) == 4
    assert least_gap(bpy.data.objects["House"].housediffusion_diagram) > 1
    assert not any("area" in room for room in exported()["rooms"])
    with pytest.raises(RuntimeError, match="no other room with the id attic"):
        ops.add_door(to="attic")


def test_a_removed_room_takes_its_doors(ops, diagram, exported):
    diagram.room_index = diagram.rooms.find("entrance_1")
    ops.remove_room()
    assert exported()["doors"] == [{"between": ["living_room_1", "kitchen_1"], "kind": "open"}]


def test_a_copy_keeps_its_details_and_the_doors_among_the_copies(ops, diagram, exported):
    kitchen = diagram.rooms["kitchen_1"]
    kitchen.label, kitchen.tags_text, kitchen.area, kitchen.pinned = "Galley", " hot,, wet ", 7.1, True
    edits.select(diagram, [diagram.rooms["living_room_1"], kitchen])
    ops.duplicate_room()
    copy = exported()["rooms"][-1]
    del copy["at"]
    assert copy == {"id": "kitchen_2", "type": "kitchen", "label": "Galley", "tags": ["hot", "wet"], "area": 7.1}
    assert exported()["doors"][4:] == [{"between": ["living_room_2", "kitchen_2"], "kind": "open"}]


def test_an_automatic_id_follows_the_type_and_a_chosen_one_stays(diagram, exported):
    diagram.rooms["kitchen_1"].type_choice = "bathroom"
    assert exported()["doors"][2]["between"] == ["living_room_1", "bathroom_2"]
    chosen = edits.add_room(diagram, "room")
    chosen.name = "den"
    chosen.type_choice = "study"
    assert exported()["rooms"][-1]["id"] == "den"


def test_the_tag_buttons_and_the_tag_field_agree(diagram):
    door = diagram.doors[0]
    door.tags_text = "oak, locked"
    assert door.locked
    door.locked, door.one_way = False, True
    assert door.tags == ["oak"]


def test_massing_and_a_least_width_are_left_out_until_they_are_chosen(diagram, exported):
    kitchen = diagram.rooms["kitchen_1"]
    assert (diagram.massing_choice, "massing" in exported()) == ("wings", False)
    diagram.massing_choice = "box"
    kitchen.use_min_width = True
    assert kitchen.min_width == pytest.approx(kitchen.room_type.min_width)
    kitchen.min_width_field = 2.6
    assert (accepted(exported()).massing, accepted(exported()).rooms[2].min_width) == ("box", 2.6)
    kitchen.use_min_width = False
    assert "min_width" not in exported()["rooms"][2]


def test_titles_stand_in_for_ids():
    titles = naming.titles([("bedroom_1", "bedroom", ""), ("bedroom_12", "bedroom", ""), ("a.*", "study", r"\1 <b>")])
    message = "It isn't possible: 'bedroom_12', 'a.*' and 'bedroom_1'."
    assert naming.reworded(message, titles) == r"It isn't possible: 'Bedroom 12', '\1 <b>' and 'Bedroom 1'."


def test_moving_a_bubble_changes_the_request_only_if_it_binds(diagram):
    def moved():
        before = fingerprint(as_document(diagram))
        diagram.rooms[0].at[0] += 1
        return fingerprint(as_document(diagram)) != before

    assert not moved()
    diagram.rooms[0].pinned = True
    assert moved()


def test_tidying_leaves_pinned_rooms(ops, diagram):
    for room in diagram.rooms:
        room.at = (3, 3)
    diagram.rooms[1].pinned = True
    ops.arrange()
    assert diagram.rooms[1].at[:] == (3, 3)
    assert least_gap(diagram) > 0.3


def test_each_house_has_its_own_diagram_and_ground(ops, root, exported):
    ops.new_house()
    ops.use_template(template="cottage")
    other = active_root(bpy.context)
    assert ground.world_corners(other)[:, 1].min() > ground.world_corners(root)[:, 1].max()
    assert exported()["name"] == "Cottage"
    ops.choose_house(root=root.name)
    assert exported()["name"] == "Studio"


def test_greyed_buttons_say_why(ops):
    with pytest.raises(RuntimeError, match="Add a room first"):
        ops.generate()
    with pytest.raises(RuntimeError, match="Generate a floorplan first"):
        ops.export_plan(filepath="plan.json")
    ops.add_room(type="room")
    bpy.data.objects["House"].housediffusion_diagram.format = FORMAT + 1
    with pytest.raises(RuntimeError, match="newer HouseDiffusion"):
        ops.add_room(type="room")


def test_an_export_that_cannot_be_written_names_the_path(ops, root, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(RuntimeError, match=r"flat\.json cannot be written"):
        ops.export_diagram(filepath=str(tmp_path / "file" / "flat.json"))


def test_a_full_disk_leaves_the_old_export_whole(ops, root, exported, tmp_path):
    resource = pytest.importorskip("resource")
    old, limit = exported(), resource.getrlimit(resource.RLIMIT_FSIZE)
    ops.use_template(template="manor")
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limit[1]))
    try:
        with pytest.raises(RuntimeError, match="cannot be written"):
            exported()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert [json.loads(path.read_text(encoding="utf-8")) for path in tmp_path.iterdir()] == [old]
