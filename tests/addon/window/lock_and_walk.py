"""A flat gets a locked door and its key, is measured, walked through and played."""

from pathlib import Path

import bpy
import driver as d


def eyes():
    return d.region().data.view_matrix.inverted().translation.copy()


def traps():
    return d.addon("editor.checks").CHECKS.verdict(d.root(), d.document()).traps


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar(unfolded=("_figures",))
    yield from d.use_template("two_bedroom_flat")
    door = next(door for door in d.diagram().doors if "bedroom_1" in door.between)
    door.locked = True
    d.diagram().rooms["bedroom_1"].keys_text = door.key
    assert len(traps()) == 1
    d.area().tag_redraw()
    yield from d.screenshot("key-behind-its-door")
    d.diagram().rooms["bedroom_1"].keys_text = ""
    d.diagram().rooms["kitchen_1"].keys_text = door.key
    next(door for door in d.diagram().doors if "bedroom_2" in door.between).secret = True
    assert not traps()
    d.variants().count = 4 if d.KEEPS_PICTURES else 1
    yield from d.press_button("generate")
    yield from d.at_rest()
    assert d.root().housediffusion_house.parts["key_brass"].object["room"] == "kitchen_1"
    bpy.context.scene.housediffusion_options.figures = True
    d.variants().sort_choice = "walk"
    d.area().tag_redraw()
    yield from d.screenshot("figures", wait=1)

    house, navigation = d.root().housediffusion_house, bpy.context.preferences.inputs.walk_navigation
    yield from d.press_button("walk")
    yield from d.settle()
    start = house.parts["player_start"].object.matrix_world
    assert (eyes().xy - start.translation.xy).length < 0.4
    assert abs(eyes().z - 1.63) < 0.05
    assert not house.cutaway
    yield from d.screenshot("walking")
    yield from d.send("W", "PRESS")
    yield from d.until(lambda: (start.inverted() @ eyes()).y > 0.6, patience=60)
    yield from d.send("W", "RELEASE")
    yield from d.press("ESC")
    yield from d.until(lambda: house.cutaway, patience=60)
    assert not navigation.use_gravity

    godot = Path("godot").absolute()  # a stand-in, which notes how it is called
    godot.write_text('#!/bin/sh\necho "$@" >> "$0.calls"\necho 4.6\n')
    godot.chmod(0o755)
    d.addon("editor.connection").preferences().godot = str(godot)
    yield from d.press_button("play")
    yield from d.at_rest()
    yield from d.until(lambda: "res://houses/house.tscn" in Path("godot.calls").read_text(), patience=60)
    assert d.addon("editor.playing").project_path().with_name("houses").joinpath("house/house.glb").exists()
