"""What roofs, walls and floors are covered with."""

import numpy as np

from .canvas import PIXEL, TILE, Relief, U, Units, V, clouds, courses, grit, phase, ramp, swell, to_line

_LEAD = (0.12, 0.12, 0.13)


def plaster() -> Relief:
    return Relief(1 + 0.005 * clouds(0.7), 0.00015 * clouds(0.15), 0.03 * clouds(0.3))


def render() -> Relief:
    shade = 1 + 0.009 * clouds(1.2) + 0.004 * clouds(0.1, 2.0) + 0.007 * grit()
    return Relief(shade, 0.0002 * grit() + 0.0003 * clouds(0.3), 0.03 * grit())


def daub() -> Relief:
    trowel = np.abs(swell(0.3, seed=1))
    shade = 1 + 0.022 * clouds(0.7) + 0.008 * grit() - 0.05 * ramp(clouds(1.2, seed=4), 0.9, 2.2)
    return Relief(shade, 0.0016 * trowel + 0.0007 * clouds(0.15), 0.02 * clouds(0.3), 0.006 * swell(0.5))


def wallpaper() -> Relief:
    """Broad stripes between pinstripes, with a small lozenge down every other one."""
    stripe = ramp(to_line(U, 10), 0.048, 0.053)
    pinstripe = 1 - ramp(np.abs(to_line(U, 10) - 0.04), 0.0, 0.005)
    lozenge = 1 - ramp(1.6 * to_line(U, 10) + to_line(V, 15), 0.02, 0.027)
    print_ = np.maximum(pinstripe, lozenge)
    return Relief(0.98 + 0.04 * stripe + 0.1 * print_ + 0.004 * grit(), 0.0002 * print_, -0.2 * print_ - 0.1 * stripe)


def fabric() -> Relief:
    threads = swell(0.04, PIXEL) + swell(PIXEL, 0.04, 1)
    return Relief(1 + 0.022 * threads + 0.01 * clouds(0.3), 0.0002 * threads + 0.001 * swell(0.3), 0.01 * threads)


def carpet() -> Relief:
    return Relief(1 + 0.04 * grit() + 0.016 * clouds(0.3), 0.0005 * grit(), -0.02 * np.abs(grit()))


def _lapped(units: Units, gap: float, thickness: float, variety: float, grain: np.ndarray) -> Relief:
    """Each lies on the one below, whose top is in its shadow."""
    face = ramp(units.to_end, gap / 2 - PIXEL, gap / 2 + PIXEL)
    shadow = ramp(units.up + 0.04 * units.each(4), 0.72, 1.0)
    shade = (1 + variety * units.each(1) + grain + 0.03 * clouds(1.5)) * (1 - 0.42 * shadow) * (0.55 + 0.45 * face)
    height = thickness * (1.25 - units.up + 0.2 * units.each(2)) * ramp(units.up, 0.0, 0.05) * face
    return Relief(shade, height, 0.06 * units.each(3) + 0.1 * shadow, 0.22 * variety * units.each(5))


def shingles() -> Relief:
    units = courses(12, 9, 0.41, 0.6)
    return _lapped(units, 0.007, 0.009, 0.15, 0.03 * units.cut_from(clouds(0.025, 0.5)) + 0.025 * grit())


def slates() -> Relief:
    units = courses(10, 8, wobble=0.0008)
    return _lapped(units, 0.005, 0.007, 0.12, 0.035 * units.cut_from(clouds(0.3, 0.2)))


def roof_tiles() -> Relief:
    """Pantiles: a trough and a roll in each."""
    units = courses(8, 10, 0.0)
    wave = np.cos(2 * np.pi * phase(U, 10))
    flat = _lapped(units, 0.002, 0.016, 0.13, 0.04 * units.cut_from(clouds(0.15)) - 0.07 * wave)
    lichen = 0.35 * ramp(clouds(0.7, seed=6), 1.0, 2.4)
    return Relief(flat.shade, flat.height - 0.014 * wave, flat.roughness, flat.warmth, lichen, (0.33, 0.33, 0.24))


def seams() -> Relief:
    seam = 1 - ramp(to_line(U, 4), 0.004, 0.016)
    shade = 1 + 0.018 * clouds(0.5, 2.0) - 0.2 * seam
    return Relief(shade, 0.014 * seam + 0.0006 * swell(0.5), 0.04 * clouds(0.7))


def corrugated() -> Relief:
    """Sheets a metre wide, with ribs that have sloping flanks."""
    rib = ramp(to_line(U, 10), 0.03, 0.06)
    sheets = courses(1, 2, 0.0)
    streaks = clouds(0.1, 2.0)
    shade = (1 + 0.012 * sheets.each(1) + 0.014 * streaks + 0.012 * clouds(0.7)) * (0.93 + 0.09 * rib)
    return Relief(shade * (1 - 0.5 * rib * (1 - rib)), 0.022 * rib, 0.05 * streaks)


def shutter() -> Relief:
    """Level slats, as louvres and roller doors have."""
    slat = phase(V, 30) + 0 * U
    shade = (1 + 0.012 * clouds(0.7)) * (1 - 0.4 * ramp(slat, 0.7, 0.95))
    return Relief(shade, 0.008 * np.sin(np.pi * slat**0.7), 0.05 * clouds(0.7))


def leaded_glass() -> Relief:
    """Small panes on their points, each at a slight tilt of its own."""
    count = 12
    rising, falling = 1.5 * U + V, 1.5 * U - V  # a whole number of panes lies across the tile either way
    lead = 1 - ramp(np.minimum(to_line(rising, count), to_line(falling, count)), 0.006, 0.014)
    pane = np.floor(rising * count / TILE) + np.floor(falling * count / TILE) * 2
    shade = 1 + 0.08 * np.sin(pane * 2 * np.pi * 5 / 6)
    return Relief(shade, 0.002 * lead + 0.0005 * swell(0.14), 0.5 * lead, filler=lead, filler_colour=_LEAD)
