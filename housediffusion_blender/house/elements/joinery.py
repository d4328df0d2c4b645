"""Door frames, leaves and windows. Each stands at its opening's middle, with x along the wall and y into the room."""

import math
from itertools import pairwise

from ..geometry.shape import Face, Shape, rectangle

LINING = 0.012  # how far a door frame narrows its opening on each side
LEAF_THICKNESS = 0.04
_CASING, _PROUD = 0.045, 0.018  # how far a door frame laps over the wall, and stands out from it
_SASH, _SASH_DEPTH, _WIDEST_PANE, _PANE = 0.05, 0.07, 0.9, 0.008
_SILL, _SILL_NOSE = 0.03, 0.04
_HANDLE_HEIGHT = 1.0

Profile = list[tuple[float, float]]  # x and z


def door_frame(width: float, height: float, depths: tuple[float, float]) -> Shape:
    def arch(x: float, z: float) -> Profile:
        return [(x, 0.0), (x, z), (-x, z), (-x, 0.0)]

    shape, front, back = Shape(), depths[0] + _PROUD, -depths[1] - _PROUD
    inner, outer, clear, top = width / 2 - LINING, width / 2 + _CASING, height - LINING, height + _CASING
    _add_frame(shape, arch(inner, clear), arch(outer, top), back, front, "trim")
    shape.solid([rectangle(complex(side * inner, back), complex(side * outer, front)) for side in (1, -1)], 0.0, clear)
    shape.solid([rectangle(complex(-outer, back), complex(outer, front))], clear, top)
    return shape


def leaf(width: float, height: float, side: int) -> Shape:
    """A leaf from its hinge along x, with its thickness on that side of the x axis."""
    shape, back = Shape(), side * LEAF_THICKNESS
    shape.box(rectangle(0.003 + 0j, complex(width - 0.003, back)), 0.008, height - LINING - 0.003, "leaf")
    for face, outwards in ((0.0, -side), (back, side)):
        neck, grip = face + outwards * 0.035, face + outwards * 0.05
        for base in (
            rectangle(complex(width - 0.08, face), complex(width - 0.06, neck)),
            rectangle(complex(width - 0.18, neck), complex(width - 0.055, grip)),
        ):
            shape.box(base, _HANDLE_HEIGHT, _HANDLE_HEIGHT + 0.02, "metal")
    return shape


def window(width: float, height: float, depths: tuple[float, float]) -> tuple[Shape, Shape]:
    """The frame with its mullions and sill, and the glass."""

    def ring(x: float, low: float, high: float) -> Profile:
        return [(x, low), (x, high), (-x, high), (-x, low), (x, low)]

    frame, glass = Shape(), Shape()
    middle, reach = (depths[0] - depths[1]) / 2, min(_SASH_DEPTH, 0.8 * sum(depths)) / 2
    sash = min(_SASH, height / 4)
    half, low, high = width / 2 - sash, _SILL / 2 + sash, height - sash
    _add_frame(
        frame, ring(half, low, high), ring(width / 2, 0.0, height), middle - reach, middle + reach, "sash", rim=False
    )
    panes = math.ceil(2 * half / _WIDEST_PANE)
    for x in (half * (2 * number / panes - 1) for number in range(1, panes)):
        mullion = rectangle(complex(x - sash / 2, middle - reach), complex(x + sash / 2, middle + reach))
        frame.walls([mullion[::-1]], low, high, "sash")
    nose = complex(width / 2 + _SILL_NOSE / 2, depths[0] + _SILL_NOSE / 2)
    frame.box(rectangle(complex(-nose.real, -depths[1] - _SILL_NOSE), nose), -_SILL / 2, _SILL / 2, "trim")
    pane = rectangle(complex(-half, middle - _PANE / 2), complex(half, middle + _PANE / 2))
    glass.wall(pane[1], pane[0], low, high, "glass")
    glass.wall(pane[3], pane[2], low, high, "glass")
    for shape in (frame, glass):
        shape.solid([pane], 0.0, height)
    return frame, glass


def _add_frame(
    shape: Shape, inner: Profile, outer: Profile, back: float, front: float, surface: str, rim: bool = True
) -> None:
    """Mitred bars between two profiles that run up the right side, over the top and down the left."""

    def quad(first: Profile, first_y: float, second: Profile, second_y: float) -> Face:
        return [*((x, first_y, z) for x, z in first), *((x, second_y, z) for x, z in reversed(second))]

    for inside, outside in zip(map(list, pairwise(inner)), map(list, pairwise(outer)), strict=True):
        shape.sheet([quad(inside, front, outside, front)], surface)
        shape.sheet([quad(outside, back, inside, back)], surface)
        shape.sheet([quad(inside, back, inside, front)], surface)
        if rim:
            shape.sheet([quad(outside, front, outside, back)], surface)
