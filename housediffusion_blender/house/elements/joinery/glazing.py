"""A window's frame, bars, sills, shutters and glass."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ....catalog.styles import Style
from ...geometry.elevation import BOTTOM, END, START, TOP, Elevation
from ...geometry.shape import Shape, rectangle
from ...model.leaves import LINING
from ...parts import Model
from .casings import add_casing, add_inner_casing, add_surround
from .sizes import Side, Size
from .slits import add_slits

SHOP = "shop"  # the kind of a shop's windows, in any style

_FRAME_DEPTH = 0.06
_SHARE_OF_WALL = 0.6  # the most of a thin wall's thickness that a frame takes
_BAR = 0.02
_SILL = 0.02  # how far a sill rises into the opening
_SILLS = {  # by the surround: how far a sill reaches past its window, and how far down
    "none": (0.076, 0.03),
    "boards": (0.136, 0.04),
    "frames": (0.048, 0.035),
    "lintels": (0.076, 0.09),
    "stones": (0.076, 0.09),
}
_SILLS_APART = 0.045
_WIDEST_SHUTTER = 0.42
_BESIDE_A_SHUTTER = 0.1  # from the opening, past its casing


@dataclass(frozen=True)
class Glazing:
    """Lengths are in metres."""

    frame: float
    mullion: float
    light: float  # the widest from mullion to mullion
    recess: float  # behind the facade
    pane: tuple[float, float] | None = None  # the usual width and height between glazing bars
    transom: float = 0.0  # its height, as a share of the window's


_GLAZINGS = {
    "plain": Glazing(0.05, 0.05, 0.9, 0.08),
    "picture": Glazing(0.045, 0.05, 1.5, 0.1),
    "casement": Glazing(0.06, 0.09, 0.8, 0.03, (0.3, 0.36)),
    "sash": Glazing(0.065, 0.13, 1.15, 0.1, (0.3, 0.36), transom=0.5),
    "leaded": Glazing(0.055, 0.06, 0.55, 0.03, transom=0.7),
    "strip": Glazing(0.04, 0.05, 1.0, 0.02, (0.5, 0.36)),
    SHOP: Glazing(0.055, 0.05, 1.3, 0.05, transom=0.78),
}


def shutter_width(width: float, room: float) -> float:
    """Of each of a window's shutters, with so much wall beside it. 0 if they do not fit."""
    wanted = round(min(width / 2, _WIDEST_SHUTTER), 2)
    return wanted if room > wanted + 1.5 * _BESIDE_A_SHUTTER else 0.0


@lru_cache(maxsize=512)
def window_models(style: Style, kind: str, size: Size, shutters: float) -> tuple[Model, Model]:
    """The frame and the glass."""
    frame, glass = Shape(), Shape()
    if kind == "slit":
        add_slits(frame, glass, size)
    else:
        _add_window(frame, glass, style, kind, size)
    if shutters:
        _add_shutters(size.elevations(frame)[1], size, shutters, style)
    middle = (size.near.depth - size.far.depth) / 2
    for shape in (frame, glass):
        shape.solid(
            [rectangle(complex(-size.width / 2, middle - 0.004), complex(size.width / 2, middle + 0.004))],
            0.0,
            size.height,
        )
    return Model(f"window_{size.label}_frame", frame), Model(f"window_{size.label}_glass", glass)


def _add_window(frame: Shape, glass: Shape, style: Style, kind: str, size: Size) -> None:
    glazing, wall = _GLAZINGS[kind], size.near.depth + size.far.depth
    depth = min(_FRAME_DEPTH, _SHARE_OF_WALL * wall)
    recess = min(glazing.recess, (wall - depth) / 2)
    inside, outside = size.elevations(frame)
    surface = "shop_front" if kind == SHOP else "sash"
    opening = _add_bars(outside.moved(-recess - depth / 2), size, glazing, depth / 2, surface)
    pane = Elevation(glass, outside.in_plan(0.0, -recess - depth / 2), outside.direction, grained=False)
    for side in (pane, pane.from_behind()):
        side.face(opening, 0.002, "shop_glass" if kind == SHOP else "glass")

    behind = wall - recess - depth / 2
    add_inner_casing(inside, size, size.near, style, behind)
    inside.board(*_sill_span(size, size.near, 0.106), -0.02, _SILL, 0.045, "casing", -behind)
    if kind == SHOP:
        add_casing(outside, size, size.far, 0.06, 0.055, recess + depth / 2, surface)
    else:
        add_surround(outside, size, style, recess + depth / 2)
    is_stone = style.surrounds in ("lintels", "stones")
    reach, thickness = _SILLS[style.surrounds]
    sill = surface if kind == SHOP else "dressing" if is_stone or style.surrounds == "frames" else "trim"
    outside.board(*_sill_span(size, size.far, reach), -thickness, _SILL, 0.078, sill, -recess - depth / 2)


