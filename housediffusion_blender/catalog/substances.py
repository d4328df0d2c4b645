"""What a style's surfaces can be made of. `scene/textures/` draws each substance's maps."""

from dataclasses import dataclass

from .finishes import Colour, hex_code


@dataclass(frozen=True)
class Substance:
    roughness: float  # on average
    metallic: float = 0.0
    alpha: float = 1.0
    textured: bool = True
    emission: float = 0.0


SUBSTANCES = {
    "plaster": Substance(0.85),
    "render": Substance(0.9),
    "daub": Substance(0.95),
    "wallpaper": Substance(0.8),
    "brick": Substance(0.9),
    "painted_brick": Substance(0.6),
    "blocks": Substance(0.85),
    "rubble": Substance(0.9),
    "ashlar": Substance(0.85),
    "rock": Substance(0.85),
    "concrete": Substance(0.7),
    "concrete_panels": Substance(0.8),
    "siding": Substance(0.55),
    "slats": Substance(0.65),
    "corrugated": Substance(0.5, metallic=0.3),
    "shutter": Substance(0.5),
    "wood": Substance(0.5),
    "timber": Substance(0.8),
    "panelling": Substance(0.45),
    "boards": Substance(0.45),
    "planks": Substance(0.75),
    "parquet": Substance(0.4),
    "carpet": Substance(1.0),
    "tiles": Substance(0.3),
    "wall_tiles": Substance(0.2),
    "chequer": Substance(0.3),
    "quarry_tiles": Substance(0.65),
    "paving": Substance(0.85),
    "flagstones": Substance(0.75),
    "cobbles": Substance(0.8),
    "gravel": Substance(0.95),
    "shingles": Substance(0.9),
    "roof_tiles": Substance(0.8),
    "slates": Substance(0.55),
    "seams": Substance(0.45, metallic=0.4),
    "fabric": Substance(0.95),
    "paint": Substance(0.45, textured=False),
    "matt": Substance(0.85, textured=False),
    "gloss": Substance(0.12, textured=False),
    "iron": Substance(0.5, metallic=0.6, textured=False),
    "steel": Substance(0.35, metallic=0.9, textured=False),
    "glow": Substance(0.6, textured=False, emission=3.0),
    "glass": Substance(0.03, alpha=0.3, textured=False),
    "leaded_glass": Substance(0.1, alpha=0.4),
}


@dataclass(frozen=True)
class Material:
    """A substance in a colour."""

    substance: str
    colour: Colour

    def __str__(self) -> str:
        """As a style file has it."""
        return f"{self.substance} {hex_code(self.colour)}"
