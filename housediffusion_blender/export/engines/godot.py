"""Godot makes a static body of each mesh whose name ends in -col, and an unseen one for -colonly."""

from ...house.geometry.shape import Shape
from ..solids import Solid
from .engine import Collision, Engine


def _collision(solid: Solid) -> Collision:
    if not (solid.is_ramp or solid.snags):
        return Collision(suffix="-col")
    hulls = Shape([sheet for hull in solid.hulls().hull_shapes() for sheet in hull.sheets])
    role = "ramp" if solid.is_ramp else "hull"
    return Collision(colliders={f"{solid.name}_{role}-colonly": hulls})


ENGINE = Engine("Godot", "Metres with Y up; fixed meshes end in -col. Use glTF", _collision, ground_suffix="-col")
