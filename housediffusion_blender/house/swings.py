"""Hanging the doors so that each leaf swings into a room, clear of its walls and of the other leaves."""

import cmath
import math
from collections import defaultdict
from dataclasses import dataclass

from .elements.joinery import LINING
from .geometry.loops import Loop, area, distance, overlap, sides
from .openings import Opening
from .storey import Storey, face_loop

_WIDEST_LEAF = 1.15
_THOROUGHFARES = {"corridor": 3, "stairs": 3, "entrance": 2, "living_room": 1, "dining_room": 1}
_ROUNDS = 4


@dataclass(frozen=True)
class Leaf:
    room: str  # that it swings into
    hinge: complex
    shut: complex  # the direction from the hinge along the closed leaf
    turn: int  # 1 where it opens counter-clockwise, else -1
    width: float

    def sweep(self) -> Loop:
        """A counter-clockwise polygon around what the leaf passes over in a quarter turn."""
        arc = [self.shut * cmath.rect(self.width * 1.02, self.turn * math.pi * step / 8) for step in range(5)]
        return [self.hinge, *(self.hinge + point for point in arc[:: self.turn])]


def hang_doors(storey: Storey, doors: list[Opening]) -> list[list[Leaf]]:
    """The leaves of each door. Doors take turns to pick the first way of hanging that meets the fewest obstacles."""
    options = [_ways_to_hang(storey, door) for door in doors]
    hung: list[list[Leaf]] = [[] for _ in doors]
    doors_of = defaultdict(list)
    for number, door in enumerate(doors):
        for room in door.link.between:
            doors_of[room].append(number)

    def obstacles(number: int, leaves: list[Leaf]) -> int:
        room, sweeps = leaves[0].room, [leaf.sweep() for leaf in leaves]
        near = [
            leaf.sweep()
            for other in doors_of[room]
            if other != number
            for leaf in hung[other]
            if leaf.room == room
            and abs(leaf.hinge - doors[number].centre) < 1.1 * leaf.width + 1.2 * doors[number].width
        ]
        walls = sides(face_loop(storey.rings[room]))
        inside = [[sum(sweep) / len(sweep) * 0.02 + point * 0.98 for point in sweep] for sweep in sweeps]
        return sum(overlap(sweep, other) for sweep in sweeps for other in near) * 2 + any(
            overlap(sweep, list(wall)) for sweep in inside for wall in walls
        )

    for _ in range(_ROUNDS):
        settled = True
        for number, ways in enumerate(options):
            clear = next((leaves for leaves in ways if not obstacles(number, leaves)), None)
            settled &= clear is not None
            hung[number] = clear or min(reversed(ways), key=lambda leaves: obstacles(number, leaves))
        if settled:
            break
    return hung


def _ways_to_hang(storey: Storey, door: Opening) -> list[list[Leaf]]:
    """Best first: into the more private room, hinged beside the nearer corner."""
    left, right = door.depths or (0.0, 0.0)
    width, ways = door.width - 2 * LINING, []
    rooms = [(room, side, depth) for room, side, depth in ((door.room, 1, left), (door.beyond, -1, right))]
    rooms = [option for option in rooms if option[0] in storey.rings]
    rooms.sort(key=lambda option: (_THOROUGHFARES.get(storey.rooms[option[0]].type, 0), area(storey.floors[option[0]])))
    for room, side, depth in rooms:
        middle = door.centre + 1j * side * depth * door.direction
        jambs = [(middle - end * door.direction * width / 2, end * door.direction, end * side) for end in (1, -1)]
        walls = sides(storey.floors[room])
        jambs.sort(key=lambda jamb: min(distance(jamb[0] + 1j * jamb[2] * jamb[1] * width, *wall) for wall in walls))
        if width <= _WIDEST_LEAF:
            ways += [[Leaf(room, *jamb, width)] for jamb in jambs]
        ways.append([Leaf(room, *jamb, width / 2) for jamb in jambs])
    return ways
