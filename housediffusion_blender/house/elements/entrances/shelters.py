"""Canopies, hoods, porches, porticoes and gateways. One that finds no room is left out."""

import math
from collections.abc import Callable

from ....catalog.settings import Settings
from ....catalog.styles import Style
from ....plan.geometry.loops import Loop
from ...geometry.elevation import TOP, Elevation, mirrored, strut
from ...geometry.regions import clipped
from ...geometry.shape import Shape
from ...geometry.sweeps import bar, lathe, polygon
from ..railings import railing
from .forecourt import Forecourt

Floor = tuple[float, float, float] | None  # the start, end and depth of the landing that a shelter stands on

_OVER_THE_DOOR = 0.14
_VERGE = 0.16  # how far a small roof reaches beyond its gable
_BOARD, _COVERING = 0.12, 0.035  # the thicknesses of a small roof
_FLATTEST = 0.15  # a gradient


def _canopy(shape: Shape, court: Forecourt, style: Style, settings: Settings) -> Floor:
    """A flat one. It hangs from rods where the style is of steel, and else rests on a wall at one end."""
    (start, end), depth, low = court.reach(0.6), 1.2, court.head + _OVER_THE_DOOR
    if not court.is_clear(start, end, depth):
        return None
    wall = court.facade(shape)
    wall.board(start, end, low, low + 0.13, depth, "dressing")
    wall.board(start + 0.05, end - 0.05, low - 0.008, low, depth - 0.05, "soffit", hidden=(TOP,))
    if style.beams == "steel":
        top = min(low + 0.7, court.ceiling, (court.eaves or math.inf) - 0.05, settings.storey_height)
        for along in (start + 0.1, end - 0.1):
            bar(shape, wall.point(along, 0.0, top), wall.point(along, depth - 0.15, low + 0.12), 0.025, "metal")
    elif min(court.free[0], -start - court.half) > 0.3:
        fin = start + 0.004, start + 0.13
        wall.board(*fin, court.floor, low, depth - 0.004, "dressing", hidden=(TOP,))
        shape.solid([wall.base(*fin, 0.0, depth)], 0.0, low)
    return start, end, depth + 0.05


def _hood(shape: Shape, court: Forecourt, style: Style, settings: Settings) -> Floor:
    """A small gable on two brackets."""
    half, depth, low = court.even_reach(0.28), 0.75, court.head + _OVER_THE_DOOR
    if half < court.half + 0.1 or not court.is_clear(-half, half, depth):
        return None
    wall = court.facade(shape)
    _add_gable(wall, court, (-half, half), low, depth, settings, style)
    for along in (-half + 0.103, half - 0.023):
        side = wall.turned(along, to_start=True)
        side.box(0.0, 0.09, low - 0.62, low, 0.0, 0.08, "trim")
        side.block(strut(complex(0.04, low - 0.55), complex(depth - 0.2, low + 0.02), 0.075), 0.01, 0.07, "trim")
    return None


def _porch(shape: Shape, court: Forecourt, style: Style, settings: Settings) -> Floor:
    """A gable on posts, with a railing around its floor."""
    (start, end), depth, low = court.reach(1.25), 1.6, court.head + _OVER_THE_DOOR
    if min(-start, end) < court.half + 0.2 or not court.is_clear(start, end, depth + _VERGE):
        return _hood(shape, court, style, settings)
    wall = court.facade(shape)
    wall.box(start + 0.04, end - 0.04, low, low + 0.18, 0.0, depth - 0.04, "trim")
    _add_gable(wall, court, (start + 0.03, end - 0.03), low + 0.18, depth - 0.03, settings, style)
    front, lines = depth - 0.13, []
    section = [(0.2, court.floor), (0.2, 0.22), (0.14, 0.25), (0.14, low - 0.12), (0.17, low - 0.09), (0.17, low)]
    for side, corner in ((-1, start + 0.13), (1, end - 0.13)):
        inner = side * (court.half + 0.38)
        has_bay = side * (corner - inner) > 0.45
        for along in (corner, inner) if has_bay else (corner,):
            _add_column(wall, along, front, section, "trim", corners=4)
        lines.append((wall.in_plan(corner, 0.05), wall.in_plan(corner, front)))
        if has_bay:
            lines.append((wall.in_plan(corner, front), wall.in_plan(inner, front)))
    shape.add(railing(lines, settings), lift=lambda _: court.floor - 0.12)
    return start, end, depth


