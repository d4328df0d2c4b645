"""Each plot in plots.json goes through the sidebar: a building from a map, Generate, the Godot preset, Export.

A plot has a `name`, an `outline`, a `place` in the world and a `diagram`. It leaves NAME.glb and NAME.json.
"""

import json
from pathlib import Path

import bpy
import driver as d
import numpy as np
from modelling import building, select


def tidied():
    verdict = d.addon("editor.checks").CHECKS.verdict(d.root(), d.document())
    return verdict.asked_footprint == d.diagram().footprint and verdict.used_footprint


def take_footprint(plot):
    block = select(building(plot["outline"]))
    block.location = plot["place"]
    yield from d.click((yield from d.find_button("footprint_from_selection", across=0.7)))
    assert block.hide_get(), "it would cover the house"
    yield from d.until(tidied)
    assert d.is_in_view()
    yield from d.screenshot(f"{plot['name']}-footprint")


def generate(plot):
    d.variants().count = 1
    yield from d.click((yield from d.find_button("housediffusion.generate")))
    yield from d.at_rest()
    assert d.plan()["footprint"] == tidied(), "the house fills the outline that was shown"
    assert "misses" not in d.plan()
    to_world = np.array(d.addon("editor.ground").plan_to_world(d.root()))
    filled = np.array(tidied()) @ to_world[:2, :2].T + to_world[:2, 3] - plot["place"][:2]
    assert np.abs(filled.min(0) - np.min(plot["outline"], 0)).max() < 1, "the house stands on its plot"
    assert d.root().location.z == plot["place"][2]
    yield from d.screenshot(f"{plot['name']}-house")


def choose_godot():
    yield from d.click((yield from d.find_button(".preset", across=0.7)))
    yield from d.press("G")
    assert d.root().housediffusion_house.preset == "godot"
    yield from d.until(d.is_in_view)


def export(plot):
    yield from d.choose_from_menu("Export", 0)
    yield from d.accept_file(f"{plot['name']}.glb")
    Path(f"{plot['name']}.json").write_text(json.dumps(d.plan()))


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar(unfolded=["building"])
    for plot in json.loads(Path("plots.json").read_bytes()):
        yield from d.press_button("new_house")
        with d.inside():
            d.addon("ui.operators.starting").begin_with(bpy.context, plot["diagram"])
        yield from take_footprint(plot)
        yield from generate(plot)
        yield from choose_godot()
        yield from export(plot)
