"""The signs on a plan's drawing: stairs, voids, party walls, locks and keys. Lengths are metres."""

from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from shapely import Polygon

from housediffusion_blender.catalog.key_colours import key_colour
from housediffusion_blender.plan.stairs.forms import SPIRAL, SPIRAL_TURN, Stair
from housediffusion_blender.plan.stairs.outside import OutsideStair
from model_server.floorplan.geometry import TOLERANCE, as_points, left_of, length, offset
from model_server.floorplan.pen import INK, LETTER, UNITS, path, text

FAINT = 0.35  # the opacity of treads and of what lies below
SECRET, ONE_WAY = "#7a3fb0", "#c0392b"
TREAD = 0.28
ARROW_HEAD = 0.16
HATCH_STEP, HATCH_DEPTH = 0.25, 0.4
BADGE = 0.17  # the radius of a sign on a door
BADGE_FONT = 20
RING = np.exp(1j * np.linspace(0, 2 * np.pi, 17))


def stair(svg: Element, stair: Stair, goes_up: bool) -> None:
    """Its steps, and an arrow from this floor: up, or on the top storey down."""
    if stair.form == SPIRAL:
        outlines, steps, course = _spiral(stair)
    else:
        outlines = [stretch.base for stretch in stair.stretches]
        steps = [
            [middle - 0.5j * flight.width * flight.direction, middle + 0.5j * flight.width * flight.direction]
            for flight in stair.stretches
            for middle in np.linspace(flight.start, flight.end, flight.treads + 1)[1:-1]
        ]
        course = _course(stair)
    path(svg, _lines(outlines), "Z", stroke=INK, stroke_opacity=2 * FAINT)
    path(svg, _lines(steps), stroke=INK, stroke_opacity=FAINT)
    _arrow(svg, course if goes_up else course[::-1], stroke=INK, stroke_opacity=2 * FAINT, stroke_width=2)


def outside_stair(svg: Element, outside: OutsideStair, level: int) -> None:
    """With its landing and any bridge, on the storeys that it passes."""
    if 0 <= level <= outside.top:
        stair(svg, outside.stair, goes_up=level < outside.top)
        decks = [outside.landing, outside.bridge] if level else []
        path(svg, _lines(deck.base for deck in decks if deck), "Z", stroke=INK, stroke_opacity=2 * FAINT)


def treads(svg: Element, shape: Polygon) -> None:
    """Lines across the middle half of a stairs room that leads to no other storey."""
    corner, *others = shapely.get_coordinates(shape.oriented_envelope)[[0, 1, 3]]
    across, along = sorted(others - corner, key=length)
    run = length(along)
    starts = corner + np.arange(0.25 * run, 0.75 * run, TREAD)[:, None] * along / run
    _within(svg, np.stack([starts, starts + across], 1), shape, stroke=INK, stroke_opacity=FAINT)


def void(svg: Element, shape: Polygon) -> None:
    """The cross over a hole in the floor."""
    if shape.area:
        box = shapely.get_coordinates(shape.oriented_envelope)
        _within(svg, box[[[0, 2], [1, 3]]], shape, stroke=INK, stroke_opacity=FAINT, stroke_dasharray="24 12")


def outline_below(svg: Element, shapes: Any) -> None:
    """The outer walls of the storey below, which show where an upper one is set back."""
    rings = shapely.get_rings(shapely.get_parts(shapely.union_all(offset(shapes, TOLERANCE))))
    path(svg, [ring.coords for ring in rings], stroke=INK, stroke_opacity=FAINT, stroke_dasharray="10 10")


def party_walls(svg: Element, walls: Any, building: Any) -> None:
    """Hatching on the neighbour's side."""
    for start, end in np.array(walls):
        if (run := length(end - start)) > HATCH_STEP:
            along = (end - start) / run
            middles = start + np.arange(0, run, HATCH_STEP)[:, None] * along
            slant = HATCH_DEPTH * (along + left_of(along))
            beside = offset(building, HATCH_DEPTH).difference(building)
            _within(svg, np.stack([middles - slant, middles + slant], 1), beside, stroke=INK)


