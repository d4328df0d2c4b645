"""Drawing the bubbles, their doors and what is wrong with them."""

import re
from typing import Any

import numpy as np

from ..client.steps import Json
from ..editor import naming
from . import colours
from .bubbles import Bubbles, unit
from .canvas import Canvas, Colour, circle, wrapped
from .labels import draw_labels
from .pointer import Pointer


def draw_diagram(canvas: Canvas, bubbles: Bubbles, document: Json, problems: list[Json], pointer: Pointer) -> None:
    rooms = document["rooms"]
    if not rooms:
        return
    titles = naming.titles((room["id"], room["type"], room.get("label", "")) for room in rooms)
    middles, radii = bubbles.plane.pixels(bubbles.centres), bubbles.radii * bubbles.magnification
    faulty_doors = {frozenset(pair) for problem in problems for pair in problem["doors"]}
    faulty = np.isin([room["id"] for room in rooms], [name for problem in problems for name in problem["rooms"]])

    _draw_locked_outlines(canvas, bubbles, document)
    _draw_doors(canvas, bubbles, faulty_doors, pointer)
    _draw_discs(canvas, bubbles, rooms, faulty, pointer)
    labels = [(titles[room["id"]], _details(room)) for room in rooms]
    draw_labels(canvas, labels, middles, radii, bubbles.doors)
    _draw_door_tags(canvas, bubbles)
    badges = bubbles.plane.pixels(bubbles.centres + 0.707 * bubbles.radii[:, None])
    draw_badges(canvas, badges[faulty], colours.RED)
    _draw_pointer(canvas, bubbles, [title for title, _ in labels], pointer)
    _draw_reasons(canvas, [naming.reworded(problem["message"], titles) for problem in problems])


def draw_badges(canvas: Canvas, centres: np.ndarray, colour: Colour, radius: float = 8) -> None:
    canvas.dots(centres, radius, colour)
    for centre in centres:
        canvas.text("!", centre, 1.6 * radius, colours.INK)


def draw_arrowheads(canvas: Canvas, ends: np.ndarray, colour: Any) -> None:
    """At the second end of each line."""
    tips, back = ends[:, 1], unit(ends[:, 0] - ends[:, 1]) * 12 * canvas.ui
    side = back[:, ::-1] * (0.5, -0.5)
    heads = np.stack([tips, tips + back + side, tips + back - side], 1)
    canvas.triangles(heads, colour)
    canvas.outline(heads, colour, 1)


def _details(room: Json) -> tuple[str, ...]:
    found = (
        "area" in room and f"{room['area']:.3g} m²",
        " ".join(f"#{tag}" for tag in room.get("tags", [])),
        "storey" in room and f"storey {room['storey']}",
        "locked" if "polygon" in room else "pinned" in room and "pinned",
    )
    return tuple(detail for detail in found if detail)


def _draw_locked_outlines(canvas: Canvas, bubbles: Bubbles, document: Json) -> None:
    for polygon in (document.get("footprint"), *(room.get("polygon") for room in document["rooms"])):
        if polygon:
            canvas.outline(bubbles.plane.pixels([polygon]), colours.FAINT_PAPER, 1.5)


def _draw_doors(canvas: Canvas, bubbles: Bubbles, faulty: set[frozenset[str]], pointer: Pointer) -> None:
    """A door is a line, an opening a double line, stairs are dashed, and an entrance is an arrow."""
    doors = list(bubbles.diagram.doors)
    if not doors:
        return
    ends = bubbles.doors
    wrong = np.array([frozenset(door.between) in faulty for door in doors])
    tints = np.where(wrong[:, None], colours.RED, colours.PAPER)
    tints[[door.select for door in doors]] = colours.SELECTED
    kinds = np.array([door.kind for door in doors])
    aside = unit(ends[:, 1] - ends[:, 0])[:, None, ::-1] * (3.0, -3.0) * canvas.ui

    if pointer.over.part == "door":
        canvas.lines(ends[pointer.over.place :][:1], (1, 1, 1, 0.25), 12)
    single, double = kinds == "door", kinds == "open"
    strokes = np.concatenate([ends[single], (ends + aside)[double], (ends - aside)[double]])
    canvas.lines(strokes, colours.FAINT_INK, 4.5)
    canvas.lines(strokes, np.concatenate([tints[single], tints[double], tints[double]]), 2)
    for index in np.flatnonzero(kinds == "stairs"):
        canvas.dashes(ends[index], tuple(tints[index]), 4)

    leaving = np.array([door.end == naming.OUTSIDE and not door.one_way for door in doors])
    arrowed = leaving | [door.start == naming.OUTSIDE or door.one_way for door in doors]
    draw_arrowheads(canvas, np.where(leaving[:, None, None], ends[:, ::-1], ends)[arrowed], tints[arrowed])
    crosses = ends[wrong].mean(1)[:, None, None] + np.array([[(-5, -5), (5, 5)], [(-5, 5), (5, -5)]]) * canvas.ui
    canvas.lines(crosses, colours.RED, 2.5)


