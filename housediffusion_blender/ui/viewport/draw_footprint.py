"""Drawing the footprint, and one in the making."""

import json
from functools import lru_cache

import numpy as np

from ...editor.footprint import area_of
from . import colours
from .bubbles import Bubbles
from .canvas import Canvas
from .plan_shapes import shapes_of
from .view import Plane


def draw_footprint(canvas: Canvas, ground: Plane, bubbles: Bubbles) -> None:
    """Where the house will land, and under the bubbles, since pins and sketches are read against it."""
    diagram = bubbles.diagram
    if diagram.footprint_json:
        shapes = shapes_of([{"id": "", "type": "room", "polygon": diagram.footprint}], [])
        filled = _footprint_of(diagram.root.housediffusion_house.plan) == diagram.footprint
        if diagram.beside_house or not filled:
            canvas.triangles(bubbles.plane.pixels(shapes.triangles), colours.PLOT_TINT)
            canvas.lines(bubbles.plane.pixels(shapes.walls), colours.PLOT, 1.5)
        if not filled:
            canvas.dashes(ground.pixels(shapes.walls), colours.PLOT, 2)


@lru_cache(maxsize=4)
def _footprint_of(plan_json: str) -> list[list[float]] | None:
    return json.loads(plan_json or "{}").get("diagram", {}).get("footprint")


def draw_new_outline(canvas: Canvas, ground: Plane, points: list[np.ndarray]) -> None:
    """With each wall's length, and the area so far."""
    corners = np.array(points)
    pixels = ground.pixels(corners)
    canvas.lines(np.stack([pixels[:-1], pixels[1:]], 1), colours.PLOT, 2.5)
    canvas.dots(pixels, 4, colours.PLOT)
    notes = [
        (f"{length:.3g} m", middle)
        for length, middle in zip(np.hypot(*np.diff(corners, axis=0).T), (pixels[:-1] + pixels[1:]) / 2, strict=True)
        if length
    ]
    if len(corners) > 2:
        canvas.dashes(pixels[[-1, 0]], colours.PLOT, 1.5)
        notes.append((f"{abs(area_of(corners)):.0f} m²", pixels[-1] + np.multiply((36, -22), canvas.ui)))
    for words, spot in notes:
        canvas.note([words], spot + np.multiply((0, 9), canvas.ui), 11, colours.PAPER, colours.SLATE)
