"""Stairs: their steps, their railings and their markers. `model/stairs.py` chooses where they stand."""

import cmath
from collections.abc import Iterator

from ....catalog.settings import FINISHED
from ....plan.model import Kind, Opening, Room
from ....plan.stairs.forms import L_SHAPED, SPIRAL, U_SHAPED, Stair
from ....plan.stairs.stairwells import is_grand
from ...geometry.shape import Shape
from ...markers import door_name, door_properties
from ...model.access import stair_warning
from ...model.storey import Storey
from ...parts import Parent, Part, Properties
from ..element import WALKABLE_LOOKS, Element
from .railings import add_stair_railings, add_well_railing
from .runner import add_runner
from .steps import steps
from .styled import OPEN_KINDS

_MARKED_FORMS = {L_SHAPED: "L", U_SHAPED: "U"}


class Stairs(Element):
    looks = WALKABLE_LOOKS

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        up, down = self.house.stairs_up.get(room.id), self.house.stairs_down.get(room.id)
        if not (up or down):
            return
        ring = self.house.storey_of(room).rings[room.id]
        height, finished = self.settings.storey_height, self.settings.look == FINISHED
        railings = Shape()
        if up:
            yield parent.part("steps", self._steps(room, up), ramp=True)
            add_stair_railings(railings, up, ring, height, self.settings)
        if down:
            add_well_railing(railings, down, ring, self.settings, goes_on=up is not None)
        if railings.sheets:
            yield parent.part("railings", railings, snags=finished)

    def _steps(self, room: Room, stair: Stair) -> Shape:
        height, kind = self.settings.storey_height, self.style.stairs
        shape = steps(stair, height, kind)
        storey = self.house.storey_of(room)
        doors = (opening.planned for opening in storey.openings if room.id in opening.planned.between)
        takes_a_carpet = self.settings.look == FINISHED and kind not in OPEN_KINDS and stair.form != SPIRAL
        if takes_a_carpet and any(is_grand(door, storey.rooms) for door in doors):
            add_runner(shape, stair, height)
        return shape


class StairMarkers(Element):
    looks = WALKABLE_LOOKS
    repeats = False

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        for door in self.house.plan.doors:
            if door.kind == Kind.STAIRS and self.house.plan.bottom_up(door)[0] in storey.rooms:
                yield self._marker(door, storey, parent)

    def _marker(self, door: Opening, storey: Storey, parent: Parent) -> Part:
        """At the middle of the first step, with y pointing up the flight."""
        lower, upper = self.house.plan.bottom_up(door)
        if stair := self.house.stairs_up.get(lower):
            point, turn = stair.foot.end, cmath.phase(stair.foot.direction / 1j)
            form, width = _MARKED_FORMS.get(stair.form, stair.form), round(stair.foot.width, 3)
        else:
            point, turn = self.house.standing_point(storey.rooms[lower]), 0.0
            form, width = "none", 0.0
        own: Properties = {"connections": [lower, upper], "form": form, "width": width}
        properties = door_properties(door) | own | {"height": self.settings.storey_height}
        problem = stair_warning(self.house, door)
        return parent.marker(door_name((lower, upper)), point, turn=turn, properties=properties, problem=problem)
