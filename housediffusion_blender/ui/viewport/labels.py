"""Rooms' names, at a size that can be read whatever the zoom."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...editor.naming import initials
from . import colours
from .canvas import Canvas, text_width, wrapped

TITLE_SIZES = (13, 11, 10)
SMALL = 10
INITIALLED = 9  # unscaled pixels: the least radius that holds initials
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0)])


class _Line(NamedTuple):
    text: str
    size: float
    is_title: bool


def draw_labels(
    canvas: Canvas,
    labels: list[tuple[str, tuple[str, ...]]],
    middles: np.ndarray,
    radii: np.ndarray,
    doors: np.ndarray | None = None,
) -> None:
    """Each label is a title and details. Given the doors to avoid, a title that does not fit goes beside its bubble."""
    crowded = []
    for room in np.flatnonzero(radii > 0).tolist():  # not NaN
        lines, whole = _lines(*labels[room], round(float(radii[room])), canvas.ui)
        leading = 1.2 * canvas.ui * max((line.size for line in lines), default=0)
        x, y = middles[room].tolist()
        for row, line in enumerate(lines):
            colour = colours.INK if line.is_title else colours.FAINT_INK
            canvas.text(line.text, (x, y + ((len(lines) - 1) / 2 - row) * leading), line.size, colour)
        if not whole:
            crowded.append(room)
    if crowded and doors is not None:
        _draw_beside(canvas, [labels[room][0] for room in crowded], crowded, middles, radii, doors)


@lru_cache(maxsize=4096)
def _lines(title: str, details: tuple[str, ...], radius: int, ui: float) -> tuple[list[_Line], bool]:
    """As much as fits in a circle, and whether that includes the whole title."""

    def fits(lines: list[_Line]) -> bool:
        leading = 1.2 * ui * lines[0].size
        heights = ((abs(row - (len(lines) - 1) / 2) + 0.3) * leading for row in range(len(lines)))
        widths = (text_width(line.text, line.size * ui) / 2 for line in lines)
        return max(map(math.hypot, widths, heights)) <= 0.97 * radius

    ways = (
        [_Line(row, size, True) for row in wrapped(title, size * ui, width)]
        for width in (math.inf, 1.6 * radius)
        for size in TITLE_SIZES
    )
    whole = next(filter(fits, ways), None)
    lines = whole or []
    if not whole and radius >= INITIALLED * ui:
        lines = [_Line(initials(title), SMALL, True)]
    for detail in details:
        if lines and fits(longer := [*lines, _Line(detail, SMALL, False)]):
            lines = longer
    return lines, whole is not None


def _draw_beside(
    canvas: Canvas, titles: list[str], rooms: list[int], middles: np.ndarray, radii: np.ndarray, doors: np.ndarray
) -> None:
    """On the first side where it covers no bubble, door or other title."""
    halves = np.array([(canvas.width_of(title, SMALL) / 2, 0.6 * SMALL * canvas.ui) for title in titles])
    spots = middles[rooms, None] + _SIDES * (radii[rooms, None, None] + halves[:, None] + 4 * canvas.ui)
    obstacles = np.concatenate([middles, doors.mean(1), doors[:, 0]])
    reach = np.concatenate([radii, np.full(2 * len(doors), 3 * canvas.ui)])
    # From the box of each title, on each side, to each obstacle's centre.
    east, north = ((np.abs(spots[..., None, k] - obstacles[:, k]) - halves[:, None, None, k]).clip(0) for k in (0, 1))
    free = ~(east**2 + north**2 < reach**2).any(2)  # (titles, sides)
    for place, title in enumerate(titles):
        if free[place].any():
            spot = spots[place, free[place].argmax()]
            canvas.text(title, spot, SMALL, colours.PAPER)
            free &= (np.abs(spots - spot) > halves[:, None] + halves[place] + 2 * canvas.ui).any(2)
