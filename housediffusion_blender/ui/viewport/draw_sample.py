"""Drawing the model's own output on the ground: a raw sample, or its denoising."""

import numpy as np

from ...editor.known_types import type_of, types_in
from ...editor.playback import Playback
from ...editor.polygons import to_the_right, unit
from ...editor.summaries import Summary
from ...plan.model import OUTSIDE
from . import colours
from .canvas import Canvas
from .labels import draw_labels
from .plan_shapes import PlanShapes, doors_on, rooms_on, shapes_of, storey_shapes
from .view import Plane


def dim_scene(canvas: Canvas) -> None:
    """So that a house that stands in the same place does not show through."""
    width, height = canvas.viewport.size
    corners = [(0, 0), (width, 0), (width, height), (0, 0), (width, height), (0, height)]
    canvas.triangles(corners, (0.16, 0.17, 0.19, 0.97))


def draw_playback(canvas: Canvas, plane: Plane, playback: Playback, storey: int) -> None:
    """The rooms and doors, part of the way between two denoising steps."""
    place = playback.position * (len(playback.frames) - 1)
    before = playback.frames[int(place)]
    after = playback.frames[int(np.ceil(place))]
    types = types_in(playback.plan)

    def blend(a: list, b: list) -> np.ndarray:
        return np.add(a, np.subtract(b, a) * (place % 1))

    rooms = [
        {**room, "polygon": blend(before["rooms"][room["id"]], after["rooms"][room["id"]])}
        for room in rooms_on(playback.plan, storey)
    ]
    here = doors_on(playback.plan, storey)
    shown = [door in here for door in playback.plan["doors"] if door.get("segment")]
    shapes = shapes_of(rooms, blend(before["doors"], after["doors"])[shown], types, 0.25 + 0.65 * playback.position)
    _draw_shapes(canvas, plane, shapes)
    for room in rooms:
        canvas.dots(plane.pixels(room["polygon"]), 2.5, colours.of_type(type_of(room, types)))


def draw_raw_sample(canvas: Canvas, plane: Plane, sample: Summary, storey: int) -> None:
    """With the connections that it made, missed and added, and a legend for them."""
    shapes = storey_shapes(sample.plan, storey, 0.8)
    if not shapes.middles:
        return
    _draw_shapes(canvas, plane, shapes)
    centre = np.mean(list(shapes.middles.values()), 0)
    left, _, right, top = canvas.viewport.free
    ui = canvas.ui
    middle = (left + right) / 2
    level = top - 24 * ui
    canvas.box((middle - 185 * ui, level - 14 * ui, middle + 185 * ui, level + 14 * ui), colours.SLATE)
    for column, kind in enumerate(("made", "missing", "extra")):
        pairs = [pair for pair in sample.plan["connections"][kind] if {*pair} <= {*shapes.middles, OUTSIDE}]
        ends = plane.pixels(np.reshape([_ends(pair, sample, shapes, centre) for pair in pairs], (-1, 2, 2)))
        clear_of_labels = unit(ends[:, ::-1] - ends) * 13 * ui
        _draw_connections(canvas, kind, ends + clear_of_labels)
        x = middle + (120 * column - 172) * ui
        _draw_connections(canvas, kind, np.array([[(x, level), (x + 36 * ui, level)]]))
        canvas.text(f"{len(pairs)} {kind}", (x + 44 * ui, level), 11, colours.PAPER, align=0)
    points = np.array(list(shapes.middles.values()))
    radii = np.sqrt(list(shapes.areas.values())) / 2 * plane.magnification(points)
    draw_labels(canvas, [(sample.titles[name], ()) for name in shapes.middles], plane.pixels(points), radii)


def _ends(pair: list[str], sample: Summary, shapes: PlanShapes, centre: np.ndarray) -> list[np.ndarray]:
    """From room to room; an entrance runs out through its door, or else away from the house's middle."""
    ends = [shapes.middles[side] for side in pair if side != OUTSIDE]
    if len(ends) == 1:
        doors = [d["segment"] for d in sample.plan["doors"] if d.get("segment") and {*d["between"]} == {*pair}]
        way_out = np.mean(doors[0], 0) if doors else ends[0] + unit(ends[0] - centre) * 2
        ends.append(way_out + unit(way_out - ends[0]) * 1.5)
    return ends


def _draw_connections(canvas: Canvas, kind: str, ends: np.ndarray) -> None:
    """Made is solid green, missing is dashed yellow, extra is red and struck through."""
    canvas.lines(ends, colours.FAINT_INK, 6)
    if kind == "missing":
        canvas.dashes(ends, colours.YELLOW, 3)
    elif kind == "extra":
        aside = to_the_right(unit(ends[:, 1] - ends[:, 0])) * 7 * canvas.ui
        across = np.stack([aside, -aside], 1)
        canvas.lines(np.concatenate([ends, ends.mean(1, keepdims=True) + across]), colours.RED, 3)
    else:
        canvas.lines(ends, colours.GREEN, 3)


def _draw_shapes(canvas: Canvas, plane: Plane, shapes: PlanShapes) -> None:
    canvas.triangles(plane.pixels(shapes.triangles), shapes.tints)
    canvas.lines(plane.pixels(shapes.walls), colours.PAPER, 1.5)
    canvas.lines(plane.pixels(shapes.doors), colours.SELECTED, 4)
