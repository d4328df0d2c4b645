"""The add-on with a real server."""

import itertools
import json
import re

import bpy
import pytest

from housediffusion_blender.client.steps import finish
from housediffusion_blender.editor import ground, playback, tasks
from housediffusion_blender.editor.checks import CHECKS
from housediffusion_blender.editor.connection import SERVER
from housediffusion_blender.editor.document import as_document
from housediffusion_blender.editor.summaries import summary_of
from housediffusion_blender.scene.records import is_root
from housediffusion_blender.scene.roots import active_root, plan_of
from model_server.cli.benchmark.editor import large_diagram, measure
from tests.addon.driving import overlay_words, start_generating, tick_until

EVERY_KEY = {
    "version": 1,
    "name": "Ünïcode <flat>" * 12,
    "follow_sketch": True,
    "angled_walls": True,
    "massing": "rambling",
    "rooms": [
        {"id": "居間", "type": "living_room", "area": 20.1, "corners": 6, "at": [1.25, -2.3], "pinned": True},
        {"id": "<b>", "type": "room", "at": [6, 1], "polygon": [[4, 0], [7.123456789, 0], [7, 2], [4, 2]]},
        {"id": "c", "type": "study", "at": [0, 7], "label": "Den", "tags": ["a, b", "boss"], "windows": False},
        {"id": "d", "type": "stairs", "at": [9, 9], "storey": -1, "min_width": 2.1, "ceiling_height": 3.3},
    ],
    "doors": [
        ["outside", "居間"],
        {"between": ["居間", "<b>"], "kind": "open", "width": 1.6},
        {"between": ["c", "居間"], "tags": ["one-way"]},
        ["c", "居間"],
        {"between": ["c", "d"], "kind": "stairs"},
    ],
    "footprint": [[-5, -5], [10, -5], [10, 10], [-5, 10]],
}
TWO = {"rooms": [{"id": "a", "type": "kitchen"}, {"id": "b", "type": "study"}], "doors": [["a", "b"]]}
KNOT = {
    "rooms": [{"id": name, "type": "room"} for name in "abcde"],
    "doors": [[a, b] for a in "abcde" for b in "abcde" if a < b],
}


def test_import_then_export_keeps_every_key(ops, exported, tmp_path):
    path = tmp_path / "every key.json"
    path.write_text(json.dumps(EVERY_KEY), encoding="utf-16")
    ops.import_diagram(filepath=str(path), even_with_problems=True)
    assert exported() == EVERY_KEY


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps({**TWO, "doors": []}), "'b' cannot be reached"),
        (json.dumps(KNOT), "'a', 'b', 'c', 'd' and 'e'"),
        (json.dumps(TWO).replace("kitchen", "kichen"), "Did you mean 'kitchen'"),
        (json.dumps(TWO)[:30], "cut short"),
        (" " * (2 << 20), "limit"),
        (" " * (5 << 20), "too large"),
        (None, "No such file"),
    ],
    ids=["disconnected", "non-planar", "misspelt", "cut", "large", "huge", "missing"],
)
def test_a_bad_file_is_refused_and_the_diagram_stays(ops, root, exported, tmp_path, content, cause):
    path, before = tmp_path / "bad.json", exported()
    if content is not None:
        path.write_text(content)
    with pytest.raises(RuntimeError, match=rf"bad\.json: .*{cause}"):
        ops.import_diagram(filepath=str(path))
    assert exported() == before


def test_a_script_goes_from_a_file_to_a_house(ops, exported, tmp_path):
    rooms = [{"id": "a", "type": "Living Room", "label": "Lair", "tags": ["boss"]}, {"id": "b", "type": "bedroom"}]
    doors = [["outside", "a"], {"between": ["a", "b"], "tags": ["locked"]}]
    (tmp_path / "lair.json").write_text(json.dumps({"rooms": rooms, "doors": doors}), encoding="utf-8-sig")
    ops.import_diagram(filepath=str(tmp_path / "lair.json"))
    ops.generate()
    plan = exported("plan")
    assert (plan["rooms"][0]["label"], plan["doors"][1]["tags"]) == ("Lair", ["locked"])
    root = active_root(bpy.context)
    on_objects = [tag for part in root.children_recursive for tag in part.get("tags", [])]
    assert "boss" in on_objects
    assert "locked" in on_objects
    assert (
        ground.bubble_corners(root)[:, 0].max() + root.housediffusion_diagram.shift
        < ground.plan_corners(root).min(0)[0]
    )


def test_variants_swap_and_favourites_stay(ops, root, variants, exported):
    ops.generate()
    first, second = (json.loads(variant.plan_json) for variant in variants.plans)
    assert exported("plan") == first != second
    assert f"{first['report']['area']:.0f} m²" in overlay_words(root)
    mine = bpy.data.objects.new("Sofa", None)
    mine.parent = root
    bpy.context.scene.collection.objects.link(mine)

    ops.toggle_favourite(index=0)
    variants.choice = 1
    ops.more_variants()
    assert [variant.seed for variant in variants.plans] == [0, 0, 1, 1]
    assert exported("plan") == second
    ops.generate()
    assert [(variant.seed, variant.favourite) for variant in variants.plans] == [(0, True), (1, False), (1, False)]

    ops.reuse_seed(index=0)
    ops.generate()
    assert [json.loads(variant.plan_json) for variant in variants.plans] == [first, second]
    assert bpy.data.objects["Sofa"].parent == root


