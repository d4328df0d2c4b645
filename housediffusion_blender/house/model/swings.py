"""Hanging the doors so that each leaf swings into a room, clear of its walls, its stairs and the other leaves."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

from ...plan.geometry.loops import Loop, area, distance, overlap, sides
from ...plan.stairs.forms import Stair
from ..elements.joinery import LINING
from .openings import Opening
from .storey import Storey

_WIDEST_LEAF = 1.15
_SWINGS = (90, 75, 60, 45)  # degrees; less than 90 only where a slanted wall or another leaf is in the way
_ROUNDS = 4


@dataclass(frozen=True)
class Leaf:
    room: str  # that it swings into
    hinge: complex
    shut: complex  # the direction from the hinge along the closed leaf
    turn: int  # 1 where it opens counter-clockwise, else -1
    width: float
    swing: int

    @cached_property
    def sweep(self) -> Loop:
        """A counter-clockwise polygon around what the leaf passes over, a hair clear of its own wall."""
        arc = [cmath.rect(self.width * 1.02, self.turn * math.radians(self.swing) * step / 4) for step in range(5)]
        pivot = self.hinge + self.shut * complex(0.001, 0.001 * self.turn)
        return [pivot, *(pivot + self.shut * point for point in arc[:: self.turn])]


def hang_doors(storey: Storey, doors: list[Opening], stairs: dict[str, Stair]) -> list[list[Leaf]]:
    """The leaves of each door. Doors take turns to pick the first way of hanging that meets the fewest obstacles."""
    hung: list[list[Leaf]] = [[] for _ in doors]
    doors_of = defaultdict(list)
    for number, door in enumerate(doors):
        for room in door.link.between:
            doors_of[room].append(number)

    def obstacles(number: int, leaves: list[Leaf]) -> int:
        room, count = leaves[0].room, 0
        others = [leaf for other in doors_of[room] if other != number for leaf in hung[other] if leaf.room == room]
        for leaf in leaves:
            reach = 1.05 * leaf.width
            near = [other.sweep for other in others if abs(other.hinge - leaf.hinge) < reach + 1.05 * other.width]
            near += [list(side.face) for side in storey.sides_facing(room) if distance(leaf.hinge, *side.face) < reach]
            near += [stretch.base for stretch in stairs[room].stretches] if room in stairs else []
            count += sum(overlap(leaf.sweep, obstacle) for obstacle in near)
        return count

    for _ in range(_ROUNDS):
        settled = True
        for number, door in enumerate(doors):
            clear = next((leaves for leaves in _ways_to_hang(storey, door) if not obstacles(number, leaves)), None)
            settled &= clear is not None
            hung[number] = clear or min(_ways_to_hang(storey, door), key=partial(obstacles, number))
        if settled:
            break
    return hung


def _ways_to_hang(storey: Storey, door: Opening) -> Iterator[list[Leaf]]:
    """Best first: into the more private room, hinged beside the nearer corner. Out into the open air comes last."""
    left, right = door.depths or (0.0, 0.0)
    both = [(door.room, 1, left), (door.beyond, -1, right)]
    indoors = [option for option in both if option[0] in storey.rings]
    indoors.sort(key=lambda way: (storey.rooms[way[0]].type.traffic, area(storey.rooms[way[0]].polygon)))
    width, walls = door.width - 2 * LINING, sides(storey.rooms[door.room].polygon)
    for rooms in (indoors, both[len(indoors) :]):
        for swing, (room, side, depth) in product(_SWINGS, rooms):
            middle = door.centre + 1j * side * depth * door.direction
            jambs = [(middle - end * door.direction * width / 2, end * door.direction, end * side) for end in (1, -1)]
            walls = sides(storey.rooms[room].polygon) if room in storey.rooms else walls
            jambs.sort(
                key=lambda jamb: min(distance(jamb[0] + 1j * jamb[2] * jamb[1] * width, *wall) for wall in walls)
            )
            if width <= _WIDEST_LEAF:
                yield from ([Leaf(room, *jamb, width, swing)] for jamb in jambs)
            yield [Leaf(room, *jamb, width / 2, swing) for jamb in jambs]
