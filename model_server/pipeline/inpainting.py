"""A sample that nearly works goes back to the model, which draws its troubled part again and leaves the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Point, Polygon

from model_server.floorplan.geometry import enclosed, largest_part, offset
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls, Layout, Link
from model_server.floorplan.room_types import ROOM_TYPES
from model_server.floorplan.validity import HALF_PASSAGE

NEAR = 0.3  # metres; repair closes a gap this wide without harm
DOOR_WALL, FACADE = 1.0, 1.5
TROUBLED = 0.15
FREED, CONTEXT = 9, 22  # how many rooms are drawn again, and how many the model sees


def trouble(sample: Layout, conditioning: Conditioning) -> np.ndarray:
    """For each room, about how many things are wrong: overlap, doors with no wall, no open air, a hole beside it."""
    shapes = enclosed(sample.rooms)
    grown, edges, areas = offset(shapes, NEAR), shapely.boundary(shapes), shapely.area(shapes) + 0.1
    a, b = shapely.STRtree(shapes).query(shapes, "intersects")
    twice = np.bincount(
        a[a != b], shapely.area(shapely.intersection(shapes[a[a != b]], shapes[b[a != b]])), len(shapes)
    )
    found = 3 * np.maximum(np.minimum(twice / areas, 1) - 0.1, 0)

    a, b = np.array([link[:2] for link in conditioning.links if link.b != OUTSIDE], int).reshape(-1, 2).T
    lack = np.maximum(1 - (shapely.length(shapely.intersection(edges[a], grown[b])) - 2 * NEAR) / DOOR_WALL, 0)
    found += np.bincount([*a, *b], [*lack, *lack], len(shapes)) / 2

    whole = largest_part(shapely.union_all(offset(shapes, HALF_PASSAGE)))  # repair fills what is narrower
    for hole in map(Polygon, whole.interiors):
        beside = shapely.dwithin(shapes, hole, HALF_PASSAGE + NEAR)
        found += beside * min(hole.area / 6, 1) / max(beside.sum(), 1)
    kinds = [ROOM_TYPES[name] for name in conditioning.types]
    lit = np.array([kind.needs_daylight for kind in kinds])
    grounded = np.array([kind.needs_outside for kind in kinds])
    grounded[[link.a for link in conditioning.links if link.b == OUTSIDE]] = True
    outdoors = offset(whole.exterior, HALF_PASSAGE + NEAR / 2)
    sky = shapely.union_all([outdoors, *grown[[kind.open_air for kind in kinds]]])
    for rooms, air, weight in ((lit, sky, 0.5), (grounded, outdoors, 1.0)):
        found[rooms] += weight * (shapely.length(shapely.intersection(edges[rooms], air)) < FACADE)
    return found + _against_controls(shapes, conditioning.controls)


def _against_controls(shapes: np.ndarray, controls: Controls) -> np.ndarray:
    found, areas = np.zeros(len(shapes)), shapely.area(shapes) + 0.1
    if controls.bounds is not None:
        found += 3 * np.maximum(shapely.area(shapely.difference(shapes, Polygon(controls.bounds))) / areas - 0.1, 0)
    if controls.footprint is not None:
        bare = Polygon(controls.footprint).difference(shapely.union_all(offset(shapes, NEAR)))
        beside = shapely.dwithin(shapes, bare, 2 * NEAR)
        found += beside * bare.area / 4 / max(beside.sum(), 1)
    for room, area in controls.areas.items():
        found[room] += min(max(abs(areas[room] / area - 1) - 0.15, 0) * 2, 1)
    for room, point in controls.pins.items():
        found[room] += np.fmin(shapes[room].distance(Point(point)), 1)
    return found


class Patch(NamedTuple):
    """Some rooms of a sample and the doors among them. Those at its edge are locked."""

    prompt: Conditioning
    start: Layout
    rooms: Sequence[int]
    links: Sequence[int]

    def into(self, sample: Layout, drawn: Layout) -> Layout:
        rooms, doors, locks = list(sample.rooms), sample.doors.copy(), self.prompt.controls.locks
        for own, room in enumerate(self.rooms):
            rooms[room] = rooms[room] if own in locks else drawn.rooms[own]
        for own, (link, (a, b, _)) in enumerate(zip(self.links, self.prompt.links, strict=True)):
            if a not in locks or (b != OUTSIDE and b not in locks):
                doors[link] = drawn.doors[own]
        return Layout(rooms, doors)


def patch_around(sample: Layout, troubles: np.ndarray, prompt: Conditioning, rng: np.random.Generator) -> Patch:
    """Free a troubled room and the rooms nearest to it."""
    controls, shapes = prompt.controls, enclosed(sample.rooms)
    odds = troubles**2 + 1e-4
    worst = rng.choice(len(odds), p=odds / odds.sum())
    spots = shapely.points([loop.mean(0) for loop in sample.rooms])
    distance = np.nan_to_num(shapely.distance(shapes, spots[worst])) + 0.3 * shapely.distance(spots, spots[worst])
    free = {int(room) for room in np.argsort(distance)[: rng.integers(FREED // 2, FREED + 3)]}
    pairs = [(a, b) for link in prompt.links if link.b != OUTSIDE for a, b in (link[:2], link[1::-1])]
    doors = prompt.door_counts()
    free |= {b for a, b in pairs if a in free and (doors[b] == 1 or min(troubles[[a, b]]) > TROUBLED)}
    seen = free | {b for a, b in pairs if a in free}
    around = np.nan_to_num(shapely.distance(shapes, shapely.union_all(shapes[[*free]])))
    seen |= {*np.argsort(around)[: len(shapes) if controls.placed else max(CONTEXT, 2 * len(free))].tolist()}

    rooms = sorted(seen)
    number = {room: own for own, room in enumerate(rooms)} | {OUTSIDE: OUTSIDE}
    links = [index for index, (a, b, _) in enumerate(prompt.links) if a in number and b in number]
    tables: dict[str, Any] = {
        name: {number[room]: value for room, value in getattr(controls, name).items() if room in seen}
        for name in ("areas", "corners", "sketch", "pins", "locks")
    }
    tables["locks"] = {number[room]: sample.rooms[room] for room in seen - free} | tables["locks"]
    widths = {own: controls.widths[link] for own, link in enumerate(links) if link in controls.widths}
    ends = [Link(number[a], number[b], kind) for a, b, kind in map(prompt.links.__getitem__, links)]
    part = Conditioning([prompt.types[room] for room in rooms], ends, replace(controls, **tables, widths=widths))
    return Patch(part, Layout([sample.rooms[room] for room in rooms], sample.doors[links]), rooms, links)
