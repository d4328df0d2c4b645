"""Why a valid plan would still be poor to live in."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely

from housediffusion_blender.catalog.room_types import STAIRS, RoomType
from model_server.floorplan.doorways import PINCHED, blocked_floor, has_slanted_room
from model_server.floorplan.envelopes import most_corners, walled_outline
from model_server.floorplan.facades import open_walls, outer_walls
from model_server.floorplan.garages import CAR_LENGTH, garages, takes_car
from model_server.floorplan.geometry import TOLERANCE, Tiling, Wall, as_complex, centres, length, offset, wall_lengths
from model_server.floorplan.layout import OUTSIDE, Conditioning
from model_server.floorplan.loads import load_fault

MIN_FACADE = 1.2  # metres of outer wall
MIN_COMPACTNESS = 0.72  # of the convex hull's area
WIDE_ROOM_ASPECT = 1.6  # a room with a `min_width` may be so many times as long, whatever its type
STRAY_ANGLE = 45  # degrees
TWO_FLIGHTS = 2.0  # the width in metres from which a stair can turn back on itself
TURNING_STAIR, STRAIGHT_STAIR = 3.0, 5.2  # the length of each, with its landings
STAIRS_APART = 0.35  # of a storey's diagonal, between stairwells that serve the same rooms
GUIDE = "guide"  # the kind of a remark that only steers the search, and is not reported
GALLERY = 2.4  # metres of wall that a room should share with a tall one that it overlooks


class Discomfort(NamedTuple):
    room: int | None
    kind: str
    message: str


def daylight_walls(tiling: Tiling, conditioning: Conditioning, room: int) -> list[Wall]:
    """A room's walls that face the outside, a balcony or a courtyard."""
    open_air = set(range(len(conditioning.types))).difference(conditioning.indoors())
    return open_walls(tiling.between(room, OUTSIDE, *sorted(open_air)), conditioning.controls)


def wanting_daylight(conditioning: Conditioning) -> list[int]:
    """The rooms that need a window and may have one."""
    blind = conditioning.controls.blind | conditioning.controls.voids
    return [room for room, kind in enumerate(conditioning.room_types()) if kind.needs_daylight and room not in blind]


def paired_stairwells(conditioning: Conditioning) -> list[list[int]]:
    """The groups of stairwells that lead up from the same rooms, and that the designer has not placed."""
    controls = conditioning.controls
    placed = controls.locks.keys() | controls.pins.keys() | controls.sketch.keys()
    stairs = (controls.stairwells.keys() & controls.load.rising) - placed if controls.load else set()
    if len(stairs) < 2:
        return []
    graph: nx.Graph = nx.Graph([link.ends for link in conditioning.links if link.b != OUTSIDE])
    return [sorted(stairs & unit) for unit in nx.connected_components(graph) if len(stairs & unit) > 1]


def comfortable_areas(room_type: RoomType, min_width: float) -> tuple[float, float]:
    """The least and the most for a room of some type that is at least so wide."""
    least, most = room_type.area
    return least, max(most or inf, WIDE_ROOM_ASPECT * min_width**2)


def compactness(tiling: Tiling) -> float:
    """The share of its convex hull that a storey fills."""
    return float(tiling.whole.area / tiling.whole.convex_hull.area)


def sketch_strays(tiling: Tiling, conditioning: Conditioning) -> float:
    """The share of doors whose two rooms lie well off the direction between their bubbles."""
    sketch = conditioning.controls.sketch
    pairs = [(a, b) for a, b, _ in conditioning.links if a in sketch and b in sketch]
    if not pairs:
        return 0.0
    middles = centres(tiling.shapes)
    made = as_complex([middles[a] - middles[b] for a, b in pairs])
    sketched = as_complex([sketch[a] - sketch[b] for a, b in pairs])
    return float(np.mean(np.abs(np.angle(made * sketched.conj(), deg=True)) > STRAY_ANGLE))


