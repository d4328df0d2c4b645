"""A two-storey house, one storey at a time."""

import bpy
import driver as d


def visible():
    return sum(part.visible_get() for part in d.root().children_recursive)


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar()
    yield from d.use_template("two_storey_house")
    yield from d.click(d.middle("kitchen_1"))
    yield from d.press("P")
    assert d.diagram().rooms["kitchen_1"].pinned
    yield from d.screenshot("pinned")
    yield from d.press("Z", ctrl=True)
    d.variants().count = 1
    yield from d.press_button("generate")
    yield from d.at_rest()
    downstairs = visible()
    yield from d.screenshot("downstairs")
    yield from d.move(d.middle("stairs_1"))
    yield from d.press("PAGE_UP")
    assert (d.diagram().storey, visible() > downstairs) == (1, True)
    yield from d.screenshot("upstairs")
    yield from d.press("Z", ctrl=True)
    assert (d.diagram().storey, visible()) == (0, downstairs)
