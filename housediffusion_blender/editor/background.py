"""A timer that steps the work in progress, and sleeps when there is none."""

import traceback

import bpy

from ..client.steps import Steps

TICK = 1 / 60  # seconds
_running: list[Steps[None]] = []


def start(steps: Steps[None]) -> None:
    _running.append(steps)
    if not bpy.app.timers.is_registered(tick):
        bpy.app.timers.register(tick, persistent=True)


def tick() -> float | None:
    for steps in list(_running):
        try:
            next(steps)
        except Exception as end:  # a bug in one piece of work must not stall the others
            _running.remove(steps)
            if not isinstance(end, StopIteration):
                traceback.print_exc()
    return TICK if _running else None


def stop_all() -> None:
    while _running:
        _running.pop().close()
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)


def redraw() -> None:
    for window in bpy.context.window_manager.windows:  # type: ignore[union-attr]
        for area in window.screen.areas:
            if area.type in {"VIEW_3D", "PREFERENCES"}:
                area.tag_redraw()
