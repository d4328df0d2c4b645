"""Drawing the footprint, and one in the making."""

import json
from functools import lru_cache

import numpy as np

from ...editor.checks import Verdict
from ...editor.footprint import holes_of
from ...editor.polygons import area_of, triangles_of, walls_of
from ...editor.units import Ruler
from . import colours
from .bubbles import Bubbles
from .canvas import Canvas
from .view import Plane

AREA_NOTE_OFFSET = (36, -22)  # unscaled pixels from the pointer
NOTE_RISE = (0, 9)  # so that a note lies on its spot, and does not hang from it


def draw_footprint(canvas: Canvas, ground: Plane, bubbles: Bubbles, verdict: Verdict) -> None:
    """Where the house will land, and under the bubbles, since pins and sketches are read against it.

    An outline that the server has tidied is drawn as it will be used, over the designer's own.
    """
    diagram = bubbles.diagram
    if not (asked := diagram.footprint):
        return
    tidied = verdict.tidied(asked)
    used = tidied or asked
    walls = np.concatenate([walls_of(loop) for loop in (used, *holes_of(diagram))])
    is_filled = _footprint_of(diagram.root.housediffusion_house.plan) == asked
    if diagram.beside_house or not is_filled:
        canvas.triangles(bubbles.plane.pixels(triangles_of(used)), colours.PLOT_TINT)
        if tidied:
            canvas.lines(bubbles.plane.pixels(walls_of(asked)), colours.FAINT_PAPER, 1)
        canvas.lines(bubbles.plane.pixels(walls), colours.PLOT, 1.5)
    if not is_filled:
        canvas.dashes(ground.pixels(walls), colours.PLOT, 2)


def draw_footprint_through_bubbles(canvas: Canvas, bubbles: Bubbles, verdict: Verdict) -> None:
    """Faintly, since they cover much of it."""
    if (asked := bubbles.diagram.footprint) and bubbles.diagram.beside_house:
        canvas.lines(bubbles.plane.pixels(walls_of(verdict.tidied(asked) or asked)), colours.COVERED_PLOT, 1.5)


@lru_cache(maxsize=4)
def _footprint_of(plan_json: str) -> list[list[float]] | None:
    diagram = json.loads(plan_json or "{}").get("diagram") or {}
    return diagram.get("footprint")


def draw_new_outline(canvas: Canvas, ground: Plane, points: list[np.ndarray], ruler: Ruler) -> None:
    """With each wall's length, and the area so far."""
    corners = np.array(points)
    pixels = ground.pixels(corners)
    walls = walls_of(pixels)[:-1]
    canvas.lines(walls, colours.PLOT, 2.5)
    canvas.dots(pixels, 4, colours.PLOT)
    lengths = np.linalg.norm(np.diff(corners, axis=0), axis=1)
    notes = [(ruler.length(length), wall.mean(0)) for length, wall in zip(lengths, walls, strict=True) if length]
    if len(corners) > 2:
        canvas.dashes(pixels[[-1, 0]], colours.PLOT, 1.5)
        notes.append((ruler.area(abs(area_of(corners))), pixels[-1] + np.multiply(AREA_NOTE_OFFSET, canvas.ui)))
    for words, spot in notes:
        canvas.note([words], spot + np.multiply(NOTE_RISE, canvas.ui), 11, colours.PAPER, colours.SLATE)
