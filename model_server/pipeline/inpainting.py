"""A sample that nearly works goes back to the model, which draws its troubled part again and leaves the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Point, Polygon

from model_server.floorplan.comfort import wanting_daylight
from model_server.floorplan.envelopes import BALCONY
from model_server.floorplan.geometry import area_within, enclosed, largest_part, offset
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls, Layout, Link, Massing
from model_server.floorplan.misses import is_wide
from model_server.floorplan.validity import HALF_PASSAGE

# What counts as trouble. Each measure gives about one for a room that is plainly wrong.
NEAR = 0.3  # metres; repair closes a gap this wide without harm
DOOR_WALL = 1.0  # metres that two rooms must share for a door
FACADE = 1.5  # metres that a room must have in the open air
LEAST_AREA = 0.1  # square metres, added to each room's so that none is zero
HARMLESS_OVERLAP = 0.1  # the share of a room that may lie under another, or out of bounds
OVERLAP_TROUBLE = 3.0  # for a room that does so wholly
HOLE_AREA = 6.0  # square metres of hole that count as one
BARE_AREA = 4.0  # and of footprint that no room covers
WINGS_TROUBLE = 0.25  # what an envelope that is only wished for counts for, against a footprint
DARK_TROUBLE = 0.5
HARMLESS_AREA_ERROR = 0.15  # as a share of the area that was asked for
WORST_AREA_ERROR = 0.5  # beyond that

# Choosing a patch
TROUBLED = 0.15  # a door between two rooms with more trouble frees both
LEAST_ODDS = 1e-4  # of any room being a patch's centre
CENTRE_PULL = 0.3  # how much the distance between two rooms' middles counts, beside that to their walls
FEWEST_FREED, MOST_FREED = 4, 11  # rooms
RESHAPING_ODDS, MOST_CORNERS = 0.3, 16
CONTEXT = 22  # how many rooms the model sees
BY_ROOM = ("areas", "corners", "sketch", "pins", "locks", "min_widths")  # the controls that the model is told


def trouble(sample: Layout, conditioning: Conditioning) -> np.ndarray:
    """For each room, about how many things are wrong: overlap, doors with no wall, no open air, a hole beside it."""
    shapes = enclosed(sample.rooms)
    grown = offset(shapes, NEAR)
    whole = largest_part(shapely.union_all(offset(shapes, HALF_PASSAGE)))  # repair fills what is narrower
    return (
        _overlaps(shapes)
        + _doors_without_wall(shapes, grown, conditioning)
        + _holes(shapes, whole)
        + _lack_of_air(shapes, grown, whole, conditioning)
        + _against_controls(shapes, grown, conditioning.controls)
        + _against_envelope(shapes, grown, sample.envelope, conditioning)
    )


def _misplaced(shapes: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """The trouble of having so much of each room where it cannot be."""
    shares = np.minimum(areas / (shapely.area(shapes) + LEAST_AREA), 1)
    return OVERLAP_TROUBLE * np.maximum(shares - HARMLESS_OVERLAP, 0)


def _shared_among(rooms: np.ndarray, amount: float) -> np.ndarray:
    return np.where(rooms, amount / max(rooms.sum(), 1), 0)


def _overlaps(shapes: np.ndarray) -> np.ndarray:
    pairs = shapely.STRtree(shapes).query(shapes, "intersects")
    a, b = pairs[:, pairs[0] != pairs[1]]
    return _misplaced(shapes, np.bincount(a, shapely.area(shapely.intersection(shapes[a], shapes[b])), len(shapes)))


def _doors_without_wall(shapes: np.ndarray, grown: np.ndarray, conditioning: Conditioning) -> np.ndarray:
    a, b = np.array([link.ends for link in conditioning.links if link.b != OUTSIDE], int).reshape(-1, 2).T
    shared = shapely.length(shapely.intersection(shapely.boundary(shapes[a]), grown[b])) - 2 * NEAR
    lack = np.maximum(1 - shared / DOOR_WALL, 0)
    return np.bincount([*a, *b], [*lack, *lack], len(shapes)) / 2


def _holes(shapes: np.ndarray, whole: Polygon) -> np.ndarray:
    found = np.zeros(len(shapes))
    for hole in map(Polygon, whole.interiors):
        found += _shared_among(shapely.dwithin(shapes, hole, HALF_PASSAGE + NEAR), min(hole.area / HOLE_AREA, 1))
    return found


def _lack_of_air(shapes: np.ndarray, grown: np.ndarray, whole: Polygon, conditioning: Conditioning) -> np.ndarray:
    grounded = {room for room, room_type in enumerate(conditioning.room_types()) if room_type.needs_outside}
    grounded |= {link.a for link in conditioning.links if link.b == OUTSIDE}
    outdoors = offset(whole.exterior, HALF_PASSAGE + NEAR / 2)
    if (party_walls := conditioning.controls.party_walls) is not None:
        outdoors = outdoors.difference(
            shapely.buffer(shapely.multilinestrings(party_walls), 2 * NEAR, cap_style="flat")
        )
    sky = shapely.union_all([outdoors, *np.delete(grown, conditioning.indoors())])
    found = np.zeros(len(shapes))
    for rooms, air, weight in ((wanting_daylight(conditioning), sky, DARK_TROUBLE), (list(grounded), outdoors, 1.0)):
        facades = shapely.length(shapely.intersection(shapely.boundary(shapes[rooms]), air))
        found[rooms] += np.where(facades < FACADE, weight, 0)
    return found


def _against_controls(shapes: np.ndarray, grown: np.ndarray, controls: Controls) -> np.ndarray:
    found = np.zeros(len(shapes))
    if controls.bounds is not None:
        found += _misplaced(shapes, shapely.area(shapely.difference(shapes, Polygon(controls.bounds))))
    if controls.footprint is not None:
        found += _bare_ground(shapes, grown, Polygon(controls.footprint))
    for room, area in controls.areas.items():
        error = abs((shapes[room].area + LEAST_AREA) / area - 1) - HARMLESS_AREA_ERROR
        found[room] += np.clip(error / WORST_AREA_ERROR, 0, 1)
    for room, width in controls.min_widths.items():
        found[room] += not is_wide(largest_part(grown[room]), width + NEAR)
    for room, point in controls.pins.items():
        found[room] += np.fmin(shapes[room].distance(Point(point)), 1)
    return found


def _bare_ground(shapes: np.ndarray, grown: np.ndarray, outline: Polygon) -> np.ndarray:
    bare = outline.difference(shapely.union_all(grown))
    return _shared_among(shapely.dwithin(shapes, bare, 2 * NEAR), bare.area / BARE_AREA)


def _against_envelope(
    shapes: np.ndarray, grown: np.ndarray, envelope: np.ndarray | None, conditioning: Conditioning
) -> np.ndarray:
    """A notch or a stray room only adds corners, unless the plan has to be a box."""
    if envelope is None:
        return np.zeros(len(shapes))
    outline = area_within(envelope)
    strays = _misplaced(shapes, shapely.area(shapely.difference(shapes, outline)))
    found = _bare_ground(shapes, grown, outline) + np.where(np.array(conditioning.types) == BALCONY, 0, strays)
    return found if conditioning.controls.massing is Massing.BOX else WINGS_TROUBLE * np.minimum(found, 1)


class Patch(NamedTuple):
    """Some rooms of a sample and the doors among them. Those at its edge are locked."""

    prompt: Conditioning
    start: Layout
    rooms: Sequence[int]  # their numbers in the sample
    links: Sequence[int]

    def into(self, sample: Layout, drawn: Layout) -> Layout:
        """The sample, with what the model drew for the free rooms and their doors."""
        locks = self.prompt.controls.locks
        rooms = list(sample.rooms)
        for own, room in enumerate(self.rooms):
            if own not in locks:
                rooms[room] = drawn.rooms[own]
        doors = sample.doors.copy()
        for own, (link, (a, b, _)) in enumerate(zip(self.links, self.prompt.links, strict=True)):
            if a not in locks or (b != OUTSIDE and b not in locks):
                doors[link] = drawn.doors[own]
        return replace(sample, rooms=rooms, doors=doors)


def patch_around(sample: Layout, troubles: np.ndarray, prompt: Conditioning, rng: np.random.Generator) -> Patch:
    """Free a troubled room and the rooms nearest to it."""
    shapes = enclosed(sample.rooms)
    odds = troubles**2 + LEAST_ODDS
    worst = rng.choice(len(odds), p=odds / odds.sum())
    spots = shapely.points([loop.mean(0) for loop in sample.rooms])
    distance = np.nan_to_num(shapely.distance(shapes, spots[worst]))
    distance += CENTRE_PULL * shapely.distance(spots, spots[worst])
    free = set(np.argsort(distance)[: rng.integers(FEWEST_FREED, MOST_FREED + 1)].tolist())

    doors = prompt.door_counts()
    pairs = [(a, b) for a in free for b in prompt.neighbours(a)]
    free |= {b for a, b in pairs if doors[b] == 1 or min(troubles[[a, b]]) > TROUBLED}
    seen = free | {b for a in free for b in prompt.neighbours(a)}
    around = np.nan_to_num(shapely.distance(shapes, shapely.union_all(shapes[[*free]])))
    context = len(shapes) if prompt.controls.placed else max(CONTEXT, 2 * len(free))
    seen |= set(np.argsort(around)[:context].tolist())
    reshaped = [room for room in sorted(free) if troubles[room] > TROUBLED and rng.random() < RESHAPING_ODDS]
    return _patch(_with_more_corners(sample, reshaped, prompt.controls), prompt, sorted(seen), free)


def _with_more_corners(sample: Layout, rooms: list[int], controls: Controls) -> Layout:
    """A room in trouble may have to reach round another, which takes two more corners."""
    loops = list(sample.rooms)
    for room in rooms:
        if room not in controls.corners and room not in controls.locks and len(loops[room]) < MOST_CORNERS:
            loops[room] = np.concatenate([loops[room], loops[room][[-1, -1]]])
    return replace(sample, rooms=loops)


def _patch(sample: Layout, prompt: Conditioning, rooms: list[int], free: set[int]) -> Patch:
    """Some rooms as a storey of their own, numbered anew."""
    controls = prompt.controls
    number = {room: own for own, room in enumerate(rooms)} | {OUTSIDE: OUTSIDE}

    def renumbered(table: dict[int, Any]) -> dict[int, Any]:
        return {number[room]: value for room, value in table.items() if room in number}

    links = [index for index, (a, b, _) in enumerate(prompt.links) if a in number and b in number]
    tables: dict[str, Any] = {name: renumbered(getattr(controls, name)) for name in BY_ROOM}
    tables["locks"] = renumbered({room: sample.rooms[room] for room in rooms if room not in free} | controls.locks)
    tables["widths"] = {own: controls.widths[link] for own, link in enumerate(links) if link in controls.widths}
    tables["front_doors"] = {own for own, link in enumerate(links) if link in controls.front_doors}
    tables["envelope"] = sample.envelope
    part = Conditioning(
        [prompt.types[room] for room in rooms],
        [Link(number[a], number[b], kind) for a, b, kind in (prompt.links[link] for link in links)],
        replace(controls, **tables),
        renumbered(prompt.named_types),
    )
    return Patch(
        part, Layout([sample.rooms[room] for room in rooms], sample.doors[links], sample.envelope), rooms, links
    )
