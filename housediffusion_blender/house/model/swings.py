"""Hanging the doors so that each leaf swings into a room, clear of its walls, its stairs and the other leaves.

Leaves that are to stand wider open than a right angle go on until a wall stops them. They are hung where they then
lie against it, out of everybody's way and out of a navigation mesh's.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

from ...plan.geometry.loops import Loop, Segment, area, crosses, distance, overlap, sides
from ...plan.model import Kind
from ...plan.stairs.forms import Stair
from .storey import BuiltOpening, Storey
from .walls import solid_runs

LINING = 0.012  # how far a door frame narrows its opening on each side
HANDLE_DEPTH = 0.05  # how far a handle stands out from its leaf

_WIDEST_LEAF = 1.15
_RIGHT_ANGLE = 90
_SWINGS = (_RIGHT_ANGLE, 75, 60, 45)  # degrees; less only where a slanted wall or another leaf is in the way
_WIDE_SWINGS = range(_RIGHT_ANGLE + 5, 180, 5)
_AGAINST_A_WALL = 0.2  # from a leaf's free edge
_ROUNDS = 4
_ARC_STEPS = 4
_ARC_MARGIN = 1.02  # times the width: makes up for the chords
_REACH = 1.05  # times the width: nothing farther from the hinge is in a leaf's way
_HAIR = 0.001


@dataclass(frozen=True)
class Leaf:
    room: str  # that it swings into
    hinge: complex
    shut: complex  # the direction from the hinge along the closed leaf
    turn: int  # 1 where it opens counter-clockwise, else -1
    width: float
    swing: int  # how far it can open, in degrees

    def edge_at(self, degrees: float) -> complex:
        """Where its free edge is when it stands so far open."""
        return self.hinge + self.shut * cmath.rect(self.width, self.turn * math.radians(degrees))

    @property
    def pivot(self) -> complex:
        """A hair clear of its own wall."""
        return self.hinge + self.shut * complex(_HAIR, _HAIR * self.turn)

    @cached_property
    def sweep(self) -> Loop:
        """A counter-clockwise polygon around what it passes over, up to a right angle."""
        step = self.turn * math.radians(min(self.swing, _RIGHT_ANGLE)) / _ARC_STEPS
        pivot = self.pivot
        arc = [pivot + self.shut * cmath.rect(self.width * _ARC_MARGIN, step * k) for k in range(_ARC_STEPS + 1)]
        return [pivot, *arc] if self.turn > 0 else [pivot, *reversed(arc)]

    @property
    def wide_open(self) -> Segment:
        """From its hinge to its free edge."""
        return self.pivot, self.edge_at(self.swing)


class _Jamb(NamedTuple):
    hinge: complex
    shut: complex
    turn: int


def hang_doors(storey: Storey, stairs: dict[str, Stair], leaf_angle: float) -> dict[BuiltOpening, list[Leaf]]:
    """The leaves of each door. Doors take turns to pick the first way of hanging that meets the fewest obstacles."""
    hung: dict[BuiltOpening, list[Leaf]] = {}
    doors = [opening for opening in storey.openings if opening.kind == Kind.DOOR and opening.in_wall]
    doors_of = defaultdict(list)
    for door in doors:
        for room in door.planned.between:
            doors_of[room].append(door)
    folds_back = leaf_angle > _RIGHT_ANGLE

    def ways(door: BuiltOpening) -> Iterator[list[Leaf]]:
        for leaves in _ways_to_hang(storey, door):
            yield [_folded_back(leaf, storey) for leaf in leaves] if folds_back else leaves

    def obstacles(door: BuiltOpening, leaves: list[Leaf]) -> int:
        room = leaves[0].room
        others = [leaf for other in doors_of[room] if other is not door for leaf in hung.get(other, [])]
        others = [leaf for leaf in others if leaf.room == room]
        count = sum(_obstacles_to_swinging(leaf, others, storey, stairs.get(room)) for leaf in leaves)
        if folds_back:
            count += sum(_obstacles_to_resting(leaf, others, storey, stairs.get(room)) for leaf in leaves)
        return count

    for _ in range(_ROUNDS):
        all_clear = True
        for door in doors:
            clear = next((leaves for leaves in ways(door) if not obstacles(door, leaves)), None)
            all_clear &= clear is not None
            hung[door] = clear or min(ways(door), key=partial(obstacles, door))
        if all_clear:
            break
    return hung


def _obstacles_to_swinging(leaf: Leaf, others: list[Leaf], storey: Storey, stair: Stair | None) -> int:
    """How many leaves, walls and pieces of a stair lie in a leaf's sweep."""
    reach = _REACH * leaf.width
    near = [other.sweep for other in others if abs(other.hinge - leaf.hinge) < reach + _REACH * other.width]
    near += [list(side.face) for side in storey.sides_facing(leaf.room) if distance(leaf.hinge, *side.face) < reach]
    if stair:
        near += [stretch.base for stretch in stair.stretches]
    return sum(overlap(leaf.sweep, obstacle) for obstacle in near)


