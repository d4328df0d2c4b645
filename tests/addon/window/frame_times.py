"""Prints what the overlay's redraw and the timer's ticks cost, in CPU time of Blender's main thread."""

import statistics
import time

import bpy
import driver as d


def timed(module, name):
    original, times = getattr(module, name), []

    def wrapper(*arguments):
        began = time.thread_time()
        result = original(*arguments)
        times.append(1000 * (time.thread_time() - began))
        return result

    setattr(module, name, wrapper)
    return times


def report(what, times):
    assert times
    longest = ", ".join(f"{value:.1f}" for value in sorted(times, reverse=True)[:3])
    print(f"{what}: median {statistics.median(times):.2f} ms of {len(times)}, longest {longest}", flush=True)
    times.clear()


def redraws(times):
    yield from d.settle(1)
    times.clear()
    while len(times) < 40:
        d.region().data.view_distance *= 1.001
        yield


def steps():
    overlay = d.addon("ui.viewport.overlay")
    overlay.unregister()
    drawing, ticking = timed(overlay, "draw"), timed(d.addon("editor.background"), "tick")
    building = timed(d.addon("scene.roots"), "show_plan")
    overlay.register()
    yield from d.open_sidebar()

    for template in ("two_bedroom_flat", "family_house"):
        yield from d.use_template(template)
        with d.inside():
            bpy.ops.housediffusion.generate("INVOKE_DEFAULT")
        yield from d.at_rest()
        report(f"ticks while generating {template}", ticking)
        report("of which building the house", building)

    with d.inside():
        d.addon("ui.operators.starting").begin_with(bpy.context, d.addon("editor.benchmark").large_diagram())
    yield from redraws(drawing)
    report("redraw of 60 rooms and the cards", drawing)
    report("ticks while checking 60 rooms", ticking)
    yield from d.screenshot("sixty-rooms")
