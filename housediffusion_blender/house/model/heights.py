"""How high each room's ceiling is. One that is higher than its storey makes a tall room of it, if nothing is above."""

import math
from dataclasses import dataclass, replace

from ...catalog.settings import SLAB, Settings
from ...plan.geometry.loops import distance, sides
from ...plan.limits import OFF_THE_WALL, STOREYS
from ...plan.model import OUTSIDE, Kind, Opening, Plan, Room
from ...plan.stairs.stairwells import stairwells_of
from ...plan.tall_rooms import room_over

LOWEST_CEILING = 1.6
_ALIKE = 1.0  # a top storey whose raised ceilings differ by less has one roof
_ROUNDING = 1e-3


@dataclass(frozen=True)
class Heights:
    plan: Plan  # in which each room has the `storeys` that its ceiling needs
    ceilings: dict[str, float]  # of each indoor room, above its own floor
    warnings: dict[str, str]  # for the rooms that did not get what they asked for


def settle_heights(plan: Plan, settings: Settings) -> Heights:
    """Gives each room the ceiling that it asks for, or else the nearest that it can have and a warning."""
    climbed_from = {room for stairwell in stairwells_of(plan) for room in stairwell[:-1]}
    lifted = _lifted_storey(plan, settings)
    ceilings: dict[str, float] = {}
    warnings: dict[str, str] = {}
    for room in sorted(plan.rooms, key=lambda room: room.storey):
        if room.open_air:
            continue
        ceiling, cause = _full_height(room, settings), ""
        if room.id in climbed_from:
            cause = "its stair needs the storey's own height"
        elif room.ceiling_height:
            ceiling = max(room.ceiling_height, (room.storeys - 1) * settings.storey_height + LOWEST_CEILING)
            cause = f"each of its storeys needs {LOWEST_CEILING:g} m"
        if ceiling > _full_height(room, settings) + _ROUNDING and room.storey != lifted:
            risen, cause = _risen(plan, room, ceiling, settings)
            ceiling = min(ceiling, _full_height(risen, settings))
            plan, lost_windows = _with_risen(plan, risen)
            warnings |= {name: _lost_window(name, room) for name in lost_windows}
        if room.ceiling_height and abs(ceiling - room.ceiling_height) > _ROUNDING:
            warnings[room.id] = (
                f"The ceiling of '{room.id}' is {ceiling:g} m high, not {room.ceiling_height:g}: {cause}."
            )
        ceilings[room.id] = ceiling
    return Heights(plan, ceilings, warnings)


def _full_height(room: Room, settings: Settings) -> float:
    return room.storeys * settings.storey_height - SLAB


def _lifted_storey(plan: Plan, settings: Settings) -> int | None:
    """The top storey, if all of its rooms ask for about the same high ceiling. Its own walls then grow."""
    top = max(room.top_storey for room in plan.rooms)
    rooms = [room for room in plan.rooms if room.top_storey == top and not room.open_air]
    asked = [room.ceiling_height or 0.0 if room.storey == top else 0.0 for room in rooms]
    is_raised = asked and min(asked) > settings.storey_height - SLAB and max(asked) - min(asked) < _ALIKE
    return top if is_raised else None


def _risen(plan: Plan, room: Room, ceiling: float, settings: Settings) -> tuple[Room, str]:
    """The room through as many storeys as its ceiling needs, or as it can; and what stops it, if anything does."""
    needed = math.ceil((ceiling + SLAB - _ROUNDING) / settings.storey_height)
    cure = "Give it more storeys and generate again, or raise the storeys"
    while room.storeys < needed:
        storey = room.top_storey + 1
        if storey > STOREYS[-1]:
            return room, f"no storey lies above storey {STOREYS[-1]}"
        if other := room_over(plan, room, storey):
            return room, f"'{other.id}' lies above it. {cure}"
        for opening in _facing(plan, room, storey):
            if opening.kind != Kind.WINDOW:
                return room, f"it would close a door on storey {storey}. {cure}"
        room = replace(room, storeys=room.storeys + 1)
    return room, ""


def _with_risen(plan: Plan, risen: Room) -> tuple[Plan, list[str]]:
    """The plan with a room that has grown, and the rooms whose windows it now stands before."""
    closed = [window for void in risen.voids() for window in _facing(plan, risen, void.storey)]
    rooms = [risen if room.id == risen.id else room for room in plan.rooms]
    openings = [opening for opening in plan.openings if opening not in closed]
    return replace(plan, rooms=rooms, openings=openings), [window.between[0] for window in closed]


def _facing(plan: Plan, room: Room, storey: int) -> list[Opening]:
    """The doors and windows of other rooms on a storey that lead outside just over a room's walls."""
    walls = sides(room.polygon)
    on_storey = plan.storeys().get(storey, Plan([], []))
    outer = [one for one in on_storey.openings if OUTSIDE in one.between and room.id not in one.between]
    return [one for one in outer if any(distance(one.middle, *wall) < OFF_THE_WALL for wall in walls)]


def _lost_window(name: str, risen: Room) -> str:
    return f"A window of '{name}' is left out: the high ceiling of '{risen.id}' stands before it."
