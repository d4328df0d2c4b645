"""A door's leaf: what it sweeps over, and how it folds back against a wall.

Leaves that are to stand wider open than a right angle go on until a wall stops them. They then take next to no
floor, and so do not cut a navigation mesh.
"""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property

from ...plan.geometry.loops import Loop, Segment, crosses, distance, midpoint, overlap
from ...plan.stairs.forms import Stair, apron
from .storey import BuiltOpening
from .walls import WallSide, solid_runs

LINING = 0.012  # how far a door frame narrows its opening on each side
HANDLE_DEPTH = 0.05  # how far a handle stands out from its leaf
RIGHT_ANGLE = 90

_ARC_STEPS = 4
_ARC_MARGIN = 1.02  # times the width: makes up for the chords
_HAIR = 0.001
_WIDE_SWINGS = range(RIGHT_ANGLE + 5, 180, 5)
_SETBACK = 0.06  # of a hinge behind its jamb, which lets the open leaf clear the doorway
_AGAINST_A_WALL = 0.2  # from a leaf's free edge
_IN_THE_WAY = 10  # a leaf that stands where people walk counts as so many obstacles
_ACROSS_A_WAY = 3  # and so many times that if it stands before another door, or on stairs


@dataclass(frozen=True)
class Leaf:
    room: str  # that it swings into
    hinge: complex  # at the jamb, on the wall's face
    shut: complex  # the direction from the hinge along the closed leaf
    turn: int  # 1 where it opens counter-clockwise, else -1
    width: float
    swing: int  # how far it can open, in degrees
    setback: float = 0.0  # how far behind the jamb its axis lies

    @property
    def axis(self) -> complex:
        """The point that it turns about."""
        return self.hinge - self.setback * self.shut

    def standing_at(self, degrees: float) -> Segment:
        """From its axis, a hair clear of its own wall, to its free edge."""
        start = self.axis + self.shut * complex(_HAIR, _HAIR * self.turn)
        return start, start + self.shut * cmath.rect(self.setback + self.width, self.turn * math.radians(degrees))

    @cached_property
    def wide_open(self) -> Segment:
        """Where it stands at the end of its swing."""
        return self.standing_at(self.swing)

    @cached_property
    def sweep(self) -> Loop:
        """A counter-clockwise polygon around what it passes over, up to a right angle."""
        step = self.turn * math.radians(min(self.swing, RIGHT_ANGLE)) / _ARC_STEPS
        centre = self.hinge + self.shut * complex(_HAIR, _HAIR * self.turn)
        arc = [centre + self.shut * cmath.rect(self.width * _ARC_MARGIN, step * k) for k in range(_ARC_STEPS + 1)]
        return [centre, *arc] if self.turn > 0 else [centre, *reversed(arc)]


def folded_back(leaf: Leaf, walls: list[WallSide]) -> Leaf:
    """With its hinge set back and its swing widened, until its handle would touch one of its room's walls."""
    if leaf.swing < RIGHT_ANGLE:
        return leaf
    reach = leaf.width + 2 * _SETBACK + HANDLE_DEPTH
    faces = [side.face for side in walls if side.face[0] != side.face[1] and distance(leaf.hinge, *side.face) < reach]
    _, edge = leaf.wide_open
    spare = min(distance(edge, *face) for face in faces) - HANDLE_DEPTH
    leaf = replace(leaf, setback=min(max(spare, 0.0), _SETBACK))
    swing = leaf.swing
    for degrees in _WIDE_SWINGS:
        start, edge = leaf.standing_at(degrees)
        if any(distance(edge, *face) < HANDLE_DEPTH or crosses(start, edge, *face) for face in faces):
            break
        swing = degrees
    return replace(leaf, swing=swing)


def obstruction(leaf: Leaf, door: BuiltOpening, others: list[Leaf], walls: list[WallSide], stair: Stair | None) -> int:
    """How much is wrong with where a leaf stands when it is wide open. 0 if it lies on a free stretch of wall."""
    start, edge = leaf.wide_open
    doorways = [doorway for side in walls for doorway in side.doorways()]
    doorways.remove(min(doorways, key=lambda doorway: abs(midpoint(*doorway) - door.centre)))
    ways = [apron(doorway, leaf.width) for doorway in doorways]
    touched = [list(other.wide_open) for other in others]
    if stair:
        ways += [stretch.base for stretch in stair.stretches]
        touched += [stair.foot.base, stair.head.base]
    stands_free = all(distance(edge, *run) > _AGAINST_A_WALL for run in solid_runs(walls))
    ways_crossed = sum(overlap([start, edge], way) for way in ways)
    in_the_way = stands_free + (leaf.swing < RIGHT_ANGLE) + _ACROSS_A_WAY * ways_crossed
    return _IN_THE_WAY * in_the_way + sum(overlap([start, edge], thing) for thing in touched)
