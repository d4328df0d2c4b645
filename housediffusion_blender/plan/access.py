"""Which rooms a player can walk to."""

from collections import defaultdict
from collections.abc import Iterable

from .model import OUTSIDE, Opening, Plan

_MOST_NAMED = 6


def entrance(plan: Plan) -> Opening | None:
    """The first door to the outside on the storey nearest the ground."""
    storeys = plan.storey_numbers()
    entrances = [door for door in plan.doors if OUTSIDE in door.between]
    heights = [storeys[inner_side(door)] for door in entrances]
    ranked = sorted(zip(entrances, heights, strict=True), key=lambda pair: (abs(pair[1]), pair[1]))
    return ranked[0][0] if ranked else None


def inner_side(door: Opening) -> str:
    """The room of a door to the outside."""
    return next(side for side in door.between if side != OUTSIDE)


def starting_room(plan: Plan) -> str:
    """The room behind the entrance, or else the first one nearest the ground."""
    door = entrance(plan)
    return inner_side(door) if door else min(plan.rooms, key=lambda room: abs(room.storey)).id


def unreachable(plan: Plan, passable: Iterable[Opening]) -> list[str]:
    """The rooms that no way through some of the plan's doors leads to. Only the ground storey's lead outside."""
    storeys = plan.storey_numbers()
    neighbours = defaultdict(list)
    for door in passable:
        if OUTSIDE not in door.between or storeys[inner_side(door)] == 0:
            first, second = door.between
            neighbours[first].append(second)
            neighbours[second].append(first)
    reached, waiting = set(), [starting_room(plan)]
    while waiting:
        room = waiting.pop()
        if room not in reached:
            reached.add(room)
            waiting += neighbours[room]
    return [room.id for room in plan.rooms if room.id not in reached]


def listed(rooms: list[str]) -> str:
    """Rooms for a message: 'a', 'b' and 'c'."""
    names = [f"'{room}'" for room in rooms[:_MOST_NAMED]]
    if len(rooms) > _MOST_NAMED:
        names.append(f"{len(rooms) - _MOST_NAMED} more")
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
