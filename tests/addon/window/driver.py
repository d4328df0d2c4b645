"""Runs inside a real Blender window, and works it with simulated mouse and key events.

A scenario is a generator that yields whenever Blender should handle events and redraw.
"""

import importlib
import os
import sys
import time
import traceback

import bpy
import numpy as np


def addon(module):
    return importlib.import_module(f"bl_ext.user_default.housediffusion.{module}")


def window():
    return bpy.context.window_manager.windows[0]


def row_height():
    system = bpy.context.preferences.system
    return round(18 * system.ui_scale) + 2 * system.pixel_size


def area():
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def region(kind="WINDOW"):
    return next(region for region in area().regions if region.type == kind)


def inside(kind="WINDOW"):
    return bpy.context.temp_override(window=window(), area=area(), region=region(kind))


def root():
    with inside():
        return addon("scene.roots").active_root(bpy.context)


def diagram():
    return root().housediffusion_diagram


def variants():
    return root().housediffusion_variants


def document():
    return addon("editor.document").as_document(diagram())


def plan():
    return addon("scene.roots").plan_of(root())


def viewport():
    with inside():
        return addon("ui.viewport.view").Viewport.of(bpy.context)


def bubbles():
    return addon("ui.viewport.overlay").bubbles_in(viewport(), root())


def in_window(pixel):
    return np.add(pixel, (region().x, region().y))


def ground(x, y):
    return in_window(bubbles().plane.pixels((x, y)))


def middle(room):
    return ground(*diagram().rooms[room].at)


def rim(room, angle=0.0):
    """A point on a bubble's edge, at an angle from east."""
    index = diagram().rooms.find(room)
    return ground(*bubbles().centres[index] + 0.95 * bubbles().radii[index] * np.array([np.cos(angle), np.sin(angle)]))


def card(action, index=-1):
    buttons = addon("ui.viewport.cards").buttons(viewport(), variants())
    box = next(button.box for button in buttons if (button.action, button.variant) == (action, index))
    return in_window(np.reshape(box, (2, 2)).mean(0))


def problems():
    return addon("editor.checks").CHECKS.known_problems(document())


_pointer = [0, 0]


def send(kind, value, **more):
    window().event_simulate(kind, value, x=_pointer[0], y=_pointer[1], **more)
    yield
    yield


def move(to, **modifiers):
    _pointer[:] = round(to[0]), round(to[1])
    yield from send("MOUSEMOVE", "NOTHING", **modifiers)


def press(key, **modifiers):
    yield from send(key, "PRESS", **modifiers)
    yield from send(key, "RELEASE", **modifiers)


def click(at, button="LEFTMOUSE", **modifiers):
    yield from move(np.add(at, (1, 0)))
    yield from move(at)
    yield from press(button, **modifiers)


def drag(start, end, button="LEFTMOUSE", release=True):
    yield from move(start)
    yield from send(button, "PRESS")
    for share in (0.3, 0.7, 1):
        yield from move(np.add(start, share * np.subtract(end, start)))
    if release:
        yield from send(button, "RELEASE")


def write(text):
    for letter in text:
        window().event_simulate("A", "PRESS", unicode=letter, x=_pointer[0], y=_pointer[1])
    yield from send("A", "RELEASE")


def until(condition, patience=240):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        yield


def at_rest():
    yield from until(lambda: not addon("editor.tasks").task_of(root()))
    notice = addon("editor.tasks").notice_of(root())
    assert not (notice and notice[1]), notice


def find_button(name, across=0.3):
    """Where a sidebar button is: feels down the sidebar, asking Blender what the button under the pointer does."""
    sidebar, step = region("UI"), row_height() / 2
    for y in np.arange(sidebar.y + sidebar.height - 4 * step, sidebar.y, -step):
        yield from move((sidebar.x + across * sidebar.width, y))
        with inside("UI"):
            for copy in (bpy.ops.ui.copy_python_command_button, bpy.ops.ui.copy_data_path_button):
                if copy.poll() and copy() and name in bpy.context.window_manager.clipboard:
                    return np.array(_pointer) - (0, step / 2)
    raise AssertionError(f"the sidebar has no button for {name}")


def open_sidebar():
    yield from move(in_window((300, 300)))
    if not area().spaces.active.show_region_ui:
        yield from press("N")
    yield from until(lambda: region("UI").active_panel_category != "UNSUPPORTED")
    region("UI").active_panel_category = "HouseDiffusion"
    area().tag_redraw()
    yield from settle()


def press_button(name, **properties):
    with inside("UI"):
        getattr(bpy.ops.housediffusion, name)("INVOKE_DEFAULT", True, **properties)
    yield
    yield


def use_template(name):
    with inside():
        bpy.ops.housediffusion.use_template("EXEC_DEFAULT", True, template=name)
    yield from settle()


def settle(seconds=0.4):
    for _ in range(4):
        yield from addon("client.steps").pause(seconds / 4)


def screenshot(name, wait=0.4):
    """The test that started Blender takes it: Blender's own come out black on a virtual screen."""
    yield from settle(wait)
    print(f"SCREENSHOT {name}", flush=True)
    sys.stdin.readline()


def run(scenario):
    def step():
        try:
            next(scenario)
            return 0.01
        except StopIteration:
            print("PASSED", flush=True)
            bpy.context.preferences.view.use_save_prompt = False
            with bpy.context.temp_override(window=window()):
                bpy.ops.wm.quit_blender()
        except Exception:
            traceback.print_exc(file=sys.stdout)
            print("SCREENSHOT failure", flush=True)
            sys.stdin.readline()
            os._exit(1)

    bpy.app.timers.register(step, first_interval=1, persistent=True)
