"""A newcomer's first house, from the sidebar alone: a template, Generate, another variant."""

import bpy
import driver as d


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar(unfolded=["variants"])
    sketch = yield from d.find_button("start_sketch")
    yield from d.click((sketch[0], sketch[1] - d.row_height()))
    yield from d.screenshot("templates")
    yield from d.press("F")  # the menu's key for Family house
    yield from d.settle()
    assert d.document()["name"] == "Family house"

    d.variants().count = 2
    yield from d.click((yield from d.find_button("housediffusion.generate")))
    yield from d.at_rest()
    first = d.plan()
    assert len(first["rooms"]) == 12
    yield from d.screenshot("first-house")

    star = yield from d.find_button("plans[1].favourite", across=0.8)
    yield from d.click((sketch[0], star[1]))
    assert d.variants().shown_index == 1
    assert d.plan() != first
    yield from d.press("Z", ctrl=True)
    assert (d.variants().shown_index, d.plan()) == (0, first)
