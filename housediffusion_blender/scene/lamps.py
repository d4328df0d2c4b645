"""A light's colour, power and radius, each of which follows the house until the designer sets it."""

from typing import Any

import numpy as np

from ..house.parts import Light
from .records import Record
from .tree import Object

_SETTINGS: dict[str, Any] = {"color": slice(3), "energy": 3, "shadow_soft_size": 4}  # their places in a record


def write_lamp(obj: Object, record: Record, light: Light, units_per_metre: float) -> None:
    """Writes what has changed since the last build, but not over a value that the designer set."""
    wanted = [*light.colour, light.watts * units_per_metre**2, light.radius * units_per_metre]
    if obj.type != "LIGHT" or wanted == record.light:
        return
    if obj.data.users > 1 or obj.data.library:
        obj.data = obj.data.copy()
    for name, place in _SETTINGS.items():
        if not record.light or _is_as_built(obj, record, name):
            setattr(obj.data, name, wanted[place])
    record.light = wanted


def lamp_was_set(obj: Object, record: Record) -> bool:
    """Whether the designer has changed a light."""
    return obj.data.type != "POINT" or not all(_is_as_built(obj, record, name) for name in _SETTINGS)


def _is_as_built(obj: Object, record: Record, name: str) -> bool:
    return bool(record.light) and np.allclose(getattr(obj.data, name, 0.0), record.light[_SETTINGS[name]])
