"""Hanging the doors so that each leaf swings into a room, clear of its walls, its stairs and the other leaves."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ...plan.geometry.loops import area, distance, overlap, sides
from ...plan.model import Kind
from ...plan.stairs.forms import Stair
from .leaves import LINING, RIGHT_ANGLE, Leaf, folded_back, obstruction
from .storey import BuiltOpening, Storey
from .walls import WallSide

_WIDEST_LEAF = 1.15
_WIDEST_FOLDED_LEAF = 2.2
_SWINGS = (RIGHT_ANGLE, 75, 60, 45)  # degrees; less only where a slanted wall or another leaf is in the way
_ROUNDS = 4
_REACH = 1.05  # times the width: nothing farther from the hinge is in a leaf's way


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
    folds_back = leaf_angle > RIGHT_ANGLE

    def ways(door: BuiltOpening) -> Iterator[list[Leaf]]:
        for leaves in _ways_to_hang(storey, door, folds_back):
            walls = storey.sides_facing(leaves[0].room)
            yield [folded_back(leaf, walls) for leaf in leaves] if folds_back else leaves

    def obstacles(door: BuiltOpening, leaves: list[Leaf]) -> int:
        room = leaves[0].room
        others = [leaf for other in doors_of[room] if other is not door for leaf in hung.get(other, [])]
        others = [leaf for leaf in others if leaf.room == room]
        walls, stair = storey.sides_facing(room), stairs.get(room)
        count = sum(_obstacles_in_sweep(leaf, others, walls, stair) for leaf in leaves)
        if folds_back:
            count += sum(obstruction(leaf, door, others, walls, stair) for leaf in leaves)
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


def _obstacles_in_sweep(leaf: Leaf, others: list[Leaf], walls: list[WallSide], stair: Stair | None) -> int:
    """How many leaves, walls and pieces of a stair lie in a leaf's sweep."""
    reach = _REACH * leaf.width
    near = [other.sweep for other in others if abs(other.hinge - leaf.hinge) < reach + _REACH * other.width]
    near += [list(side.face) for side in walls if distance(leaf.hinge, *side.face) < reach]
    if stair:
        near += [stretch.base for stretch in stair.stretches]
    return sum(overlap(leaf.sweep, obstacle) for obstacle in near)


def _ways_to_hang(storey: Storey, door: BuiltOpening, folds_back: bool) -> Iterator[list[Leaf]]:
    """Best first: into the more private room, hinged beside the nearer corner. Out into the open air comes last.

    A wide door has two leaves, unless they are to fold back and only one jamb has a wall beside it.
    """

    def traffic_and_size(room: str) -> tuple[float, float]:
        return storey.rooms[room].type.traffic, area(storey.rooms[room].polygon)

    indoors = sorted((room for room in (door.room, door.beyond) if room in storey.rings), key=traffic_and_size)
    outdoors = [] if door.beyond in storey.rings else [door.beyond]
    width = door.width - 2 * LINING
    for rooms in (indoors, outdoors):
        for swing, room in product(_SWINGS, rooms):
            jambs = _jambs(storey, door, room, width)
            singles = [[Leaf(room, *jamb, width, swing)] for jamb in jambs]
            pair = [Leaf(room, *jamb, width / 2, swing) for jamb in jambs]
            if width <= _WIDEST_LEAF:
                yield from (*singles, pair)
            elif folds_back and width <= _WIDEST_FOLDED_LEAF:
                yield from (pair, *singles)
            else:
                yield pair


def _jambs(storey: Storey, door: BuiltOpening, room: str, width: float) -> list[_Jamb]:
    """The two places for a hinge on a room's face of the wall. The one whose open leaf ends nearer a wall is first."""
    side, depth = (1, door.depths[0]) if room == door.room else (-1, door.depths[1])
    along = door.direction
    inwards = 1j * side * along
    middle = door.centre + depth * inwards
    jambs = [_Jamb(middle - way * along * width / 2, way * along, way * side) for way in (1, -1)]
    walls = sides(storey.rooms[room if room in storey.rooms else door.room].polygon)
    return sorted(jambs, key=lambda jamb: min(distance(jamb.hinge + inwards * width, *wall) for wall in walls))
