"""In a scene of feet: a traced plan, a type of one's own, a plan from a file, a closest plan, a linked house.

Every panel is open, and so is drawn.
"""

import json
from pathlib import Path

import bpy
import driver as d
from modelling import select, traced

ROOMS = [
    ("Hallway", [(0, 0), (2, 0), (2, 7), (0, 7)]),
    ("Living Room", [(2, 0), (7, 0), (7, 4), (2, 4)]),
    ("Bedroom", [(2, 4), (7, 4), (7, 7), (2, 7)]),
    ("Toilet", [(-2, 0), (0, 0), (0, 1.5), (-2, 1.5)]),
    ("Kitchen", [(-3, 1.5), (0, 1.5), (0, 7), (-3, 7)]),
]


def trace():
    yield from d.press_button("new_house")
    select(traced(ROOMS), "Traced")
    yield from d.choose_from_menu("Import", 2)
    yield from d.until(lambda: d.diagram().rooms)
    yield from d.at_rest()
    assert len(d.plan()["rooms"]) == len(ROOMS)
    assert d.is_in_view()
    yield from d.screenshot("traced")


def define_a_type():
    yield from d.move(d.in_window((500, 500)))
    yield from d.press_button("add_type")
    yield from d.write("Brig")
    yield from d.screenshot("new-type")
    yield from d.press("RET")
    if not d.diagram().own_types:  # in some versions, the first only ends the typing
        yield from d.press("RET")
    assert list(d.diagram().own_types) == ["brig"]
    yield from d.click(d.middle("bedroom_1"), "RIGHTMOUSE")
    yield from d.screenshot("own-type")
    yield from d.press("ESC")
    yield from d.press_button("choose_type", action="CHANGE")
    yield from d.write("brig")
    yield from d.press("RET")
    assert d.diagram().active_room.name == "brig_1"


def import_plan():
    plan = {key: value for key, value in d.plan().items() if key != "diagram"}
    Path("plan.json").write_text(json.dumps(plan))
    before = d.document()
    yield from d.choose_from_menu("Import", 1)
    yield from d.accept_file("plan.json")
    yield from d.at_rest()
    assert ["polygon" in room for room in d.document()["rooms"]] == [False] * len(ROOMS)
    assert len(d.variants().plans) == 2
    yield from d.screenshot("imported")
    yield from d.move(d.in_window((500, 500)))
    yield from d.press("Z", ctrl=True)
    assert (d.document(), len(d.variants().plans)) == (before, 1)


def ask_too_much():
    """Two rooms that a door joins are pinned far apart."""
    yield from d.press_button("unlock_all")
    d.variants().count = 1
    for name, x in (("hallway_1", 0), ("wc_1", 18)):
        room = d.diagram().rooms[name]
        room.at, room.pinned, room.area = (x, 0), True, 7
    before = d.plan()
    yield from d.press_button("generate")
    yield from d.at_rest()
    assert d.plan() == before
    yield from d.click(d.card("show", 1))
    assert d.plan()["misses"]
    yield from d.screenshot("closest")


def link():
    path = str(Path("library.blend").resolve())
    with d.inside():
        bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
    bpy.data.batch_remove(list(bpy.data.objects))
    with bpy.data.libraries.load(path, link=True) as (there, here):
        here.objects = there.objects
    for obj in here.objects:
        bpy.context.scene.collection.objects.link(obj)
    yield from d.press_button("frame")
    before = d.document()
    yield from d.click(d.ground(0, 9))
    yield from d.click(d.card("more"))
    assert d.document() == before
    assert not d.addon("editor.tasks").task_of(d.root())
    yield from d.screenshot("linked")


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.unit_settings.system = "IMPERIAL"
    yield from d.open_sidebar(unfolded=[""])
    yield from trace()
    yield from define_a_type()
    yield from import_plan()
    yield from ask_too_much()
    yield from link()
