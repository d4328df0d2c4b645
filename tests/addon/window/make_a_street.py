"""A street from the sidebar: one click, one undo step, a building re-rolled and opened."""

import bpy
import driver as d


def buildings():
    return list(d.addon("scene.plots").buildings_in(bpy.context.scene))


def at_rest():
    yield from d.until(lambda: not d.addon("editor.tasks").task_of(bpy.context.scene))
    yield from d.settle()


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    curve = bpy.data.curves.new("Lane", "CURVE")
    curve.splines.new("POLY").points.add(1)
    curve.splines[0].points[1].co = 36, 0, 0, 1
    bpy.context.scene.collection.objects.link(lane := bpy.data.objects.new("Lane", curve))
    lane.select_set(True)
    bpy.ops.ed.undo_push(message="Lane")
    yield from d.open_sidebar()
    yield from d.click((yield from d.find_button("housediffusion.make_street")))
    yield from d.screenshot("street-growing", wait=1)
    yield from at_rest()
    count = len(buildings())
    assert count >= 3
    yield from d.move(d.in_window((300, 300)))
    yield from d.press("Z", ctrl=True)
    assert [obj.name for obj in bpy.context.scene.objects] == ["Lane"]
    yield from d.press("Z", ctrl=True, shift=True)
    assert len(buildings()) == count

    building = buildings()[0]
    name, plan = building.name, building.housediffusion_house.plan
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    assert any(each.is_instance and each.parent.name == name for each in instances), "it has no furniture"
    bpy.ops.object.select_all(action="DESELECT")
    building.select_set(True)
    bpy.context.view_layer.objects.active = building
    yield from d.screenshot("street")
    yield from d.click((yield from d.find_button("housediffusion.reroll_buildings")))
    yield from at_rest()
    assert building.housediffusion_house.plan != plan
    plan = building.housediffusion_house.plan
    yield from d.click((yield from d.find_button("housediffusion.open_building")))
    yield from d.screenshot("street-opened")
    assert d.root().housediffusion_house.plan == plan
