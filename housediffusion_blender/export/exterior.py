"""What is seen of a house from outside, with its doors shut and its windows dark."""

import math
from dataclasses import replace

from mathutils import Matrix

from ..house.geometry.shape import Shape, rectangle
from ..house.naming import safe_name
from ..plan.model import OUTSIDE, Kind, Plan
from ..scene.records import record_of
from ..scene.tree import Object, lineage
from .stage import DARK
from .viewport import Shown

_BEHIND_THE_GLASS = 0.1  # metres from the wall's line
_LAP = 0.1  # beyond the opening, so that nobody sees past it
_BLIND_THICKNESS = 0.01


class Exterior:
    def __init__(self, plan: Plan) -> None:
        self._outdoors = {OUTSIDE, *(room.id for room in plan.rooms if room.open_air)}
        self._voids = tuple(f"{safe_name(room.id)}_upper_" for room in plan.rooms if not room.open_air)

    def of(self, objects: list[Shown]) -> list[Shown]:
        """Those that are drawn and not indoors."""
        return [_shut(shown) for shown in objects if shown.is_drawn and not any(map(self._is_in, lineage(shown.obj)))]

    def blinds(self, objects: list[Shown]) -> list[tuple[Shape, Matrix]]:
        """For each opening among them, a solid plate in metres, and its marker's place."""
        found = []
        for shown in objects:
            marker = shown.obj
            if marker.get("marker") in {"door", "window"} and marker.get("room") not in {None, *self._outdoors}:
                half = marker["width"] / 2 + _LAP
                base = rectangle(complex(-half, _BEHIND_THE_GLASS), complex(half, _BEHIND_THE_GLASS + _BLIND_THICKNESS))
                blind = Shape()
                blind.box(base, -_LAP, marker["height"] + _LAP, DARK)
                blind.solid([base], 0.0, marker["height"])
                found.append((blind, shown.place))
        return found

    def _is_in(self, obj: Object) -> bool:
        record = record_of(obj)
        if not record:
            return False
        match obj.get("marker"):
            case "room":
                return obj.get("id") not in self._outdoors
            case "door" | "overlook":
                return obj.get("type") == Kind.STAIRS or self._outdoors.isdisjoint(obj.get("connections", ()))
            case "player_start":
                return True
        return record.part.startswith(self._voids)


def _shut(shown: Shown) -> Shown:
    """A leaf is turned back into its doorway."""
    if "shut_angle" not in shown.obj:
        return shown
    open_by = shown.obj.matrix_basis.to_euler().z - math.radians(shown.obj["shut_angle"])
    return replace(shown, place=shown.place @ Matrix.Rotation(-open_by, 4, "Z"))
