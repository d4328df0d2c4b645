"""Places that only the model is told of: front doors on the front, stairwells apart, and landings by their stairs."""

from math import sqrt
from typing import Any

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.comfort import paired_stairwells
from model_server.floorplan.facades import facing, open_walls
from model_server.floorplan.geometry import TOLERANCE, left_of, length, walls_of
from model_server.floorplan.layout import OUTSIDE, Conditioning
from model_server.pipeline.storey_areas import CORRIDOR
from model_server.repair.ranking import Candidate

Pins = dict[int, np.ndarray]

STEP_IN = 0.6  # metres from a door to a point of the room beyond it
FROM_CORNERS = 1.0  # metres; the least from a front door's pin to the ends of its wall
LONG_ASPECT, ROUND_ASPECT = 2.0, 0.8  # of a storey with a stairwell at each end, and of one that can be walked round
STAIRS_APART = 0.38  # of its length, from its middle to each


def front_pins(conditioning: Conditioning, outline: np.ndarray | None, rng: np.random.Generator) -> Pins:
    """Each room with a front door, on a stretch of the front of its own."""
    controls = conditioning.controls
    rooms = list(dict.fromkeys(conditioning.links[number].a for number in sorted(controls.front_doors)))
    if controls.front is None or outline is None or not rooms:
        return {}
    if not (walls := facing(open_walls(walls_of(Polygon(outline)), controls), controls.front)):
        return {}
    odds = np.array([wall.length * (wall.outward @ controls.front) ** 4 for wall in walls])
    wall = walls[rng.choice(len(walls), p=odds / odds.sum())]
    margin = min(FROM_CORNERS, wall.length / 2)
    shares = (rng.permutation(len(rooms)) + rng.uniform(size=len(rooms))) / len(rooms)
    points = wall.at(*(margin + shares * (wall.length - 2 * margin))) - STEP_IN * wall.outward
    return dict(zip(rooms, points, strict=True))


def stairwell_pins(conditioning: Conditioning, outline: np.ndarray | None, area: float) -> Pins:
    """Stairwells that serve the same rooms, spread over the storey's length."""
    controls = conditioning.controls
    rooms = next(iter(paired_stairwells(conditioning)), [])
    if not rooms or (outline is None and controls.placed):
        return {}
    has_loop = sum(link.b != OUTSIDE for link in conditioning.links) >= len(conditioning.types)
    middle, span = np.zeros(2), np.array([sqrt((ROUND_ASPECT if has_loop else LONG_ASPECT) * area), 0])
    if outline is not None:
        size = np.ptp(outline, axis=0)
        middle, span = outline.min(0) + size / 2, np.where(np.arange(2) == size.argmax(), size, 0)
    points = middle + np.outer(np.linspace(-STAIRS_APART, STAIRS_APART, len(rooms)), span)
    inside = [outline is None or shapely.contains_xy(Polygon(outline), *point) for point in points]
    return {room: point for room, point, fits in zip(rooms, points, inside, strict=True) if fits}


def landing_spots(storey: Candidate, stairs: int) -> list[np.ndarray]:
    """Where the room that a stair leads to might lie: over the one that it is entered from, or round a corner."""
    links = storey.conditioning.ways_out(stairs)
    if not links:
        return []
    door = storey.doors[links[0]]
    side = -1 if storey.conditioning.links[links[0]].a == stairs else 1  # a link's first room is on its left
    over = door.mean(0) + STEP_IN * side * left_of(door[1] - door[0]) / length(door[1] - door[0])
    walls = walls_of(storey.tiling.shapes[stairs])
    ends = [point + STEP_IN * wall.outward for wall in walls for point in wall.at(STEP_IN, wall.length - STEP_IN)]
    return [over, *sorted(ends, key=lambda point: length(point - over))]


def corridors_above(
    conditioning: Conditioning, below: Candidate, twins: dict[int, int], free: Any
) -> dict[int, np.ndarray]:
    """Each corridor that stairs lead to, as the one that they are entered from. `twins` names those stairs there."""
    loops: dict[int, np.ndarray] = {}
    for stairs, twin in twins.items():
        upper, lower = _corridor_at(conditioning, stairs), _corridor_at(below.conditioning, twin)
        if upper is None or lower is None or upper in conditioning.controls.locks:
            continue
        is_taken = any(loop is below.tiling.loops[lower] for loop in loops.values())
        if not is_taken and below.tiling.shapes[lower].difference(free).area < TOLERANCE:
            loops[upper] = below.tiling.loops[lower]
    return loops


def _corridor_at(conditioning: Conditioning, stairs: int) -> int | None:
    return next((room for room in conditioning.neighbours(stairs) if conditioning.types[room] == CORRIDOR), None)


def landing_pins(conditioning: Conditioning, spots: dict[int, list[np.ndarray]], free: Any) -> Pins:
    """The busiest room beyond each stairwell, on the first of its spots that lies on free floor."""
    doors = conditioning.door_counts()
    pins = {}
    for stairs, own in spots.items():
        halls = [room for room in conditioning.neighbours(stairs) if room not in conditioning.controls.locks]
        spot = next((spot for spot in own if shapely.contains_xy(free, *spot)), None)
        if halls and spot is not None:
            pins[max(halls, key=doors.__getitem__)] = spot
    return pins
