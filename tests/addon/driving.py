"""Standing in for Blender's timer and viewport, which the bpy module lacks."""

import math
import time
from functools import partial

import numpy as np
from mathutils import Euler, Matrix

from housediffusion_blender.editor import background, tasks, work
from housediffusion_blender.ui.viewport.canvas import Canvas
from housediffusion_blender.ui.viewport.overlay import compose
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


def overlay_words(root, pointer=None):
    canvas = Canvas(viewport())
    compose(canvas, root, pointer or Pointer())
    return [layer.text for layer in words(canvas.layers)]
