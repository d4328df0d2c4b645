"""A plan's lengths and areas as the designer reads them: at the built house's size, in the scene's units."""

import math
import re
from dataclasses import dataclass
from typing import Any

import bpy

from . import naming
from .properties import diagram_of

FOOT = 0.3048  # metres
INCH = FOOT / 12
# By Blender's names for them: metres in one, and the symbol. Any other is shown in metres, or in feet and inches.
_SMALL_UNITS = {"CENTIMETERS": (0.01, "cm"), "MILLIMETERS": (0.001, "mm"), "INCHES": (INCH, "in")}
# A quoted name, which must stay as it is, or a number of metres or square metres.
_QUOTED_OR_MEASURE = re.compile(r"(?<!\w)'.*?'(?!\w)|(\d[\d,]*(?:\.\d+)?) (m²|m)(?!\w)")


@dataclass(frozen=True)
class Ruler:
    """Its methods take the plan's metres and square metres."""

    scale: float = 1.0  # metres of house for each metre of plan
    imperial: bool = False
    length_unit: str = "METERS"

    @classmethod
    def of(cls, root: Any) -> "Ruler":
        """The ruler of a house, which counts its Scale setting and the scale of its root."""
        scene: Any = next(iter(root.users_scene), bpy.context.scene)
        east, north, _ = root.matrix_world.to_scale()
        stretch = math.sqrt(abs(east * north)) or 1.0
        scale = round(root.housediffusion_house.scale * stretch, 5)
        return cls(scale, scene.unit_settings.system == "IMPERIAL", scene.unit_settings.length_unit)

    @property
    def area_symbol(self) -> str:
        return "ft²" if self.imperial else "m²"

    @property
    def area_factor(self) -> float:
        """What one square metre of plan reads as."""
        return (self.scale / FOOT if self.imperial else self.scale) ** 2

    @property
    def coarse_step(self) -> float:
        """What snapping goes by, in the plan's metres: half a metre of house, or a foot."""
        return (FOOT if self.imperial else 0.5) / self.scale

    @property
    def fine_step(self) -> float:
        """What a dragged wall goes by, in the plan's metres: five centimetres of house, or two inches."""
        return (2 * INCH if self.imperial else 0.05) / self.scale

    @property
    def area_step(self) -> float:
        """What a scaled bubble goes by, in the plan's square metres: half a square metre, or five square feet."""
        return (5 if self.imperial else 0.5) / self.area_factor

    def length(self, metres: float) -> str:
        """With its unit, such as 2.5 m or 8' 2" in an Imperial scene."""
        built = metres * self.scale
        if self.length_unit in _SMALL_UNITS:
            size, symbol = _SMALL_UNITS[self.length_unit]
            return f"{built / size:.0f} {symbol}"
        if self.imperial:
            feet, inches = divmod(round(built / INCH), 12)
            return f"{feet}' {inches}\"" if inches else f"{feet}'"
        return f"{round(built, 2):g} m"

    def rough_length(self, metres: float) -> str:
        """To the metre or the foot."""
        built = metres * self.scale
        return f"{built / FOOT:.0f} ft" if self.imperial else f"{built:.0f} m"

    def area(self, square_metres: float) -> str:
        """Small areas have a decimal."""
        shown = square_metres * self.area_factor
        number = f"{round(shown, 1):g}" if shown < 30 else f"{shown:.0f}"
        return f"{number} {self.area_symbol}"

    def converted(self, message: str) -> str:
        """A message from the server, which measures the plan in metres, as this ruler would put it."""

        def convert(found: re.Match[str]) -> str:
            number, symbol = found.groups()
            if not number:
                return found[0]
            measure = self.area if symbol == "m²" else self.length
            return measure(float(number.replace(",", "")))

        return message if self == Ruler() else _QUOTED_OR_MEASURE.sub(convert, message)


def in_designers_words(message: str, root: Any) -> str:
    """A message from the server, with the bubbles' titles and the scene's units."""
    return naming.reworded(Ruler.of(root).converted(message), naming.titles_in(diagram_of(root)))
