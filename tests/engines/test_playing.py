"""Projects, played in real Godot by a script that works the shipped player's controls."""

import json
import math
import shutil
from pathlib import Path

import bpy
import pytest

from housediffusion_blender.export.markers import SCHEMA
from housediffusion_blender.export.options import ExportOptions
from housediffusion_blender.export.street import export_street
from housediffusion_blender.scene.roots import new_root, show_plan
from housediffusion_blender.scene.settings import configure
from tests.engines.conftest import housediffusion
from tests.engines.programs import needs_godot, needs_node, play_in_godot, run_node
from tests.house.conftest import context  # noqa: F401
from tests.house.gltf import gltf_nodes
from tests.house.locked_plans import locked_villa
from tests.house.sample_plans import flat, rectangle

KEY = '[b]"); OS.crash("x") # \\n $name {0} %s <é>\''
LABEL = '"] [node name="x" type="Node" parent="."] </script>'


def build(plan, folder, *options):
    (folder / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
    housediffusion("build", folder / "plan.json", "--out", folder / "game/project.godot", "--no-play", *options)
    return folder / "game"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Furnished and at true scale, with names that would be code if they were not kept as text."""
    plan = json.loads(json.dumps(locked_villa(KEY)).replace('"wing"', json.dumps('wing "-col";')))
    for room in plan["rooms"]:
        room["label"] = LABEL
    return build(plan, tmp_path_factory.mktemp("level é"), "--furnish", "--style", "brick")


@needs_godot
def test_the_player_is_stopped_by_a_locked_door_fetches_its_key_and_reaches_every_room(project):
    game = play_in_godot(project)
    assert game.stuck == []
    door = ["living", 'wing "-col";']
    story = [["refused", *door], ["took", KEY], ["opened", *door], ["entered", f"house/{door[1]}"]]
    assert [event for event in game.events if event in story][:4] == story
    assert len({room for (room,) in game.of("entered")}) == len(locked_villa()["rooms"])
    assert ["stairs_cellar", "cellar"] in game.of("opened")  # the secret one
    assert {LABEL, f"Key: {KEY}"} < set(game.texts)
    assert game.lamps >= len(locked_villa()["rooms"]) - 1


def test_names_are_written_nowhere_but_in_the_markers(project):
    texts = [path for path in project.rglob("*") if path.suffix in {".gd", ".tscn", ".godot", ".import"}]
    assert not [path for path in texts if path.is_file() and "OS.crash" in path.read_text(encoding="utf-8")]
    nodes = gltf_nodes(project / "houses/house/house.glb")
    assert all(name.removesuffix("-col").removesuffix("-colonly").isidentifier() for name in nodes)


@needs_node
def test_the_markers_meet_their_schema_which_knows_all_of_their_properties(project):
    house, known = project / "houses/house/house.glb", json.loads(SCHEMA.read_bytes())["$defs"]
    assert run_node("check_markers.js", SCHEMA, house) == []
    markers = [node["extras"] for node in gltf_nodes(house).values() if "marker" in node.get("extras", {})]
    assert {marker["marker"] for marker in markers} >= {"house", "room", "door", "key", "prop", "light"}
    for marker in markers:
        assert marker.keys() <= {"marker", *known[marker["marker"]]["properties"]}


@needs_godot
def test_a_one_way_door_opens_from_one_side_in_a_blockout_for_a_large_player(tmp_path):
    plan = flat()
    plan["doors"][1] |= {"between": ["bed", "living"], "one_way": True}
    plan["doors"].append({"between": ["kitchen", "bed"], "segment": [[5, 2], [5.9, 2]], "one_way": True})
    game = play_in_godot(build(plan, tmp_path, "--preset", "godot"))
    assert game.stuck == []
    assert game.of("refused")[0] == ["bed", "living"]
    assert ["kitchen", "bed"] in game.of("opened")
    assert ["house/bed"] in game.of("entered")
    assert game.lamps == 3


@needs_godot
def test_the_scripts_work_on_a_house_that_is_dropped_into_another_project(project, house_file, tmp_path):
    shutil.copytree(project / "addons", tmp_path / "addons")
    shutil.copy(house_file("flat", "real", "finished", "--engine", "godot"), tmp_path / "mine.glb")
    (tmp_path / "project.godot").write_text('config_version=5\n[application]\nrun/main_scene="res://level.tscn"\n')
    shutil.copy(Path(__file__).with_name("own_level.tscn"), tmp_path / "level.tscn")
    game = play_in_godot(tmp_path)
    assert (game.stuck, len({room for (room,) in game.of("entered")})) == ([], 4)


@needs_godot
def test_a_street_on_a_slope_is_walked_in_at_each_front_door(context, tmp_path):  # noqa: F811
    bpy.ops.mesh.primitive_grid_add(size=80, location=(0, 0, -0.2), rotation=(0, -math.atan(0.02), 0))
    ground, roots = context.active_object, []
    for number, turn in enumerate((0, 2, 4)):
        roots.append(new_root(context, f'No. "{number}"'))
        configure(roots[-1], look="blockout")
        show_plan(roots[-1], flat())
        roots[-1].location, roots[-1].rotation_euler.z = (18 * number - 18, 0, 0.36 * number - 0.4), turn
    roots[-1]["no_interior"] = True
    list(export_street(context, roots, tmp_path / "project.godot", ground, ExportOptions(distance_version=True)))
    game = play_in_godot(tmp_path)
    assert game.stuck == []
    rooms = {f"no_{number}/{room['id']}" for number in (0, 1) for room in flat()["rooms"]}
    assert {room for (room,) in game.of("entered")} == rooms


@needs_godot
def test_a_flat_above_a_shop_is_reached_round_the_outside(tmp_path):
    names, outline = ("shop", "flat"), rectangle(0, 0, 8, 6)
    plan = {
        "version": 1,
        "rooms": [{"id": room, "type": "room", "storey": n, "polygon": outline} for n, room in enumerate(names)],
        "doors": [
            {"between": ["outside", room], "segment": [[2, y], [3, y]]} for room, y in (("shop", 0), ("flat", 6))
        ],
    }
    game = play_in_godot(build(plan, tmp_path, "--look", "blockout"))
    assert (game.stuck, game.of("entered")[-1]) == ([], ["house/flat"])
