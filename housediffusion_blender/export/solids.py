"""A mesh of fixed structure, as an engine's collision needs it: in convex hulls that follow the designer's edits."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import bmesh
import numpy as np
from mathutils import Matrix, Vector

from ..house.geometry.shape import Face, Shape
from ..house.parts import Part
from ..scene.meshes import positions_of

_SKIN = 0.05  # metres: the depth of the hull behind a face
_SMALLEST_FACE = 0.01  # square metres: a smaller one stops nobody
_FLAT_ENOUGH = 0.02  # radians that a face may bend by
_SAME_POINT = 1e-3  # metres
_SAME_SIZE = 0.03  # metres that a modifier may move a mesh's bounds by, as a bevel does


class Solid(Protocol):
    """What an engine is told of a mesh."""

    @property
    def name(self) -> str:
        """In the export."""

    @property
    def is_ramp(self) -> bool:
        """Whether its hulls are smoother than its faces, as those of steps are."""

    @property
    def snags(self) -> bool:
        """Whether a player would catch on its faces but slide along its hulls, as on a stair's balusters."""

    def hulls(self) -> Shape:
        """In the frame and units of the exported mesh."""

    def slopes(self) -> list[Face]:
        """The tops of the hulls that stand in for steps."""


@dataclass(frozen=True)
class Hulls:
    """The solid of a mesh that many were merged into."""

    name: str
    shape: Shape
    ramps: list[Face]
    is_ramp: bool = False
    snags: bool = True

    @classmethod
    def around(cls, name: str, solids: list[Solid]) -> "Hulls":
        shape = Shape(hulls=[hull for solid in solids for hull in solid.hulls().hulls])
        return cls(name, shape, [slope for solid in solids for slope in solid.slopes()])

    def hulls(self) -> Shape:
        return self.shape

    def slopes(self) -> list[Face]:
        return self.ramps


@dataclass(frozen=True)
class PartSolid:
    """The solid of one part."""

    name: str
    part: Part  # that it was built as, or copied from
    base: Any  # its mesh without modifiers
    shown: Any  # and with them
    is_cut: bool  # by a Boolean
    units_per_metre: float  # of both meshes
    to_export: Matrix  # from their frame to that of the exported mesh

    @property
    def is_ramp(self) -> bool:
        return self.part.ramp and self._is_as_built

    @property
    def snags(self) -> bool:
        return self.part.snags and self._is_as_built

    def hulls(self) -> Shape:
        matrix = self.to_export @ Matrix.Scale(self.units_per_metre, 4)
        if self._is_as_built and self.part.shape:
            hulls = self.part.shape.hulls
            matrix @= Matrix.Translation(-self._origin)
        else:
            hulls = self._hulls_behind_faces()
        return placed_hulls(Shape(hulls=hulls), matrix)

    def slopes(self) -> list[Face]:
        tops = [top for top, _ in self.hulls().hulls] if self.is_ramp else []
        return [top for top in tops if len({height for _, _, height in top}) > 1]

    @property
    def _origin(self) -> Vector:
        return Vector((self.part.origin.real, self.part.origin.imag, 0.0))

    @cached_property
    def _is_as_built(self) -> bool:
        if self.part.asset:  # the designer's own mesh, which stands in the prop's box
            return True
        built = self.part.mesh
        if self.is_cut or len(self.base.polygons) != len(built.face_starts) or not self.shown.polygons:
            return False
        base, shown = (positions_of(mesh) / self.units_per_metre + self._origin for mesh in (self.base, self.shown))
        if base.shape != built.vertices.shape or not np.allclose(base, built.vertices, atol=_SAME_POINT):
            return False
        return np.allclose([shown.min(0), shown.max(0)], [base.min(0), base.max(0)], atol=_SAME_SIZE)

    def _hulls_behind_faces(self) -> list[tuple[Face, Face]]:
        """In metres."""
        mesh: Any = bmesh.new()
        mesh.from_mesh(self.shown)
        mesh.transform(Matrix.Scale(1 / self.units_per_metre, 4))
        bmesh.ops.connect_verts_nonplanar(mesh, angle_limit=_FLAT_ENOUGH, faces=mesh.faces[:])
        bmesh.ops.connect_verts_concave(mesh, faces=mesh.faces[:])
        mesh.normal_update()
        hulls = []
        for face in mesh.faces:
            if face.calc_area() >= _SMALLEST_FACE:
                corners = [loop.vert.co for loop in face.loops if not _is_straight(loop)]
                hulls.append(([point[:] for point in corners], [(point - _SKIN * face.normal)[:] for point in corners]))
        mesh.free()
        return [hull for hull in hulls if len(hull[0]) >= 3]


def placed_hulls(shape: Shape, matrix: Matrix) -> Shape:
    return Shape(hulls=[(_placed(top, matrix), _placed(bottom, matrix)) for top, bottom in shape.hulls])


def _is_straight(corner: Any) -> bool:
    return bool(np.pi - corner.calc_angle() < _FLAT_ENOUGH)


def _placed(face: Face, matrix: Matrix) -> Face:
    """A mirrored face is wound the other way, so that it still looks outwards."""
    points: Any = [(matrix @ Vector(point))[:] for point in face]
    return points[::-1] if matrix.is_negative else points
