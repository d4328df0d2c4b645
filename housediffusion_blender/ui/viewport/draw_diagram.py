"""Drawing the bubbles, their doors and what is wrong with them."""

import re
from typing import Any

import numpy as np

from ...client.steps import Json
from ...editor import keys, naming
from ...editor.checks import Verdict
from ...editor.polygons import to_the_right, unit
from ...editor.units import Ruler, in_designers_words
from ...plan.model import OUTSIDE
from . import colours
from .bubbles import Bubbles
from .canvas import Canvas, Colour, wrapped
from .draw_heights import draw_overlook, draw_sides, draw_voids, height_details
from .draw_keys import draw_keys_and_locks
from .labels import draw_labels
from .pointer import Pointer

DIAGONAL = 0.707  # of a radius: how far east or north a mark at 45 degrees on the rim is
PIN_RISE = 0.6  # of a radius
MOST_REASONS = 3
# Unscaled pixels.
NAMED_GHOST = 24  # the least radius of a ghost that has its name
NAMED_BUBBLE = 36  # a smaller bubble's name is shown under the pointer
NOTED_METRE = 18  # the least length of a metre at which doors have notes


def draw_diagram(canvas: Canvas, bubbles: Bubbles, document: Json, verdict: Verdict, pointer: Pointer) -> None:
    """The storey on show. `document` is the diagram's, and `verdict` what the server says of it."""
    rooms = document["rooms"]
    if not rooms:
        return
    root = bubbles.diagram.root
    ruler = Ruler.of(root)
    titles = naming.titles_of(document)
    middles = bubbles.plane.pixels(bubbles.centres)
    radii = bubbles.radii * bubbles.magnification
    named = {name for problem in verdict.problems for name in problem["rooms"]}
    faulty = np.array([room["id"] in named for room in rooms])
    pinned = np.array(["pinned" in room for room in rooms])

    if ghosts := bubbles.below():
        _draw_ghosts(canvas, bubbles, ghosts, [titles[room["id"]] for room in rooms])
    draw_sides(canvas, bubbles)
    draw_voids(canvas, bubbles, [titles[room["id"]] for room in rooms])
    _draw_doors(canvas, bubbles, verdict, pointer)
    _draw_discs(canvas, bubbles, faulty, pointer)
    labels = [(titles[room["id"]], _details(room, ruler)) for room in rooms]
    draw_labels(canvas, labels, middles, radii, bubbles.doors)
    _draw_door_notes(canvas, bubbles, ruler)
    draw_keys_and_locks(canvas, bubbles)
    _draw_stairs_marks(canvas, bubbles)
    draw_pins(canvas, (middles + np.outer(radii, (0, PIN_RISE)))[pinned])
    badges = bubbles.plane.pixels(bubbles.centres + DIAGONAL * bubbles.radii[:, None])
    draw_badges(canvas, badges[faulty], colours.RED)
    _draw_pointer(canvas, bubbles, [title for title, _ in labels], pointer)
    reasons = (verdict.problems or verdict.traps)[:MOST_REASONS]
    ground = colours.DARK_RED if verdict.problems else colours.DARK_YELLOW
    _draw_reasons(canvas, [in_designers_words(reason["message"], root) for reason in reasons], ground)


def draw_badges(canvas: Canvas, centres: np.ndarray, colour: Colour, radius: float = 8) -> None:
    """An exclamation mark on a dot at each centre."""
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
    tips = ends[:, 1]
    back = unit(ends[:, 0] - tips) * 12 * canvas.ui
    side = to_the_right(back) / 2
    heads = np.stack([tips, tips + back + side, tips + back - side], 1)
    canvas.triangles(heads, colour)
    canvas.outline(heads, colour, 1)


def _details(room: Json, ruler: Ruler) -> tuple[str, ...]:
    details = []
    if "area" in room:
        details.append(ruler.area(room["area"]))
    details += height_details(room)
    if "min_width" in room:
        details.append(f"≥ {ruler.length(room['min_width'])} wide")
    if "tags" in room:
        details.append(" ".join(f"#{tag}" for tag in room["tags"]))
    if "keys" in room:
        details.append(f"key: {', '.join(room['keys'])}")
    if "corners" in room:
        details.append(f"{room['corners']} corners")
    if "polygon" in room or "pinned" in room:
        details.append("locked" if "polygon" in room else "pinned")
    return tuple(details)


