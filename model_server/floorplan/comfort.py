"""Why a valid plan would still be poor to live in."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

import numpy as np
import shapely

from model_server.floorplan.geometry import TOLERANCE, Tiling, Wall, offset, wall_lengths
from model_server.floorplan.layout import OUTSIDE, Conditioning
from model_server.floorplan.room_types import ROOM_TYPES

MIN_FACADE = 1.2  # metres of outer wall
MIN_COMPACTNESS = 0.72  # of the convex hull's area


class Discomfort(NamedTuple):
    room: int | None
    kind: str
    message: str


def daylight_walls(storey: Tiling, types: list[str], room: int) -> list[Wall]:
    open_air = [other for other, name in enumerate(types) if ROOM_TYPES[name].open_air]
    return storey.between(room, OUTSIDE, *open_air)


def compactness(storey: Tiling) -> float:
    return float(storey.whole.area / storey.whole.convex_hull.area)


def sketch_strays(storey: Tiling, conditioning: Conditioning) -> float:
    """The share of doors whose two rooms lie over 45 degrees off the direction between their bubbles."""
    sketch = conditioning.controls.sketch
    pairs = [(a, b) for a, b, _ in conditioning.links if a in sketch and b in sketch]
    if not pairs:
        return 0.0
    centres = shapely.get_coordinates(shapely.centroid(storey.shapes)) @ [1, 1j]
    turns = [(centres[a] - centres[b]) * complex(*(sketch[a] - sketch[b])).conjugate() for a, b in pairs]
    return float(np.mean(np.abs(np.angle(turns, deg=True)) > 45))


def discomforts(storey: Tiling, conditioning: Conditioning) -> Iterator[Discomfort]:
    """Sizes that the designer chose are not remarked on."""
    types, controls = [ROOM_TYPES[name] for name in conditioning.types], conditioning.controls
    areas = shapely.area(storey.shapes)
    pinched = shapely.is_empty(offset(storey.shapes, [TOLERANCE - kind.min_width / 2 for kind in types]))
    boxes = shapely.get_coordinates(shapely.oriented_envelope(storey.shapes)).reshape(-1, 5, 2)
    for room, kind in enumerate(types):
        if room not in controls.areas and room not in controls.locks:
            short, long = sorted(wall_lengths(boxes[room, :4])[:2])
            if not kind.area[0] <= areas[room] <= (kind.area[1] or inf):
                verdict = "cramped" if areas[room] < kind.area[0] else "very large"
                yield Discomfort(room, "size", f"is {verdict} at {areas[room]:.1f} m²")
            if pinched[room] or long / short > (kind.max_aspect or inf):
                yield Discomfort(room, "shape", "is too thin")
            elif conditioning.types[room] == "stairs" and long < (3.0 if short >= 2.0 else 5.2):
                yield Discomfort(room, "shape", "is too short for a flight and its landings")
        if kind.needs_daylight and not any(
            w.length >= MIN_FACADE for w in daylight_walls(storey, conditioning.types, room)
        ):
            yield Discomfort(room, "dark", "has no outer wall for a window")
        if kind.needs_outside and sum(wall.length for wall in storey.between(room, OUTSIDE)) < MIN_FACADE:
            yield Discomfort(room, "buried", "is enclosed by other rooms")
    if controls.footprint is None and compactness(storey) < MIN_COMPACTNESS:
        yield Discomfort(None, "sprawl", "sprawls")
