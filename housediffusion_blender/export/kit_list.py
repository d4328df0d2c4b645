"""A list of a house's modules and their places, for an engine that already has the kit."""

import math
from typing import Any

from mathutils import Matrix

from ..plan.errors import HouseError
from ..scene.design import built_units
from ..scene.records import record_of
from ..scene.roster import parts_in
from ..scene.tree import Object, place_in
from .engines import engine_of

VERSION = 1

_Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")


def kit_list(root: Object) -> dict[str, Any]:
    """About the house's origin, right-handed, with its engine's units and up axis. It follows the designer's edits."""
    engine = engine_of(root)
    axes = _Y_UP if engine.up_axis == "Y" else Matrix()
    instances = []
    for name, obj in parts_in(root).items():
        record = record_of(obj)
        if record and record.source and "module" in obj:
            position, turn, scale = (axes @ place_in(root, obj) @ axes.inverted()).decompose()
            instances.append(
                {
                    "name": name,
                    "module": obj["module"],
                    "piece": record.source,
                    "storey": record.storey,
                    "position": _rounded(position * engine.units_per_metre / built_units(root)),
                    "rotation": _rounded([turn.x, turn.y, turn.z, turn.w]),
                    "scale": _rounded(scale),
                }
            )
    if not instances:
        raise HouseError(f"'{root.name}' has no modules. Choose a collection of them under Kit.")
    return {"version": VERSION, "up": engine.up_axis, "units_per_metre": engine.units_per_metre, "instances": instances}


def _rounded(numbers: Any) -> list[float]:
    return [round(number, 5) + 0.0 for number in numbers]
