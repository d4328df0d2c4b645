"""Fires, lamps, plants, and what lies on floors or hangs on walls."""

import cmath
import math

from ..sketch import (
    BAIZE,
    BLUE,
    BRASS,
    CLAY,
    EARTH,
    FLAME,
    MIRROR,
    SHADE,
    STRAW,
    WATER,
    WHITE,
    Sketch,
    middle,
    pieces,
    quads,
)
from .details import candle, fire, foliage, vase


def fireplace(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d), (0, 0.08), "stone")
    for xs in s.ends(0.28, inset=0.03):
        s.box(xs, (0, d - 0.08), (0.08, 0.9), "stone")
    s.box(s.across(0.31), (0, 0.04), (0.08, 0.9), "dark")
    s.box(s.across(0.03), (0, d - 0.08), (0.9, 1.12), "stone")
    s.box((0, w), (0, d - 0.02), (1.12, 1.19), "dark_wood")
    s.box(s.across(0.16), (0, d - 0.24), (1.19, h), "stone")
    for y, z in ((0.3 * d, 0.13), (0.58 * d, 0.13)):
        s.rod((0.42, y, z), (w - 0.42, y, z), 0.05, "dark_wood", sides=6)
    fire(s, w / 2, 0.42 * d, 0.15, 0.42)
    vase(s, 0.25, d - 0.13, 1.19, 0.24)


def brazier(s: Sketch) -> None:
    w, d, h = s.size
    profile = [(0.36 * w, 0), (0.05, 0.12), (0.05, h - 0.25), (w / 2, h), (0.42 * w, h), (0.3 * w, h - 0.05)]
    s.turned(w / 2, d / 2, profile, "metal")
    fire(s, w / 2, d / 2, h - 0.05, s.top - h + 0.05)


def candelabra(s: Sketch) -> None:
    w, d, h = s.size
    s.turned(w / 2, d / 2, [(0.4 * w, 0), (0.025, 0.1), (0.018, h - 0.2)], "metal", sides=6)
    s.box(s.across(0.04), middle((0, d), 0.025), (h - 0.27, h - 0.245), "metal")
    candle(s, w / 2, d / 2, h - 0.2, 0.2)
    for x in s.across(0.05):
        candle(s, x, d / 2, h - 0.245, 0.18)


def floor_lamp(s: Sketch) -> None:
    w, d, _ = s.size
    s.turned(w / 2, d / 2, [(0.36 * w, 0), (0.36 * w, 0.02), (0.015, 0.04), (0.015, s.top - 0.28)], s.period.handle)
    s.turned(w / 2, d / 2, [(w / 2, s.top - 0.28), (0.34 * w, s.top)], SHADE, sides=10)


def lantern(s: Sketch) -> None:
    w, d, h = s.size
    s.tiers((0, w), (0, d), [(0.02, 0), (0.07, 0.08), (0.07, h - 0.3), (0.02, h - 0.27)], "metal")
    s.box(s.across(0.03), s.deep(0.03), (h - 0.27, h - 0.08), FLAME if s.is_rustic else SHADE)
    s.tiers((0, w), (0, d), [(0, h - 0.08), (0.08, h)], "metal")


def ceiling_lamp(s: Sketch) -> None:
    """It hangs from its top."""
    w, d, h = s.size
    x, y, r = w / 2, d / 2, w / 2
    if h < 0.2 or (s.period.name == "modern" and h < 0.5):
        s.turned(x, y, [(0.6 * r, h - 0.075), (0.9 * r, h - 0.025)], FLAME if s.is_rustic else SHADE, sides=12)
        s.turned(x, y, [(r, h - 0.025), (r, h)], s.period.handle, sides=12)
        return
    s.turned(x, y, [(0.008, 0.03), (0.008, h - 0.03), (0.06, h)], "metal", sides=5)
    if s.is_rustic:
        for number in range(6):
            here, there = (complex(x, y) + cmath.rect(r - 0.045, math.tau * k / 6) for k in (number, number + 1))
            s.rod((here.real, here.imag, 0.02), (there.real, there.imag, 0.02), 0.02, "metal")
            candle(s, here.real, here.imag, 0.03, 0.15)
        s.rod((0.045, y, 0.02), (w - 0.045, y, 0.02), 0.015, "metal")
    elif s.period.name == "industrial":
        s.turned(x, y, [(r, 0.04), (0.3 * r, 0.15), (0.2 * r, 0.2)], BAIZE, sides=10)
        s.turned(x, y, [(0.2 * r, 0.001), (0.7 * r, 0.04)], SHADE, sides=10)
    else:
        s.turned(x, y, [(r, 0.001), (0.6 * r, 0.2)], SHADE, sides=10)