def _draw_door_tags(canvas: Canvas, bubbles: Bubbles) -> None:
    if np.median(np.nan_to_num(bubbles.magnification)) < 9 * canvas.ui:  # they would hide the bubbles
        return
    for door, ends in zip(bubbles.diagram.doors, bubbles.doors, strict=True):
        if door.tags_json != "[]":
            text = canvas.clipped(door.tags_text, 9, 90 * canvas.ui)
            canvas.note([text], np.add(ends.mean(0), (0, 8 * canvas.ui)), 9, colours.PAPER, colours.SLATE)


def _draw_discs(canvas: Canvas, bubbles: Bubbles, rooms: list[Json], faulty: np.ndarray, pointer: Pointer) -> None:
    largest = np.nan_to_num(bubbles.radii * bubbles.magnification).max()
    round_enough = circle(int(np.clip(5 * np.sqrt(largest), 12, 96)))

    def rims(which: Any, grown: float = 0) -> np.ndarray:
        radii = bubbles.radii[which] + grown * canvas.ui / bubbles.magnification[which]
        return bubbles.plane.pixels(bubbles.centres[which, None] + radii[:, None, None] * round_enough)

    order = np.argsort(-bubbles.radii)
    loops = rims(order)
    canvas.fill(loops, np.array([colours.of_room(room["type"], 0.95) for room in rooms])[order])
    canvas.outline(loops, np.where(faulty[order, None], colours.RED, colours.INK), 1.5)
    canvas.outline(rims(np.array([room.select for room in bubbles.diagram.rooms]), 2.5), colours.SELECTED, 2.5)
    lit = pointer.new_door[2] if pointer.new_door else pointer.over.place if pointer.over.part == "rim" else None
    if lit is not None and lit < len(rooms):
        canvas.outline(rims([lit]), colours.CHOSEN, 5)


def _draw_pointer(canvas: Canvas, bubbles: Bubbles, titles: list[str], pointer: Pointer) -> None:
    part, room = pointer.over
    if pointer.new_door:
        start, point, end = pointer.new_door
        aim = point if end is None else bubbles.centres[end]
        tip = point if end is None else bubbles.rim_towards(end, bubbles.centres[start])
        line = bubbles.plane.pixels([[bubbles.rim_towards(start, aim), tip]])
        canvas.lines(line, colours.CHOSEN, 3)
        text = "Entrance" if end is None else f"Door to {titles[end]}"
        if end != start:
            canvas.note([text], bubbles.plane.pixels(point) - (0, 22 * canvas.ui), 11, colours.PAPER, colours.SLATE)
    elif pointer.box:
        canvas.box(pointer.box, (1, 1, 1, 0.06), colours.FAINT_PAPER)
    elif part in {"room", "rim"} and room < len(titles):
        radius = bubbles.radii[room] * bubbles.magnification[room]
        text = f"{titles[room]}: drag for a door" if part == "rim" else titles[room]
        if part == "rim" or radius < 36 * canvas.ui:
            below = bubbles.plane.pixels(bubbles.centres[room]) - (0, radius + 10 * canvas.ui)
            canvas.note([text], below, 11, colours.PAPER, colours.SLATE)


def _draw_reasons(canvas: Canvas, messages: list[str]) -> None:
    left, _, right, top = canvas.viewport.free
    top -= 10 * canvas.ui
    for message in messages[:3]:
        width = min(560 * canvas.ui, 0.62 * (right - left))
        lines = [
            line for sentence in re.split(r"(?<=\.) ", message) for line in wrapped(sentence, 12 * canvas.ui, width)
        ]
        top = canvas.note(lines[:5], ((left + right) / 2, top), 12, colours.PAPER, colours.DARK_RED)[1] - 4 * canvas.ui
