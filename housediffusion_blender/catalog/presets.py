"""Presets: named sets of settings, read from `presets.json`.

A game preset's doors are as wide as its engine's default navigation agent needs once the walls are voxels.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from .settings import Settings


@dataclass(frozen=True)
class Preset:
    number: int  # what a .blend file stores, so it never changes
    label: str
    settings: Settings


def _load(path: Path) -> dict[str, Preset]:
    rows = json.loads(path.read_bytes())
    presets = {name: Preset(**row | {"settings": Settings(**row["settings"])}) for name, row in rows.items()}
    return dict(sorted(presets.items(), key=lambda item: item[1].number))


PRESETS = _load(Path(__file__).with_name("presets.json"))
