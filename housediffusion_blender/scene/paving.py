"""The surface of a street's roads, laid over the ground."""

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ..plan.geometry.loops import unit
from ..street.roads import Road
from .materials import Library
from .meshes import UV_MAPS
from .records import PREFIX
from .tree import Object

_PAVING = f"{PREFIX}_paving"
_SPACING = 1.0  # metres between its vertices
_LIFT = 0.04  # above the ground
_LAYER = 0.004  # each road lies this much above the one before, so that a junction does not flicker
_LAYERS = 8

Heights = Callable[[complex], float | None]  # in the plan's metres, like the points


def is_paving(obj: Object) -> bool:
    return _PAVING in obj


def pave(street: Any, road: Road, number: int, width: float, height_at: Heights, units: float, role: str) -> Object:
    """`units` are the scene's to a metre of the plan."""
    rows, columns = math.ceil(road.length / _SPACING) + 1, math.ceil(width / _SPACING) + 1
    lift = _LIFT + _LAYER * (number % _LAYERS)
    vertices, uv = [], []
    for distance in np.linspace(0, road.length, rows).tolist():
        middle, height = road.at(distance)
        ahead = road.at(distance + _SPACING)[0] - road.at(distance - _SPACING)[0]
        for across in np.linspace(width / 2, -width / 2, columns).tolist():
            point = middle + 1j * unit(ahead or 1) * across
            on_ground = height_at(point)
            vertices.append((point.real, point.imag, (height if on_ground is None else on_ground) + lift))
            uv.append((-across, distance))
    firsts = [row * columns + column for row in range(rows - 1) for column in range(columns - 1)]
    faces = [(first, first + 1, first + columns + 1, first + columns) for first in firsts]
    mesh: Any = bpy.data.meshes.new("Road")
    mesh.from_pydata(np.array(vertices) * units, [], faces)
    mesh.uv_layers.new(name=UV_MAPS[0]).uv.foreach_set("vector", np.array(uv, np.float32)[np.ravel(faces)].ravel())
    mesh.shade_smooth()
    mesh.materials.append(Library()[role])
    obj = bpy.data.objects.new("Road", mesh)
    obj[_PAVING] = True
    street.objects.link(obj)
    return obj
