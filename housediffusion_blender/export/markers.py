"""The markers as an export holds them. `markers.schema.json` describes their properties."""

from pathlib import Path

from mathutils import Matrix, Vector

from ..scene.tree import Object
from .frames import lengths_of, squared

SCHEMA = Path(__file__).with_name("markers.schema.json")
VERSION = 1  # rises when a property goes or changes its meaning, and not when one is added

_FREE_FLOOR = "free_floor"  # the step from a room's marker to floor that no prop covers, in metres


def step_to_free_floor(obj: Object, units_per_metre: float) -> Matrix:
    """A room's marker stays where it is in Blender, since the room's meshes hang from it. In an export it moves."""
    return Matrix.Translation(Vector(obj.get(_FREE_FLOOR, (0, 0))).to_3d() * units_per_metre)


def measures(obj: Object, place: Matrix) -> dict[str, object]:
    """A part's properties that change when it is moved to free floor, scaled or mirrored. None drops one."""
    x, y, z = lengths_of(place)
    turn = -1 if place.is_negative else 1
    factors = {"width": x, "height": z, "area": x * y, "swing": turn, "shut_angle": turn}
    changed: dict[str, object] = {_FREE_FLOOR: None}
    if obj.get("marker") == "player_start":  # the player keeps its size
        return changed
    for key, factor in factors.items():
        if factor != 1 and isinstance(obj.get(key), float):
            changed[key] = round(obj[key] * factor, 3) + 0.0  # which is never -0
    if obj.get("marker") == "room" and "outline" in obj:
        linear = (squared(place).inverted_safe() @ place).to_3x3()
        step, numbers = step_to_free_floor(obj, 1.0).translation, obj["outline"][:]
        corners = [linear @ (Vector((*corner, 0)) - step) for corner in zip(numbers[::2], numbers[1::2], strict=True)]
        changed["outline"] = [round(number, 3) for corner in corners[::turn] for number in corner[:2]]
    return changed
