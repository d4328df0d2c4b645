"""What varies each time a plan is shown: its turn and mirroring, and the controls that are taken from it."""

from dataclasses import replace
from enum import Enum

import numpy as np
import shapely

from housediffusion_blender.catalog.room_types import ROOM_TYPES
from model_server.corpus.examples import Example
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls, Layout, Link, following, signed_area
from model_server.training.surroundings import front_of, party_walls

SYMMETRIES = [
    np.array(axes, np.float32) * [x, y]
    for axes in ([[1, 0], [0, 1]], [[0, 1], [1, 0]])
    for x in (1, -1)
    for y in (1, -1)
]
# The odds of each control.
ALL_AREAS, SOME_AREAS, SKETCH, PINS, LOCKS, WIDTHS, MIN_WIDTHS = 0.17, 0.14, 0.08, 0.06, 0.05, 0.1, 0.08
CORNERS, FRONT, PARTY_WALLS = 0.08, 0.3, 0.45
STRETCHED = 0.6  # the odds that a footprint is not the size that its rooms would choose
ROOMY = 0.25  # and that such a one is larger all round
OVERLOOK = 0.5  # the odds that a tall room is open to a neighbour
STAIRWELL, TALL_ROOM = 0.65, 0.12  # the odds that these are locked within a footprint, as on an upper storey
USUAL_FACTOR = 2.3  # a room that is no hub and is this far from its type's area is always told its own
RETYPED, RETYPED_ROOM = 0.55, 0.85  # the odds for a plan and for each of its types; for each room of such a type
PLAIN_TYPES = ("room", "room", "room", "bathroom", "storage")
RETYPABLE = ("room", "bathroom", "storage", "living_room", "dining_room", "kitchen", "bedroom", "study", "utility")
PATCH_ROOMS, PATCH_FREE = 22, (4, 13)


class OutlineMode(Enum):
    """What the model is given of the outline."""

    RAMBLING = "nothing"
    ENVELOPE = "its number of corners"
    FOOTPRINT = "all of it"
    PATCH = "the envelope, and the rooms around those that it draws again"


def posed(example: Example, mode: OutlineMode, rng: np.random.Generator) -> tuple[Conditioning, Layout]:
    """A plan in a random pose, and a conditioning that it meets."""
    conditioning, layout, outline = example
    symmetry = SYMMETRIES[rng.integers(len(SYMMETRIES))]
    if mode is OutlineMode.FOOTPRINT and rng.random() < STRETCHED:
        symmetry = symmetry * rng.uniform(0.88, 1.14, 2) * (rng.uniform(1, 1.15) if rng.random() < ROOMY else 1)
    envelope = (outline if layout.envelope is None else layout.envelope) @ symmetry
    layout = Layout([loop @ symmetry for loop in layout.rooms], layout.doors @ symmetry, envelope)
    locked: list[int] = []
    if mode is OutlineMode.PATCH:
        conditioning, layout, locked = _patch(conditioning, layout, rng)
    elif mode is OutlineMode.FOOTPRINT and rng.random() < TALL_ROOM:
        locked = [int(np.argmax([abs(signed_area(loop)) * rng.uniform(0.3, 1) for loop in layout.rooms]))]
        conditioning, layout = _as_void(locked[0], conditioning, layout, rng)
    controls = _controls(conditioning, layout, rng)
    if rng.random() < FRONT:
        controls.front, controls.front_doors = front_of(conditioning, layout, rng)
    if mode is OutlineMode.ENVELOPE:
        controls.envelope_corners = len(envelope)
    elif mode is OutlineMode.FOOTPRINT:
        controls.footprint = outline @ symmetry
        if rng.random() < PARTY_WALLS:
            controls.party_walls = party_walls(conditioning, layout, controls.footprint, rng)
        if rng.random() < STAIRWELL:
            locked += [room for room, name in enumerate(conditioning.types) if name == "stairs"]
    elif mode is OutlineMode.PATCH:
        controls.envelope = envelope
    controls.locks |= {room: layout.rooms[room] for room in locked}
    return replace(conditioning, types=_retyped(conditioning, controls, rng), controls=controls), layout


