"""Walking and placing objects without the dependency graph, which skips hidden objects and lags behind changes."""

from collections import defaultdict
from typing import Any

import bpy
from mathutils import Matrix

Object = Any  # bpy.types.Object, with the properties that the add-on registers


def descendants(top: Object) -> list[Object]:
    """Parents before their children."""
    children = defaultdict(list)
    for obj in bpy.data.objects:
        children[obj.parent].append(obj)
    found = list(children[top])
    for obj in found:
        found += children[obj]
    return found


def matrix_under(top: Object | None, obj: Object) -> Matrix:
    """An object's place in the frame of one of its ancestors, or of the world."""
    matrix = Matrix()
    while obj and obj != top:
        matrix = (obj.matrix_parent_inverse if obj.parent else Matrix()) @ obj.matrix_basis @ matrix
        obj = obj.parent
    return matrix


def move_up(obj: Object, top: Object) -> None:
    """Makes an object the child of one of its ancestors, where it stands."""
    frame = matrix_under(top, obj.parent) @ obj.matrix_parent_inverse
    obj.parent = top
    obj.matrix_parent_inverse = frame


def remove(objects: list[Object]) -> None:
    """Deletes objects, and the meshes that only they use."""
    meshes = [obj.data for obj in objects if obj.type == "MESH" and obj.data.users == 1]
    if objects:
        bpy.data.batch_remove([*objects, *meshes])