def statue(s: Sketch) -> None:
    w, d, h = s.size
    s.tiers((0, w), (0, d), [(0, 0), (0, 0.12), (0.07, 0.17), (0.07, 0.55), (0.02, 0.6), (0.02, 0.66)], "stone")
    robe = ((0.24, 0.66), (0.19, h - 0.8), (0.16, h - 0.62), (0.23, h - 0.36), (0.06, h - 0.27))
    s.turned(w / 2, d / 2, robe, "stone", long=0.7)
    s.turned(w / 2, d / 2, [(0.06, h - 0.27), (0.1, h - 0.17), (0.1, h - 0.07), (0.05, h)], "stone")
    for way in (-1, 1):
        elbow = w / 2 + way * 0.25, d / 2 + 0.03, h - 0.66
        s.rod((w / 2 + way * 0.21, d / 2, h - 0.38), elbow, 0.06, "stone", sides=5)
        s.rod(elbow, (w / 2, d / 2 + 0.18, h - 0.72), 0.05, "stone", sides=5)


def plant(s: Sketch) -> None:
    w, d, h = s.size
    pot = WHITE if s.period.name == "modern" else CLAY
    s.turned(w / 2, d / 2, [(0.24 * w, 0), (0.33 * w, 0.34), (0.29 * w, 0.34), (0.29 * w, 0.3)], pot)
    s.turned(w / 2, d / 2, [(0.28 * w, 0.31), (0.018, 0.32), (0.014, h - 0.3)], EARTH, sides=6)
    for x, y, r, low, high in (
        (0.36, 0.42, 0.34, 0.44, 0.68),
        (0.64, 0.58, 0.34, 0.55, 0.8),
        (0.48, 0.5, 0.3, 0.74, 1),
    ):
        foliage(s, x * w, y * d, r * w, (low * h, high * h))


def planter(s: Sketch) -> None:
    """Or a trough."""
    w, d, h = s.size
    s.tiers((0, w), (0, d), [(0.03, 0), (0, h), (0.04, h), (0.04, h - 0.08)], "wood")
    s.patch(s.across(0.04), s.deep(0.04), h - 0.07, EARTH if s.top > h else WATER)


def flower_box(s: Sketch) -> None:
    _, d, h = s.size
    planter(s)
    for xs in pieces(s.across(0.02), 0.32):
        top = s.top - s.chance.uniform(0.04, 0.12)
        foliage(s, sum(xs) / 2, d / 2, min(d, xs[1] - xs[0]) / 2, (h - 0.07, top))
        s.turned(sum(xs) / 2, d / 2, [(0.02, top - 0.01), (0.05, top + 0.03)], "accent", sides=5)


def tree(s: Sketch) -> None:
    w, d, h = s.size
    s.turned(w / 2, d / 2, [(0.46 * w, 0), (0.46 * w, 0.4), (0.38 * w, 0.4), (0.38 * w, 0.33)], "stone", sides=10)
    s.turned(w / 2, d / 2, [(0.37 * w, 0.34), (0.13, 0.38), (0.07, 0.65 * h)], EARTH, sides=10)
    for x, y, r, low, high in ((0.38, 0.42, 0.37, 0.5, 0.8), (0.63, 0.6, 0.36, 0.55, 0.85), (0.5, 0.5, 0.33, 0.7, 1)):
        foliage(s, x * w, y * d, r * w, (low * h, high * h))