def with_bay(example: Example, rng: np.random.Generator) -> Example:
    """The paper's non-Manhattan plans: two more corners, pushed out from an outer wall that has no door."""
    conditioning, layout, outline = example
    facade = shapely.LinearRing(outline).buffer(1e-3)
    doors = shapely.multipoints(layout.doors.mean(1))
    walls = [
        (room, corner, start, end)
        for room, loop in enumerate(layout.rooms)
        for corner, (start, end) in enumerate(zip(loop, following(loop), strict=True))
        if (wall := shapely.LineString([start, end])).length > 2
        if facade.covers(wall) and not wall.dwithin(doors, 1e-3)
    ]
    if not walls:
        return example
    room, corner, start, end = walls[rng.integers(len(walls))]
    along = end - start
    outward = np.array([along[1], -along[0]])
    points = start + rng.uniform([0.15, 0.6], [0.4, 0.85])[:, None] * along + rng.uniform(0.1, 0.25) * outward
    rooms = [*layout.rooms]
    rooms[room] = np.insert(rooms[room], corner + 1, points, 0)
    return Example(conditioning, Layout(rooms, layout.doors), outline)


def _patch(
    conditioning: Conditioning, layout: Layout, rng: np.random.Generator
) -> tuple[Conditioning, Layout, list[int]]:
    """The rooms around one, the doors among them, and which of them are locked."""
    low, high = (np.array([bound(loop, 0) for loop in layout.rooms]) for bound in (np.min, np.max))
    centres = (low + high) / 2
    spot = centres[rng.integers(len(centres))]
    distance = np.hypot(*(np.clip(spot, low, high) - spot).T) + 0.3 * np.hypot(*(centres - spot).T)
    nearest = np.argsort(distance).tolist()
    free = set(nearest[: rng.integers(*PATCH_FREE)])
    seen = set(nearest[:PATCH_ROOMS])
    number = {room: own for own, room in enumerate(sorted(seen))} | {OUTSIDE: OUTSIDE}
    doors = [index for index, (a, b, _) in enumerate(conditioning.links) if a in number and b in number]
    links = [Link(number[a], number[b], kind) for a, b, kind in map(conditioning.links.__getitem__, doors)]
    # A room is drawn again only if the model sees all that it opens into.
    free -= {end for link in conditioning.links for end in link[:2] if not (link.a in number and link.b in number)}
    part = Conditioning([conditioning.types[room] for room in sorted(seen)], links)
    drawn = Layout([layout.rooms[room] for room in sorted(seen)], layout.doors[doors], layout.envelope)
    return part, drawn, [number[room] for room in sorted(seen - free)]


def _retyped(conditioning: Conditioning, controls: Controls, rng: np.random.Generator) -> list[str]:
    """Designers give any type any size, so a room whose area is told may take a type that asks nothing of it."""
    types = list(conditioning.types)
    if controls.areas and rng.random() < RETYPED:
        plain = {name: PLAIN_TYPES[rng.integers(len(PLAIN_TYPES))] for name in RETYPABLE} | {"corridor": "room"}
        changed = {name for name in plain if rng.random() < RETYPED}
        for room in controls.areas:
            if types[room] in changed and rng.random() < RETYPED_ROOM:
                types[room] = plain[types[room]]
    return types


