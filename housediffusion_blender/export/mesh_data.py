"""A mesh as plain arrays, which can be moved, joined with others, and kept after its Blender data is gone."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ..house.geometry.buffers import packed_in_rows
from ..scene.meshes import UV_MAPS, column, face_values, positions_of


@dataclass(frozen=True)
class MeshData:
    positions: np.ndarray  # [vertex, 3]
    corners: np.ndarray  # [corner]: vertex numbers
    face_starts: np.ndarray  # [face]: corner numbers
    slots: np.ndarray  # [face]: places in `materials`
    materials: list[Any]
    uv_maps: np.ndarray  # [map, corner, 2]: the textures' and the lightmap's
    normals: np.ndarray  # [corner, 3]
    is_flat: bool  # so that its normals follow from its faces
    area: float

    @classmethod
    def of(cls, mesh: Any) -> "MeshData":
        uv_maps = np.zeros((len(UV_MAPS), len(mesh.loops), 2), np.float32)
        for uv, layer in zip(uv_maps, mesh.uv_layers, strict=False):
            uv[:] = column(layer.uv, "vector", np.float32, 2).reshape(-1, 2)
        materials = mesh.materials[:] or [None]
        return cls(
            positions=positions_of(mesh),
            corners=column(mesh.loops, "vertex_index", np.int32),
            face_starts=column(mesh.polygons, "loop_start", np.int32),
            slots=face_values(mesh, "material_index", np.int32).clip(0, len(materials) - 1),
            materials=materials,
            uv_maps=uv_maps,
            normals=column(mesh.corner_normals, "vector", np.float32, 3).reshape(-1, 3),
            is_flat=mesh.normals_domain == "FACE",
            area=float(column(mesh.polygons, "area", np.float32).sum()),
        )

    def moved(self, matrix: Matrix) -> "MeshData":
        """A mirrored mesh is wound the other way, so that it still looks outwards."""
        linear = np.array(matrix.to_3x3())
        order = self._backwards() if matrix.is_negative else slice(None)
        normals = self.normals @ np.linalg.pinv(linear)
        return replace(
            self,
            positions=self.positions @ linear.T + matrix.translation[:],
            corners=self.corners[order],
            uv_maps=self.uv_maps[:, order],
            normals=normals[order] / np.linalg.norm(normals[order], axis=1, keepdims=True).clip(1e-12),
        )

    def fingerprint(self) -> bytes:
        """The same for meshes that look the same."""
        arrays = self.positions, self.corners, self.face_starts, self.slots, self.uv_maps, self.normals
        return hashlib.sha1(b"".join(array.tobytes() for array in arrays) + repr(self.materials).encode()).digest()

    def write(self, mesh: Any) -> Any:
        """Fills an empty Blender mesh, and returns it."""
        mesh.vertices.add(len(self.positions))
        mesh.loops.add(len(self.corners))
        mesh.polygons.add(len(self.face_starts))
        mesh.vertices.foreach_set("co", self.positions.astype(np.float32).ravel())
        mesh.loops.foreach_set("vertex_index", self.corners.astype(np.int32))
        mesh.polygons.foreach_set("loop_start", self.face_starts.astype(np.int32))
        if any(self.materials):
            for material in self.materials:
                mesh.materials.append(material)
            mesh.polygons.foreach_set("material_index", self.slots.astype(np.int32))
        for name, uv in zip(UV_MAPS, self.uv_maps, strict=True):
            mesh.uv_layers.new(name=name, do_init=False).uv.foreach_set("vector", uv.astype(np.float32).ravel())
        mesh.update(calc_edges=True)
        if self.is_flat:
            mesh.shade_flat()
        else:
            mesh.normals_split_custom_set(self.normals.tolist())
        return mesh

    def _backwards(self) -> np.ndarray:
        """The corners' numbers, with each face's in the opposite order."""
        ends = np.append(self.face_starts[1:], len(self.corners))
        return np.repeat(self.face_starts + ends - 1, ends - self.face_starts) - np.arange(len(self.corners))


def joined(meshes: Sequence[MeshData]) -> MeshData:
    """One mesh with one slot for each material. Each lightmap gets a square of the new one, by its mesh's area."""
    materials = list(dict.fromkeys(mesh.materials[slot] for mesh in meshes for slot in np.unique(mesh.slots)))
    slot_of = {material: slot for slot, material in enumerate(materials)}
    sides = [mesh.area**0.5 for mesh in meshes]
    places, whole = packed_in_rows([[side, side] for side in sides])
    corners, face_starts, slots, uv_maps = [], [], [], []
    vertex_count = corner_count = 0
    for mesh, side, place in zip(meshes, sides, places, strict=True):
        corners.append(mesh.corners + vertex_count)
        face_starts.append(mesh.face_starts + corner_count)
        slots.append(np.array([slot_of.get(material, 0) for material in mesh.materials])[mesh.slots])
        texture, lightmap = mesh.uv_maps
        uv_maps.append(np.stack([texture, (place + side * lightmap) / whole]))
        vertex_count += len(mesh.positions)
        corner_count += len(mesh.corners)
    return MeshData(
        positions=np.concatenate([mesh.positions for mesh in meshes]),
        corners=np.concatenate(corners),
        face_starts=np.concatenate(face_starts),
        slots=np.concatenate(slots),
        materials=materials,
        uv_maps=np.concatenate(uv_maps, axis=1),
        normals=np.concatenate([mesh.normals for mesh in meshes]),
        is_flat=all(mesh.is_flat for mesh in meshes),
        area=sum(mesh.area for mesh in meshes),
    )
