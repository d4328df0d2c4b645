"""Unity gives every mesh a collider on import. A property marks those that are fixed, for an import script."""

from ...house.geometry.shape import Shape
from ...house.surfaces import UNSEEN
from ..solids import Solid
from .engine import Collision, Engine

_LEVELS_OF_DETAIL = ("_LOD0", "_LOD1")  # of which Unity makes a LOD Group


def _collision(solid: Solid) -> Collision:
    ramp = Shape([(UNSEEN, [slope]) for slope in solid.slopes()])  # the steps collide too, so the slopes are enough
    colliders = {f"{solid.name.removesuffix(_LEVELS_OF_DETAIL[0])}_ramp": ramp}
    return Collision(colliders=colliders, properties={"collider": "mesh"}, hide_colliders=True)


ENGINE = Engine(
    "Unity", "Metres with Y up, and ramps over the stairs. Use FBX", _collision, distance_suffixes=_LEVELS_OF_DETAIL
)