def lock(svg: Element, at: np.ndarray, name: str) -> None:
    """A padlock on a door, over the name of its key."""
    middle, colour = complex(*at), key_colour(name)
    _badge(svg, middle, INK)
    body = middle + 0.5 * BADGE * np.array([-1 - 1.1j, 1 - 1.1j, 1 + 0.2j, -1 + 0.2j])
    arch = RING[: len(RING) // 2 + 1]
    shackle = middle + BADGE * (0.1j + 0.3 * arch.real + 0.5j * arch.imag)
    path(svg, _lines([shackle]), stroke=INK, stroke_width=3)
    path(svg, _lines([body]), "Z", fill=colour, stroke=INK)
    below = at - [0, 2.1 * BADGE]
    text(svg, below, name, BADGE_FONT, font_weight="bold", fill="white", stroke="white", stroke_width=6)
    text(svg, below, name, BADGE_FONT, font_weight="bold")


def key(svg: Element, at: np.ndarray, name: str, size: float) -> None:
    """A key and its name, as one line of text."""
    height, colour = size / UNITS, key_colour(name)
    bow = complex(*at) - LETTER * size * len(name) / 2 - 0.5 * height + 0.3j * height
    shank = bow + height * np.array([0.22, 0.95, 0.95 - 0.28j])
    tooth = bow + height * np.array([0.68, 0.68 - 0.22j])
    for ink, width in ((INK, size / 4), (colour, size / 8)):
        path(svg, _lines([bow + 0.22 * height * RING, shank, tooth]), stroke=ink, stroke_width=width)
    text(svg, at + np.array([0.6 * height, 0]), name, size, font_weight="bold")


def secret(svg: Element, ends: np.ndarray, is_locked: bool) -> None:
    """The mapmaker's S, beside the padlock if there is one."""
    along = (ends[1] - ends[0]) / max(length(ends[1] - ends[0]), TOLERANCE)
    at = ends.mean(0) + 2 * BADGE * is_locked * np.abs(along)
    _badge(svg, complex(*at), SECRET)
    text(svg, at - [0, 0.5 * BADGE], "S", 1.3 * BADGE_FONT, font_weight="bold", fill=SECRET)


def one_way(svg: Element, ends: np.ndarray, way: np.ndarray) -> None:
    """An arrow through a door."""
    _arrow(svg, complex(*ends.mean(0)) + complex(*way) * np.array([-0.45, 0.55]), stroke=ONE_WAY, stroke_width=5)


def _spiral(stair: Stair) -> tuple[list[Any], list[Any], np.ndarray]:
    """Its outline, its steps and its walking line."""
    first = stair.stretches[0]
    spoke = 2 * (first.start - stair.axis)
    winding = np.sign((first.direction / spoke).imag)
    rim = stair.axis + spoke * np.exp(1j * winding * np.linspace(0, SPIRAL_TURN, stair.risers))
    return [[stair.axis, *rim]], [[stair.axis, point] for point in rim], stair.axis + 0.6 * (rim - stair.axis)


def _course(stair: Stair) -> np.ndarray:
    """The walking line of flights, which turns on the landings between them."""
    flights = [stretch for stretch in stair.stretches if stretch.treads]
    points = [flights[0].start]
    for flight, after in pairwise(flights):
        reach = min(flight.width, stair.clearance) / 2
        is_turning_back = abs(flight.direction + after.direction) < TOLERANCE
        if not is_turning_back:
            reach = ((after.start - flight.end) / flight.direction).real
        points.append(flight.end + reach * flight.direction)
        if is_turning_back:
            points.append(after.start + reach * flight.direction)
    return np.array([*points, flights[-1].end])


def _arrow(svg: Element, course: np.ndarray, **style: Any) -> None:
    back = (course[-2] - course[-1]) / abs(course[-2] - course[-1])
    head = course[-1] + ARROW_HEAD * back * np.array([1 + 0.6j, 0, 1 - 0.6j])
    path(svg, _lines([course, head]), **style)


def _badge(svg: Element, middle: complex, colour: str) -> None:
    path(svg, _lines([middle + BADGE * RING]), "Z", fill="white", stroke=colour, stroke_width=2)


def _lines(lines: Any) -> list[np.ndarray]:
    """From complex numbers."""
    return [as_points(np.array(line)) for line in lines]


def _within(svg: Element, segments: np.ndarray, shape: Any, **style: Any) -> None:
    parts = shapely.get_parts(shapely.intersection(shapely.linestrings(segments), shape))
    path(svg, [line.coords for line in parts if line.length], **style)
