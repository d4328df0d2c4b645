"""The last check on a plan, made on the very numbers that are written."""

from ..catalog.settings import Settings
from .access import cut_off_message, inner_side, listed, unreachable
from .errors import HouseError
from .model import Plan
from .reading import Json, read_plan
from .stairs.forms import FORMS
from .stairs.outside import outside_stairs, without_a_stair
from .stairs.rule import least_stair_in
from .stairs.stairwells import chosen_form, stairwells_of


def check_plan(document: Json) -> Plan:
    """The plan, if every preset makes a house of it in which each room can be reached; else a HouseError."""
    plan = read_plan(document)
    for stairwell in stairwells_of(plan):
        if not least_stair_in(plan, stairwell):
            stair = FORMS.get(chosen_form(plan, stairwell) or "", "stair")
            raise HouseError(
                f"No {stair} fits in {listed(stairwell)}. Enlarge these rooms, or move their doors to one end."
            )
    for door in without_a_stair(plan, outside_stairs(plan, Settings())):
        raise HouseError(f"No outside stair fits at the entrance of '{inner_side(door)}'. Move it to an open wall.")
    if lost := unreachable(plan, plan.doors):
        raise HouseError(cut_off_message(lost))
    return plan
