"""Furniture: each prop is an instance of a model, with a box for its collision."""

import cmath
from collections.abc import Iterator

from ....catalog.settings import BLOCKOUT
from ....plan.model import Room
from ...furnishing import free_point, furniture_of
from ...furnishing.zones import Placed
from ...model.house import House
from ...naming import safe_name
from ...parts import Parent, Part, Properties
from ..element import WALKABLE_LOOKS, Element
from .shapes import BOXES, model_of


class Props(Element):
    looks = WALKABLE_LOOKS
    repeats = False  # each room has its own seed and locks

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        if not (furniture := furniture_of(self.house, room)):
            return
        period = BOXES if self.settings.look == BLOCKOUT else self.style.furniture
        for name, placed in furniture.props.items():
            if placed.prop.decor and period == BOXES:
                continue
            prop, stock = placed.prop, furniture.stock
            ceiling = 0.0 if prop.height else self.house.height_of(room)
            properties: Properties = {"marker": "prop", "type": prop.type, "room": room.id}
            yield parent.instance(
                prop_role(name),
                model_of(prop, period, stock.across, stock.up, ceiling),
                placed.centre,
                placed.lift,
                turn=turn_of(placed),
                properties=properties,
                overhead=prop.type == "ceiling_lamp",
                snags=True,
                asset=prop.asset,
            )


def with_free_floor(marker: Part, house: House, room: Room) -> Part:
    """A room's marker in a furnished house, with the step to free floor that an export moves it by."""
    if furniture_of(house, room):
        point = complex(*marker.location[:2])
        step = free_point(house, room, point) - point
        marker.properties["free_floor"] = [round(step.real, 3), round(step.imag, 3)]
    return marker


def prop_role(name: str) -> str:
    """How the name of a prop's part goes on after its room's."""
    return f"furniture_{safe_name(name)}"


def turn_of(placed: Placed) -> float:
    """The angle that turns a model's front, which looks along -y, the way that a prop faces."""
    return cmath.phase(1j * placed.facing)
