"""Reading the designer's mesh or curve in a house's own frame, for a footprint or for traced rooms."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bmesh
import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from . import ground

FARTHEST = 100.0  # metres from its root that a house may lie; beyond that, the root comes over
LEVEL = 0.5  # the least upward or downward part of the normal of a face that is not a wall


@dataclass(frozen=True)
class InputMesh:
    """The mesh is in the plan's metres, with its lowest point on the ground, once the root has moved by `shift`."""

    name: str
    bmesh: Any
    materials: list[str]  # the name in each slot
    shift: Vector

    def bring(self, root: Object) -> None:
        """Move a house to where the mesh lies."""
        root.matrix_world = Matrix.Translation(self.shift) @ root.matrix_world


def is_level(face: Any) -> bool:
    """Whether it is a floor, a roof or a ceiling, and not a wall."""
    return abs(face.normal.z) > LEVEL


def from_above(vertices: Any) -> np.ndarray:
    """Some vertices as a polygon."""
    return np.array([vertex.co[:2] for vertex in vertices])


@contextmanager
def read(context: Context, obj: Any, root: Object, weld: float) -> Iterator[InputMesh]:
    """The selected part of a mesh, or else a whole object as it is seen. Vertices within `weld` metres are joined."""
    mesh = copy_of(context, obj)
    try:
        shift = _into_plan(mesh, obj, root)
        bmesh.ops.remove_doubles(mesh, verts=mesh.verts, dist=weld)
        mesh.normal_update()
        yield InputMesh(obj.name, mesh, [slot.name for slot in obj.material_slots], shift)
    finally:
        mesh.free()


def would_cover(obj: Any, root: Object) -> bool:
    """Whether all of an object's faces lie where the house that is made of it will stand."""
    is_whole_mesh = obj.type == "MESH" and obj.data.polygons and not is_partly_selected(obj.data)
    return bool(is_whole_mesh) and obj not in root.children_recursive


def copy_of(context: Context, obj: Any) -> Any:
    """The selected part of a mesh, or else the whole object as it is seen, as a BMesh."""
    mesh: Any = bmesh.new()
    if obj.type == "MESH" and is_partly_selected(obj.data):
        mesh.from_mesh(obj.data)
        bmesh.ops.delete(mesh, geom=[face for face in mesh.faces if not face.select], context="FACES_ONLY")
        bmesh.ops.delete(mesh, geom=[vertex for vertex in mesh.verts if not vertex.select], context="VERTS")
    else:
        seen = obj.evaluated_get(context.evaluated_depsgraph_get())
        if evaluated := seen.to_mesh():
            mesh.from_mesh(evaluated)
        seen.to_mesh_clear()
    return mesh


def is_partly_selected(mesh: Any) -> bool:
    return any(len({element.select for element in elements}) > 1 for elements in (mesh.polygons, mesh.vertices))


def _into_plan(mesh: Any, obj: Object, root: Object) -> Vector:
    """Returns how far the root must move. Far from the origin, Blender's own single precision would blur the walls."""
    plan_to_world = np.array(ground.plan_to_world(root), dtype=float)
    to_plan = np.linalg.pinv(plan_to_world[:3, :3])
    placement = np.array(obj.matrix_world, dtype=float)
    local = np.reshape([vertex.co[:] for vertex in mesh.verts], (-1, 3))
    from_root = local @ placement[:3, :3].T + (placement[:3, 3] - plan_to_world[:3, 3])
    points = from_root @ to_plan.T
    shift = np.zeros(3)
    if len(points):
        middle = points[:, :2].mean(0)
        if np.linalg.norm(middle) > FARTHEST:
            shift[:2] = middle.round()
        shift[2] = points[:, 2].min()
    moves_with_root = obj in root.children_recursive
    if moves_with_root:
        shift[:2] = 0
    for vertex, point in zip(mesh.verts, points - shift, strict=True):
        vertex.co = point
    if np.linalg.det(to_plan @ placement[:3, :3]) < 0:  # mirrored
        bmesh.ops.reverse_faces(mesh, faces=mesh.faces)
    return Vector() if moves_with_root else Vector((plan_to_world[:3, :3] @ shift).tolist())