def _tints(bubbles: Bubbles, alpha: float) -> np.ndarray:
    return np.array([colours.of_type(room.room_type, alpha) for room in bubbles.diagram.rooms])


def _draw_ghosts(canvas: Canvas, bubbles: Bubbles, ghosts: Bubbles, titles: list[str]) -> None:
    """The storey below, faintly, with a dashed line to any stairs that lie off to one side."""
    rooms = np.setdiff1d(np.flatnonzero(ghosts.storeys == ghosts.storey), list(bubbles.voids))
    loops = ghosts.rims(rooms)
    canvas.fill(loops, _tints(bubbles, 0.05)[rooms])
    canvas.outline(loops, colours.GHOST, 1)
    canvas.lines(ghosts.doors, colours.GHOST, 1)
    both = bubbles.plane.pixels(np.where(np.isnan(bubbles.centres), ghosts.centres, bubbles.centres))
    for room in rooms[(ghosts.radii * ghosts.magnification)[rooms] > NAMED_GHOST * canvas.ui].tolist():
        canvas.text(canvas.clipped(titles[room], 10, 80 * canvas.ui), both[room], 10, colours.GHOST)
    for flight in _flights(bubbles):
        canvas.dashes(both[flight], colours.PAPER, 2)


def _flights(bubbles: Bubbles) -> list[list[int]]:
    """The places of each flight's lower and upper room."""
    rooms = bubbles.diagram.rooms
    flights = ([rooms.find(end) for end in door.between] for door in bubbles.diagram.doors if door.kind == "stairs")
    return [sorted(ends, key=lambda room: bubbles.storeys[room]) for ends in flights if min(ends) >= 0]


def _draw_stairs_marks(canvas: Canvas, bubbles: Bubbles) -> None:
    """An arrow on the rim says that these stairs lead up, or down."""
    for flight in _flights(bubbles):
        for room, way in zip(flight, (1, -1), strict=True):
            on_rim = DIAGONAL * bubbles.radii[room] * np.array([-1, way])
            spot = bubbles.plane.pixels(bubbles.centres[room] + on_rim)
            canvas.dots(spot, 9, colours.INK)
            arrow = (spot + np.array([(-5, -3 * way), (5, -3 * way), (0, 6 * way)]) * canvas.ui)[None]
            canvas.triangles(arrow, colours.PAPER)
            canvas.outline(arrow, colours.PAPER, 1)


def _named_in(findings: list[Json], doors: list[Any]) -> np.ndarray:
    """Whether each door is one that a problem or a note is about."""
    pairs = {frozenset(pair) for finding in findings for pair in finding["doors"]}
    return np.array([frozenset(door.between) in pairs for door in doors])


def _draw_doors(canvas: Canvas, bubbles: Bubbles, verdict: Verdict, pointer: Pointer) -> None:
    """A door is a line, an opening a double line, stairs are dashed, and an entrance is an arrow."""
    doors = list(bubbles.diagram.doors)
    if not doors:
        return
    ends = bubbles.doors
    wrong = _named_in(verdict.problems, doors)
    noted = _named_in(verdict.notes + verdict.traps, doors) & ~wrong
    tints = np.tile(colours.PAPER, (len(doors), 1))
    tints[noted] = colours.YELLOW
    tints[wrong] = colours.RED
    tints[[door.select for door in doors]] = colours.SELECTED
    kinds = np.array([door.kind for door in doors])
    aside = to_the_right(unit(ends[:, 1] - ends[:, 0]))[:, None] * 3 * canvas.ui

    if pointer.over.part == "door":
        canvas.lines(ends[pointer.over.place :][:1], (1, 1, 1, 0.25), 12)
    single = kinds == "door"
    double = kinds == "open"
    strokes = np.concatenate([ends[single], (ends + aside)[double], (ends - aside)[double]])
    canvas.lines(strokes, colours.FAINT_INK, 4.5)
    canvas.lines(strokes, np.concatenate([tints[single], tints[double], tints[double]]), 2)
    for index in np.flatnonzero(kinds == "stairs"):
        canvas.dashes(ends[index], tuple(tints[index]), 4)
    for index in np.flatnonzero(kinds == "overlook"):
        draw_overlook(canvas, ends[index], tints[index])

    leaving = np.array([door.end == OUTSIDE and not door.is_one_way for door in doors])
    arrowed = leaving | [door.start == OUTSIDE or door.is_one_way for door in doors]
    draw_arrowheads(canvas, np.where(leaving[:, None, None], ends[:, ::-1], ends)[arrowed], tints[arrowed])
    crosses = ends[wrong].mean(1)[:, None, None] + np.array([[(-5, -5), (5, 5)], [(-5, 5), (5, -5)]]) * canvas.ui
    canvas.lines(crosses, colours.RED, 2.5)
    on_show = np.isfinite(ends).all((1, 2))
    draw_badges(canvas, ends[noted & on_show].mean(1), colours.YELLOW, 6)


