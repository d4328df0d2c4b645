"""Strip windows: dark panes that join a wall's windows into one band."""

import math

from ....catalog.styles import Style
from ....plan.geometry.clearance import free_spans
from ...geometry.elevation import BOTTOM, END, START, TOP, Elevation
from ...geometry.shape import Shape
from ...model.storey import Storey
from ..faces import WallFace, is_shop_front

_FROM_A_CORNER = 0.5
_FROM_A_DOOR = 0.4
_CLERESTORY, _SHORTEST_CLERESTORY = 0.75, 2.0  # its height and its length, in the upper wall of a hall
_PANE = 0.5  # its width
_BAR, _RAIL = 0.03, 0.06
_PANE_DEPTH, _BAR_DEPTH, _RAIL_DEPTH = 0.008, 0.022, 0.045


def add_ribbon(shape: Shape, face: WallFace, storey: Storey, style: Style) -> None:
    """From end to end of a wall that has windows, as high as the tallest of them, and broken by its doors."""
    windows = [hole for hole in face.holes if hole.is_window and not is_shop_front(storey, hole.opening, style)]
    breaks = [(hole.start - _FROM_A_DOOR, hole.end + _FROM_A_DOOR) for hole in face.holes if hole not in windows]
    whole = face.span[0] + _FROM_A_CORNER, face.span[1] - _FROM_A_CORNER
    wall = face.elevation(shape)
    for start, end in free_spans(whole, [*breaks, *face.shared, *face.secrets]):
        own = [hole for hole in windows if start < (hole.start + hole.end) / 2 < end]
        if own:
            low, high = min(hole.low for hole in own), max(hole.high for hole in own)
            start, end = min(start, own[0].start), max(end, own[-1].end)
        elif not storey.rooms and end - start > _SHORTEST_CLERESTORY and storey.wall_height > 2 * _CLERESTORY:
            high = storey.wall_height - _FROM_A_CORNER
            low = high - _CLERESTORY
        else:
            continue
        for first, last in free_spans((start, end), [(hole.start, hole.end) for hole in own]):
            _add_panes(wall, first, last, low, high)
        for hole in own:
            _add_panes(wall, hole.start, hole.end, low, hole.low)
        wall.board(start - 0.01, end + 0.01, high + 0.002, high + _RAIL, _RAIL_DEPTH, "sash")
        wall.board(start - 0.01, end + 0.01, low - _RAIL, low - 0.002, _RAIL_DEPTH, "sash")


def _add_panes(wall: Elevation, start: float, end: float, low: float, high: float) -> None:
    if min(end - start, high - low) < 3 * _BAR:
        return
    wall.panel(start, end, low, high, _PANE_DEPTH, "pane")
    count = math.ceil((end - start) / _PANE - 0.3) or 1
    for number in range(count + 1):
        x = start + (end - start - _BAR) * number / count
        wall.board(x, x + _BAR, low, high, _BAR_DEPTH, "sash", hidden=(BOTTOM, TOP))
    rows = round((high - low) / 0.36)
    for z in (low + (high - low) * row / rows for row in range(1, rows)):
        wall.board(start, end, z - 0.01, z + 0.01, 0.7 * _BAR_DEPTH, "sash", hidden=(START, END))