def _obstacles_to_resting(leaf: Leaf, others: list[Leaf], storey: Storey, stair: Stair | None) -> int:
    """How many leaves and pieces of a stair a wide open leaf runs into, and one more if no wall lies behind it."""
    hinge, edge = leaf.wide_open
    count = sum(crosses(hinge, edge, *other.wide_open) for other in others)
    if stair:
        count += sum(overlap([hinge, edge], stretch.base) for stretch in (stair.foot, *stair.stretches, stair.head))
    if all(distance(edge, *run) > _AGAINST_A_WALL for run in solid_runs(storey.sides_facing(leaf.room))):
        count += 1
    return count


def _folded_back(leaf: Leaf, storey: Storey) -> Leaf:
    """With its swing widened until its handle would touch a wall."""
    if leaf.swing < _RIGHT_ANGLE:
        return leaf
    faces = [side.face for side in storey.sides_facing(leaf.room)]
    near = [face for face in faces if face[0] != face[1] and distance(leaf.hinge, *face) < leaf.width + HANDLE_DEPTH]
    swing = leaf.swing
    for degrees in _WIDE_SWINGS:
        edge = leaf.edge_at(degrees)
        if any(distance(edge, *face) < HANDLE_DEPTH or crosses(leaf.pivot, edge, *face) for face in near):
            break
        swing = degrees
    return replace(leaf, swing=swing)


def _ways_to_hang(storey: Storey, door: BuiltOpening) -> Iterator[list[Leaf]]:
    """Best first: into the more private room, hinged beside the nearer corner. Out into the open air comes last."""

    def traffic_and_size(room: str) -> tuple[float, float]:
        return storey.rooms[room].type.traffic, area(storey.rooms[room].polygon)

    indoors = sorted((room for room in (door.room, door.beyond) if room in storey.rings), key=traffic_and_size)
    outdoors = [] if door.beyond in storey.rings else [door.beyond]
    width = door.width - 2 * LINING
    for rooms in (indoors, outdoors):
        for swing, room in product(_SWINGS, rooms):
            jambs = _jambs(storey, door, room, width)
            if width <= _WIDEST_LEAF:
                yield from ([Leaf(room, *jamb, width, swing)] for jamb in jambs)
            yield [Leaf(room, *jamb, width / 2, swing) for jamb in jambs]


def _jambs(storey: Storey, door: BuiltOpening, room: str, width: float) -> list[_Jamb]:
    """The two places for a hinge on a room's face of the wall. The one whose open leaf ends nearer a wall is first."""
    side, depth = (1, door.depths[0]) if room == door.room else (-1, door.depths[1])
    along = door.direction
    inwards = 1j * side * along
    middle = door.centre + depth * inwards
    jambs = [_Jamb(middle - way * along * width / 2, way * along, way * side) for way in (1, -1)]
    walls = sides(storey.rooms[room if room in storey.rooms else door.room].polygon)
    return sorted(jambs, key=lambda jamb: min(distance(jamb.hinge + inwards * width, *wall) for wall in walls))