def _pool(s: Sketch) -> None:
    w, d, h = s.size
    s.turned(w / 2, d / 2, [(w / 2, 0), (w / 2, h), (w / 2 - 0.16, h), (w / 2 - 0.16, h - 0.2)], "stone", sides=12)
    s.turned(w / 2, d / 2, [(w / 2 - 0.16, h - 0.2), (w / 2 - 0.16, h - 0.15)], WATER, sides=12)


def fountain(s: Sketch) -> None:
    w, d, h = s.size
    _pool(s)
    profile = [(0.2, h - 0.2), (0.11, h + 0.3), (0.45, h + 0.48), (0.38, h + 0.48), (0.08, h + 0.44), (0.04, s.top)]
    s.turned(w / 2, d / 2, profile, "stone", sides=10)


def well(s: Sketch) -> None:
    w, d, h = s.size
    _pool(s)
    for xs in s.ends(0.08, inset=0.06):
        s.box(xs, middle((0, d), 0.08), (h, s.top - 0.3), "dark_wood")
    s.rod((0.1, d / 2, h + 0.55), (w - 0.1, d / 2, h + 0.55), 0.06, "wood", sides=6)
    s.slab((0, w), [(0.1, s.top - 0.35), (d - 0.1, s.top - 0.35), (d / 2, s.top)], "wood")


def rug(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d), (0, h - 0.006), "accent")
    s.patch(s.across(0.08), s.deep(0.08), h - 0.003, "linen")
    s.patch(s.across(0.13), s.deep(0.13), h, "linen" if s.period.name == "modern" else "accent")


def picture(s: Sketch) -> None:
    """Hills under a sky if it is wide, and else three patches of colour."""
    w, d, h = s.size
    s.box((0, w), (0, d - 0.012), (0.001, h), BRASS if s.period.name == "classic" else "dark_wood")
    s.front(s.across(0.03), d - 0.009, (0.03, h - 0.03), MIRROR if w > h else WHITE)
    if w < h:
        for number, (x, z, surface) in enumerate(((0.18, 0.16, BLUE), (0.42, 0.34, "accent"), (0.26, 0.56, STRAW))):
            s.front((x * w, (x + 0.4) * w), d - 0.003 * (2 - number), (z * h, (z + 0.3) * h), surface)
        return
    s.front(middle((0.55 * w, w), 0.07), d - 0.006, (0.68 * h, 0.68 * h + 0.07), STRAW)
    for y, left, right, surface in ((d - 0.003, 0.62, 0.25, BLUE), (d, 0.18, 0.42, "plant")):
        hill = [(w - 0.03, y, 0.03), (0.03, y, 0.03), (0.03, y, left * h), (w - 0.03, y, right * h)]
        s.shape.sheet([hill], surface)


def banner(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d), (h - 0.035, h), "dark_wood")
    cloth = [(w / 2, 0.001), (0.05, 0.2), (0.05, h - 0.035), (w - 0.05, h - 0.035), (w - 0.05, 0.2)]
    s.shape.sheet(quads([(x, d - 0.01, z) for x, z in cloth]), "accent")
    device = [(w / 2, 0.3 * h), (0.25 * w, 0.55 * h), (w / 2, 0.8 * h), (0.75 * w, 0.55 * h)]
    s.shape.sheet([[(x, d - 0.005, z) for x, z in device]], STRAW)


def board(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, 0.025), (0.001, h), "wood")
    s.box((0, w), (0.025, d), (0.001, 0.025), "wood")
    is_white = s.period.name == "modern"
    s.front(s.across(0.04), 0.028, (0.04, h - 0.04), WHITE if is_white else BAIZE)
    for zs in pieces((0.45 * h, h - 0.15), 0.12, gap=0.1):
        s.front((w * s.chance.uniform(0.4, 0.6), w - 0.2), 0.032, (zs[0], zs[0] + 0.015), BLUE if is_white else WHITE)


def screen(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - 0.004), (0.001, h), "dark")
    s.front(s.across(0.05), d, (0.05, h - 0.05), WHITE)


MODELS = (
    *(fireplace, brazier, candelabra, floor_lamp, lantern, ceiling_lamp, statue, plant, planter, flower_box, tree),
    *(fountain, well, rug, picture, banner, board, screen),
)
