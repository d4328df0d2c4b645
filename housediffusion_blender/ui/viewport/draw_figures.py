"""The level's figures, drawn on the house: its longest walk and sightline, its loops and its dead ends."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ...editor.summaries import Summary
from ...plan.figures import Figures
from . import colours
from .built_plan import BuiltPlan
from .canvas import Canvas, Colour
from .draw_diagram import draw_arrowheads

_COLOURS = (colours.SELECTED, colours.SIGHT, colours.GREEN, colours.RED)  # in the order of `Summary.figure_words`


def draw_figures(canvas: Canvas, built: BuiltPlan, summary: Summary) -> None:
    """What lies on the storey on show, and a legend."""
    if figures := summary.figures:
        _draw_loops(canvas, built, figures)
        _draw_dead_ends(canvas, built, figures)
        if figures.sightline.storey == built.diagram.storey:
            ends = built.plane.pixels(_points(figures.sightline.ends))
            _stroke(canvas, ends, colours.SIGHT, 2.5)
            canvas.dots(ends, 4, colours.SIGHT)
        _draw_walk(canvas, built, figures)
        _draw_legend(canvas, summary.figure_words)


def _points(points: Iterable[complex]) -> np.ndarray:
    return np.reshape([(point.real, point.imag) for point in points], (-1, 2))


def _stroke(canvas: Canvas, ends: np.ndarray, colour: Colour, width: float) -> None:
    canvas.lines(ends, colours.INK, width + 2.5)
    canvas.lines(ends, colour, width)


def _draw_loops(canvas: Canvas, built: BuiltPlan, figures: Figures) -> None:
    middles = built.shapes.middles
    doors = [door for door in figures.loop_doors if door.segment]
    legs = [(middles[room], *_points([door.middle])) for door in doors for room in door.between if room in middles]
    _stroke(canvas, built.plane.pixels(np.reshape(legs, (-1, 2, 2))), colours.GREEN, 2)


def _draw_dead_ends(canvas: Canvas, built: BuiltPlan, figures: Figures) -> None:
    middles = [built.shapes.middles[room] for room in figures.dead_ends if room in built.shapes.middles]
    spots = built.plane.pixels(np.reshape(middles, (-1, 2)))
    canvas.dots(spots, 8, colours.RED)
    canvas.lines(spots[:, None] + np.array([(-5, 0), (5, 0)]) * canvas.ui, colours.PAPER, 3)


def _draw_walk(canvas: Canvas, built: BuiltPlan, figures: Figures) -> None:
    """It is faint on the other storeys."""
    legs = [(start, end) for start, end in pairwise(figures.walk.spots) if start.storey == end.storey]
    ends = built.plane.pixels(_points(spot.point for leg in legs for spot in leg)).reshape(-1, 2, 2)
    on_show = np.array([start.storey == built.diagram.storey for start, _ in legs], bool)
    canvas.dashes(ends[~on_show], (*colours.SELECTED[:3], 0.6), 2)
    _stroke(canvas, ends[on_show], colours.SELECTED, 3.5)
    draw_arrowheads(canvas, ends[-1:], colours.SELECTED)


def _draw_legend(canvas: Canvas, lines: tuple[str, ...]) -> None:
    _, _, right, top = canvas.viewport.free
    ui = canvas.ui
    left, top = right - 220 * ui, top - 10 * ui  # clear of Blender's own gizmos
    canvas.box((left, top - (20 * len(lines) + 8) * ui, left + 112 * ui, top), colours.SLATE)
    for row, (words, colour) in enumerate(zip(lines, _COLOURS, strict=True)):
        y = top - (14 + 20 * row) * ui
        canvas.dots((left + 12 * ui, y), 4.5, colour)
        canvas.text(words, (left + 24 * ui, y), 11, colours.PAPER, align=0)