def discomforts(tiling: Tiling, conditioning: Conditioning) -> Iterator[Discomfort]:
    """What the rooms' shapes and places leave to be desired."""
    yield from _poor_sizes(tiling, conditioning)
    for room in wanting_daylight(conditioning):
        if not _faces_daylight(tiling, conditioning, room):
            yield Discomfort(room, "dark", "has no outer wall for a window")
    controls = conditioning.controls
    for room, room_type in enumerate(conditioning.room_types()):
        if room_type.needs_outside and sum(wall.length for wall in outer_walls(tiling, controls, room)) < MIN_FACADE:
            yield Discomfort(room, "buried", "is enclosed by other rooms")
    if controls.footprint is None and compactness(tiling) < MIN_COMPACTNESS:
        yield Discomfort(None, "sprawl", "sprawls")
    for stairs in paired_stairwells(conditioning):
        spread = length(np.ptp(centres(tiling.shapes[stairs]), axis=0))
        if spread < STAIRS_APART * length(np.ptp(tiling.outline, axis=0)):
            yield Discomfort(stairs[-1], "stairs", "lies close to the other stairs")
    if fault := load_fault(tiling, conditioning):
        yield Discomfort(None, GUIDE, fault)
    for link in conditioning.links if controls.voids else ():
        is_gallery = controls.voids.intersection(link.ends) and controls.stairwells.keys().isdisjoint(link.ends)
        if is_gallery and all(wall.length < GALLERY for wall in tiling.between(*link.ends)):
            yield Discomfort(min(link.ends), GUIDE, "has only a short overlook")


def outline_discomforts(tiling: Tiling, conditioning: Conditioning) -> Iterator[Discomfort]:
    """What an envelope that the model drew leaves to be desired."""
    if len(walled_outline(tiling, conditioning)) > most_corners(len(conditioning.types)):
        yield Discomfort(None, "outline", "has a ragged outline")


def opening_discomforts(
    tiling: Tiling, conditioning: Conditioning, doors: np.ndarray, glazed: set[int]
) -> Iterator[Discomfort]:
    """What the doors, and the set of rooms that have a window, leave to be desired."""
    indoors = set(conditioning.indoors())
    for room in wanting_daylight(conditioning):
        lit = room in glazed or not indoors.issuperset(conditioning.neighbours(room))  # a balcony's door is glazed
        if not lit and _faces_daylight(tiling, conditioning, room):
            yield Discomfort(room, "dark", "has no space for a window")
    for link, door in zip(conditioning.links, doors, strict=True):
        if has_slanted_room(tiling, link) and blocked_floor(tiling, link, door) > PINCHED:
            yield Discomfort(link.a, "shape", "has a door in a sharp corner")
    for room, entrances in garages(conditioning).items():
        if entrances:
            holds_car = all(takes_car(tiling, room, doors[number]) for number in entrances)
        else:
            holds_car = _sides(tiling.shapes[[room]])[0, 1] >= CAR_LENGTH - TOLERANCE
        if not holds_car:
            yield Discomfort(room, "shape", "cannot take a car")


def _faces_daylight(tiling: Tiling, conditioning: Conditioning, room: int) -> bool:
    return sum(wall.length for wall in daylight_walls(tiling, conditioning, room)) >= MIN_FACADE


def _sides(shapes: np.ndarray) -> np.ndarray:
    """The short and the long side of the tightest rectangle around each shape."""
    boxes = shapely.get_coordinates(shapely.oriented_envelope(shapes)).reshape(-1, 5, 2)
    return np.sort([wall_lengths(box[:4])[:2] for box in boxes], axis=1)


def _poor_sizes(tiling: Tiling, conditioning: Conditioning) -> Iterator[Discomfort]:
    """Sizes that the designer chose are not remarked on."""
    types = conditioning.room_types()
    controls = conditioning.controls
    chosen = controls.areas.keys() | controls.locks.keys()
    areas = shapely.area(tiling.shapes)
    pinched = shapely.is_empty(offset(tiling.shapes, [TOLERANCE - room_type.min_width / 2 for room_type in types]))
    for room, (room_type, (short, long)) in enumerate(zip(types, _sides(tiling.shapes), strict=True)):
        if room in chosen or room in controls.voids:
            continue
        least, most = comfortable_areas(room_type, controls.min_widths.get(room, 0))
        if not least <= areas[room] <= most:
            verdict = "cramped" if areas[room] < least else "very large"
            yield Discomfort(room, "size", f"is {verdict} at {areas[room]:.1f} m²")
        if pinched[room] or long / short > (room_type.max_aspect or inf):
            yield Discomfort(room, "shape", "is too thin")
        elif room_type.base == STAIRS and long < (TURNING_STAIR if short >= TWO_FLIGHTS else STRAIGHT_STAIR):
            yield Discomfort(room, "shape", "is too short for a flight and its landings")
