"""Godot makes a static body of each mesh whose name ends in -col, and an unseen one for -colonly."""

from ...house.geometry.shape import Shape
from ..solids import Solid
from .engine import Collision, Engine


def _collision(solid: Solid) -> Collision:
    if not solid.is_ramp:
        return Collision(suffix="-col")
    ramp = Shape([sheet for hull in solid.hulls().hull_shapes() for sheet in hull.sheets])
    return Collision(colliders={f"{solid.name}_ramp-colonly": ramp})


ENGINE = Engine("Godot", "Metres with Y up; fixed meshes end in -col. Use glTF", _collision)
