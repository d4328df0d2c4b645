"""Walking and placing objects without the dependency graph, which skips hidden objects and lags behind changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import bpy
from mathutils import Matrix

Object = Any  # bpy.types.Object, with the properties that the add-on registers

_SAME_PLACE = 1e-4  # what single precision may leave between two equal matrices


def descendants(*tops: Object) -> list[Object]:
    """Parents before their children. None of the tops is among them."""
    children = defaultdict(list)
    given = set(tops)
    for obj in bpy.data.objects:
        if obj not in given:
            children[obj.parent].append(obj)
    found = [child for top in tops for child in children[top]]
    for obj in found:
        found += children[obj]
    return found


def in_collections() -> set[Object]:
    """Every object that has not been deleted or put away. Asking each for its collections takes far longer."""
    collections: list[Any] = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
    return {obj for collection in collections for obj in collection.objects}


def lineage(obj: Object | None) -> Iterator[Object]:
    """An object, its parent, and so on up."""
    while obj:
        yield obj
        obj = obj.parent


def local_matrix(obj: Object) -> Matrix:
    """An object's place in its parent's frame."""
    return obj.matrix_parent_inverse @ obj.matrix_basis if obj.parent else obj.matrix_basis.copy()


def place_in(frame: Object | None, obj: Object | None) -> Matrix:
    """An object's place in another's frame. None stands for the world."""
    matrix = Matrix()
    for ancestor in lineage(obj):
        if ancestor == frame:
            return matrix
        matrix = local_matrix(ancestor) @ matrix
    return place_in(None, frame).inverted_safe() @ matrix if frame else matrix


def hang(obj: Object, parent: Object | None, matrix: Matrix) -> None:
    """Gives an object a parent, and a place in that parent's frame."""
    if obj.parent != parent:
        obj.parent = parent
    if matrix.is_negative:  # Blender would store it as three negative scales and a half turn
        obj.matrix_basis = matrix @ Matrix.Scale(-1, 4, (1, 0, 0))
        obj.scale.x *= -1
    else:
        obj.matrix_basis = matrix
    is_sheared = not same_place(flat(obj.matrix_basis), flat(matrix))
    obj.matrix_parent_inverse = matrix @ obj.matrix_basis.inverted_safe() if is_sheared else Matrix()


def reparent(obj: Object, parent: Object) -> None:
    """Gives an object another parent where it stands. Its own location, rotation and scale stay as they are."""
    frame = place_in(parent, obj.parent) @ (obj.matrix_parent_inverse if obj.parent else Matrix())
    obj.parent = parent
    obj.matrix_parent_inverse = frame


def flat(matrix: Matrix) -> list[float]:
    """The twelve numbers that say where a matrix puts things."""
    return [*matrix[0][:], *matrix[1][:], *matrix[2][:]]


def unflat(numbers: Sequence[float]) -> Matrix:
    """The matrix that `flat` gave those numbers for."""
    return Matrix((numbers[:4], numbers[4:8], numbers[8:], (0, 0, 0, 1)))


def same_place(first: list[float], second: list[float]) -> bool:
    """Whether two flat matrices are equal but for rounding."""
    return first == second or all(abs(a - b) <= _SAME_PLACE for a, b in zip(first, second, strict=True))


def remove(objects: Iterable[Object]) -> None:
    """Deletes objects, and the meshes that only they use."""
    if objects := list(objects):
        meshes = [obj.data for obj in objects if obj.type == "MESH" and obj.data.users == 1]
        bpy.data.batch_remove([*objects, *meshes])
