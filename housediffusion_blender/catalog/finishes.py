"""What surfaces are made of: the floors that a room type can name, and the other surfaces of each look."""

import json
from dataclasses import dataclass
from pathlib import Path

Colour = tuple[float, float, float]  # sRGB, 0 to 1


@dataclass(frozen=True)
class Finish:
    colour: Colour
    pattern: str | None = None  # the name of a tiling texture
    roughness: float = 0.8
    metallic: float = 0.0
    alpha: float = 1.0
    emission: float = 0.0  # the strength with which it shines in its colour
    substance: str | None = None  # whose colour, normal and roughness maps it has


def srgb(code: str) -> Colour:
    """The colour written as #rrggbb."""
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red / 255, green / 255, blue / 255


def hex_code(colour: Colour) -> str:
    """A colour as #rrggbb."""
    return "#" + bytes(round(255 * channel) for channel in colour).hex()


LOOK_FINISHES = {
    group: {name: Finish(**row | {"colour": srgb(row["colour"])}) for name, row in rows.items()}
    for group, rows in json.loads(Path(__file__).with_name("finishes.json").read_bytes()).items()
}
FLOORS = LOOK_FINISHES.pop("floors")
