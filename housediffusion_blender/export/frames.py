"""Taking matrices apart: an export has the root's scale in its meshes, and its markers stand square and unscaled."""

import numpy as np
from mathutils import Matrix, Vector

from ..scene.design import built_units
from ..scene.tree import Object, place_in

_MIRRORS = [Matrix.Scale(-1, 3, axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
_FLATTENED = 1e-12  # the volume of a frame that has lost an axis


def stretch_of(root: Object, instancer: Object | None = None) -> Matrix:
    """How a house is scaled and mirrored in the world, without where it stands or which way it is turned."""
    linear = (place_in(None, instancer) @ place_in(None, root)).to_3x3()
    _, sizes, axes = np.linalg.svd(np.array(linear))
    stretch = Matrix((axes.T @ np.diag(sizes) @ axes).round(6).tolist())
    signs = Matrix.Diagonal([-1 if scale < 0 else 1 for scale in root.scale])
    # Blender stores some mirrors as three negative scales and a turn, which would stand the house on its roof.
    if signs.is_negative != linear.is_negative or max(root.scale) < 0:
        turn = np.array(linear @ stretch.inverted_safe())
        nearest = max(_MIRRORS, key=lambda mirror: np.trace(turn @ np.array(mirror)))
        signs = nearest if linear.is_negative else Matrix.Identity(3)
    return (signs @ stretch).to_4x4()


def standing_place(root: Object, units_per_metre: float) -> Matrix:
    """Where a house stands and how it is turned, once its stretch is in its meshes."""
    place = squared(place_in(None, root) @ stretch_of(root).inverted_safe())
    place.translation *= units_per_metre / built_units(root)
    return place


def squared(place: Matrix) -> Matrix:
    """The nearest place with no scale, shear or mirror. Up and forward are kept, so a mirror turns only x round."""
    if abs(place.determinant()) < _FLATTENED:
        return Matrix.Translation(place.translation)
    up = place.col[2].xyz.normalized()
    right = Vector(place.col[1].xyz.cross(up)).normalized()
    axes = Matrix((right, up.cross(right), up)).transposed()  # type: ignore[arg-type]
    return Matrix.Translation(place.translation) @ axes.to_4x4()


def lengths_of(place: Matrix) -> list[float]:
    """How much each axis is scaled by, whatever its sign."""
    return [round(place.col[axis].xyz.length, 6) for axis in range(3)]
