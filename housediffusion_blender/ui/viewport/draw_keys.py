"""Keys on their bubbles, and padlocks and secrets on their doors. A key and its locks have one colour."""

import numpy as np

from . import colours
from .bubbles import Bubbles
from .canvas import Canvas, Colour, circle

_SHACKLE = circle(12)[:7] * 3.5 + (0, 2)
_LOCK_BODY = np.array([(-5, -6), (5, -6), (5, 2), (-5, 2)])
_BOW = circle(10) * 3 + (-4, 0)
_BLADE = np.array([[(-1, 0), (8, 0)], [(7, 0), (7, -4)], [(4, 0), (4, -3)]])
_MARK = 11  # unscaled pixels: the radius of each


def draw_keys_and_locks(canvas: Canvas, bubbles: Bubbles) -> None:
    """Keys hang at the foot of their bubble."""
    middles, radii = bubbles.plane.pixels(bubbles.centres), bubbles.radii * bubbles.magnification
    for room, middle, radius in zip(bubbles.diagram.rooms, middles, radii, strict=True):
        keys = room.key_names
        for key, spot in zip(keys, _in_a_row(canvas, middle - (0, radius), len(keys)), strict=True):
            _draw_key(canvas, spot, colours.of_key(key))
    for door, ends in zip(bubbles.diagram.doors, bubbles.doors, strict=True):
        if (door.key or door.secret) and np.isfinite(ends).all():
            spots = _in_a_row(canvas, ends.mean(0), bool(door.key) + door.secret)
            if door.key:
                draw_padlock(canvas, spots[0], colours.of_key(door.key))
            if door.secret:
                canvas.dots(spots[-1], _MARK, colours.INK)
                canvas.text("?", spots[-1], 14, colours.PAPER)


def draw_padlock(canvas: Canvas, spot: np.ndarray, colour: Colour) -> None:
    canvas.dots(spot, _MARK, colours.INK)
    shackle = spot + _SHACKLE * canvas.ui
    canvas.lines(np.stack([shackle[:-1], shackle[1:]], 1), colour, 1.5)
    canvas.fill((spot + _LOCK_BODY * canvas.ui)[None], colour)


def _draw_key(canvas: Canvas, spot: np.ndarray, colour: Colour) -> None:
    canvas.dots(spot, _MARK, colours.INK)
    canvas.outline((spot + _BOW * canvas.ui)[None], colour, 2)
    canvas.lines(spot + _BLADE * canvas.ui, colour, 2)


def _in_a_row(canvas: Canvas, middle: np.ndarray, count: int) -> np.ndarray:
    return middle + np.outer(np.arange(count) - (count - 1) / 2, (2 * _MARK * canvas.ui, 0))
