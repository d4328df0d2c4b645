"""Half-timbering: the posts, rails and braces on a wall. Each kind stands out by its own depth, so none flickers."""

import cmath
import math
from dataclasses import dataclass
from itertools import pairwise

from ...plan.geometry.clearance import Span
from ..geometry.elevation import BOTTOM, END, START, TOP, Elevation
from ..geometry.shape import Shape
from .faces import Hole, WallFace

_STAGGER = 0.008  # timbers that meet at a corner differ in height by a share of this
_INSET = 0.002  # keeps an end out of the plane of the next wall
_NARROWEST_PANEL = 0.2
_BRACED = (0.5, 1.5)  # the widths of the panels that can have a brace
_LOWEST_CROSS = 0.4
_RAIL_HEIGHT = 1.0  # where there is no window to take it from


@dataclass(frozen=True)
class Carpentry:
    width: float  # of a post
    depth: float  # that posts stand out
    spacing: float  # the most between posts
    is_full: bool  # with rails and crosses


OUTDOORS = Carpentry(0.15, 0.03, 1.05, is_full=True)
INDOORS = Carpentry(0.13, 0.02, 1.7, is_full=False)


def add_framing(shape: Shape, face: WallFace, low: float, high: float, work: Carpentry, sole: float = 0.0) -> None:
    """Between two heights. Its top is a plate, and a post stands at each corner and beside each opening.

    On a plinth whose top is at `sole`, it stands on a beam.
    """
    wall = face.elevation(shape)
    stagger = _STAGGER * (cmath.phase(face.side.direction**2) % math.tau) / math.tau
    head = max(high - work.width + stagger, *(hole.high + _INSET for hole in face.holes), low)
    for start, end in face.on_show():
        wall.board(start + _INSET / 2, end - _INSET / 2, head, high - stagger - _INSET, 1.3 * work.depth, "beam")
    sills = [hole.low for hole in face.holes if hole.is_window]
    if sole:
        low = min([sole + 0.7 * work.width, *(sill - work.width for sill in sills)])
        for start, end in face.free(0.0, low):
            wall.board(
                start + _INSET / 2, end - _INSET / 2, 0.0, low + stagger, 1.15 * work.depth, "beam", 0.0, (BOTTOM,)
            )
    rail = min(sills, default=_RAIL_HEIGHT) - work.width * 0.4
    for start, end in face.free(low, head):
        at_corners = start == face.span[0], end == face.span[1]
        _add_bay(wall, (start + 2 * _INSET, end - 2 * _INSET), at_corners, (low, head), rail + stagger, work)
    for hole in face.holes:
        _add_around(wall, hole, low, head, work)


def _add_bay(
    wall: Elevation, span: Span, at_corners: tuple[bool, bool], heights: Span, rail: float, work: Carpentry
) -> None:
    """A stretch without openings."""
    (start, end), (low, high) = span, heights
    if end - start < 2 * work.width + _NARROWEST_PANEL:
        wall.board(start, end, low, high, work.depth, "beam", hidden=(BOTTOM, TOP))
        return
    count = math.ceil((end - start - work.width) / work.spacing)
    posts = [start + (end - start - work.width) * number / count for number in range(count + 1)]
    for post in posts:
        wall.board(post, post + work.width, low, high, work.depth, "beam", hidden=(BOTTOM, TOP))
    panels = [(post + work.width, following) for post, following in pairwise(posts)]
    braced = {0: at_corners[0], count - 1: at_corners[1]} if count > 1 else {0: any(at_corners)}
    for index, (first, last) in enumerate(panels):
        if braced.get(index) and _BRACED[0] < last - first < _BRACED[1] and high - low > last - first:
            rises = index == 0 and at_corners[0]
            add_brace(wall, (first, last) if rises else (last, first), heights, work.width, 0.6 * work.depth)
    if work.is_full and low + work.width < rail < high - work.width:
        half = 0.4 * work.width
        wall.board(start + 0.01, end - 0.01, rail - half, rail + half, 0.8 * work.depth, "beam", 0.0, (START, END))


def add_brace(wall: Elevation, ends: Span, heights: Span, width: float, depth: float) -> None:
    """From the foot of a panel's first side to the head of its second."""
    (foot, head), (low, high) = ends, heights
    step = math.copysign(
        min(width * math.hypot(head - foot, high - low) / (high - low), abs(head - foot) / 2), head - foot
    )
    bottom, top = sorted((foot, foot + step)), sorted((head, head - step))
    outline = [complex(bottom[0], low), complex(bottom[1], low), complex(top[1], high), complex(top[0], high)]
    wall.slab(outline, depth, "beam", hidden=(BOTTOM, TOP))


def _add_around(wall: Elevation, hole: Hole, low: float, head: float, work: Carpentry) -> None:
    """The lintel over an opening, and the rail and the cross under a window."""
    start, end = hole.start - 2 * _INSET, hole.end + 2 * _INSET
    rail, depth = 0.8 * work.width, 0.8 * work.depth
    wall.board(start, end, hole.high + _INSET, min(hole.high + rail, head), depth, "beam", hidden=(START, END))
    top = hole.low - rail
    if not hole.is_window or top < low:
        return
    wall.board(start, end, top, hole.low - _INSET, depth, "beam", hidden=(START, END))
    if not work.is_full or top - low < _LOWEST_CROSS:
        return
    count = max(round((hole.end - hole.start) / (top - low) / 1.3), 1)
    edges = [hole.start + (hole.end - hole.start) * number / count for number in range(count + 1)]
    for first, last in pairwise(edges):
        add_brace(wall, (first, last), (low, top), 0.6 * work.width, 0.6 * work.depth)
        add_brace(wall, (last, first), (low, top), 0.6 * work.width, 0.45 * work.depth)
