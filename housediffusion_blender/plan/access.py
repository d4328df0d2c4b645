"""Which rooms a player can walk to."""

from collections import defaultdict
from collections.abc import Iterable

from .model import OUTSIDE, Opening, Plan

_MOST_NAMED = 6


def entrance(plan: Plan) -> Opening | None:
    """The first door to the outside on the storey nearest the ground."""
    storeys = plan.storey_numbers()
    entrances = [door for door in plan.doors if OUTSIDE in door.between]

    def from_the_ground(door: Opening) -> tuple[int, int]:
        storey = storeys[inner_side(door)]
        return abs(storey), storey

    return min(entrances, key=from_the_ground, default=None)


def inner_side(door: Opening) -> str:
    """The room of a door to the outside."""
    return next(side for side in door.between if side != OUTSIDE)


def starting_room(plan: Plan) -> str:
    """The room behind the entrance, or else the first one nearest the ground."""
    door = entrance(plan)
    return inner_side(door) if door else min(plan.rooms, key=lambda room: abs(room.storey)).id


def neighbours(doors: Iterable[Opening]) -> dict[str, list[str]]:
    """For each room, and for the outside, what these doors lead to."""
    found: dict[str, list[str]] = defaultdict(list)
    for door in doors:
        for here, there in (door.between, door.between[::-1]):
            if there not in found[here]:
                found[here].append(there)
    return found


def unreachable(plan: Plan, passable: Iterable[Opening]) -> list[str]:
    """The rooms that no way through some of the plan's doors leads to. A basement's do not lead outside."""
    storeys = plan.storey_numbers()
    next_to = neighbours(door for door in passable if OUTSIDE not in door.between or storeys[inner_side(door)] >= 0)
    reached = set()
    waiting = [starting_room(plan)]
    while waiting:
        room = waiting.pop()
        if room not in reached:
            reached.add(room)
            waiting += next_to[room]
    return [room.id for room in plan.rooms if room.id not in reached]


def has_separate_units(plan: Plan) -> bool:
    """Whether some rooms can be reached only by way of the outside."""
    inner_doors = [door for door in plan.doors if OUTSIDE not in door.between]
    return len(unreachable(plan, inner_doors)) > len(unreachable(plan, plan.doors))


def cut_off_message(rooms: list[str], cause: str = "Add a door.") -> str:
    """Says that rooms cannot be reached."""
    return f"{'Rooms' if len(rooms) > 1 else 'Room'} {listed(rooms)} cannot be reached. {cause}"


def listed(rooms: list[str]) -> str:
    """Rooms for a message: 'a', 'b' and 'c'."""
    names = [f"'{room}'" for room in rooms[:_MOST_NAMED]]
    if len(rooms) > _MOST_NAMED:
        names.append(f"{len(rooms) - _MOST_NAMED} more")
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