def _portico(shape: Shape, court: Forecourt, style: Style, _settings: Settings) -> Floor:
    """Two columns that carry an entablature and a pediment."""
    half, depth, low = court.even_reach(0.42), 0.7, court.head + _OVER_THE_DOOR
    if half < court.half + 0.27 or not court.is_clear(-half, half, depth):
        return None
    wall = court.facade(shape)
    shaft = [(0.22, 0.2), (0.185, 0.25), (0.185, 0.9), (0.15, low - 0.16), (0.21, low - 0.06)]
    for along in (-half + 0.14, half - 0.14):
        _add_column(wall, along, depth - 0.15, shaft, "dressing", corners=10)
        for bottom, top in ((court.floor, 0.2), (low - 0.06, low)):
            wall.box(along - 0.12, along + 0.12, bottom, top, depth - 0.27, depth - 0.03, "dressing")
        wall.board(along - 0.1, along + 0.1, court.floor, low, 0.09, "dressing")
    wall.board(-half + 0.03, half - 0.03, low, low + 0.2, depth - 0.04, "dressing")
    top = low + 0.27
    wall.box(-half - 0.05, half + 0.05, low + 0.2, top, 0.0, depth + 0.04, "dressing")
    rise = min(0.4 * half, court.ceiling - top - 0.08)
    if rise > 0.15 and not court.eaves:
        peak = (top + rise) * 1j
        wall.block([complex(-half, top), complex(half, top), peak], 0.0, depth - 0.05, "dressing")
        for foot in (complex(-half - 0.06, top), complex(half + 0.06, top)):
            wall.block(_slope(foot, peak, 0.08), 0.0, depth + 0.05, "dressing")
    return -half - 0.06, half + 0.06, depth + 0.1


def _gateway(shape: Shape, court: Forecourt, style: Style, _settings: Settings) -> Floor:
    """Two buttresses, and a crenellated head across them."""
    half, depth = court.even_reach(0.68), 0.45
    if min(*court.free, half - court.half) < 0.45 or not court.is_clear(-half, half, depth):
        return None
    half = min(half, court.half + min(court.free))
    wall, inner, low = court.facade(shape).coursed(), court.half + 0.24, court.head + 0.24
    for start, end in ((-half, -inner), (inner, half)):
        wall.board(start, end, court.floor, low, depth, "plinth")
        shape.solid([wall.base(start, end, 0.0, depth)], 0.0, low)
    wall.box(-half - 0.04, half + 0.04, low, low + 0.1, 0.0, depth + 0.06, "dressing")
    top = min(low + 0.45, court.ceiling - 0.25)
    if top > low + 0.15:
        wall.box(-half, half, low + 0.1, top, 0.0, depth + 0.02, "plinth")
        step = 2 * half / 7
        for start in (-half + 2 * number * step for number in range(4)):
            wall.box(start, start + step, top, top + 0.25, depth - 0.22, depth + 0.02, "plinth")
    return -half - 0.05, half + 0.05, depth + 0.5


SHELTERS: dict[str, Callable[[Shape, Forecourt, Style, Settings], Floor]] = {
    "canopy": _canopy,
    "hood": _hood,
    "porch": _porch,
    "portico": _portico,
    "arch": _gateway,
}


def _add_column(
    wall: Elevation, along: float, depth: float, section: list[tuple[float, float]], surface: str, corners: int
) -> None:
    centre = wall.in_plan(along, depth)
    closed = [(0.0, section[0][1]), *section, (0.0, section[-1][1])]
    lathe(wall.shape, centre, 1.0, closed, surface, corners, grained=True)
    wall.shape.solid([polygon(centre, 1.0, section[0][0])], 0.0, section[-1][1])


def _slope(foot: complex, peak: complex, thickness: float) -> Loop:
    """A layer on one side of a gable, cut upright at both ends."""
    first, second = sorted((foot, peak), key=lambda point: point.real)
    return [first, second, second + thickness * 1j, first + thickness * 1j]


def _add_gable(
    wall: Elevation,
    court: Forecourt,
    span: tuple[float, float],
    low: float,
    depth: float,
    settings: Settings,
    style: Style,
) -> None:
    """A small roof. Above the house's eaves it runs on back, until it meets the house's roof."""
    start, end = span
    half, main = (end - start) / 2, math.tan(math.radians(settings.roof_pitch))
    gradient = max(min(0.8 * main, 0.9, (court.ceiling - low - _BOARD - _COVERING) / half), _FLATTEST)
    peak = complex(start + half, low + gradient * half)
    feet = [complex(x, low - gradient * _VERGE) for x in (start - _VERGE, end + _VERGE)]
    layers = [([complex(start, low), complex(end, low), peak], depth - 0.02, "gable")]
    for foot in feet:
        layers.append((_slope(foot, peak, _BOARD), depth + _VERGE, "trim"))
        drip = 0.03 * (foot - peak) / abs(foot - peak)
        layers.append((_slope(foot + drip + _BOARD * 1j, peak + _BOARD * 1j, _COVERING), depth + _VERGE + 0.02, "roof"))
    for outline, front, surface in layers:
        plane = wall if surface == "trim" else wall.coursed()
        plane.block(outline, 0.0, front, surface)
        if (eaves := court.eaves) and (above := clipped(outline, (eaves + 0.02) * 1j, 1.0)):
            plane.from_behind().slab(mirrored(above), min((peak.imag + _BOARD - eaves) / main, 2.5), surface)
    if style.framing:
        wall.board(start, end, low - 0.002, low + 0.1, depth + 0.01, "beam", depth - 0.02)
        wall.board(peak.real - 0.05, peak.real + 0.05, low + 0.1, peak.imag, depth, "beam", depth - 0.02)
