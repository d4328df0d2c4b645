"""Writing shapes into Blender meshes, and telling whether the user has changed one since."""

import zlib
from typing import Any

import numpy as np

from ..house.geometry.buffers import Buffers

UV_MAPS = ("UVMap", "Lightmap")


def write_mesh(mesh: Any, data: Buffers, origin: complex, units_per_metre: float) -> None:
    mesh.clear_geometry()
    mesh.vertices.add(len(data.vertices))
    mesh.loops.add(len(data.corners))
    mesh.polygons.add(len(data.face_starts))
    positions = (data.vertices - (origin.real, origin.imag, 0.0)) * units_per_metre
    mesh.attributes["position"].data.foreach_set("vector", positions.astype(np.float32).ravel())
    mesh.polygons.foreach_set("loop_start", data.face_starts)
    mesh.loops.foreach_set("vertex_index", data.corners)
    mesh.polygons.foreach_set("material_index", data.face_surfaces)
    for name, uv in zip(UV_MAPS, (data.uv, data.lightmap), strict=True):
        mesh.uv_layers.new(name=name, do_init=False).uv.foreach_set("vector", uv.astype(np.float32).ravel())
    mesh.shade_flat()
    mesh.update(calc_edges=True)


def fingerprint(mesh: Any) -> str:
    """Changes with the geometry, the UVs, the faces' materials and shading, and any layer that is added."""
    layers = sorted(name for name in mesh.attributes.keys() if not name.startswith("."))  # noqa: SIM118
    checksum = zlib.crc32(repr((layers, len(mesh.edges), len(mesh.materials), bool(mesh.shape_keys))).encode())
    columns: list[tuple[Any, str, int, Any]] = [
        (mesh.vertices, "co", 3, np.float32),
        (mesh.loops, "vertex_index", 1, np.int32),
        (mesh.polygons, "material_index", 1, np.int32),
        (mesh.polygons, "use_smooth", 1, bool),
        *((layer.uv, "vector", 2, np.float32) for layer in mesh.uv_layers),
    ]
    for items, name, width, kind in columns:
        values = np.empty(len(items) * width, kind)
        items.foreach_get(name, values)
        checksum = zlib.crc32(values.data, checksum)
    return f"{checksum:08x}"
