"""The meshes that parts share. All parts in a file that show one model in the same materials have one mesh."""

import zlib
from collections.abc import Iterator
from itertools import count
from typing import Any

import bpy

from .assets import was_edited
from .meshes import Arrays, checksum, has_extra_layers, stamp_faces, write_mesh
from .paint import read_paint, smooth

_LONGEST_NAME = 48  # bytes: leaves room for a checksum and Blender's number


class SharedMeshes:
    """Finds them by name, for one rebuild. A mesh that the designer has changed stays with the parts that have it."""

    def __init__(self) -> None:
        self._found: dict[tuple[object, ...], Any] = {}
        self._released: set[str] = set()  # by name, since one may be deleted with its last part

    def mesh(self, model: str, arrays: Arrays, materials: list[Any], smoothing: float) -> Any:
        """A model's mesh, which is made if the file has none."""
        key = model, arrays.checksum, arrays.faces, smoothing, *(material.name for material in materials)
        if key not in self._found:
            stem = model.encode()[:_LONGEST_NAME].decode(errors="ignore")
            name = f"{stem}_{zlib.crc32(repr(key).encode()):08x}"
            intact = (mesh for mesh in _namesakes(name) if _is_intact(mesh, model, arrays, materials, smoothing))
            self._found[key] = next(intact, None) or _new_mesh(name, model, arrays, materials, smoothing)
        return self._found[key]

    def asset(self, name: str) -> Any:
        """The mesh that one of the designer's assets was baked into."""
        if (name,) not in self._found:
            self._found[name,] = _named(name)
        return self._found[name,]

    def release(self, mesh: Any) -> None:
        """Notes a mesh that a part gives up."""
        self._released.add(mesh.name)

    def remove_unused(self) -> None:
        """Deletes the released meshes that no part has any more."""
        released = list(filter(None, map(_named, self._released)))
        for mesh in released:
            if not mesh.users and was_edited(mesh):
                mesh.use_fake_user = True
        if unused := [mesh for mesh in released if not mesh.users]:
            bpy.data.batch_remove(unused)


def _named(name: str) -> Any:
    """This file's own mesh of that name, and not a linked one."""
    return bpy.data.meshes.get((name, None))


def _namesakes(name: str) -> Iterator[Any]:
    """The mesh of that name, and those that Blender has numbered after it."""
    for number in count():
        mesh = _named(f"{name}.{number:03}" if number else name)
        if not mesh:
            return
        yield mesh


def _is_intact(mesh: Any, model: str, arrays: Arrays, materials: list[Any], smoothing: float) -> bool:
    if mesh.is_editmode or mesh.keys() or mesh.materials[:] != materials:
        return False
    if checksum(mesh) != arrays.checksum or has_extra_layers(mesh):
        return False
    paint = read_paint(mesh, model)
    return paint.is_in_order and not paint.mixed and paint.smoothing == smoothing


def _new_mesh(name: str, model: str, arrays: Arrays, materials: list[Any], smoothing: float) -> Any:
    mesh = bpy.data.meshes.new(name)
    for material in materials:
        mesh.materials.append(material)
    write_mesh(mesh, arrays)
    stamp_faces(mesh, model, arrays.buffers.face_surfaces)
    if smoothing:
        smooth(mesh, smoothing)
    return mesh
