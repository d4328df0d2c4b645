"""Keeping a stairwell's windows clear of its stair."""

from collections.abc import Iterator
from dataclasses import replace

from ...catalog.settings import Settings
from ...plan.model import Kind
from ...plan.stairs.choosing import Window
from ...plan.stairs.forms import Stair
from .storey import Storey
from .walls import Cut, WallSide, side_under

_MARGIN = 0.03  # of wall between a window and a stair
_LOWEST_WINDOW = 0.4  # its height
_NARROWEST_WINDOW = 0.4
_FRAME = 0.1  # the least wall under a ceiling
_LOWEST_SILL = 0.35
_EYES = (0.66, 0.86)  # as shares of a door's height: a window reaches in between them, so that one can look out


def window_in(side: WallSide, cut: Cut) -> Window:
    """A window as the choice of a stair sees it."""
    start, end = sorted((cut.start, cut.end), key=side.along)
    return Window((side.on_face(start), side.on_face(end)), cut.low, cut.high)


def clear_windows(storey: Storey, room: str, stair: Stair, settings: Settings) -> None:
    """Moves each window that a stair runs across to above or below it, narrower if it must be."""
    for index, window in enumerate(storey.openings):
        near = side_under(window.centre, storey.rings[room]) if window.room == room else None
        if window.kind != Kind.WINDOW or not near or not window_in(near, window.cut).is_crossed(stair, settings.rise):
            continue
        if moved := next(_clear_cuts(stair, near, window.cut, storey.ceilings[room], settings), None):
            for side in (near, *storey.facade_sides):
                side.cuts[:] = [moved if cut is window.cut else cut for cut in side.cuts]
            storey.openings[index] = replace(window, cut=moved)


def _clear_cuts(stair: Stair, side: WallSide, cut: Cut, ceiling: float, settings: Settings) -> Iterator[Cut]:
    height = cut.high - cut.low
    lowest_eye, highest_eye = (share * settings.door_height for share in _EYES)
    for narrowed in _narrower(cut):
        low, high = window_in(side, narrowed).stair_heights(stair, settings.rise)
        sill, head = max(high + _MARGIN, cut.low), min(low - _MARGIN, cut.high)
        above = sill, min(sill + height, ceiling - _FRAME)
        below = max(head - height, _LOWEST_SILL), head
        for sill, head in (above, below):
            if head - sill >= _LOWEST_WINDOW and sill < highest_eye and head > lowest_eye:
                yield replace(narrowed, low=round(sill, 3), high=round(head, 3))


def _narrower(cut: Cut) -> list[Cut]:
    """The cut itself, then less and less of it from each end."""
    run = cut.end - cut.start
    shares = [share for share in (2 / 3, 1 / 2, 1 / 3) if share * abs(run) >= _NARROWEST_WINDOW]
    parts = ((replace(cut, end=cut.start + run * share), replace(cut, start=cut.end - run * share)) for share in shares)
    return [cut, *(part for pair in parts for part in pair)]
