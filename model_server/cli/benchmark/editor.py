"""What the editor takes of a frame on a large diagram, and how soon the house answers a click or a drag."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import bpy
import numpy as np

from housediffusion_blender import registration
from housediffusion_blender.catalog.room_types import BASES
from housediffusion_blender.client.process import ServerProcess
from housediffusion_blender.client.steps import Failure, Json, finish
from housediffusion_blender.editor import background, drag_task, homes, importing, tasks, work
from housediffusion_blender.editor.arrange import arrange
from housediffusion_blender.editor.checks import Verdict
from housediffusion_blender.editor.connection import SERVER, chosen_program
from housediffusion_blender.editor.document import as_document, fingerprint
from housediffusion_blender.editor.properties import diagram_of
from housediffusion_blender.scene.roots import new_root, plan_of
from housediffusion_blender.ui.viewport.canvas import Canvas
from housediffusion_blender.ui.viewport.draw_diagram import draw_diagram
from housediffusion_blender.ui.viewport.overlay import bubbles_in
from housediffusion_blender.ui.viewport.pointer import Pointer
from housediffusion_blender.ui.viewport.view import Viewport
from model_server.cli.benchmark.clock import seconds, summary

ROOMS = 60
FRAMES = 60
DRAG = 0.3  # metres


def large_diagram(count: int = ROOMS) -> Json:
    """A tree of every base type, with some labels, tags and areas."""
    types = list(BASES)
    rooms: list[Json] = [{"id": f"{types[n % len(types)]}_{n}", "type": types[n % len(types)]} for n in range(count)]
    for number, room in enumerate(rooms[::4]):
        room |= {"label": f"Suite {number}", "tags": ["guest"], "area": 12 + number}
    doors = [[rooms[(n - 1) // 3]["id"], rooms[n]["id"]] for n in range(1, count)]
    return {"version": 1, "rooms": rooms, "doors": [["outside", rooms[-1]["id"]], *doors]}


def measure(repeats: int, server_options: Sequence[str] = ()) -> Json:
    """Named figures. The options, such as `--weights`, go to the server that it starts."""
    registered = hasattr(bpy.types.Object, "housediffusion_diagram")
    if not registered:
        registration.register()
    root: Any = new_root(bpy.context, "Benchmark")
    try:
        return _frames(root) | _waits(root, server_options, repeats)
    finally:
        bpy.data.batch_remove([root, *root.children_recursive])
        SERVER.stop()
        if not registered:
            registration.unregister()


def _waits(root: Any, server_options: Sequence[str], repeats: int) -> Json:
    """By the clock, on a two-bedroom home, with the work stepped as often as Blender's timer steps it."""
    document = homes.diagram_for(2, 1, {"balcony"})
    importing.replace_diagram(root, document, finish(arrange(document)))
    ticks: list[float] = []
    swaps: list[float] = []  # the longest tick of each wait, which puts the house into the scene

    def wait(start: Callable[[], None]) -> float:
        began = time.perf_counter()
        start()
        first = len(ticks)
        while tasks.task_of(root):
            tick_began = time.thread_time()
            delay = background.tick()
            ticks.append(time.thread_time() - tick_began)
            time.sleep(delay or 0)
        swaps.append(max(ticks[first:]))
        bpy.context.view_layer.update()  # type: ignore[union-attr]
        if not plan_of(root):
            raise Failure(f"The editor's benchmark got no house: {tasks.notice_of(root)}")
        return time.perf_counter() - began

    def click(seed: int) -> None:
        SERVER.process = SERVER.process or ServerProcess(chosen_program(), server_options)
        tasks.Task(root, "Generate", partial(work.generate, request=work.request_for(root, seed=seed))).start()

    def drag(step: int) -> None:
        live = drag_task.follow_diagram(root)
        diagram_of(root).rooms["bedroom_1"].at[0] += -DRAG if step % 2 else DRAG
        live.wish = as_document(diagram_of(root))
        live.release()

    SERVER.stop()
    cold, *warm = (wait(partial(click, seed)) for seed in range(repeats + 1))
    updates = []
    found = 0
    for step in range(repeats):
        updates.append(wait(partial(drag, step)))
        found += not tasks.notice_of(root)
    return {
        "cold_click_to_house": summary([cold]),
        "click_to_house": summary(warm),
        "drag_to_house": summary(updates) | {"plans_found": found},
        "tick": summary(ticks),
        "swapping_tick": summary(swaps),
    }


def _frames(root: Any) -> Json:
    """In this thread's CPU time. Painting needs a window, so the redraw stops short of the draw calls."""
    document = large_diagram()
    importing.replace_diagram(root, document, finish(arrange(document)))
    viewport = Viewport(np.diag([1 / 55, 1 / 31, 1, 1]), (1920, 1080), (0, 0, 1920, 1080), 1.0)

    def redraw(_frame: int) -> None:
        current = as_document(diagram_of(root))
        fingerprint(current)
        draw_diagram(Canvas(viewport), bubbles_in(viewport, root), current, Verdict(), Pointer())

    def hover(_frame: int) -> None:
        bubbles_in(viewport, root).hit((960, 540))

    step_ends = [time.thread_time(), *(time.thread_time() for _ in arrange(document)), time.thread_time()]
    return {
        f"redraw_{ROOMS}_rooms": summary(seconds(redraw, range(FRAMES), time.thread_time)),
        f"hover_{ROOMS}_rooms": summary(seconds(hover, range(FRAMES), time.thread_time)),
        f"arranging_tick_{ROOMS}_rooms": summary(np.diff(step_ends).tolist()),
    }
