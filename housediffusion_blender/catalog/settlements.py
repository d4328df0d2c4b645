"""Settlements: named sets of a street's mix of kinds and styles, and of its distances in metres."""

import json
from dataclasses import dataclass
from pathlib import Path

from .finishes import srgb
from .substances import Material

SURFACES = {
    "cobbles": Material("cobbles", srgb("8d867b")),
    "gravel": Material("gravel", srgb("a89a80")),
    "asphalt": Material("gravel", srgb("4a4b4e")),
    "paving": Material("paving", srgb("a9a59c")),
}


@dataclass(frozen=True)
class Settlement:
    label: str
    kinds: dict[str, float]  # each one's weight
    styles: dict[str, float]
    terraced: bool
    surface: str  # of its roads
    road_width: float
    setback: float
    gap: float


_ROWS = json.loads(Path(__file__).with_suffix(".json").read_bytes())
SETTLEMENTS = {name: Settlement(**row) for name, row in _ROWS.items()}
USUAL_SETTLEMENT = SETTLEMENTS["village"]
