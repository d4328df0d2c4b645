"""Whether a player can walk to every room of a house as it is built, and if not, why."""

from ...catalog.settings import MASSING
from ...plan.access import cut_off_message, inner_side, unreachable
from ...plan.model import Kind, Opening
from ...plan.stairs.outside import without_a_stair
from .house import House
from .stairs import is_ladder, is_narrow

_STAIRS_CURE = "Enlarge these rooms, raise the scale, lower the storeys, or move their doors to one end."
_DOOR_CURE = "Move it to a longer wall, raise the scale, or make the walls thinner."


def access_fault(house: House) -> str:
    """Names the rooms that cannot be reached and what shuts them off. Empty if there are none."""
    barriers = _barriers(house)
    lost = _lost_rooms(house, barriers)
    if not lost:
        return ""
    causes = [cause for door, cause in barriers.items() if _leads_to(door, lost)]
    return cut_off_message(lost, causes[0]) if causes else cut_off_message(lost)


def stair_warning(house: House, stairs: Opening) -> str:
    """What is wrong with stairs, unless it shuts rooms off, which `access_fault` reports. Empty for proper ones."""
    fault = _stair_fault(house, stairs, house.settings.door_width, "are narrower than a door")
    if fault and not set(stairs.between).isdisjoint(_lost_rooms(house, _barriers(house))):
        return ""
    return fault


def no_outside_stair(door: Opening) -> str:
    """Says that an upper entrance opens onto the air."""
    return (
        f"No outside stair fits at the entrance of '{inner_side(door)}'. Move it to an open wall, or raise the scale."
    )


def _lost_rooms(house: House, barriers: dict[Opening, str]) -> list[str]:
    return unreachable(house.plan, [door for door in house.plan.doors if door not in barriers])


def _leads_to(door: Opening, lost: list[str]) -> bool:
    """Whether a door stands between what can be reached and what cannot."""
    first, second = door.between
    return (first in lost) != (second in lost)


def _barriers(house: House) -> dict[Opening, str]:
    """The doors and stairs that a player cannot pass, each with its cause and cure."""
    if house.settings.look == MASSING:  # which has neither walls nor stairs
        return {}
    player = house.settings.player_width
    widths = {opening.planned: opening.width for storey in house.storeys.values() for opening in storey.openings}
    barriers = {}
    for door in house.plan.doors:
        if door.kind == Kind.STAIRS:
            if fault := _stair_fault(house, door, player, "are too narrow for the player"):
                barriers[door] = fault
        elif widths.get(door, 0.0) < player:
            first, second = door.between
            barriers[door] = f"The door between '{first}' and '{second}' is too narrow for the player. {_DOOR_CURE}"
    for door in without_a_stair(house.plan, house.outside_stairs):
        barriers[door] = no_outside_stair(door)
    return barriers


def _stair_fault(house: House, stairs: Opening, width: float, if_narrower: str) -> str:
    lower, upper = house.plan.bottom_up(stairs)
    stair = house.stairs_up.get(lower)
    if not stair:
        fault = "do not fit"
    elif is_ladder(stair, house.settings):
        fault = "are as steep as a ladder"
    elif is_narrow(stair, width):
        fault = if_narrower
    else:
        return ""
    return f"The stairs from '{lower}' to '{upper}' {fault}. {_STAIRS_CURE}"
