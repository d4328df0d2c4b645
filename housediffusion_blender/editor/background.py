"""A timer that steps the work in progress, and sleeps when there is none."""

import time
import traceback
from collections.abc import Iterable

import bpy

from ..client.steps import Steps

TICK = 1 / 60  # seconds between two steps
SLICE = 0.005  # seconds of work in one step
_delay = TICK
_running: list[Steps[None]] = []


def start(steps: Steps[None]) -> None:
    """Have the timer run some work to its end."""
    _running.append(steps)
    if not bpy.app.timers.is_registered(tick):
        bpy.app.timers.register(tick, persistent=True)


def sliced(work: Iterable[object]) -> Steps[None]:
    """Work that never waits, a slice of it in each tick, with only the window's events in between."""
    began = time.perf_counter()
    for _ in work:
        if time.perf_counter() - began > SLICE:
            yield from _breathe()
            began = time.perf_counter()
    yield from _breathe()


def _breathe() -> Steps[None]:
    global _delay
    _delay = 0.0
    yield


def tick() -> float | None:
    """One step of each piece of work. Returns the seconds until the next, or None when all is done."""
    global _delay
    _delay = TICK
    for steps in list(_running):
        try:
            next(steps)
        except Exception as end:  # a bug in one piece of work must not stall the others
            _running.remove(steps)
            if not isinstance(end, StopIteration):
                traceback.print_exc()
    return _delay if _running else None


def stop_all() -> None:
    while _running:
        _running.pop().close()
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)


def redraw() -> None:
    """Have Blender draw the viewports and the preferences again."""
    for window in bpy.context.window_manager.windows:  # type: ignore[union-attr]
        for area in window.screen.areas:
            if area.type in {"VIEW_3D", "PREFERENCES"}:
                area.tag_redraw()
