"""The designer's own door and window objects, stretched to fill the openings."""

from dataclasses import dataclass

from mathutils import Matrix, Vector

from ..house.geometry.shape import Point3
from ..plan.errors import HouseError
from .tree import Object, descendants, place_in

_NO_SIZE = 1e-6


@dataclass(frozen=True)
class Kit:
    """An object and its children, modelled with x along the wall and z up."""

    pieces: list[tuple[Object, Matrix]]
    low: Vector
    high: Vector

    def fit(self, slot: Point3, units_per_metre: float) -> Matrix:
        """Stretches the width and height to the opening's, and centres the thickness in the wall."""
        width, middle, height = (length * units_per_metre for length in slot)
        size, centre = self.high - self.low, (self.high + self.low) / 2
        stretch = Matrix.Diagonal((width / size.x, 1.0, height / size.z, 1.0))
        return Matrix.Translation((0.0, middle, height / 2)) @ stretch @ Matrix.Translation(-centre)


def measured(top: Object) -> Kit:
    """An object's meshes and their bounds, about its origin and at its scale."""
    scale = Matrix.Diagonal((*top.scale, 1.0))
    pieces = [(obj, scale @ place_in(top, obj)) for obj in [top, *descendants(top)] if obj.type == "MESH"]
    corners = [matrix @ Vector(corner) for obj, matrix in pieces for corner in obj.bound_box]
    low = Vector([min((corner[axis] for corner in corners), default=0.0) for axis in range(3)])
    high = Vector([max((corner[axis] for corner in corners), default=0.0) for axis in range(3)])
    return Kit(pieces, low, high)


def read_kit(top: Object) -> Kit:
    """Raises HouseError if its meshes have no width or no height."""
    kit = measured(top)
    if min(kit.high.x - kit.low.x, kit.high.z - kit.low.z) < _NO_SIZE:
        raise HouseError(
            f"'{top.name}' cannot fill an opening: it needs a mesh with a width along X and a height along Z."
        )
    return kit
