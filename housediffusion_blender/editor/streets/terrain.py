"""The ground mesh that a street stands on."""

from collections.abc import Collection
from typing import Any

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...scene.paving import paving_of
from ...scene.plots import is_plot
from ...scene.records import root_above
from ...scene.tree import Object, place_in
from ...street.footing import Heights

SMALLEST_GROUND = 20.0  # metres each way, for a mesh that is taken as the ground unasked


class Terrain:
    """Its heights as it is seen, with its modifiers. Points and heights are in the scene's units."""

    def __init__(self, context: Any, obj: Object) -> None:
        self._tree: Any = BVHTree.FromObject(obj, context.evaluated_depsgraph_get())
        self._to_world = place_in(None, obj)
        self._to_local = self._to_world.inverted_safe()
        self._down = (self._to_local.to_3x3() @ Vector((0, 0, -1))).normalized()
        self._top = float(_corners(obj)[:, 2].max()) + 1

    def height(self, point: complex) -> float | None:
        """None off its edge."""
        hit = self._tree.ray_cast(self._to_local @ Vector((point.real, point.imag, self._top)), self._down)[0]
        return None if hit is None else (self._to_world @ hit).z


def heights_of(terrain: Terrain | None, units: float) -> Heights:
    """With points and heights in some larger units."""

    def height_at(point: complex) -> float | None:
        height = terrain.height(point * units) if terrain else None
        return None if height is None else height / units

    return height_at


def ground_under(context: Any, point: complex, units: float, others: Collection[Object]) -> Object | None:
    """The largest visible mesh that lies under or over a point, but for buildings and the others."""
    sizes = {}
    for obj in context.visible_objects:
        if obj.type == "MESH" and not (obj in others or is_plot(obj) or paving_of(obj) or root_above(obj)):
            corners = _corners(obj)[:, :2]
            low, high = corners.min(0), corners.max(0)
            spot = (point.real, point.imag)
            if (low <= spot).all() and (high >= spot).all() and (high - low).min() >= SMALLEST_GROUND * units:
                sizes[obj] = (high - low).prod()
    largest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
    return next((obj for obj in largest_first if Terrain(context, obj).height(point) is not None), None)


def _corners(obj: Object) -> np.ndarray:
    placement = place_in(None, obj)
    return np.array([placement @ Vector(corner) for corner in obj.bound_box])
