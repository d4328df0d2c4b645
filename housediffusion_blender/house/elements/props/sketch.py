"""What a prop's model is drawn with. Seen from the front, x runs from 0 across it, y from its back, and z up."""

import cmath
import math
import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....catalog.finishes import srgb
from ....catalog.substances import Material
from ....plan.geometry.loops import Loop
from ...geometry.shape import Face, Point3, Shape, lifted, rectangle
from ...surfaces import own_surface

Span = tuple[float, float]


def _own(name: str, substance: str, colour: str) -> str:
    return own_surface(name, Material(substance, srgb(colour)))


# The surfaces that are the same in every style.
FLAME = _own("flame", "glow", "#ff9a3c")
SHADE = _own("shade", "glow", "#ffe9c4")
DISPLAY = _own("display", "gloss", "#27394d")
MIRROR = _own("mirror", "gloss", "#b9ccd4")
WATER = _own("water", "gloss", "#6fa3b8")
EARTH = _own("earth", "matt", "#3d2e22")
STRAW = _own("straw", "matt", "#c9a95c")
CARDBOARD = _own("cardboard", "matt", "#b48a58")
CLAY = _own("clay", "matt", "#b06a45")
BAIZE = _own("baize", "matt", "#2f6b4a")
BRASS = _own("brass", "iron", "#b8913f")
LACQUER = _own("lacquer", "gloss", "#8c2f2a")
BLUE = _own("blue", "paint", "#3f6288")
WHITE = _own("white", "paint", "#eeeeea")


class Period(NamedTuple):
    """What a style's furniture is made of."""

    name: str
    body: str
    top: str
    leg: str
    handle: str
    thickness: float  # of a leg


PERIODS = {
    "modern": Period("modern", "painted", "wood", "wood", "steel", 0.045),
    "classic": Period("classic", "dark_wood", "dark_wood", "dark_wood", BRASS, 0.06),
    "rustic": Period("rustic", "wood", "wood", "dark_wood", "metal", 0.075),
    "industrial": Period("industrial", "painted", "wood", "metal", "metal", 0.035),
}


