"""What maps are drawn with: fields over one tile, as arrays [v, u]. Each wraps around at the tile's edges."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...catalog.finishes import Colour

TILE = 2.0  # metres
SIZE = 512  # pixels
PIXEL = TILE / SIZE

Field = np.ndarray

U = ((np.arange(SIZE, dtype=np.float32) + 0.5) * PIXEL)[None, :]  # metres along a wall
V = U.T  # and up it

_FREQUENCY_U = np.fft.rfftfreq(SIZE, PIXEL).astype(np.float32)[None, :]
_FREQUENCY_V = np.fft.fftfreq(SIZE, PIXEL).astype(np.float32)[:, None]
_SHIFTS = (197, 331)  # pixels from one seed's noise to the next's


@dataclass(frozen=True)
class Relief:
    """A substance, before it has a colour."""

    shade: Field  # multiplies the colour
    height: Field  # in metres
    roughness: Field | float = 0.0  # added to the substance's
    warmth: Field | float = 0.0  # towards red and away from blue
    filler: Field | float = 0.0  # how much of each pixel is mortar, grout or lead, which keep their colour
    filler_colour: Colour = (0.0, 0.0, 0.0)


@cache
def _spectrum() -> Field:
    phases = np.random.default_rng(0).random((SIZE, SIZE // 2 + 1))
    return np.exp(2j * np.pi * phases).astype(np.complex64)


@cache
def _noise(width: float, height: float, slope: float) -> Field:
    squared = (_FREQUENCY_U * width) ** 2 + (_FREQUENCY_V * height) ** 2
    weights = (1 + squared) ** -slope
    weights[0, 0] = 0.0
    field = np.fft.irfft2(_spectrum() * weights).astype(np.float32)
    return field / field.std()


def clouds(width: float, height: float = 0.0, seed: int = 0) -> Field:
    """Patches of up to this size in metres, with ever finer ones in them. Its mean is 0 and its deviation 1."""
    return _shifted(_noise(width, height or width, 0.75), seed)


def swell(width: float, height: float = 0.0, seed: int = 0) -> Field:
    """The same without the fine detail."""
    return _shifted(_noise(width, height or width, 3.0), seed)


def grit(seed: int = 0) -> Field:
    """As fine as the pixels allow."""
    return swell(PIXEL * 1.5, seed=seed)


def _shifted(field: Field, seed: int) -> Field:
    return np.roll(field, (seed * _SHIFTS[0], seed * _SHIFTS[1]), (0, 1)) if seed else field


def ramp(field: Field, low: float, high: float) -> Field:
    """0 up to `low`, then smoothly on to 1 at `high`."""
    share = np.clip((field - low) / (high - low), 0.0, 1.0)
    return share * share * (3 - 2 * share)


def phase(position: Field, count: int) -> Field:
    """From 0 to 1 across each of the tile's `count` stripes."""
    return position * (count / TILE) % 1


def to_line(position: Field, count: int) -> Field:
    """The distance to the nearest of `count` evenly spaced lines."""
    return (0.5 - np.abs(phase(position, count) - 0.5)) * (TILE / count)


@dataclass(frozen=True)
class Units:
    """Bricks, boards or tiles that fill the tile."""

    number: Field
    to_end: Field  # the distance to the nearer upright joint
    to_bed: Field  # and to the nearer level one
    up: Field  # from 0 at a unit's foot to 1 at its top

    def each(self, seed: int) -> Field:
        """A number of each unit's own, from -1 to 1."""
        return np.random.default_rng(seed).uniform(-1, 1, self.number.max() + 1).astype(np.float32)[self.number]

    def to_edge(self, rounding: float = 0.0) -> Field:
        """The distance to a unit's outline, whose corners have this radius."""
        if not rounding:
            return np.minimum(self.to_end, self.to_bed)
        corner = np.hypot(np.maximum(rounding - self.to_end, 0), np.maximum(rounding - self.to_bed, 0))
        return np.where(corner > 0, rounding - corner, self.to_edge())

    def cut_from(self, field: Field) -> Field:
        """With another piece of a field in each unit, so that no grain runs on across a joint."""
        rows = (np.arange(SIZE)[:, None] + self.number * _SHIFTS[0]) % SIZE
        return field[rows, (np.arange(SIZE) + self.number * _SHIFTS[1]) % SIZE]

    def turned(self) -> "Units":
        return Units(self.number.T, self.to_end.T, self.to_bed.T, self.up.T)


def courses(
    rows: int | list[float], columns: int, stagger: float = 0.5, unevenness: float = 0.0, wobble: float = 0.0
) -> Units:
    """Rows of units: so many, or of these heights. They differ in length by `unevenness`, and stray by `wobble`."""
    heights = np.full(rows, TILE / rows) if isinstance(rows, int) else np.array(rows)
    beds = np.concatenate([[0.0], np.cumsum(heights)])
    chance = np.random.default_rng(len(heights) * 100 + columns)
    shifts = np.arange(len(heights))[:, None] * stagger
    strays = unevenness * chance.uniform(-0.5, 0.5, (len(heights), columns))
    ends = np.sort((np.arange(columns) + shifts + strays) % columns) * (TILE / columns)
    ends = np.hstack([ends[:, -1:] - TILE, ends, ends[:, :1] + TILE])  # [row, joint]

    u, v = np.broadcast_arrays(U, V)
    if wobble:
        u, v = (u + wobble * swell(0.14, seed=3)) % TILE, (v + wobble * swell(0.14, seed=5)) % TILE
    row = np.minimum(np.searchsorted(beds, v, "right") - 1, len(heights) - 1)
    row_spacing = 4 * TILE  # lays the rows end to end, for one search
    in_line = (ends + np.arange(len(heights))[:, None] * row_spacing).ravel()
    along = u + row * row_spacing
    after = np.searchsorted(in_line, along)
    to_end = np.minimum(in_line[after] - along, along - in_line[after - 1]).astype(np.float32)
    up = ((v - beds[row]) / heights[row]).astype(np.float32)
    to_bed = (0.5 - np.abs(up - 0.5)) * heights.astype(np.float32)[row]
    return Units(row * columns + after % (columns + 2) % columns, to_end, to_bed, up)
