"""Footprints as they are traced from maps and surveys: turned, noisy, or with many sides."""

from random import Random

import numpy as np
import shapely
from shapely import Polygon, affinity

KINDS = ("turned", "noisy", "traced", "polygon", "round", "bay")


def _body(rng, area):
    """A rectangle, or one with a corner cut out."""
    width = (area * rng.uniform(1, 1.8)) ** 0.5
    depth = area / width
    notch = shapely.box(width * rng.uniform(0.55, 0.75), depth * rng.uniform(0.55, 0.75), width, depth)
    return shapely.box(0, 0, width, depth).difference(notch if rng.random() < 0.5 else Polygon())


def _regular(sides, area, stretch):
    angles = 2 * np.pi * np.arange(sides) / sides
    shape = Polygon(np.stack([stretch * np.cos(angles), np.sin(angles)], 1))
    return affinity.scale(shape, *[(area / shape.area) ** 0.5] * 2)


def footprint(kind, seed, area=90):
    """The corners of an outline of about that area, at any angle and place, rounded to centimetres or millimetres."""
    rng = Random(seed)
    shape = _body(rng, area)
    if kind == "polygon":
        shape = _regular(rng.randint(5, 12), area, rng.uniform(1, 1.3))
    elif kind == "round":
        shape = _regular(rng.randint(16, 200), area, rng.uniform(1, 1.4))
    elif kind == "bay":
        shape = shape.union(shapely.Point(shape.bounds[2] / 2, 0).buffer(rng.uniform(1.5, 3), rng.randint(2, 12)))
    elif kind == "traced":
        shape = shape.segmentize(rng.uniform(0.3, 2))
    shape = affinity.translate(
        affinity.rotate(shape, rng.uniform(0, 360)), rng.uniform(-500, 500), rng.uniform(-50, 50)
    )
    points = shapely.get_coordinates(shape)[:-1]
    noise = {"noisy": rng.uniform(0.005, 0.12), "traced": rng.uniform(0.005, 0.04)}.get(kind, 0)
    points = points + np.random.default_rng(seed).uniform(-noise, noise, points.shape)
    return points.round(rng.choice((2, 3)))[:: rng.choice((1, -1))].tolist()
