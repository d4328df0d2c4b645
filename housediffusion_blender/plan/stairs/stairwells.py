"""Which rooms stairs may join, and the stairwells that they make. These hold for diagrams as for plans."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations

from ...catalog.room_types import STAIRS
from ..model import Kind, Opening, Plan, Room

Ends = tuple[str, str]  # the ids on the two sides of a door


def storey_faults(
    doors: Iterable[tuple[Ends, str]], storeys: Mapping[str, int], bases: Mapping[str, str]
) -> Iterator[tuple[Ends, str]]:
    """The doors, given with their kinds, that cross storeys wrongly, each with a message.

    `storeys` and `bases` give each room's storey and base type by its id. Overlooks are passed over.
    """
    flights: set[tuple[str, int]] = set()  # a room, and whether the flight leaves it up (1) or down (-1)
    for ends, kind in doors:
        if kind == Kind.OVERLOOK:
            continue
        rooms = [end for end in ends if end in storeys]
        climb = storeys[rooms[-1]] - storeys[rooms[0]]
        cause = ""
        if kind != Kind.STAIRS:
            if climb:
                cause = "they are on different storeys. Join two 'stairs' rooms with kind 'stairs'."
        elif abs(climb) != 1 or any(bases[room] != STAIRS for room in rooms):
            cause = (
                "kind 'stairs' joins two 'stairs' rooms on consecutive storeys. Change the rooms, or make it a door."
            )
        elif flights & (own := {(rooms[0], climb), (rooms[1], -climb)}):
            cause = "a stairs room has one flight up and one down. Remove this one."
        else:
            flights |= own
        if cause:
            yield ends, f"Door '{ends[0]}' to '{ends[1]}': {cause}"


def stairwells(stairs: Iterable[Ends], storeys: Mapping[str, int]) -> list[list[str]]:
    """The columns of rooms that stairs without faults join, each from the bottom up."""
    above = {}
    for ends in stairs:
        lower, upper = sorted(ends, key=storeys.__getitem__)
        above[lower] = upper
    columns = [[room] for room in above if room not in above.values()]
    for column in columns:
        while column[-1] in above:
            column.append(above[column[-1]])
    return columns


def is_grand(opening: Opening, rooms: Mapping[str, Room]) -> bool:
    """Whether it opens a stairs room onto a tall room, whose grand staircase that then is."""
    joined = [rooms[side] for side in opening.between if side in rooms]
    joins_them = any(low.type.base == STAIRS and tall.storeys > 1 for low, tall in permutations(joined, 2))
    return opening.kind == Kind.OPEN and joins_them


def chosen_form(plan: Plan, stairwell: list[str]) -> str | None:
    """The form of stair that a room of a stairwell asks for, if one does."""
    return next((room.stair for room in plan.rooms if room.stair and room.id in stairwell), None)


def stairwells_of(plan: Plan) -> list[list[str]]:
    """A plan's stairwells, each as its rooms' ids from the bottom up."""
    return stairwells((door.between for door in plan.doors if door.kind == Kind.STAIRS), plan.storey_numbers())
