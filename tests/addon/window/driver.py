"""Runs inside a real Blender window, and works it with simulated mouse and key events.

A scenario is a generator that yields whenever Blender should handle events and redraw.
"""

import importlib
import os
import sys
import time
import traceback
from pathlib import Path

import bpy
import numpy as np

KEEPS_PICTURES = "HOUSEDIFFUSION_TEST_SCREENSHOTS" in os.environ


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
    yield from settle()  # a pop-up gives its field the focus once it has been drawn
    for letter in text:
        window().event_simulate("A", "PRESS", unicode=letter, x=_pointer[0], y=_pointer[1])
    yield from send("A", "RELEASE")


def until(condition, patience=600):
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


def choose_from_menu(menu, entry):
    """Import and Export stand side by side under the house's name. Blender cannot say where a menu is."""
    x, y = yield from find_button("name")
    yield from click((x + (0.4 * region("UI").width if menu == "Export" else 0), y - 1.3 * row_height()))
    yield from press(("ONE", "TWO", "THREE")[entry])


def accept_file(name):
    """In the file browser that has just been asked for."""
    windows = bpy.context.window_manager.windows
    yield from until(lambda: len(windows) > 1 and windows[1].screen.areas[0].spaces.active.params)
    area = windows[1].screen.areas[0]
    area.spaces.active.params.directory = os.fsencode(Path.cwd())
    area.spaces.active.params.filename = name
    yield from settle()
    with bpy.context.temp_override(window=windows[1], area=area):
        bpy.ops.file.execute()
    yield from until(lambda: len(windows) == 1)
    yield from settle()


def is_in_view():
    """Whether the bubbles and the house all lie where no toolbar or sidebar covers them."""
    corners = addon("editor.ground").world_corners(root())
    clip = np.column_stack([corners, np.ones(len(corners))]) @ viewport().world_to_clip.T
    pixels = (clip[:, :2] / clip[:, 3:] + 1) / 2 * viewport().size
    low, high = np.reshape(viewport().free, (2, 2))
    return ((low <= pixels) & (pixels <= high)).all()


def _unfold(names):
    """Blender opens a panel only under the mouse, so these are registered again as open from the start."""
    registration = addon("registration")
    registration.unregister()
    for panel in registration._CLASSES:
        if hasattr(panel, "bl_parent_id") and panel.__name__.endswith(tuple(names)):
            panel.bl_options = set()
    registration.register()


def open_sidebar(unfolded=()):
    """`unfolded` holds the ends of the names of panels that start closed."""
    if unfolded:
        _unfold(unfolded)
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
    yield from settle(wait if KEEPS_PICTURES else 0)
    if KEEPS_PICTURES:
        print(f"SCREENSHOT {name}", flush=True)
        sys.stdin.readline()


def _draw_plainly():
    """Without a GPU, this halves the time that the viewport takes."""
    system, space = bpy.context.preferences.system, area().spaces.active
    system.viewport_aa = "OFF"
    system.use_overlay_smooth_wire = space.shading.show_object_outline = False
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False


def run(scenario):
    def step():
        try:
            next(scenario)
            return 0.02
        except StopIteration:
            print(f"PASSED in {time.process_time():.0f} s of Blender's CPU time", flush=True)
            bpy.context.preferences.view.use_save_prompt = False
            with bpy.context.temp_override(window=window()):
                bpy.ops.wm.quit_blender()
        except Exception:
            traceback.print_exc(file=sys.stdout)
            print("SCREENSHOT failure", flush=True)
            sys.stdin.readline()
            os._exit(1)

    if not KEEPS_PICTURES:
        _draw_plainly()
    bpy.app.timers.register(step, first_interval=1, persistent=True)
