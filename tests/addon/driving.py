"""Standing in for Blender's timer and viewport, which the bpy module lacks."""

import math
import time
from functools import partial

import numpy as np
import shapely
from mathutils import Euler, Matrix

from housediffusion_blender.editor import background, tasks, work
from housediffusion_blender.scene.roots import plan_of
from housediffusion_blender.ui.viewport import house_gestures
from housediffusion_blender.ui.viewport.bubbles import Hit
from housediffusion_blender.ui.viewport.built_plan import BuiltPlan
from housediffusion_blender.ui.viewport.canvas import Canvas
from housediffusion_blender.ui.viewport.overlay import bubbles_in, compose
from housediffusion_blender.ui.viewport.pointer import Pointer
from housediffusion_blender.ui.viewport.view import Viewport


def tick_until(condition=lambda: False):
    """Or until no work is left."""
    while background.tick() is not None and not condition():
        time.sleep(0.01)


def start_generating(root, **options):
    """As a click on the panel's button does."""
    tasks.Task(root, "Generate", partial(work.generate, request=work.request_for(root, **options))).start()


def viewport(distance=35.0, tilt=30.0, ui=1.0):
    lens = np.array([[1.4, 0, 0, 0], [0, 2.1, 0, 0], [0, 0, -1, -0.02], [0, 0, -1, 0]])
    eye = Euler((math.radians(tilt), 0, 0)).to_matrix().to_4x4() @ Matrix.Translation((0, 0, distance))
    return Viewport(lens @ np.array(eye.inverted()), (1200, 800), (0, 0, 1200, 800), ui)


def words(layers):
    return [layer for layer in layers if hasattr(layer, "text")]


def _overlay(root, pointer):
    canvas = Canvas(viewport())
    compose(canvas, root, pointer)
    return canvas.layers


def overlay_words(root, pointer=None):
    return [layer.text for layer in words(_overlay(root, pointer or Pointer()))]


def overlay_colours(root):
    """Those of its lines and triangles."""
    parts = (part for layer in _overlay(root, Pointer()) for part in getattr(layer, "colours", []))
    return {tuple(colour) for part in parts for colour in part.tolist()}


def shapes(root):
    return {room["id"]: shapely.Polygon(room["polygon"]) for room in plan_of(root)["rooms"]}


def unmoved(before, after):
    return {name for name in before if before[name].hausdorff_distance(after[name]) < 0.003}


def slide(root, hit, metres):
    """Drag a wall or a door by its middle until the server has answered, and hold it there."""
    bubbles, built = bubbles_in(viewport(), root), BuiltPlan(viewport(), root)
    start = built.segments(hit)[hit.place].mean(0)
    drag = house_gestures.Slide(bubbles, built.plane.pixels(start), hit)
    drag.follow(bubbles, built.plane.pixels(start + metres * drag.way), snap=False)
    tick_until(lambda: drag.task.has_caught_up)
    return drag


def first_that_slides(root, part):
    before = plan_of(root)
    for place in range(len(BuiltPlan(viewport(), root).segments(Hit(part)))):
        for metres in (0.4, -0.4):
            drag = slide(root, Hit(part, place), metres)
            if plan_of(root) != before:
                return drag
            drag.cancel()
    raise AssertionError(f"no {part} can move")
