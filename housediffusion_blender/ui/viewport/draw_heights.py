"""Drawing what ties the storeys together: the upper parts of tall rooms, their overlooks, and the front."""

import numpy as np

from ...client.steps import Json
from ...editor.polygons import to_the_right, unit
from ...plan.model import FRONTS
from ...plan.stairs.forms import FORMS
from . import colours
from .bubbles import Bubbles
from .canvas import Canvas, circle

_VOID_DASHES = 20
_RAIL_SPACING, _RAIL_HALF = 9, 4  # unscaled pixels between the balusters on an overlook's line, and to their ends
_MOST_BALUSTERS = 40
_FRONT_GAP = 2.6  # metres from the outermost bubble, which clears the entrances' arrows


def height_details(room: Json) -> list[str]:
    """For a bubble's label."""
    details = [f"{room['storeys']} storeys high"] if "storeys" in room else []
    return [*details, FORMS[room["stair"]]] if room.get("stair") in FORMS else details


def draw_voids(canvas: Canvas, bubbles: Bubbles, titles: list[str]) -> None:
    """A tall room keeps its place on the storeys that it rises through, as a dashed ring."""
    for place, (centre, radius) in bubbles.voids.items():
        ring = bubbles.plane.pixels(centre + radius * circle(2 * _VOID_DASHES))
        canvas.fill(ring[None], colours.of_type(bubbles.diagram.rooms[place].room_type, 0.25))
        canvas.lines(ring, colours.PAPER, 1.5)
        width = float(np.ptp(ring[:, 0]))
        canvas.text(canvas.clipped(f"Open to {titles[place]}", 11, width), ring.mean(0), 11, colours.PAPER)


def draw_overlook(canvas: Canvas, ends: np.ndarray, colour: np.ndarray) -> None:
    """A line with balusters across it."""
    length = np.nan_to_num(np.linalg.norm(ends[1] - ends[0]))
    count = int(np.clip(length / (_RAIL_SPACING * canvas.ui), 2, _MOST_BALUSTERS))
    middles = np.linspace(ends[0], ends[1], count + 2)[1:-1]
    across = to_the_right(unit(ends[1] - ends[0])) * _RAIL_HALF * canvas.ui
    canvas.lines(np.concatenate([ends[None], np.stack([middles - across, middles + across], 1)]), colour, 1.5)


def draw_sides(canvas: Canvas, bubbles: Bubbles) -> None:
    """The street before the chosen front, and the party walls."""
    diagram = bubbles.diagram
    canvas.lines(bubbles.plane.pixels(np.reshape(diagram.party_walls, (-1, 2, 2))), colours.PLOT, 6)
    shown = np.isfinite(bubbles.radii)
    if diagram.front not in FRONTS or diagram.storey or not shown.any():
        return
    outwards = np.array([FRONTS[diagram.front].real, FRONTS[diagram.front].imag])
    along = to_the_right(outwards)
    rims = (bubbles.centres[shown, None] + bubbles.radii[shown, None, None] * circle(4)).reshape(-1, 2)
    points = np.concatenate([rims, np.reshape(diagram.footprint, (-1, 2))])
    street = ((points @ outwards).max() + _FRONT_GAP) * outwards
    ends = bubbles.plane.pixels(street + np.outer([(points @ along).min(), (points @ along).max()], along))
    canvas.dashes(ends, colours.FAINT_PAPER, 2)
    canvas.note(["Front"], np.add(ends.mean(0), (0, 9 * canvas.ui)), 11, colours.PAPER, colours.SLATE)
