"""Wood, with its grain along u unless its boards stand upright."""

import numpy as np

from .canvas import PIXEL, Field, Relief, U, Units, V, clouds, courses, grit, ramp, swell, to_line


def _grain() -> Field:
    """Fibres, and the wandering lines of the year rings."""
    rings = np.sin(7 * swell(1.6, 0.16, 1))
    return 0.75 * clouds(1.2, 0.025) + 0.55 * rings + 0.4 * swell(1.6, 0.16, 2)


def _checks() -> Field:
    """The cracks of old timber."""
    return ramp(swell(0.5, 0.012, 4), 1.9, 2.8)


def wood() -> Relief:
    grain = _grain()
    return Relief(1 + 0.045 * grain, 0.00008 * grain, -0.03 * grain, -0.008 * grain)


def timber() -> Relief:
    grain, checks = _grain(), _checks()
    shade = (1 + 0.085 * grain + 0.035 * clouds(0.7)) * (1 - 0.4 * checks)
    return Relief(shade, 0.0004 * grain - 0.002 * checks + 0.001 * swell(0.14), -0.04 * grain, -0.01 * grain)


def _boarded(units: Units, grain: Field, gap: float, variety: float, dark: float, wear: float = 0.0) -> Relief:
    face = ramp(units.to_edge(), gap / 2 - 0.6 * PIXEL, gap / 2 + 0.6 * PIXEL)
    shade = (1 + variety * units.each(1) + (0.045 + wear) * grain) * (dark + (1 - dark) * face)
    height = 0.5 * gap * ramp(units.to_edge(), 0.0, gap + PIXEL) + (0.00006 + 0.008 * wear) * grain
    roughness = 0.05 * units.each(2) - 0.03 * grain + 0.3 * (1 - face)
    return Relief(shade, height, roughness, 0.18 * variety * units.each(3) - 0.008 * grain)


def boards() -> Relief:
    units = courses(14, 1, 0.38, 0.3)
    return _boarded(units, units.cut_from(_grain()), 0.003, 0.075, 0.55)


def planks() -> Relief:
    units = courses([0.22, 0.18, 0.2, 0.24, 0.16, 0.2, 0.23, 0.17, 0.21, 0.19], 1, 0.38, 0.3, 0.0006)
    return _boarded(units, units.cut_from(_grain() - 3.5 * _checks()), 0.007, 0.1, 0.35, wear=0.03)


def slats() -> Relief:
    units = courses(22, 1, 0.38, 0.3)
    lying = _boarded(units, units.cut_from(_grain()), 0.008, 0.09, 0.4)
    return Relief(lying.shade.T, lying.height.T, np.transpose(lying.roughness), np.transpose(lying.warmth))


def parquet() -> Relief:
    """Herringbone, of blocks five times as long as they are wide."""
    cells, length = 20, 5
    grid = courses(cells, cells, 0.0)
    row = grid.number[:, :1] // cells
    column = row.T
    place = (column - row) % (2 * length)  # a block lies over the first half of these, and one stands over the rest
    lies = place < length
    first_cell = np.where(lies, row * cells + (column - place) % cells, (row + place) % cells * cells + column)
    inside_u, inside_v = grid.up.T, grid.up
    along = np.where(lies, place + inside_u, 2 * length - 1 - place + inside_v)
    width = 2 * grid.to_bed.max()
    to_end = (np.minimum(along, length - along) * width).astype(np.float32)
    units = Units(2 * first_cell + lies, to_end, np.where(lies, grid.to_bed, grid.to_bed.T), grid.up)
    grain = _grain()
    return _boarded(units, np.where(lies, units.cut_from(grain), units.cut_from(grain.T)), 0.003, 0.1, 0.55)


def panelling() -> Relief:
    """Painted, with one row of sunk panels that a wainscot 0.9 m high shows whole."""
    inside = np.minimum(to_line(U, 4) - 0.05, 0.255 - np.abs(V - 0.515))
    groove = ramp(inside, -0.002, 0.008) - 0.7 * ramp(inside, 0.022, 0.05)
    bevel = ramp(inside, -0.004, 0.003) - ramp(inside, 0.006, 0.02)
    return Relief(1 - 0.16 * bevel + 0.004 * clouds(0.7), -0.009 * groove, 0.02 * clouds(0.3))


def siding() -> Relief:
    """Painted boards, each of which laps over the one below and shades it."""
    units = courses(15, 1, 0.38, 0.3)
    shadow = ramp(units.up, 0.8, 0.97)
    grain = units.cut_from(_grain())
    shade = (1 + 0.012 * units.each(1) + 0.008 * grain + 0.004 * grit()) * (1 - 0.36 * shadow)
    height = 0.012 * (1 - units.up) * ramp(units.up, 0.0, 0.06) + 0.00008 * grain
    return Relief(shade, height, 0.03 * grain)
