"""An artist's habits, with the real keys: edit, delete, undo, smooth, duplicate, and link the house elsewhere."""

import tempfile
from pathlib import Path

import bpy
import driver as d


def parts(root=None):
    return d.addon("scene.roster").parts_in(root or d.root())


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]
    with d.inside():
        bpy.ops.ed.undo_push(message="Select")


def show_house_panel():
    """Scrolls to the foot of the sidebar."""
    with d.inside("UI"):
        bpy.ops.view2d.pan(deltay=-2000)
    yield


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar()
    yield from d.use_template("studio")
    d.variants().count = 1
    yield from d.press_button("generate")
    yield from d.at_rest()
    with d.inside():
        bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
    middle = d.in_window((500, 400))
    yield from d.move(middle)

    select(parts()["living_room_1_walls"], parts()["bathroom_1_floor"])
    for key in ("TAB", "A", "G", "Z"):
        yield from d.press(key)
    yield from d.move(middle + 20)
    for key in ("RET", "TAB"):
        yield from d.press(key)
    select(parts()["kitchen_1_floor"])
    yield from d.press("DEL")
    assert d.addon("scene.leaving").deleted_parts(d.root()) == ["kitchen_1_floor"]
    yield from d.press("Z", ctrl=True)
    assert d.addon("scene.leaving").deleted_parts(d.root()) == []
    assert parts()["kitchen_1_floor"].visible_get()

    select(*(obj for obj in parts().values() if obj.type == "MESH" and obj.visible_get()))
    with d.inside():
        bpy.ops.object.shade_auto_smooth("INVOKE_DEFAULT")
    settings = d.root().housediffusion_house
    settings.cutaway = False
    select(parts()["storey_0_roof"])
    yield from d.press("DEL")
    settings.cutaway = True
    settings.scale = 1.2
    assert sorted(settings.set_aside.keys()) == ["bathroom_1_floor", "living_room_1_walls"]
    assert all(face.use_smooth for face in parts()["living_room_1_walls"].data.polygons)
    yield from show_house_panel()
    yield from d.screenshot("edits")
    yield from d.press_button("bring_back_edit")
    assert not d.root().housediffusion_house.set_aside

    first = d.root()
    yield from d.move(middle)
    yield from d.press("A")
    yield from d.press("D", shift=True)
    yield from d.move(middle + 150)
    yield from d.press("RET")
    (second,) = set(d.addon("scene.records").all_roots()) - {first}
    assert parts(second).keys() == parts(first).keys()
    step = second.location - first.location
    assert step.length > 1
    tree = d.addon("scene.tree")
    for name, obj in parts(second).items():
        assert second in tree.lineage(obj)
        assert (
            tree.place_in(None, obj).translation - tree.place_in(None, parts(first)[name]).translation - step
        ).length < 1e-3

    with tempfile.TemporaryDirectory() as folder:
        library = str(Path(folder, "library.blend"))
        bpy.data.libraries.write(library, {first})
        bpy.data.batch_remove(list(bpy.data.objects))
        with bpy.data.libraries.load(library, link=True) as (saved, linked):
            linked.objects = [name for name in saved.objects if not name.startswith(".")]
        for obj in linked.objects:
            bpy.context.scene.collection.objects.link(obj)
        yield from show_house_panel()
        yield from d.screenshot("linked")
        with d.inside():
            assert not bpy.ops.housediffusion.rebuild_house.poll()
            bpy.ops.housediffusion.export_house(filepath=str(Path(folder, "house.glb")))
        assert Path(folder, "house.glb").stat().st_size > 10_000