def _as_void(
    room: int, conditioning: Conditioning, layout: Layout, rng: np.random.Generator
) -> tuple[Conditioning, Layout]:
    """The upper part of a tall room has overlooks in the place of doors, or no opening at all."""
    doors = conditioning.door_counts()
    kept, links = [], []
    for number, link in enumerate(conditioning.links):
        other = link.b if link.a == room else link.a
        if room not in link.ends:
            links.append(link)
        elif other != OUTSIDE and (doors[other] == 1 or rng.random() < OVERLOOK):
            links.append(link._replace(kind="open"))
        else:
            continue
        kept.append(number)
    if not links:
        return conditioning, layout
    return replace(conditioning, links=links), replace(layout, doors=layout.doors[kept])


def _controls(conditioning: Conditioning, layout: Layout, rng: np.random.Generator) -> Controls:
    rooms, controls = layout.rooms, Controls()

    def some(odds: float, count: int, most: float) -> list[int]:
        if rng.random() >= odds:
            return []
        return np.flatnonzero(rng.random(count) < rng.uniform(0.1, most)).tolist()

    areas = [abs(signed_area(loop)) for loop in rooms]
    unusual = _unusual_sizes(conditioning, areas)
    # Whoever sets one room's area is likely to set them all.
    everything = rng.random() < (3.5 * ALL_AREAS if unusual else ALL_AREAS)
    sized = range(len(rooms)) if everything else [*unusual, *some(SOME_AREAS, len(rooms), 0.9)]
    controls.areas = {room: areas[room] for room in sized}
    controls.locks = {room: rooms[room] for room in some(LOCKS, len(rooms), 0.9)}
    controls.pins = {room: _inner_point(rooms[room], rng) for room in some(PINS, len(rooms), 0.6)}
    for room in some(MIN_WIDTHS, len(rooms), 0.5):
        controls.min_widths[room] = _least_width(rooms[room]) * rng.uniform(0.75, 1)
    for door in some(WIDTHS, len(layout.doors), 0.6):
        controls.widths[door] = float(np.linalg.norm(layout.doors[door, 1] - layout.doors[door, 0]))
    controls.corners = {room: len(rooms[room]) for room in some(CORNERS, len(rooms), 1.0)}
    controls.corners |= {
        room: 4 for room, name in enumerate(conditioning.types) if name == "stairs" and len(rooms[room]) == 4
    }
    if rng.random() < SKETCH:
        # A sketch is loose, and at its own scale unless pins or locks tie it to the plan.
        centres = np.array([loop.mean(0) for loop in rooms]) + rng.normal(0, rng.uniform(0.2, 0.9), (len(rooms), 2))
        stretch = 1.0 if controls.pins or controls.locks else rng.uniform(0.85, 1.2)
        controls.sketch = dict(enumerate(centres.mean(0) + (centres - centres.mean(0)) * stretch))
    return controls


def _unusual_sizes(conditioning: Conditioning, areas: list[float]) -> list[int]:
    """The rooms whose size must be asked for, so that a room that is left alone comes out as usual."""
    found = []
    for room, (name, doors) in enumerate(zip(conditioning.types, conditioning.door_counts(), strict=True)):
        kind = ROOM_TYPES[name]
        largest = kind.typical_area * USUAL_FACTOR * max(doors / 3, 1)
        if name == "corridor":
            largest *= 1.5
        if not kind.typical_area / USUAL_FACTOR <= areas[room] <= min(largest, kind.area[1] or largest):
            found.append(room)
    return found


def _least_width(loop: np.ndarray) -> float:
    """The least distance between two walls that face each other across a room."""
    low, high = np.minimum(loop, following(loop)), np.maximum(loop, following(loop))
    walls = following(loop) - loop
    facing = (walls @ walls.T < 0)[..., None]
    shared = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)  # negative across the gap
    gaps = -shared[facing & (shared[..., ::-1] > 0) & (shared < 0)]
    return float(gaps.min()) if len(gaps) else float(np.ptp(loop, axis=0).min())


def _inner_point(loop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    shape = shapely.Polygon(loop)
    while True:
        point = rng.uniform(loop.min(0), loop.max(0))
        if shapely.contains_xy(shape, *point):
            return point
