"""The icon of a room type: a dot in its bubble's colour."""

from typing import Any

import bpy.utils.previews
import numpy as np

from ..catalog.room_types import RoomType

SIZE = 32  # pixels
RADIUS = 12
_collections: list[Any] = []


def swatch(room_type: RoomType) -> int:
    """Blender's number for the icon, which is drawn when it is first needed."""
    icons = _collections[0]
    if room_type.hex_colour not in icons:
        across = np.arange(SIZE) - (SIZE - 1) / 2
        coverage = (RADIUS - np.hypot(across[:, None], across)).clip(0, 1)
        icon = icons.new(room_type.hex_colour)
        icon.icon_size = SIZE, SIZE
        icon.icon_pixels_float = (coverage[..., None] * (*room_type.colour, 1)).ravel()
    return icons[room_type.hex_colour].icon_id


def register() -> None:
    _collections.append(bpy.utils.previews.new())


def unregister() -> None:
    bpy.utils.previews.remove(_collections.pop())
