"""Draw a footprint, lock and re-roll, drag a wall, slide a door, and resize a bubble in live mode."""

import bpy
import driver as d
import numpy as np

PLOT = [[-6, -5], [6, -5], [6, 2], [1, 2], [1, 5], [-6, 5]]


def polygons():
    return {room["id"]: np.array(room["polygon"]) for room in d.plan()["rooms"]}


def area(room):
    return d.addon("editor.polygons").area_of(polygons()[room])


def built():
    return d.addon("ui.viewport.built_plan").BuiltPlan(d.viewport(), d.root())


def on_house(point):
    return d.in_window(built().plane.pixels(point))


def deep_inside(room):
    shapes = built().shapes
    candidates = shapes.triangles[np.equal(shapes.owners, room)].mean(1)
    return on_house(
        max(candidates, key=lambda point: d.addon("editor.polygons").distances_to(shapes.walls, point).min())
    )


def caught_up():
    task = d.addon("editor.tasks").task_of
    yield from d.until(lambda: task(d.root()).has_caught_up)


def draw_footprint():
    yield from d.press_button("draw_footprint")
    for corner in PLOT:
        yield from d.click(d.ground(*np.add(corner, 0.1)))
    yield from d.move(d.ground(-6, 0))
    yield from d.screenshot("drawing-a-footprint")
    yield from d.click(d.ground(*PLOT[0]))
    assert sorted(d.document()["footprint"]) == sorted(PLOT)
    assert len(d.diagram().rooms) == 7, "the clicks were the outline's, and added no rooms"
    yield from d.press("Z", ctrl=True)
    assert "footprint" not in d.document()
    yield from d.press("Z", ctrl=True, shift=True)
    yield from d.press_button("generate")
    yield from d.at_rest()
    assert abs(sum(map(area, polygons())) - 105) < 0.5
    yield from d.screenshot("footprint")
    yield from d.press_button("clear_footprint")


def lock_and_reroll():
    before = polygons()
    for room in ("living_room_1", "kitchen_1"):
        yield from d.click(deep_inside(room))
    assert {room["id"] for room in d.document()["rooms"] if "polygon" in room} == {"living_room_1", "kitchen_1"}
    yield from d.click((yield from d.find_button("housediffusion.reroll")))
    yield from d.at_rest()
    assert np.allclose(np.sort(polygons()["kitchen_1"], 0), np.sort(before["kitchen_1"], 0), atol=0.003)
    yield from d.move(deep_inside("bedroom_1"))
    yield from d.screenshot("locked")
    yield from d.press_button("unlock_all")


def slide(part, name):
    """Tries the longest first, until one moves."""
    before, hit = d.plan(), d.addon("ui.viewport.bubbles").Hit(part)
    segments = built().segments(hit)
    for start, end in sorted(segments, key=lambda ends: -np.linalg.norm(ends[1] - ends[0])):
        along, grab = (end - start) / np.linalg.norm(end - start), start + 0.4 * (end - start)
        if built().hit(built().plane.pixels(grab)).part != part:
            continue
        way = along[::-1] * (1, -1) if part == "wall" else along
        yield from d.drag(on_house(grab), on_house(grab + 0.8 * way), release=False)
        yield from caught_up()
        if d.plan() != before:
            break
        yield from d.press("ESC")
        yield from d.send("LEFTMOUSE", "RELEASE")
    yield from d.screenshot(name)
    yield from d.send("LEFTMOUSE", "RELEASE")
    yield from d.at_rest()
    after = d.plan()
    assert (after != before, d.variants().shown.origin) == (True, "edited")
    yield from d.press("Z", ctrl=True)
    assert d.plan() == before
    yield from d.press("Z", ctrl=True, shift=True)
    assert d.plan() == after


def live():
    bpy.context.scene.housediffusion_options.live = True
    d.diagram().rooms["bedroom_1"].area = round(area("bedroom_1"))
    before, at = d.plan(), d.diagram().rooms["bedroom_1"].at[:]
    yield from d.click(d.middle("bedroom_1"))
    for ending in ("ESC", "LEFTMOUSE"):
        yield from d.move(d.ground(at[0] + 2, at[1]))
        yield from d.press("S")
        for reach in np.arange(2.2, 3, 0.1):
            yield from d.move(d.ground(at[0] + reach, at[1]))
            yield from caught_up()
            if d.plan() != before:
                break
        assert abs(area("bedroom_1") / d.diagram().rooms["bedroom_1"].area - 1) < 0.11
        yield from d.screenshot("live")
        yield from d.press(ending)
        yield from d.at_rest()
        assert (d.plan() == before) == (ending == "ESC")


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar()
    yield from d.use_template("two_bedroom_flat")
    d.variants().count = 2
    yield from draw_footprint()
    yield from lock_and_reroll()
    yield from slide("wall", "dragging-a-wall")
    yield from slide("opening", "sliding-a-door")
    yield from live()
