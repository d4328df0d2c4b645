"""The outline that a house must fill. Each hole in it is a courtyard room, locked to the hole."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Context, Object

from ..client.steps import Failure
from . import edits, ground, input_meshes, storeys
from .outlines import outline_and_holes
from .polygons import as_stored, cross, point_inside, simplified, unit, walls_of
from .properties import FORMAT, Diagram, Room, diagram_of

WELD = 0.002  # metres: map imports often give each face its own vertices
COURTYARD = "courtyard"
# Metres. A locked room is taken as it is, so a hole must meet the rules for a room.
NARROWEST_HOLE = 1.0
SHORTEST_WALL = 0.3
HOLE_FLATNESS = (0.1, 0.2, 0.4, 0.8)  # tried in turn
MOST_HOLE_CORNERS = 32
_WAYS_TO_COURTYARD = ("living_room", "corridor", "dining_room", "entrance", "room")


def take_from(context: Context, obj: Object, root: Object) -> None:
    """Give a house an object's outline. Its root rises or sinks to the outline, and comes over if that is far away."""
    with input_meshes.read(context, obj, root, WELD) as given:
        set_footprint(root, *outline_and_holes(given))
        given.bring(root)


def set_footprint(root: Object, outline: Any, holes: Sequence[Any] = ()) -> None:
    """In the plan's frame. A hole that is too narrow for a room is built over."""
    outline = simplified(np.asarray(outline, dtype=float))
    if len(outline) < 3:
        raise Failure("That outline encloses nothing. Give it three corners or more.")
    diagram = diagram_of(root)
    clear(diagram)
    diagram.format = FORMAT
    diagram.footprint_json = json.dumps(as_stored(outline))
    _bring_bubbles_over(diagram, outline)
    storeys.show(root, 0)
    for hole in holes:
        if (polygon := _as_room(np.asarray(hole, dtype=float))) is not None:
            _fill_hole(diagram, polygon)
    diagram.shift = 0
    ground.make_way(root)


def holes_of(diagram: Diagram) -> list[list[list[float]]]:
    """The polygons of the footprint's holes."""
    return [room.polygon for room in diagram.rooms if room.fills_hole]


def clear(diagram: Diagram) -> None:
    """Forget the footprint. The courtyards that came with it go, and the designer's own are unlocked."""
    diagram.footprint_json = diagram.party_walls_json = ""
    if added := [room.name for room in diagram.rooms if room.added_for_hole]:
        edits.remove(diagram, added)
    for room in diagram.rooms:
        if room.fills_hole:
            room.fills_hole = False
            room.polygon_json = ""


def _bring_bubbles_over(diagram: Diagram, outline: np.ndarray) -> None:
    """Pins and sketches are read in the outline's frame, so free bubbles that lie elsewhere move onto it."""
    if not diagram.rooms or any(room.pinned for room in diagram.rooms):
        return
    low = outline.min(0)
    high = outline.max(0)
    middle = np.mean([room.at for room in diagram.rooms], 0)
    if (middle < low).any() or (middle > high).any():
        for room in diagram.rooms:
            room.at = (room.at[:] + (low + high) / 2 - middle).round(2)


def _as_room(hole: np.ndarray) -> np.ndarray | None:
    """A hole without the detail that no room can have, or None if it is too narrow."""
    for flatness in HOLE_FLATNESS:
        polygon = _without_short_walls(simplified(hole, flatness))
        if len(polygon) <= MOST_HOLE_CORNERS:
            break
    return polygon if len(polygon) > 2 and _width_of(polygon) >= NARROWEST_HOLE else None


def _without_short_walls(polygon: np.ndarray) -> np.ndarray:
    while len(polygon) > 2:
        walls = walls_of(polygon)
        lengths = np.linalg.norm(walls[:, 1] - walls[:, 0], axis=1)
        shortest = lengths.argmin()
        if lengths[shortest] >= SHORTEST_WALL:
            break
        polygon = np.roll(polygon, -shortest, 0)[1:]
        polygon[0] = walls[shortest].mean(0)
    return polygon


def _width_of(polygon: np.ndarray) -> float:
    """Its least extent across any of its walls."""
    walls = walls_of(polygon)
    across = cross(unit(walls[:, 1] - walls[:, 0])[:, None], polygon)
    return float(np.ptp(across, axis=1).min())


def _fill_hole(diagram: Diagram, polygon: np.ndarray) -> None:
    """Lock a free courtyard of the diagram to the hole, or else a new one."""
    free = (room for room in edits.rooms_on_show(diagram) if not room.polygon_json)
    room = next((room for room in free if room.room_type.base == COURTYARD), None)
    if room is None:
        room = _add_courtyard(diagram, polygon)
    room.fills_hole = True
    room.polygon_json = json.dumps(as_stored(polygon))
    room.area = room.min_width = room.corners = 0  # they would contradict the lock
    room.pinned = False


def _add_courtyard(diagram: Diagram, polygon: np.ndarray) -> Room:
    indoors = [room for room in edits.rooms_on_show(diagram) if not room.room_type.open_air]
    if not indoors:
        courtyard = edits.add_room(diagram, COURTYARD, point_inside(polygon))
    else:
        way_in = edits.first_of(indoors, _WAYS_TO_COURTYARD)
        courtyard = edits.add_room_off(diagram, way_in.name, COURTYARD)
    courtyard.added_for_hole = True
    return courtyard
