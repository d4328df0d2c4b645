"""Writing shapes into Blender meshes, and telling whether the designer has changed one since."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..house.geometry.buffers import Buffers

UV_MAPS = ("UVMap", "Lightmap")
_STAMP = ".housediffusion_stamp"  # on each face: the part and the surface that it was built for
_SURFACE_BITS = 8
_USUAL_LAYERS = {"position", "material_index", "sharp_face", "sharp_edge", *UV_MAPS}


@dataclass(frozen=True)
class Arrays:
    """A shape as Blender stores it: about the part's origin, in the scene's units and in single precision."""

    buffers: Buffers
    positions: np.ndarray
    uv_maps: list[np.ndarray]
    checksum: int  # what `checksum` gives for a mesh that they were written into
    faces: int  # a checksum of the faces and their surfaces, wherever the vertices are

    @classmethod
    def of(cls, buffers: Buffers, origin: complex, units_per_metre: float) -> "Arrays":
        """From the builder's arrays, which are in metres."""
        about_origin = buffers.vertices - (origin.real, origin.imag, 0.0)
        positions = (about_origin * units_per_metre).astype(np.float32).ravel()
        uv_maps = [uv.astype(np.float32).ravel() for uv in (buffers.uv, buffers.lightmap)]
        faces = _crc([buffers.corners, buffers.face_starts, buffers.face_surfaces])
        return cls(buffers, positions, uv_maps, _crc([positions, buffers.corners, *uv_maps]), faces)


def move_vertices(mesh: Any, arrays: Arrays) -> None:
    """The quick way to write arrays into a mesh that has their faces already."""
    mesh.attributes["position"].data.foreach_set("vector", arrays.positions)
    for name, uv in zip(UV_MAPS, arrays.uv_maps, strict=True):
        mesh.attributes[name].data.foreach_set("vector", uv)  # `uv_layers` may write into a copied mesh's UVs too
    mesh.update()


def write_mesh(mesh: Any, arrays: Arrays) -> None:
    """Replaces a mesh's geometry. Its faces are shaded flat."""
    buffers = arrays.buffers
    mesh.clear_geometry()
    mesh.vertices.add(len(buffers.vertices))
    mesh.loops.add(len(buffers.corners))
    mesh.polygons.add(len(buffers.face_starts))
    mesh.attributes["position"].data.foreach_set("vector", arrays.positions)
    mesh.attributes[".corner_vert"].data.foreach_set("value", buffers.corners)
    mesh.polygons.foreach_set("loop_start", buffers.face_starts)
    mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", buffers.face_surfaces)
    for name, uv in zip(UV_MAPS, arrays.uv_maps, strict=True):
        mesh.uv_layers.new(name=name, do_init=False).uv.foreach_set("vector", uv)
    mesh.shade_flat()
    mesh.update(calc_edges=True)


def column(items: Any, name: str, kind: Any, width: int = 1) -> np.ndarray:
    """One property of every item in a Blender collection, as a flat array."""
    values = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values


def face_values(mesh: Any, name: str, kind: Any) -> np.ndarray:
    """A face attribute. Blender drops one that is all zeros."""
    attribute = mesh.attributes.get(name)
    return column(attribute.data, "value", kind) if attribute else np.zeros(len(mesh.polygons), kind)


def positions_of(mesh: Any) -> np.ndarray:
    """[vertex, 3]"""
    return column(mesh.attributes["position"].data, "vector", np.float32, 3).reshape(-1, 3)


def checksum(mesh: Any) -> int:
    """Changes with the vertices, the faces and the UVs."""
    if not len(mesh.loops):
        return 0
    corners = column(mesh.attributes[".corner_vert"].data, "value", np.int32)
    uv_maps = [column(layer.uv, "vector", np.float32, 2) for layer in mesh.uv_layers]
    return _crc([positions_of(mesh), corners, *uv_maps])


def has_extra_layers(mesh: Any) -> bool:
    """Whether it has colours, seams, shape keys or the like."""
    names = {name for name in mesh.attributes.keys() if not name.startswith(".")}  # noqa: SIM118
    return bool(mesh.shape_keys or mesh.has_custom_normals or names - _USUAL_LAYERS)


def stamp_of(part: str) -> int:
    """A number for a part's name. A face's stamp is this, plus the number of its surface."""
    return part_stamp(zlib.crc32(part.encode(errors="replace")) >> 1)


def part_stamp(face_stamp: int) -> int:
    """A face's stamp without its surface's number."""
    return face_stamp >> _SURFACE_BITS << _SURFACE_BITS


def stamp_faces(mesh: Any, part: str, surfaces: np.ndarray) -> None:
    """Marks the faces, which keep the mark when they are edited, joined to another mesh or given another material."""
    attribute = mesh.attributes.get(_STAMP) or mesh.attributes.new(_STAMP, "INT", "FACE")
    attribute.data.foreach_set("value", surfaces + stamp_of(part))


def read_stamps(mesh: Any) -> list[int]:
    """One for each face."""
    return face_values(mesh, _STAMP, np.int32).tolist()


def _crc(arrays: list[np.ndarray]) -> int:
    crc = 0
    for array in arrays:
        crc = zlib.crc32(array.data, crc)
    return crc
