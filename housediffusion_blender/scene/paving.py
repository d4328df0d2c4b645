"""A street's paved surfaces, laid over the ground: roads, pavements and the paths to its doors."""

import math
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..catalog.settings import FINISHED
from ..catalog.settlements import SURFACES
from ..house.surfaces import own_surface, role_of
from ..plan.geometry.loops import unit
from ..street.footing import Heights
from ..street.roads import Road
from .materials import Library
from .meshes import UV_MAPS
from .records import PREFIX
from .tree import Object

ROAD, PAVEMENT, PATH = "Road", "Pavement", "Path"
_PAVING = f"{PREFIX}_paving"
_SPACING = 1.0  # metres between its vertices
_LIFTS = {PATH: 0.015, PAVEMENT: 0.02, ROAD: 0.05}  # above the ground
_LAYER = 0.003  # each strip lies this much above the one before, so that a junction does not flicker
_LAYERS = 8


class Strip(NamedTuple):
    middle: Road
    width: float


def paving_of(obj: Object) -> str:
    """ROAD, PAVEMENT or PATH; empty for any other object."""
    return obj.get(_PAVING, "")


def pave(collection: Any, use: str, surface: str, strips: list[Strip], height_at: Heights, units: float) -> Object:
    """One object for all the strips. `units` are the scene's to a metre of the plan."""
    vertices: list[tuple[float, ...]] = []  # x, y and z; then u and v
    faces = []
    for number, strip in enumerate(strips):
        rows, columns = (math.ceil(length / _SPACING) + 1 for length in (strip.middle.length, strip.width))
        firsts = (len(vertices) + row * columns + column for row in range(rows - 1) for column in range(columns - 1))
        faces += [(first, first + 1, first + columns + 1, first + columns) for first in firsts]
        vertices += _grid(strip, rows, columns, height_at, _LIFTS[use] + _LAYER * (number % _LAYERS))
    table = np.array(vertices, np.float32)
    mesh: Any = bpy.data.meshes.new(use)
    mesh.from_pydata(table[:, :3] * units, [], faces)
    mesh.uv_layers.new(name=UV_MAPS[0]).uv.foreach_set("vector", table[np.ravel(faces), 3:].ravel())
    mesh.shade_smooth()
    mesh.materials.append(Library()[role_of(FINISHED, own_surface("road", SURFACES[surface]))])
    obj = bpy.data.objects.new(use, mesh)
    obj[_PAVING] = use
    collection.objects.link(obj)
    return obj


def _grid(strip: Strip, rows: int, columns: int, height_at: Heights, lift: float) -> list[tuple[float, ...]]:
    road, vertices = strip.middle, list[tuple[float, ...]]()
    for distance in np.linspace(0, road.length, rows).tolist():
        middle, height = road.at(distance)
        ahead = road.at(distance + _SPACING)[0] - road.at(distance - _SPACING)[0]
        for across in np.linspace(strip.width / 2, -strip.width / 2, columns).tolist():
            point = middle + 1j * unit(ahead or 1) * across
            on_ground = height_at(point)
            vertices.append(
                (point.real, point.imag, (height if on_ground is None else on_ground) + lift, -across, distance)
            )
    return vertices
