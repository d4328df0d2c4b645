"""Brick, stone, concrete and tiles. Level joints fall on multiples of 0.4 m, so they run on from storey to storey."""

import numpy as np

from .canvas import PIXEL, Relief, U, Units, V, clouds, courses, grit, ramp, swell, to_line

_MORTAR = (0.68, 0.65, 0.59)
_GROUT = (0.56, 0.55, 0.53)


def _face(units: Units, joint: float, rounding: float = 0.0, chipping: float = 0.0) -> np.ndarray:
    """1 on the units and 0 in joints of this width."""
    to_edge = units.to_edge(rounding) + chipping * clouds(0.06, seed=7)
    return ramp(to_edge, joint / 2 - 0.6 * PIXEL, joint / 2 + 0.6 * PIXEL)


def brick() -> Relief:
    bricks = courses(30, 9)
    face = _face(bricks, 0.009, 0.006, 0.0007)
    overfired = ramp(bricks.each(2), 0.65, 1.0)
    shade = 1 + 0.11 * bricks.each(1) - 0.2 * overfired + 0.045 * bricks.cut_from(clouds(0.15)) + 0.025 * grit()
    height = 0.004 * face + 0.0004 * clouds(0.06) + 0.0008 * bricks.each(3) * face
    warmth = 0.035 * bricks.each(4) - 0.05 * overfired
    return Relief(shade, height, 0.06 - 0.08 * face - 0.1 * overfired, warmth, 0.85 * (1 - face), _MORTAR)


def painted_brick() -> Relief:
    bare = brick()
    return Relief(1 + 0.12 * (bare.shade - 1) - 0.13 * bare.filler, 0.8 * bare.height, 0.2 * bare.filler)


def blocks() -> Relief:
    units = courses(10, 5)
    face = _face(units, 0.01)
    shade = (1 + 0.02 * units.each(1) + 0.014 * grit() + 0.012 * clouds(0.6)) * (0.84 + 0.16 * face)
    return Relief(shade, 0.003 * face + 0.00025 * grit(), 0.04 * grit(1))


def _stones(units: Units, joint: float, rounding: float, bulge: float, variety: float, mortar: float) -> Relief:
    """Each of its own shade, darker towards its edges, and standing `bulge` out of the mortar."""
    to_edge = units.to_edge(rounding) + 0.12 * bulge * clouds(0.06, seed=7)
    face = ramp(to_edge, joint / 2 - PIXEL, joint / 2 + PIXEL)
    dome = ramp(to_edge, 0.0, joint + 2.2 * bulge)
    cleft = units.cut_from(clouds(0.3, 0.2))
    shade = 1 + variety * units.each(1) + 0.045 * cleft + 0.018 * grit() + 0.02 * clouds(1.5, seed=2)
    shade *= (0.86 + 0.14 * dome) * (mortar + (1 - mortar) * face)
    height = bulge * dome * (1 + 0.3 * units.each(2) + 0.16 * cleft) + 0.0002 * grit()
    return Relief(shade, height, 0.08 - 0.12 * face + 0.03 * cleft, 0.22 * variety * units.each(3) * face)


def rubble() -> Relief:
    rows = [0.24, 0.16, 0.2, 0.2, 0.13, 0.27, 0.23, 0.17, 0.2, 0.2]
    return _stones(courses(rows, 5, 0.37, 0.85, 0.007), 0.013, 0.05, 0.012, 0.15, 0.72)


def ashlar() -> Relief:
    return _stones(courses([0.4, 0.2, 0.2, 0.4, 0.4, 0.2, 0.2], 3, 0.5, 0.4, 0.001), 0.008, 0.015, 0.005, 0.075, 0.74)


def flagstones() -> Relief:
    return _stones(courses([0.55, 0.4, 0.6, 0.45], 3, 0.4, 0.6, 0.003), 0.012, 0.035, 0.005, 0.1, 0.6)


def cobbles() -> Relief:
    return _stones(courses(14, 10, 0.43, 0.55, 0.005), 0.012, 0.045, 0.012, 0.16, 0.58)


def paving() -> Relief:
    return _stones(courses(4, 4), 0.007, 0.0, 0.002, 0.04, 0.62)


def quarry_tiles() -> Relief:
    return _stones(courses(9, 9, 0.0, wobble=0.0008), 0.008, 0.012, 0.003, 0.12, 0.66)


def rock() -> Relief:
    shade = 1 + 0.04 * clouds(0.7) + 0.02 * clouds(0.5, 0.1, 1) + 0.018 * grit()
    return Relief(shade, 0.0014 * clouds(0.3) + 0.0001 * grit(), 0.04 * clouds(0.3), 0.008 * swell(0.5))


def concrete() -> Relief:
    pores = ramp(grit(2), 2.6, 3.2)
    shade = 1 + 0.028 * clouds(1.2) + 0.01 * grit() - 0.12 * pores
    return Relief(shade, 0.0003 * clouds(0.3) - 0.0008 * pores, 0.07 * clouds(0.7, seed=3))


def concrete_panels() -> Relief:
    """As cast: with the joints of the formwork, the holes of its ties, and streaks of rain."""
    panels, plain = courses([0.8, 1.2], 1, 0.0), concrete()
    face = _face(panels, 0.012)
    to_tie = np.hypot(to_line(U + 0.25, 4), panels.to_bed - 0.2)
    face = face * ramp(to_tie, 0.012, 0.02)
    shade = (plain.shade + 0.025 * panels.each(1) + 0.016 * clouds(0.1, 2.0) * panels.up) * (0.6 + 0.4 * face)
    return Relief(shade, plain.height + 0.005 * face, plain.roughness)


def _glazed(units: Units, joint: float, shade: np.ndarray) -> Relief:
    face = _face(units, joint)
    height = 0.0012 * ramp(units.to_edge(), 0.0, 0.009) + 0.00012 * units.cut_from(swell(0.14))
    return Relief(shade, height, 0.55 * (1 - face) + 0.02 * clouds(0.3), filler=0.8 * (1 - face), filler_colour=_GROUT)


def tiles() -> Relief:
    units = courses(4, 4, 0.0)
    return _glazed(units, 0.005, 1 + 0.02 * units.each(1) + 0.016 * units.cut_from(clouds(0.7)))


def wall_tiles() -> Relief:
    units = courses(20, 10)
    return _glazed(units, 0.004, 1 + 0.018 * units.each(1))


def chequer() -> Relief:
    """Laid on the diagonal, with every other tile nearly black."""
    across, along = U + V, U - V
    to_edge = np.minimum(to_line(across, 5), to_line(along, 5))
    sign = np.sin(across * 2.5 * np.pi) * np.sin(along * 2.5 * np.pi)
    dark = ramp(np.sign(sign) * to_edge, -PIXEL, PIXEL)
    height = 0.0008 * ramp(to_edge, 0.0, 0.008)
    return Relief(1 + 0.02 * clouds(0.3), height, 0.04 * clouds(0.3), filler=0.95 * dark, filler_colour=(0.13,) * 3)


def gravel() -> Relief:
    stones = swell(0.02)
    return Relief(1 + 0.08 * stones + 0.05 * grit() + 0.025 * clouds(1.2), 0.002 * stones, 0.02 * stones)
