"""How long the editor's share of a frame takes on a large diagram."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from .. import house, registration
from ..client.steps import Json, finish
from ..house.room_types import ROOM_TYPES
from ..viewport.canvas import Canvas
from ..viewport.draw_diagram import draw_diagram
from ..viewport.overlay import bubbles_in
from ..viewport.pointer import Pointer
from ..viewport.view import Viewport
from . import work
from .arrange import arrange
from .document import as_document, fingerprint
from .properties import diagram_of

ROOMS = 60


def large_diagram(count: int = ROOMS) -> Json:
    """A tree of every room type, with some labels, tags and areas."""
    types = list(ROOM_TYPES)
    rooms: list[Json] = [{"id": f"{types[n % len(types)]}_{n}", "type": types[n % len(types)]} for n in range(count)]
    for number, room in enumerate(rooms[::4]):
        room |= {"label": f"Suite {number}", "tags": ["guest"], "area": 12 + number}
    doors = [[rooms[(n - 1) // 3]["id"], rooms[n]["id"]] for n in range(1, count)]
    return {"version": 1, "rooms": rooms, "doors": [["outside", rooms[-1]["id"]], *doors]}


def measure() -> dict[str, float]:
    """Milliseconds of this thread's CPU time. Painting needs a window, so the redraw stops short of the draw calls."""
    registered = hasattr(bpy.types.Object, "housediffusion_diagram")
    if not registered:
        registration.register()
    root = house.new_root(bpy.context, "Benchmark")
    try:
        return _figures(root)
    finally:
        bpy.data.objects.remove(root)
        if not registered:
            registration.unregister()


def _figures(root: Any) -> dict[str, float]:
    document = large_diagram()
    work.replace_diagram(root, document, finish(arrange(document)))
    viewport = Viewport(np.diag([1 / 55, 1 / 31, 1, 1]), (1920, 1080), (0, 0, 1920, 1080), 1.0)

    def redraw() -> None:
        current = as_document(diagram_of(root))
        fingerprint(current)
        draw_diagram(Canvas(viewport), bubbles_in(viewport, root), current, [], Pointer())

    def hover() -> None:
        bubbles_in(viewport, root).target((960, 540))

    steps, running, layout_steps = arrange(document), [True], []
    while running[-1]:
        layout_steps.append(_milliseconds(lambda: running.append(next(steps, "ended") is None)))
    return {
        f"redraw of {ROOMS} rooms, without painting (ms)": statistics.median(_milliseconds(redraw) for _ in range(30)),
        f"pointer move over {ROOMS} rooms (ms)": statistics.median(_milliseconds(hover) for _ in range(30)),
        f"longest tick laying out {ROOMS} rooms (ms)": max(layout_steps),
    }


def _milliseconds(action: Callable[[], None]) -> float:
    began = time.thread_time()
    action()
    return 1000 * (time.thread_time() - began)
