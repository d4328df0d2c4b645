"""The room types, read from the data file that the add-on also uses."""

import json
from dataclasses import dataclass

from model_server.resources import ADDON


@dataclass(frozen=True)
class RoomType:
    label: str
    colour: str
    typical_area: float
    area: tuple[float, float | None]  # the comfortable range
    min_width: float
    max_aspect: float | None
    needs_daylight: bool = False
    needs_outside: bool = False
    open_air: bool = False


ROOM_TYPES = {
    name: RoomType(**fields) for name, fields in json.loads((ADDON / "catalog/room_types.json").read_bytes()).items()
}
