"""Diagrams to start from: one JSON file each."""

import json
from pathlib import Path
from typing import Any

_FOUND = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in Path(__file__).parent.glob("*.json")}
TEMPLATES: dict[str, dict[str, Any]] = dict(sorted(_FOUND.items(), key=lambda item: (len(item[1]["rooms"]), item[0])))