class Sketch:
    """A model in the making, at its true size. `top` is the height of its highest point, and `height` its body's."""

    def __init__(self, width: float, depth: float, height: float, top: float, period: Period) -> None:
        self.width, self.depth, self.height, self.top = width, depth, height, top
        self.period = period
        self.is_rustic = period.name == "rustic"
        self.shape = Shape()
        self.chance = random.Random(f"{width:.2f} {height:.2f}")

    @property
    def size(self) -> tuple[float, float, float]:
        return self.width, self.depth, self.height

    def across(self, inset: float = 0.0) -> Span:
        """Its width, less this at both ends."""
        return inset, self.width - inset

    def deep(self, inset: float = 0.0) -> Span:
        return inset, self.depth - inset

    def ends(self, thickness: float, inset: float = 0.0) -> tuple[Span, Span]:
        """A span of that thickness at each end of its width."""
        return (inset, inset + thickness), (self.width - inset - thickness, self.width - inset)

    def box(self, xs: Span, ys: Span, zs: Span, surface: str) -> None:
        base = _base(xs, ys)
        self.loft([lifted(base, z) for z in zs], surface)

    def soft(self, xs: Span, ys: Span, zs: Span, surface: str, bevel: float = 0.03) -> None:
        """A box whose corners and top edges are cut off, as a cushion's are."""
        bevel = min(bevel, (zs[1] - zs[0]) * 0.7, (xs[1] - xs[0]) / 3.5, (ys[1] - ys[0]) / 3.5)
        self.tiers(xs, ys, [(0, zs[0]), (0, zs[1] - bevel), (bevel, zs[1])], surface, corner=bevel)

    def tiers(self, xs: Span, ys: Span, profile: Sequence[Span], surface: str, corner: float = 0.0) -> None:
        """A solid through rectangles, each given by its inset and its height. One that goes down again is hollow."""
        rings = [lifted(_base(_inset(xs, by), _inset(ys, by), corner), z) for by, z in profile]
        self.loft(rings, surface)

    def turned(
        self, x: float, y: float, profile: Sequence[Span], surface: str, sides: int = 8, long: float = 1
    ) -> None:
        """A solid through circles, each given by its radius and its height. `long` stretches them along y."""
        circle = [cmath.rect(1, math.tau * (number + 0.5) / sides) for number in range(sides)]
        rings = [[(x + r * point.real, y + long * r * point.imag, z) for point in circle] for r, z in profile]
        self.loft(rings, surface)

    def rod(self, start: Point3, end: Point3, radius: float, surface: str, sides: int = 4) -> None:
        """A bar, a pipe or a wheel."""
        axis = np.subtract(end, start)
        first = np.cross(axis, (1, 0, 0) if abs(axis[2]) > 0.9 * np.linalg.norm(axis) else (0, 0, 1))
        second = np.cross(axis, first)
        first, second = (vector * radius / np.linalg.norm(vector) for vector in (first, second))
        angles = math.tau * (np.arange(sides)[:, None] + 0.5) / sides
        ring = np.cos(angles) * first + np.sin(angles) * second
        self.loft([list(map(tuple, (ring + point).tolist())) for point in (start, end)], surface)

    def slab(self, xs: Span, outline: Sequence[Span], surface: str) -> None:
        """A convex outline of y and z, counter-clockwise, drawn out along x."""
        self.loft([[(x, y, z) for y, z in outline] for x in xs], surface)

    def front(self, xs: Span, y: float, zs: Span, surface: str) -> None:
        """One face that looks to the front."""
        self.shape.wall(complex(xs[0], y), complex(xs[1], y), *zs, surface)

    def patch(self, xs: Span, ys: Span, z: float, surface: str) -> None:
        """One face that looks up."""
        self.shape.sheet([lifted(_base(xs, ys), z)], surface)

    def legs(self, height: float, inset: float = 0.04, thickness: float = 0.0) -> None:
        """One at each corner, as its period makes them."""
        half, period = (thickness or self.period.thickness) / 2, self.period
        for x in self.across(inset + half):
            for y in self.deep(inset + half):
                if period.name == "classic" and height > 0.3:
                    shares = ((0.55, 0), (1.0, 0.62), (0.65, 0.72), (1.0, 0.8), (1.0, 1))
                    self.turned(x, y, [(r * half, z * height) for r, z in shares], period.leg, sides=6)
                else:
                    foot = 0.35 * half if period.name == "modern" else 0.0
                    self.tiers((x - half, x + half), (y - half, y + half), [(foot, 0), (0, height)], period.leg)

    def loft(self, rings: list[Face], surface: str) -> None:
        """Closed, but for a face that lies on the floor."""
        sheets = self.shape.sheets
        for low, high in pairwise(rings):
            sheets += [(surface, [[low[k - 1], low[k], high[k], high[k - 1]]]) for k in range(len(low))]
        sheets.append((surface, quads(rings[-1])))
        if any(z > 0 for _, _, z in rings[0]):
            sheets.append((surface, quads(rings[0][::-1])))


def quads(face: Face) -> list[Face]:
    """A convex face as a fan of quads and perhaps a triangle, since exporters find tangents for no larger face."""
    return [[face[0], *face[start : start + 3]] for start in range(1, len(face) - 1, 2)]


def shares(span: Span, count: int, gap: float = 0.0) -> list[Span]:
    """A span in so many equal pieces, with gaps between them."""
    step = (span[1] - span[0] + gap) / count
    return [(span[0] + number * step, span[0] + (number + 1) * step - gap) for number in range(count)]


def pieces(span: Span, about: float, gap: float = 0.0) -> list[Span]:
    """A span in equal pieces of about that length."""
    return shares(span, max(round((span[1] - span[0]) / about), 1), gap)


def middle(span: Span, length: float = 0.0) -> Span:
    """A span of that length about the middle of another."""
    return (sum(span) - length) / 2, (sum(span) + length) / 2


def _inset(span: Span, by: float) -> Span:
    return span[0] + by, span[1] - by


def _base(xs: Span, ys: Span, corner: float = 0.0) -> Loop:
    base = rectangle(complex(xs[0], ys[0]), complex(xs[1], ys[1]))
    if not corner:
        return base
    ways = (1j, 1, -1, 1j, -1j, -1, 1, -1j)
    return [base[number // 2] + corner * way for number, way in enumerate(ways)]
