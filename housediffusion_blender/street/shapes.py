"""Outlines for buildings whose plots do not dictate one."""

import math
from dataclasses import dataclass
from random import Random

from ..catalog.kinds.inventing import ground_area, weighted_choice
from ..catalog.kinds.reading import BuildingKind
from ..plan.geometry.loops import Loop, area
from .brief import Brief

WALLS = 0.4  # that the outer walls add to a width or a depth
DEEPEST = 14.0  # daylight reaches no farther from two sides
ASPECTS = (0.75, 1.6)  # width over depth
TERRACE_DEPTHS = (8.5, 11.0)
NARROWEST = 6.0
WINGED_FROM = 65.0  # square metres
WINGED_ODDS = 0.6
NOTCH_WIDTHS, NOTCH_DEPTHS = (0.3, 0.5), (0.22, 0.36)  # as shares of the building's
SHALLOWEST_NOTCH = 2.0
TWO_NOTCHES_FROM = 15.0  # metres of width
MOST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Shape:
    """It stands on the x-axis, east of the origin, with its front to the south."""

    outline: Loop
    width: float
    depth: float
    kind: str
    seed: int


def any_shape(brief: Brief, rng: Random, shrink: float = 1.0) -> Shape:
    """For a building of any kind in the mix. `shrink` multiplies its area."""
    kind = brief.catalog[weighted_choice(rng, brief.kinds)]
    seed = rng.randrange(MOST_SEED)
    return Shape(*_outline(kind, shrink * ground_area(kind, seed), brief.terraced, rng), kind.name, seed)


def _outline(kind: BuildingKind, floor: float, terraced: bool, rng: Random) -> tuple[Loop, float, float]:
    is_winged = not terraced and kind.massing != "box" and floor > WINGED_FROM and rng.random() < WINGED_ODDS
    depth = rng.uniform(*TERRACE_DEPTHS) if terraced else math.sqrt(floor / rng.uniform(*ASPECTS))
    depth = min(max(depth, math.sqrt(floor / 2)), DEEPEST, floor / NARROWEST)
    width = floor / depth
    loop = _winged(width, depth, rng) if is_winged else [0j, complex(width, 0), complex(width, depth), depth * 1j]
    growth = math.sqrt(floor / area(loop))
    stretch_x, stretch_y = growth + WALLS / width, growth + WALLS / depth
    loop = [complex(round(point.real * stretch_x, 1), round(point.imag * stretch_y, 1)) for point in loop]
    return loop, max(point.real for point in loop), max(point.imag for point in loop)


def _winged(width: float, depth: float, rng: Random) -> Loop:
    """An L or a T, with a wing towards the street or away from it."""
    across, back = width * rng.uniform(*NOTCH_WIDTHS), max(depth * rng.uniform(*NOTCH_DEPTHS), SHALLOWEST_NOTCH)
    if width > TWO_NOTCHES_FROM and rng.random() < 0.5:
        left, right = 0.7 * across, width - 0.7 * across
        front = [(0, back), (left, back), (left, 0), (right, 0), (right, back), (width, back)]
    else:
        front = [(0, back), (across, back), (across, 0), (width, 0)]
    loop = [complex(x, y) for x, y in (*front, (width, depth), (0, depth))]
    if rng.random() < 0.5:
        loop = [complex(width - point.real, point.imag) for point in reversed(loop)]
    if rng.random() < 0.3:
        loop = [complex(point.real, depth - point.imag) for point in reversed(loop)]
    return loop
