"""What is drawn on top of the house: its locks, its pins, and the part that the pointer would move."""

import numpy as np

from ...client.steps import Json
from ...editor import locks
from ...editor.naming import titles_in
from ...editor.units import Ruler
from . import colours
from .built_plan import BuiltPlan
from .canvas import Canvas
from .draw_diagram import draw_arrowheads, draw_pins
from .draw_keys import draw_padlock
from .plan_shapes import rooms_on, shapes_of
from .pointer import Pointer

_HINTS = {"wall": "Drag to move the wall", "opening": "Drag to slide the door"}


def draw_on_house(canvas: Canvas, built: BuiltPlan, document: Json, pointer: Pointer) -> None:
    """A lock is marked only on a house that meets it, or on the bare ground."""
    root = built.diagram.root
    plane = built.plane
    rooms = rooms_on(document, built.diagram.storey)
    marked = locks.locked_by_hand(root)
    if marked and root.housediffusion_house.plan:
        marked = [name for name in locks.holding(root) if name in marked]
    locked = shapes_of([room for room in rooms if room["id"] in marked])
    canvas.triangles(plane.pixels(locked.triangles), colours.LOCK_TINT)
    canvas.lines(plane.pixels(locked.walls), colours.CHOSEN, 2.5)
    for middle in locked.middles.values():
        draw_padlock(canvas, plane.pixels(middle), colours.PAPER)
    if built.diagram.beside_house and built.diagram.shift:  # otherwise the bubbles themselves show the pins
        draw_pins(canvas, plane.pixels(np.reshape([room["at"] for room in rooms if "pinned" in room], (-1, 2))))
    if pointer.slide is not None:
        _draw_slide(canvas, built, pointer.slide)
    elif pointer.over.part in {"built_room", *_HINTS}:
        _draw_handles(canvas, built, document["rooms"], pointer)


def _draw_slide(canvas: Canvas, built: BuiltPlan, slide: np.ndarray) -> None:
    if metres := float(np.linalg.norm(slide[1] - slide[0])):
        ends = built.plane.pixels(slide)
        canvas.lines(ends, colours.SELECTED, 2.5)
        draw_arrowheads(canvas, ends[None], colours.SELECTED)
        _draw_note(canvas, Ruler.of(built.diagram.root).length(metres), ends[1])


def _draw_handles(canvas: Canvas, built: BuiltPlan, rooms: list[Json], pointer: Pointer) -> None:
    """While the pointer is over the house, each door has a handle on the wall above it."""
    part, place = pointer.over
    shapes = built.shapes
    plane = built.plane
    root = built.diagram.root
    canvas.lines(plane.pixels(shapes.doors), colours.INK, 7)
    canvas.lines(plane.pixels(shapes.doors), colours.YELLOW, 4)
    if part != "built_room":
        for ends in plane.pixels(built.segments(pointer.over)[place:][:1]):
            canvas.lines(ends, colours.SELECTED, 6)
            _draw_note(canvas, _HINTS[part], ends.mean(0))
    elif place < len(rooms) and (name := rooms[place]["id"]) in shapes.middles:
        canvas.triangles(plane.pixels(shapes.triangles[np.equal(shapes.owners, name)]), (1, 1, 1, 0.22))
        words = f"{titles_in(built.diagram)[name]}, {Ruler.of(root).area(shapes.areas[name])}"
        if not built.diagram.rooms[name].fills_hole:
            words += ": click to unlock" if name in locks.holding(root) else ": click to lock"
        _draw_note(canvas, words, plane.pixels(shapes.middles[name]))


def _draw_note(canvas: Canvas, words: str, under: np.ndarray) -> None:
    canvas.note([words], under - (0, 16 * canvas.ui), 11, colours.PAPER, colours.SLATE)