def _draw_door_notes(canvas: Canvas, bubbles: Bubbles, ruler: Ruler) -> None:
    if np.nan_to_num(bubbles.magnification).max() < NOTED_METRE * canvas.ui:  # they would hide the bubbles
        return
    for door, ends in zip(bubbles.diagram.doors, bubbles.doors, strict=True):
        if door.width or door.key or door.tags_json != "[]":
            words = [door.key, *(tag for tag in door.tags if tag != keys.LOCKED)] if door.key else door.tags
            words = [ruler.length(door.width), *words] if door.width else words
            rise = 28 if door.key or door.secret else 8  # above its marks
            text = canvas.clipped(", ".join(words), 9, 90 * canvas.ui)
            canvas.note([text], np.add(ends.mean(0), (0, rise * canvas.ui)), 9, colours.PAPER, colours.SLATE)


def _draw_discs(canvas: Canvas, bubbles: Bubbles, faulty: np.ndarray, pointer: Pointer) -> None:
    rims = bubbles.rims
    order = np.argsort(-bubbles.radii)
    loops = rims(order)
    canvas.fill(loops, _tints(bubbles, 0.95)[order])
    canvas.outline(loops, np.where(faulty[order, None], colours.RED, colours.INK), 1.5)
    canvas.outline(rims(np.array([room.select for room in bubbles.diagram.rooms]), 2.5), colours.SELECTED, 2.5)
    over = pointer.over.place if pointer.over.part in {"rim", "built_room"} else None
    lit = pointer.new_door[2] if pointer.new_door else over
    if lit is not None and lit < len(faulty):
        canvas.outline(rims([lit]), colours.CHOSEN, 5)


def _draw_pointer(canvas: Canvas, bubbles: Bubbles, titles: list[str], pointer: Pointer) -> None:
    part, room = pointer.over
    if pointer.new_door:
        start, point, end = pointer.new_door
        aim = tip = point
        text = "Entrance" if end is None else "Stairs down"
        if end in bubbles.voids:
            text = f"Overlook into {titles[end]}"
        if end is not None and bubbles.storeys[end] == bubbles.storey:
            aim = bubbles.centres[end]
            tip = bubbles.rim_towards(end, bubbles.centres[start])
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
        if part == "rim" or radius < NAMED_BUBBLE * canvas.ui:
            below = bubbles.plane.pixels(bubbles.centres[room]) - (0, radius + 10 * canvas.ui)
            canvas.note([text], below, 11, colours.PAPER, colours.SLATE)


def _draw_reasons(canvas: Canvas, messages: list[str], ground: Colour) -> None:
    left, _, right, top = canvas.viewport.free
    top -= 10 * canvas.ui
    width = min(560 * canvas.ui, 0.62 * (right - left))
    for message in messages:
        sentences = re.split(r"(?<=\.) ", message)
        lines = [line for sentence in sentences for line in wrapped(sentence, 12 * canvas.ui, width)]
        _, bottom, _, _ = canvas.note(lines[:5], ((left + right) / 2, top), 12, colours.PAPER, ground)
        top = bottom - 4 * canvas.ui
