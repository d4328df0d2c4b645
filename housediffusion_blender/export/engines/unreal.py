"""Unreal takes the convex meshes named UCX_<mesh>_NN as that mesh's collision.

Its manual promises that for only the first such mesh of an FBX file, so such a file is merged.
"""

from ..solids import Solid
from .engine import Collision, Engine


def _collision(solid: Solid) -> Collision:
    hulls = solid.hulls().hull_shapes()
    return Collision(colliders={f"UCX_{solid.name}_{number:02}": hull for number, hull in enumerate(hulls)})


ENGINE = Engine(
    "Unreal",
    "Centimetres with Z up, and UCX_ hulls. Use FBX",
    _collision,
    units_per_metre=100.0,
    up_axis="Z",
    one_body_a_file=True,
)
