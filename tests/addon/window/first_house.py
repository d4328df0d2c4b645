"""A newcomer's first house, from the sidebar alone: a template, Generate, another variant."""

import time

import bpy
import driver as d


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar()
    sketch = yield from d.find_button("start_sketch")
    yield from d.click((sketch[0] + 0.42 * d.region("UI").width, sketch[1]))
    yield from d.screenshot("templates")
    yield from d.press("F")  # the menu's key for Family house
    yield from d.settle()
    assert d.document()["name"] == "Family house"

    generate = yield from d.find_button("housediffusion.generate")
    began = time.monotonic()
    yield from d.click(generate)
    yield from d.at_rest()
    print(f"from the click to the house: {time.monotonic() - began:.1f} s", flush=True)
    first = d.plan()
    assert len(first["rooms"]) == 12
    yield from d.screenshot("first-house")

    star = yield from d.find_button("plans[1].favourite", across=0.8)
    yield from d.click((sketch[0], star[1]))
    assert d.variants().shown_index == 1
    assert d.plan() != first
    yield from d.press("Z", ctrl=True)
    assert (d.variants().shown_index, d.plan()) == (0, first)
