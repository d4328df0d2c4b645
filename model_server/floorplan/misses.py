"""The controls that a storey misses, and by how much."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from shapely import Point, Polygon
from shapely.geometry.base import BaseGeometry

from model_server.floorplan.envelopes import walled_outline
from model_server.floorplan.facades import facing, front_of, outer_walls
from model_server.floorplan.geometry import TOLERANCE, Tiling, is_square, length, offset, turns
from model_server.floorplan.layout import Conditioning, Controls, Massing
from model_server.floorplan.validity import AREA_TOLERANCE, MIN_TURN

FOOTPRINT_TOLERANCE = 0.01  # metres
ALCOVE_SHARE = 0.08  # of a room's area may be narrower than its `min_width`
WIDTH_STEP = 0.05  # metres, to which a room's width is measured


class Miss(NamedTuple):
    control: str  # its key in the diagram
    room: int | None
    by: float  # in the control's own unit
    share: float  # how grave it is: about 1 where nothing of the control is left
    words: str  # said of the room, or of the plan


def missed_controls(tiling: Tiling, conditioning: Conditioning) -> Iterator[Miss]:
    """Those that the walls miss."""
    controls = conditioning.controls
    yield from _missed_sizes(tiling, controls)
    yield from _missed_places(tiling, controls)
    yield from _missed_entrances(tiling, conditioning)
    if controls.angled and all(map(is_square, tiling.loops)):
        yield Miss("angled_walls", None, 1, 1, "has no slanted wall")
    is_boxed = controls.massing is Massing.BOX and controls.footprint is None
    if is_boxed and (corners := len(walled_outline(tiling, conditioning))) != 4:
        yield Miss("massing", None, corners - 4, 1 - 4 / corners, f"has {corners} corners, not the 4 of a box")


def missed_widths(doors: np.ndarray, conditioning: Conditioning) -> Iterator[Miss]:
    """Those that the doors miss."""
    for link, asked in conditioning.controls.widths.items():
        if (width := length(doors[link, 1] - doors[link, 0])) < asked - TOLERANCE:
            words = f"has a door of {width:.2f} m, not {asked:g} m"
            yield Miss("width", conditioning.links[link].a, asked - width, 1 - width / asked, words)


def is_wide(shape: Polygon, width: float) -> bool:
    """Whether no part of a room, alcoves aside, is narrower."""
    core = offset(shape, TOLERANCE - width / 2)
    return isinstance(core, Polygon) and offset(core, width / 2 - TOLERANCE).area > (1 - ALCOVE_SHARE) * shape.area


def _missed_sizes(tiling: Tiling, controls: Controls) -> Iterator[Miss]:
    for room, count in controls.corners.items():
        angles = np.abs(turns(tiling.loops[room]))
        unclear = int((angles <= MIN_TURN).sum())
        if wrong := max(abs(len(angles) - unclear - count), unclear):
            words = f"has {len(angles) - unclear} clear corners of {len(angles)}, not {count}"
            yield Miss("corners", room, wrong, wrong / count, words)
    for room, asked in controls.areas.items():
        area = tiling.shapes[room].area
        if (error := abs(area - asked)) >= AREA_TOLERANCE * asked:
            yield Miss("area", room, error, error / max(area, asked), f"has {area:.1f} m², not {asked:g} m²")
    for room, asked in controls.min_widths.items():
        if not is_wide(tiling.shapes[room], asked):
            lesser = np.arange(asked, 0, -WIDTH_STEP).tolist()
            width = next((width for width in lesser if is_wide(tiling.shapes[room], width)), 0.0)
            yield Miss("min_width", room, asked - width, 1 - width / asked, f"is {width:.2f} m wide, not {asked:g} m")


def _missed_entrances(tiling: Tiling, conditioning: Conditioning) -> Iterator[Miss]:
    controls = conditioning.controls
    if (front := front_of(tiling, conditioning)) is None:
        return
    for number in sorted(controls.front_doors):
        room = conditioning.links[number].a
        if not facing(outer_walls(tiling, controls, room), front):
            yield Miss("front", room, 1, 1, "has no wall on the front")


def _missed_places(tiling: Tiling, controls: Controls) -> Iterator[Miss]:
    for room, point in controls.pins.items():
        shape = tiling.shapes[room]
        if (distance := shape.distance(Point(point))) > TOLERANCE:
            yield Miss("pinned", room, distance, _share(distance, shape), f"lies {distance:.2f} m from its pin")
    for room, loop in controls.locks.items():
        shape = tiling.shapes[room]
        if (distance := shape.hausdorff_distance(Polygon(loop))) > TOLERANCE:
            words = f"is up to {distance:.2f} m off its polygon"
            yield Miss("polygon", room, distance, _share(distance, shape), words)
    if controls.footprint is not None:
        distance = tiling.whole.hausdorff_distance(Polygon(controls.footprint))
        if distance > FOOTPRINT_TOLERANCE:
            words = f"is up to {distance:.2f} m off the footprint"
            yield Miss("footprint", None, distance, 1 + _share(distance, tiling.whole), words)


def _share(distance: float, shape: BaseGeometry) -> float:
    return min(distance / shape.area**0.5, 1)
