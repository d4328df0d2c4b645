"""A style, once a seed has made its choices, and the words that each of its keys may have."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..substances import Material

# The keys that are also settings of a house.
SIZES = ("roof", "roof_pitch", "eaves", "outer_wall", "window_scale", "window_height")

CHOICES = {
    "furniture": ("modern", "classic", "rustic", "industrial"),
    "windows": ("plain", "picture", "casement", "sash", "leaded", "strip", "slit"),
    "surrounds": ("none", "boards", "lintels", "frames", "stones"),
    "doors": ("plain", "flush", "panelled", "planked", "steel"),
    "garage_doors": ("leaves", "sectional", "roller"),
    "entrance": ("none", "canopy", "hood", "porch", "portico", "arch"),
    "railings": ("plain", "bars", "glass", "balusters", "wrought", "timber", "pipes", "wall"),
    "stairs": ("plain", "slabs", "strings", "steel", "masonry"),
    "corners": ("none", "boards", "quoins", "piers"),
    "cornice": ("none", "band", "moulded", "dentils", "corbels"),
    "parapet": ("plain", "coped", "battlements"),
    "chimneys": ("none", "stacks", "flues"),
    "beams": ("none", "timber", "steel"),
}
SWITCHES = ("arches", "shutters", "framing", "bands", "dormers", "gutters", "coving", "shop_fronts")
HEIGHTS = {"raised": (0.0, 1.2), "plinth": (0.0, 1.5), "skirting": (0.0, 0.4), "wainscot": (0.0, 1.6)}

# Room types that show from the street. A room can also have the tag `shop` or `inn`.
SHOPS = frozenset({"shop", "shop_floor", "cafe", "restaurant"})
INNS = frozenset({"inn", "taproom"})


@dataclass(frozen=True, eq=False)
class Style:
    """Lengths are in metres. `docs/styles.md` says what each key does."""

    name: str
    label: str

    roof: str
    roof_pitch: float
    eaves: float
    outer_wall: float
    window_scale: float
    window_height: float

    furniture: str
    windows: str
    surrounds: str
    doors: str
    garage_doors: str
    entrance: str
    railings: str
    stairs: str
    corners: str
    cornice: str
    parapet: str
    chimneys: str
    beams: str

    arches: bool
    shutters: bool
    framing: bool
    bands: bool
    dormers: bool
    gutters: bool
    coving: bool
    shop_fronts: bool

    raised: float  # from the ground up to the ground floor
    plinth: float  # from the ground floor up to the plinth's top
    skirting: float
    wainscot: float

    materials: Mapping[str, Material]  # by surface
