"""What a street costs as it grows: python -m model_server.cli.benchmark.street COUNT... [SERVER OPTIONS]"""

import json
import os
import sys
import time
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import bpy
import psutil

from housediffusion_blender import registration
from housediffusion_blender.client.process import ServerProcess
from housediffusion_blender.client.steps import Json, finish
from housediffusion_blender.editor import background, tasks
from housediffusion_blender.editor.connection import SERVER, chosen_program
from housediffusion_blender.editor.streets import work
from housediffusion_blender.editor.streets.laying_out import Site
from housediffusion_blender.editor.streets.settings import brief_of
from housediffusion_blender.scene.plots import buildings_in
from housediffusion_blender.street.plots import Land
from housediffusion_blender.street.roads import Road, plots_along
from model_server.cli.benchmark.clock import peak_mib, summary

FRONTAGE = 6.0  # metres of road for each building: too few, so that the search starts below
LONGER = 1.01


def measure(count: int, server_options: Sequence[str] = ()) -> Json:
    """A furnished village of about that many buildings, from a warm server, stepped as Blender's timer steps it.

    Each tick includes the update of the dependency graph that a window would make, but no drawing.
    """
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    context: Any = bpy.context
    scene = context.scene
    site = Site(1.0, Land(), [_road_for(count, scene)])
    SERVER.stop()
    SERVER.process = ServerProcess(chosen_program(), list(server_options))
    while not finish(SERVER.health())["ready"]:
        time.sleep(background.TICK)
    server = psutil.Process(SERVER.process.pid)
    began, own_cpu, server_cpu = time.perf_counter(), time.process_time(), _cpu_seconds(server)
    make = partial(work.make_street, site=site, brief=brief_of(scene), then=lambda corners: None)
    tasks.Task(scene, "Benchmark", make).start()
    ticks = []
    while tasks.task_of(scene):
        tick_began = time.thread_time()
        delay = background.tick()
        context.view_layer.update()
        ticks.append(time.thread_time() - tick_began)
        time.sleep(delay or 0)
    figures = {
        "seconds": round(time.perf_counter() - began, 1),
        "blender_cpu_seconds": round(time.process_time() - own_cpu, 1),
        "server_cpu_seconds": round(_cpu_seconds(server) - server_cpu, 1),
    }
    plans = [json.loads(obj.housediffusion_house.plan) for obj in buildings_in(scene)]
    return figures | {
        "buildings": len(plans),
        "by_model": sum(plan["source"]["method"] == "model" for plan in plans),
        "empty_plots": len(work.empty_plots(scene)),
        "ticks": summary(ticks),
        "objects": len(bpy.data.objects),
        "materials": len(bpy.data.materials),
        "peak_mib": peak_mib(os.getpid()),
    }


def _road_for(count: int, scene: Any) -> Road:
    """The shortest straight one with that many plots."""
    length = count * FRONTAGE
    while True:
        road = Road([(0j, 0.0), (complex(length), 0.0)])
        if sum(map(bool, plots_along([road], brief_of(scene), Land()))) >= count:
            return road
        length *= LONGER


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True)))


if __name__ == "__main__":
    counts = list(takewhile(str.isdigit, sys.argv[1:]))
    registration.register()
    for each in counts:
        print(json.dumps({each: measure(int(each), sys.argv[1 + len(counts) :])}), flush=True)
    SERVER.stop()
    os._exit(0)  # after undo steps, bpy can hang as it shuts down