def test_a_raw_sample_is_drawn_and_not_built(ops, root, variants, exported):
    bpy.context.scene.housediffusion_options.raw = True
    ops.generate()
    assert exported("plan")["source"]["raw"]
    assert plan_of(root) is None
    assert f"{len(exported('plan')['connections']['missing'])} missing" in overlay_words(root)


def test_watching_plays_the_trace_and_then_builds(root, monkeypatch):
    monkeypatch.setattr(playback, "SECONDS", 0.1)
    start_generating(root, count=1, trace=True)
    tick_until(lambda: playback.playback_of(root))
    assert plan_of(root) is None
    assert "More" not in overlay_words(root)
    tick_until()
    assert not playback.playback_of(root)
    assert "trace" not in plan_of(root)["source"]
    assert len(json.loads(root.housediffusion_variants.shown.trace_json)) > 2


def test_editing_asks_the_server_and_greys_the_button(ops, root, diagram):
    ops.add_room(type="study")
    assert CHECKS.verdict(root, as_document(diagram)).problems == []
    tick_until()
    assert CHECKS.verdict(root, as_document(diagram)).problems[0]["rooms"] == ["study_1"]
    with pytest.raises(RuntimeError, match="'Study' cannot be reached"):
        ops.generate()
    ops.add_door(to="entrance_1")
    assert ops.generate.poll()


def test_a_batch_makes_a_street_or_files(ops, root, tmp_path):
    ops.batch(count=2)
    street = [other for other in bpy.data.objects if is_root(other) and other != root]
    assert [len(other.housediffusion_diagram.rooms) for other in street] == [4, 4]
    assert plan_of(street[0]) != plan_of(street[1])
    ops.batch(count=2, output="OBJ", folder=str(tmp_path))
    assert len(list(tmp_path.glob("*.obj"))) == 2
    with pytest.raises(RuntimeError, match="Choose a folder"):
        ops.batch(output="GLB", folder="")


def test_a_saved_file_works_without_the_server(ops, variants, exported, tmp_path):
    ops.generate()
    sketch, second = exported(), summary_of(variants.plans[1]).plan
    path = tmp_path / "house.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    ops.restart_server()
    bpy.ops.wm.open_mainfile(filepath=str(path))
    ops.show_variant(index=1)
    assert (exported(), exported("plan")) == (sketch, second)
    assert not SERVER.running


def test_a_fallback_plan_is_marked(ops, built, variants):
    assert plan_of(built)["source"]["method"] == "model"
    assert not any("Fallback" in text for text in overlay_words(built))
    variants.shown.plan_json = json.dumps({**plan_of(built), "source": {"method": "fallback", "seed": 0}})
    assert any(text.startswith("Fallback") for text in overlay_words(built))
    assert "laid out by rule" in summary_of(variants.shown).details[0]


def tear_apart(diagram):
    """Two small rooms that a door joins, pinned far apart."""
    for name, x in (("entrance_1", 0), ("bathroom_1", 25)):
        room = diagram.rooms[name]
        room.at, room.pinned, room.area = (x, 0), True, 7


def test_the_closest_plans_are_marked_and_never_replace_a_house_unasked(ops, built, diagram, variants, exported):
    before = plan_of(built)
    bpy.context.scene.unit_settings.system = "IMPERIAL"
    tear_apart(diagram)
    with pytest.raises(RuntimeError, match="Found 0 of 1 plans that meet every control"):
        ops.generate()
    assert plan_of(built) == before
    assert [bool(summary_of(variant).misses) for variant in variants.plans] == [False, True]
    misses = summary_of(variants.plans[1]).misses
    assert not any(re.search(r"\d m|_1", miss.sentence) for miss in misses), "they are in feet, and name the bubbles"
    assert overlay_words(built).count("Misses a control") == 1
    assert any(text.startswith(misses[0].words[:8]) for text in overlay_words(built))
    ops.show_variant(index=1)
    assert len(exported("plan")["misses"]) == len(misses)


def test_with_no_house_yet_the_closest_plan_is_built(root, diagram):
    tear_apart(diagram)
    start_generating(root, count=1)
    tick_until()
    assert plan_of(root)["misses"]
    assert "In the closest" in tasks.notice_of(root).text


def test_a_storey_may_have_a_hundred_rooms(ops, tmp_path):
    rooms = [{"id": f"room_{number}", "type": "room", "at": [7 * number, 0]} for number in range(100)]
    doors = [[one["id"], other["id"]] for one, other in itertools.pairwise(rooms)]
    (tmp_path / "chain.json").write_text(json.dumps({"rooms": rooms, "doors": doors}))
    ops.import_diagram(filepath=str(tmp_path / "chain.json"))
    ops.add_room(type="room")
    ops.add_door(to="room_0")
    with pytest.raises(RuntimeError, match=r"101 rooms\. A storey may have at most 100"):
        ops.generate()


def test_the_benchmark_measures_a_valid_diagram_and_tidies_up(ops):
    assert not finish(SERVER.check(json.dumps(large_diagram()).encode()))["problems"]
    figures = measure(repeats=1)
    assert figures["click_to_house"]["slowest_ms"] > 0
    assert figures["drag_to_house"]["plans_found"] == 1
    assert not bpy.data.objects
    assert not SERVER.running
