"""Settlements: named sets of a street's mix of kinds and styles, and of its distances in metres."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settlement:
    label: str
    kinds: dict[str, float]  # each one's weight
    styles: dict[str, float]  # without any, those that suit each kind
    terraced: bool
    road_width: float
    setback: float
    gap: float


_ROWS = json.loads(Path(__file__).with_suffix(".json").read_bytes())
SETTLEMENTS = {name: Settlement(**row) for name, row in _ROWS.items()}
USUAL_SETTLEMENT = SETTLEMENTS["village"]
