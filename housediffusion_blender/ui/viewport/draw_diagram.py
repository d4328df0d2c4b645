"""Drawing the bubbles, their doors and what is wrong with them."""

import re
from typing import Any

import numpy as np

from ...client.steps import Json
from ...editor import naming
from . import colours
from .bubbles import Bubbles, unit
from .canvas import Canvas, Colour, wrapped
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

    if ghosts := bubbles.below():
        _draw_ghosts(canvas, bubbles, ghosts, [titles[room["id"]] for room in rooms])
    _draw_doors(canvas, bubbles, faulty_doors, pointer)
    _draw_discs(canvas, bubbles, rooms, faulty, pointer)
    labels = [(titles[room["id"]], _details(room)) for room in rooms]
    draw_labels(canvas, labels, middles, radii, bubbles.doors)
    _draw_door_notes(canvas, bubbles)
    _draw_stairs_marks(canvas, bubbles)
    draw_pins(canvas, (middles + np.outer(radii, (0, 0.6)))[["pinned" in room for room in rooms]])
    badges = bubbles.plane.pixels(bubbles.centres + 0.707 * bubbles.radii[:, None])
    draw_badges(canvas, badges[faulty], colours.RED)
    _draw_pointer(canvas, bubbles, [title for title, _ in labels], pointer)
    _draw_reasons(canvas, [naming.reworded(problem["message"], titles) for problem in problems])


def draw_badges(canvas: Canvas, centres: np.ndarray, colour: Colour, radius: float = 8) -> None:
    canvas.dots(centres, radius, colour)
    for centre in centres:
        canvas.text("!", centre, 1.6 * radius, colours.INK)


def draw_pins(canvas: Canvas, points: np.ndarray) -> None:
    heads = points + np.multiply((0, 15), canvas.ui)
    canvas.lines(np.stack([points, heads], 1), colours.INK, 2.5)
    canvas.dots(heads, 6, colours.INK)
    canvas.dots(heads, 4.5, colours.CHOSEN)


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
        "corners" in room and f"{room['corners']} corners",
        "locked" if "polygon" in room else "pinned" in room and "pinned",
    )
    return tuple(detail for detail in found if detail)


def _draw_ghosts(canvas: Canvas, bubbles: Bubbles, ghosts: Bubbles, titles: list[str]) -> None:
    """The storey below, faintly, with a dashed line to any stairs that lie off to one side."""
    rooms = np.flatnonzero(ghosts.storeys == ghosts.storey)
    loops = ghosts.rims(rooms)
    canvas.fill(loops, np.array([colours.of_room(bubbles.diagram.rooms[room].type, 0.05) for room in rooms.tolist()]))
    canvas.outline(loops, colours.GHOST, 1)
    canvas.lines(ghosts.doors, colours.GHOST, 1)
    both = bubbles.plane.pixels(np.where(np.isnan(bubbles.centres), ghosts.centres, bubbles.centres))
    for room in rooms[(ghosts.radii * ghosts.magnification)[rooms] > 24 * canvas.ui].tolist():
        canvas.text(canvas.clipped(titles[room], 10, 80 * canvas.ui), both[room], 10, colours.GHOST)
    for link in _stairs_links(bubbles):
        canvas.dashes(both[link], colours.PAPER, 2)


def _stairs_links(bubbles: Bubbles) -> list[list[int]]:
    """The places of each link's lower and upper room."""
    rooms = bubbles.diagram.rooms
    links = ([rooms.find(end) for end in door.between] for door in bubbles.diagram.doors if door.kind == "stairs")
    return [sorted(link, key=bubbles.storeys.__getitem__) for link in links if min(link) >= 0]


def _draw_stairs_marks(canvas: Canvas, bubbles: Bubbles) -> None:
    """An arrow on the rim says that these stairs lead up, or down."""
    for link in _stairs_links(bubbles):
        for room, way in zip(link, (1, -1), strict=True):
            spot = bubbles.plane.pixels(bubbles.centres[room] + bubbles.radii[room] * np.array([-0.707, 0.707 * way]))
            canvas.dots(spot, 9, colours.INK)
            arrow = (spot + np.array([(-5, -3 * way), (5, -3 * way), (0, 6 * way)]) * canvas.ui)[None]
            canvas.triangles(arrow, colours.PAPER)
            canvas.outline(arrow, colours.PAPER, 1)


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


def _draw_door_notes(canvas: Canvas, bubbles: Bubbles) -> None:
    if np.nan_to_num(bubbles.magnification).max() < 18 * canvas.ui:  # they would hide the bubbles
        return
    for door, ends in zip(bubbles.diagram.doors, bubbles.doors, strict=True):
        if door.width or door.tags_json != "[]":
            text = canvas.clipped(", ".join([f"{door.width:.2g} m"] * (door.width > 0) + door.tags), 9, 90 * canvas.ui)
            canvas.note([text], np.add(ends.mean(0), (0, 8 * canvas.ui)), 9, colours.PAPER, colours.SLATE)


def _draw_discs(canvas: Canvas, bubbles: Bubbles, rooms: list[Json], faulty: np.ndarray, pointer: Pointer) -> None:
    rims = bubbles.rims
    order = np.argsort(-bubbles.radii)
    loops = rims(order)
    canvas.fill(loops, np.array([colours.of_room(room["type"], 0.95) for room in rooms])[order])
    canvas.outline(loops, np.where(faulty[order, None], colours.RED, colours.INK), 1.5)
    canvas.outline(rims(np.array([room.select for room in bubbles.diagram.rooms]), 2.5), colours.SELECTED, 2.5)
    over = pointer.over.place if pointer.over.part in {"rim", "built_room"} else None
    lit = pointer.new_door[2] if pointer.new_door else over
    if lit is not None and lit < len(rooms):
        canvas.outline(rims([lit]), colours.CHOSEN, 5)


def _draw_pointer(canvas: Canvas, bubbles: Bubbles, titles: list[str], pointer: Pointer) -> None:
    part, room = pointer.over
    if pointer.new_door:
        start, point, end = pointer.new_door
        aim, tip, text = point, point, "Entrance" if end is None else "Stairs down"
        if end is not None and bubbles.storeys[end] == bubbles.storey:
            aim, tip = bubbles.centres[end], bubbles.rim_towards(end, bubbles.centres[start])
            text = f"Door to {titles[end]}"
        line = bubbles.plane.pixels([[bubbles.rim_towards(start, aim), tip]])
        canvas.lines(line, colours.CHOSEN, 3)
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
