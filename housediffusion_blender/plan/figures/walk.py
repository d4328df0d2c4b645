"""The shortest walk from the entrance to the middle of the room that is farthest on foot.

It goes through the middles of doors and round corners, and through one-way doors only their way. Locks do not stop it.
"""

import heapq
import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, count
from typing import NamedTuple

import numpy as np

from ...catalog.settings import Settings
from ..access import entrance, starting_room
from ..geometry.loops import Loop, area, bounds, contains, corners, cross, distance, midpoint, nearest, sides, unit
from ..geometry.offset import mitre
from ..model import OUTSIDE, Opening, Plan, Room
from .rays import crossings

_TRUE_SIZE = Settings()
_FLIGHT = math.hypot(_TRUE_SIZE.storey_height, _TRUE_SIZE.risers * _TRUE_SIZE.step_run)
_INSIDE = 0.03  # a door's spot lies this far into its room
_ROUND_A_CORNER = 0.2
_TRIES_ACROSS = 9  # spots along each axis, among which an L-shaped room's middle is sought


class Spot(NamedTuple):
    room: str
    storey: int
    point: complex


@dataclass(frozen=True)
class Walk:
    length: float
    spots: list[Spot]  # the last is in the farthest room


def longest_walk(plan: Plan) -> Walk:
    rooms = {room.id: room for room in plan.rooms}
    middles = {room.id: Spot(room.id, room.storey, middle_of(room.polygon)) for room in plan.rooms}

    def spot_at(door: Opening, side: str) -> Spot:
        return _inside(rooms[side], door) if door.segment else middles[side]

    steps: dict[Spot, list[tuple[float, Spot]]] = defaultdict(list)
    spots = {room: [middle] for room, middle in middles.items()}
    for door in plan.doors:
        ends = [spot_at(door, side) for side in door.between if side != OUTSIDE]
        for end in ends:
            spots[end.room].append(end)
        if len(ends) == 2:
            length = abs(ends[1].point - ends[0].point) if door.segment else _FLIGHT
            steps[ends[0]].append((length, ends[1]))
            if not door.one_way:
                steps[ends[1]].append((length, ends[0]))
    for room in plan.rooms:
        for first, second in _in_view(room, spots[room.id]):
            steps[first].append((abs(second.point - first.point), second))
            steps[second].append((abs(second.point - first.point), first))

    front_door, first_room = entrance(plan), starting_room(plan)
    walks = _shortest_walks(spot_at(front_door, first_room) if front_door else middles[first_room], steps)
    reached = (walks[middle] for middle in middles.values() if middle in walks)
    return max(reached, key=lambda walk: walk.length, default=Walk(0.0, []))


def middle_of(polygon: Loop) -> complex:
    """Its centroid, or for a room that bends round that, the spot with the most space about it."""
    walls = sides(polygon)
    centroid = sum(cross(start, end) * (start + end) for start, end in walls) / (6 * area(polygon))

    def space(point: complex) -> float:
        return min(distance(point, *wall) for wall in walls) if contains(walls, point) else 0.0

    if space(centroid) > _ROUND_A_CORNER:
        return centroid
    low, high = bounds(polygon)
    shares = (np.arange(_TRIES_ACROSS) + 0.5) / _TRIES_ACROSS
    tries = [low + complex(x * (high - low).real, y * (high - low).imag) for x in shares for y in shares]
    tries += [midpoint(start, end) + 2j * _ROUND_A_CORNER * unit(end - start) for start, end in walls]
    return max(tries, key=space)


def _inside(room: Room, door: Opening) -> Spot:
    start, end = min(sides(room.polygon), key=lambda wall: distance(door.middle, *wall))
    return Spot(room.id, room.storey, nearest(door.middle, start, end) + 1j * _INSIDE * unit(end - start))


def _in_view(room: Room, spots: list[Spot]) -> list[tuple[Spot, Spot]]:
    """The pairs with no wall between them, of these spots and of one at each corner that juts into the room."""
    for before, corner, after in corners(room.polygon):
        if cross(corner - before, after - corner) < 0:
            step = mitre(unit(corner - before), unit(after - corner))
            spots = [*spots, Spot(room.id, room.storey, corner + _ROUND_A_CORNER * step)]
    pairs = list(combinations(spots, 2))
    starts, ends = np.reshape([(first.point, second.point) for first, second in pairs], (-1, 2)).T
    shares = crossings(starts, ends - starts, sides(room.polygon))
    return [pair for pair, is_hidden in zip(pairs, ((shares > 0) & (shares < 1)).any(1), strict=True) if not is_hidden]


def _shortest_walks(start: Spot, steps: dict[Spot, list[tuple[float, Spot]]]) -> dict[Spot, Walk]:
    """Dijkstra's search."""
    walks: dict[Spot, Walk] = {}
    order = count()
    waiting: list[tuple[float, int, Spot, list[Spot]]] = [(0.0, next(order), start, [])]
    while waiting:
        length, _, spot, way = heapq.heappop(waiting)
        if spot not in walks:
            walks[spot] = Walk(length, [*way, spot])
            for step, beyond in steps[spot]:
                heapq.heappush(waiting, (length + step, next(order), beyond, walks[spot].spots))
    return walks
