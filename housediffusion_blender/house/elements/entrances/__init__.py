"""What stands in front of a door to the outside: its steps, its shelter, its lamp and an inn's sign."""

from collections.abc import Iterator

from ....catalog.settings import PLAIN
from ....catalog.styles.style import INNS
from ....plan.model import OUTSIDE, Kind
from ...geometry.shape import Shape
from ...model.storey import BuiltOpening
from ...parts import Parent, Part
from ..element import WALKABLE_LOOKS, Element
from ..faces import is_for_vehicles, is_one_of, is_shop_front
from .fittings import add_lamp, add_sign
from .forecourt import Forecourt, forecourt_of
from .shelters import SHELTERS
from .steps import add_ramp, add_steps

_LESSER = {"porch": "hood", "portico": "none", "arch": "none"}  # what a back door has instead
_LANDING = 0.75  # its depth
_BESIDE_THE_DOOR = 0.3


class Entrances(Element):
    looks = WALKABLE_LOOKS

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        leads_out = parent.storey == 0 and opening.beyond == OUTSIDE and opening.kind in (Kind.DOOR, Kind.OPEN)
        if not leads_out or opening.planned.secret or (self.style.name == PLAIN and not self.settings.foundation):
            return
        storey = self.house.storeys[0]
        court = forecourt_of(self.house, opening)
        steps, shelter = Shape(), Shape()
        if is_for_vehicles(storey, opening, self.style):
            add_ramp(steps, court)
        else:
            is_bare = not opening.in_wall or is_shop_front(storey, opening, self.style) or self.style.name == PLAIN
            floor = None if is_bare else self._add_shelter(shelter, court, opening)
            add_steps(steps, court, floor or (*court.reach(_BESIDE_THE_DOOR), _LANDING), self.settings)
        if steps.sheets:
            yield parent.part("steps", steps, ramp=True)
        if shelter.sheets:
            yield parent.part("porch", shelter, snags=bool(shelter.hulls))

    def _add_shelter(self, shape: Shape, court: Forecourt, door: BuiltOpening) -> tuple[float, float, float] | None:
        """Returns the start, end and depth of the floor that it needs, if it stands on one."""
        is_main = door is self.house.entrance
        kind = self.style.entrance if is_main else _LESSER.get(self.style.entrance, self.style.entrance)
        floor = SHELTERS[kind](shape, court, self.style, self.settings) if kind in SHELTERS else None
        add_lamp(shape, court, self.style)
        rooms = self.house.storeys[0].rooms
        if is_one_of(rooms[door.room], INNS) or (is_main and any(is_one_of(room, INNS) for room in rooms.values())):
            add_sign(shape, court)
        return floor
