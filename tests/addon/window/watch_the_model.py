"""Import through the file browser, cancel a job, watch the denoising, see raw output, and make a street."""

import json
from pathlib import Path

import bpy
import driver as d


def import_file(document):
    Path("diagram.json").write_text(json.dumps(document))
    yield from d.press_button("import_diagram")
    yield from d.accept_file("diagram.json")
    yield from d.until(lambda: d.root() and not d.addon("editor.tasks").task_of(d.root()))


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar()
    flat = d.addon("catalog.templates").TEMPLATES["two_bedroom_flat"]
    yield from import_file(flat)
    imported = d.document()
    assert len(imported["rooms"]) == 7
    yield from import_file({**flat, "doors": flat["doors"][:-1]})
    assert "balcony_1" in d.addon("editor.tasks").notice_of(d.root())[0]
    assert d.document() == imported
    yield from d.screenshot("refused")

    with d.inside("UI"):  # with no redraw in between, in which a slow window would let the job end
        bpy.ops.housediffusion.generate("INVOKE_DEFAULT")
        d.addon("editor.background").tick()
    yield from d.press_button("cancel")
    yield from d.settle(2)
    assert not d.variants().plans

    options = bpy.context.scene.housediffusion_options
    options.watch = True
    d.variants().count = 1
    playback = d.addon("editor.playback")
    yield from d.press_button("generate")
    yield from d.until(lambda: playback.playback_of(d.root()))
    yield from d.screenshot("noise", wait=0)
    yield from d.at_rest()
    built = d.plan()
    assert built
    yield from d.press_button("replay")
    yield from d.until(lambda: playback.playback_of(d.root()))
    replay = playback.playback_of(d.root())
    yield from d.until(lambda: replay.position > 0.4 or not playback.playback_of(d.root()))  # frames may be slow
    yield from d.screenshot("denoising", wait=0)
    yield from d.at_rest()

    options.watch, options.raw = False, True
    yield from d.press_button("generate")
    yield from d.at_rest()
    assert d.addon("editor.variants").raw_sample_on_show(d.root())
    assert d.plan() == built
    yield from d.screenshot("raw")

    options.raw = False
    yield from d.press_button("generate")
    with d.inside():
        bpy.ops.mesh.primitive_cube_add(location=(0, 30, 0), enter_editmode=True)
    yield from d.until(lambda: "Object Mode" in d.addon("editor.tasks").task_of(d.root()).stage)
    with d.inside():
        bpy.ops.object.mode_set(mode="OBJECT")
    yield from d.at_rest()
    yield from d.move(d.in_window((500, 500)))
    yield from d.press_button("batch", count=3)
    yield from d.screenshot("batch")
    yield from d.press("RET")
    yield from d.at_rest()
    assert sum(map(d.addon("scene.records").is_root, bpy.data.objects)) == 4
    d.region().data.view_distance *= 2.5
    yield from d.screenshot("street")
