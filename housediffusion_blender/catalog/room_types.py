"""The room types that the add-on shares with the server."""

import json
from dataclasses import dataclass
from pathlib import Path

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class RoomType:
    label: str
    colour: Colour  # sRGB, 0 to 1
    typical_area: float
    open_air: bool


def srgb(code: str) -> Colour:
    """The colour written as #rrggbb."""
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red / 255, green / 255, blue / 255


_TABLE = json.loads((Path(__file__).with_name("room_types.json")).read_text(encoding="utf-8"))
ROOM_TYPES: dict[str, RoomType] = {
    name: RoomType(row["label"], srgb(row["colour"]), row["typical_area"], row.get("open_air", False))
    for name, row in _TABLE.items()
}
