"""Unity gives every mesh a collider on import. A property marks those that are fixed, for an import script."""

from ...house.geometry.shape import Shape
from ...house.surfaces import UNSEEN
from ..solids import Solid
from .engine import Collision, Engine


def _collision(solid: Solid) -> Collision:
    colliders = {}
    if solid.is_ramp:  # the steps collide too, so the slopes are enough
        slopes = [top for top, _ in solid.hulls().hulls if top[0][2] != top[-1][2]]
        colliders[f"{solid.name}_ramp"] = Shape([(UNSEEN, [slope]) for slope in slopes])
    return Collision(colliders=colliders, properties={"collider": "mesh"}, hide_colliders=True)


ENGINE = Engine("Unity", "Metres with Y up, and ramps over the stairs. Use FBX", _collision)
