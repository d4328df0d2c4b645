"""Draw seven rooms with the mouse, generate, pick another variant, undo, redo, save and reopen."""

import math
from pathlib import Path

import bpy
import driver as d
from mathutils import Euler

ROOMS = [
    ("living_room", (0, 0)),
    ("kitchen", (-6.5, 2.5)),
    ("bedroom", (6.5, 3.5)),
    ("bedroom", (7, -3)),
    ("bathroom", (-6, -3.5)),
    ("entrance", (-0.5, -6.5)),
    ("balcony", (0, 6.5)),
]
DOORS = [
    ("living_room_1", "kitchen_1"),
    ("living_room_1", "bedroom_1"),
    ("living_room_1", "bedroom_2"),
    ("entrance_1", "bathroom_1"),
    ("entrance_1", "living_room_1"),
    ("living_room_1", "balcony_1"),
]


def meshes():
    built = (child for child in d.root().children_recursive if child.type == "MESH")
    return sorted(tuple(round(x, 3) for vertex in child.data.vertices for x in vertex.co) for child in built)


def draw_rooms():
    """The common types come from the palette, and any other from the search."""
    first = yield from d.find_button("new_type_choice")
    common = d.addon("ui.panels.room_types").COMMON
    for room_type, place in ROOMS:
        row, column = divmod(common.index(room_type) if room_type in common else len(common), 2)
        yield from d.click((first[0] + column * 0.42 * d.region("UI").width, first[1] - row * d.row_height()))
        if room_type not in common:
            yield from d.write(room_type[:4])
            yield from d.screenshot("searching")
            yield from d.press("RET")
        yield from d.click(d.ground(*place))
    assert [room.type for room in d.diagram().rooms] == [room_type for room_type, _ in ROOMS]
    assert all(math.dist(room.at, place) < 0.1 for room, (_, place) in zip(d.diagram().rooms, ROOMS, strict=True))


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar()
    yield from d.screenshot("empty")
    yield from d.click((yield from d.find_button("start_sketch")))
    yield from draw_rooms()

    for start, end in DOORS[:-1]:
        yield from d.drag(d.rim(start, 1), d.middle(end))
    yield from d.drag(d.rim("entrance_1", -1.5), d.ground(-0.5, -10))
    yield from d.until(d.problems)
    assert "balcony_1" in d.problems()[0]["rooms"]
    yield from d.screenshot("unreachable")
    yield from d.drag(d.rim("living_room_1", 1.5), d.middle("balcony_1"), release=False)
    yield from d.screenshot("dragging-a-door")
    yield from d.send("LEFTMOUSE", "RELEASE")
    assert {tuple(door) for door in d.document()["doors"]} == {*DOORS, ("outside", "entrance_1")}
    yield from d.until(lambda: not d.addon("editor.checks").CHECKS.verdict(d.root(), d.document()).problems)
    yield from d.screenshot("sketched")

    yield from d.click((yield from d.find_button("housediffusion.generate")))
    yield from d.screenshot("generating", wait=0)
    yield from d.at_rest()
    first, first_meshes = d.plan(), meshes()
    assert len(first["rooms"]) == len(ROOMS)
    assert len(d.variants().plans) > 1
    assert first_meshes
    yield from d.screenshot("generated")
    d.region().data.view_rotation = Euler((0.62, 0, 0.2)).to_quaternion()
    yield from d.press_button("frame")
    yield from d.screenshot("turned")

    yield from d.click(d.card("show", 1))
    second, second_meshes = d.plan(), meshes()
    assert second != first
    assert second_meshes != first_meshes
    yield from d.screenshot("swapped")

    yield from d.move(d.ground(0, 12))
    yield from d.press("Z", ctrl=True)
    assert (d.plan(), meshes(), d.variants().shown_index) == (first, first_meshes, 0)
    yield from d.press("Z", ctrl=True)
    assert (d.plan(), meshes(), len(d.diagram().doors)) == (None, [], 7), "generating is one undo step"
    yield from d.press("Z", ctrl=True, shift=True)
    yield from d.press("Z", ctrl=True, shift=True)
    assert (d.plan(), meshes(), d.variants().shown_index) == (second, second_meshes, 1)

    yield from d.click(d.card("star", 0))
    favourite = d.variants().plans[0].name
    yield from d.click(d.card("more"))
    yield from d.at_rest()
    assert [variant.seed for variant in d.variants().plans][:3] == [0, 0, 1]
    assert (d.variants().plans[0].name, d.plan()) == (favourite, second)
    yield from d.screenshot("more")

    sketch, path = d.document(), str(Path("house.blend").resolve())
    with d.inside():
        bpy.ops.wm.save_as_mainfile(filepath=path)
        bpy.ops.housediffusion.restart_server()
        bpy.ops.wm.read_homefile()
    yield from d.settle()
    assert d.root() is None
    with d.inside():
        bpy.ops.wm.open_mainfile(filepath=path)
    yield from d.settle()
    assert (d.document(), d.plan(), meshes()) == (sketch, second, second_meshes)
    yield from d.open_sidebar()
    yield from d.click(d.card("show", 0))
    assert (d.plan(), meshes()) == (first, first_meshes)
    yield from d.screenshot("reopened")
