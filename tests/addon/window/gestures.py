"""Every gesture and key of the tool, with Esc and undo; then the overlay at other zooms and scales."""

import math

import bpy
import driver as d


def undone(action):
    """Do something that changes the diagram, and check that undo and redo step over exactly it."""
    before = d.document()
    yield from action
    after = d.document()
    assert after != before
    yield from d.press("Z", ctrl=True)
    assert d.document() == before
    yield from d.press("Z", ctrl=True, shift=True)
    assert d.document() == after


def keyed(key, to, end="LEFTMOUSE", **modifiers):
    yield from d.press(key, **modifiers)
    yield from d.move(to)
    yield from d.press(end)


def selected():
    return {room.name for room in d.diagram().rooms if room.select}


def editing():
    spot = d.ground(9, 5)
    yield from undone(d.click(spot))
    assert selected() == {"living_room_2"}
    yield from undone(d.drag(spot, d.ground(9, -4)))
    assert math.dist(d.diagram().rooms["living_room_2"].at, (9, -4)) < 0.1
    yield from undone(d.drag(d.middle("living_room_2"), d.middle("kitchen_1")))
    assert math.dist(d.diagram().rooms["living_room_2"].at, (9, -4)) < 0.1, "dropped on a room, it springs back"
    assert d.document()["doors"][-1] == ["living_room_2", "kitchen_1"]
    yield from undone(d.press("X"))
    assert len(d.diagram().doors) == 4

    yield from d.click(d.middle("living_room_2"))
    before = d.document()
    for key, modifiers in (("G", {}), ("S", {}), ("D", {"shift": True})):
        yield from d.move(d.middle("living_room_2"))
        yield from keyed(key, d.ground(12, 2), "ESC", **modifiers)
        assert d.document() == before
    yield from d.drag(d.middle("living_room_2"), d.ground(12, 2), release=False)
    yield from d.screenshot("moving")
    yield from d.press("ESC")
    yield from d.send("LEFTMOUSE", "RELEASE")
    assert d.document() == before

    yield from d.move(d.ground(11, -4))
    yield from undone(keyed("S", d.ground(10, -4)))
    assert 10 < d.diagram().rooms["living_room_2"].area < 25
    yield from undone(keyed("D", d.ground(10, 3), shift=True))
    assert selected() == {"living_room_3"}
    yield from d.click(d.middle("living_room_2"), shift=True)
    yield from undone(d.press("F"))
    assert d.document()["doors"][-1] == ["living_room_2", "living_room_3"]
    yield from d.drag(d.ground(7, 7), d.ground(13, -7))
    assert selected() == {"living_room_2", "living_room_3"}
    yield from undone(d.press("DEL"))
    assert len(d.diagram().rooms) == 4
    objects = len(bpy.data.objects)
    yield from d.press("DEL")
    assert len(bpy.data.objects) == objects, "with no bubble selected, Delete leaves objects alone"


def naming():
    yield from d.click(d.middle("kitchen_1"), "RIGHTMOUSE")
    yield from d.screenshot("room-menu")
    yield from d.press("ESC")
    yield from d.press("F2")
    yield from d.write("Galley")
    yield from d.press("RET")
    yield from d.settle()
    assert d.diagram().rooms["kitchen_1"].label == "Galley"
    yield from d.press("ESC")
    yield from d.click(d.in_window(d.bubbles().doors[1].mean(0)), "RIGHTMOUSE")
    assert d.diagram().doors[1].select
    yield from d.screenshot("door-menu")
    yield from d.press("ESC")


def steps():
    bpy.data.objects["Cube"].location.x = -30  # selected, so that a key passed on would act on it
    yield from d.open_sidebar()
    yield from d.use_template("studio")
    view = d.region().data
    yield from d.move(d.ground(5, 0))
    distance, rotation = view.view_distance, view.view_rotation.copy()
    yield from d.send("WHEELDOWNMOUSE", "PRESS")
    yield from d.drag(d.ground(5, 0), d.ground(5, 1), "MIDDLEMOUSE")
    assert view.view_distance > distance
    assert view.view_rotation != rotation
    yield from editing()
    yield from naming()

    yield from d.use_template("dungeon")
    yield from d.move(d.rim("room_1", 0.3))
    yield from d.screenshot("dungeon")
    d.region().data.view_distance *= 3
    yield from d.screenshot("zoomed-out")
    bpy.context.preferences.view.ui_scale = 1.5
    yield from d.settle()
    yield from d.use_template("manor")
    yield from d.screenshot("large-interface")
    bpy.context.preferences.view.ui_scale = 1
    yield from d.settle()
    yield from d.click((yield from d.find_button("describe_home", across=0.7)))
    yield from d.screenshot("describe")
    yield from d.press("RET")
    assert d.document()["name"] == "2-bedroom home"
