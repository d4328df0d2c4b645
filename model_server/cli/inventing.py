"""A kind of building in, a diagram file out."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import RootModel

from housediffusion_blender.catalog.definitions import CatalogError
from housediffusion_blender.catalog.kinds import find_kind
from housediffusion_blender.catalog.kinds.inventing import SIZES, invent
from housediffusion_blender.catalog.kinds.reading import read_kind
from model_server.errors import BadInput
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram, Footprint
from model_server.floorplan.reading import opened, parse, validated
from model_server.outputs import write_named

WIDTH_BY_DEPTH = re.compile(r"\s*(\d+(?:\.\d+)?)\s*[x\u00d7]\s*(\d+(?:\.\d+)?)\s*", re.IGNORECASE)


def write_invented(
    kind: str, out: Path, seed: int, size: str | None, storeys: int | None, footprint: str | None
) -> None:
    """Write a checked diagram. The kind is a shipped one's name, or a file's path."""
    if size and footprint:
        raise BadInput("A footprint sets the size. Give --size or --footprint, not both.")
    try:
        chosen = read_kind(Path(kind)) if kind.lower().endswith(".json") else find_kind(kind)
        diagram = invent(chosen, seed, SIZES[size] if size else None, storeys, _corners(footprint))
    except CatalogError as error:
        raise BadInput(str(error)) from error
    checked(validated(Diagram, diagram))
    write_named(out, _for_editing(diagram).encode())


def _corners(footprint: str | None) -> list[tuple[float, float]] | None:
    if footprint is None:
        return None
    if sides := WIDTH_BY_DEPTH.fullmatch(footprint):
        width, depth = map(float, sides.groups())
        return [(0, 0), (width, 0), (width, depth), (0, depth)]
    if not footprint.lower().endswith(".json"):
        raise BadInput(f"--footprint should be a width and a depth, such as 12x9, or a .json file, not {footprint!r}.")
    with opened(Path(footprint)) as data:
        return parse(RootModel[Footprint], data).root


def _for_editing(diagram: dict[str, Any]) -> str:
    """JSON with each room and door on a line of its own."""
    entries = []
    for key, value in diagram.items():
        text = json.dumps(value, ensure_ascii=False)
        if key in ("rooms", "doors"):
            lines = ",\n".join(f"    {json.dumps(entry, ensure_ascii=False)}" for entry in value)
            text = f"[\n{lines}\n  ]"
        entries.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(entries) + "\n}\n"