def _sill_span(size: Size, side: Side, reach: float) -> tuple[float, float]:
    """It keeps clear of the next window's."""
    before, after = (max(min(reach, room - _SILLS_APART), 0.001) for room in (side.before, side.after))
    return -size.width / 2 - before, size.width / 2 + after


def _add_bars(plane: Elevation, size: Size, glazing: Glazing, half_depth: float, surface: str) -> list[complex]:
    """The frame and all that divides it. Returns the outline of the glass."""
    bar = min(glazing.frame, size.height / 5, size.width / 5)
    half, low, high = size.width / 2 - bar, _SILL + bar, size.height - bar
    outer = rectangle(complex(-size.width / 2 + LINING / 2, 0), complex(size.width / 2 - LINING / 2, size.height))
    opening = rectangle(complex(-half, low), complex(half, high))
    for side in (plane, plane.from_behind()):
        side.sunk(outer, opening, half_depth, half_depth, surface)
    plane.flanks([*opening[::-1], opening[-1]], -half_depth, half_depth, surface)

    def upright(x: float, width: float, share: float) -> None:
        reach = share * half_depth
        plane.box(x - width / 2, x + width / 2, low, high, -reach, reach, surface, (BOTTOM, TOP))

    def level(z: float, width: float, share: float) -> None:
        reach = share * half_depth
        plane.box(-half, half, z - width / 2, z + width / 2, -reach, reach, surface, (START, END))

    lights = _divided(-half, half, math.ceil(2 * half / glazing.light))
    has_transom = glazing.transom and high - low > 0.7
    tiers = [low, low + glazing.transom * (high - low), high] if has_transom else [low, high]
    for x in lights[1:-1]:
        upright(x, glazing.mullion, 1.0)
    for z in tiers[1:-1]:
        level(z, 0.045, 0.8)
    if glazing.pane:
        for start, end in pairwise(lights):
            for x in _divided(start, end, round((end - start) / glazing.pane[0]))[1:-1]:
                upright(x, _BAR, 0.5)
        for bottom, top in pairwise(tiers):
            for z in _divided(bottom, top, round((top - bottom) / glazing.pane[1]))[1:-1]:
                level(z, _BAR, 0.35)
    return opening


def _divided(start: float, end: float, count: int) -> list[float]:
    count = max(count, 1)
    return [start + (end - start) * number / count for number in range(count + 1)]


def _add_shutters(wall: Elevation, size: Size, width: float, style: Style) -> None:
    """They stand open against the wall, each with three rails or two straps across it."""
    gap = _BESIDE_A_SHUTTER + 0.01 if style.surrounds == "boards" else 0.045
    is_planked = style.doors == "planked"
    for start in (-size.width / 2 - gap - width, size.width / 2 + gap):
        end, top = start + width, size.height
        (wall if is_planked else wall.coursed()).board(start, end, 0.03, top, 0.055, "shutter")
        if is_planked:
            for z in (0.2 * top, 0.8 * top):
                wall.board(start + 0.02, end - 0.02, z - 0.015, z + 0.025, 0.062, "metal", 0.055)
            continue
        for first, last in ((start, start + 0.045), (end - 0.045, end)):
            wall.board(first, last, 0.03, top, 0.068, "shutter_frame", 0.055)
        for z in (0.03, top / 2 - 0.015, top - 0.06):
            wall.board(start + 0.045, end - 0.045, z, z + 0.06, 0.068, "shutter_frame", 0.055, (START, END))
