"""Door frames and their leaves."""

import math
from collections.abc import Iterator
from typing import Any

from ...catalog.settings import FINISHED, PLAIN
from ...plan.model import Kind
from ..geometry.frames import Profile, add_frame
from ..geometry.shape import Shape, rectangle
from ..model.leaves import HANDLE_DEPTH, LINING, RIGHT_ANGLE, Leaf
from ..model.storey import BuiltOpening
from ..parts import Parent, Part, Properties
from .element import Element
from .faces import faces_of, is_for_vehicles, is_shop_front
from .joinery.casings import is_arched
from .joinery.doorways import INDOORS, OUTER, ROLLER, SHOP, doorway_model
from .joinery.leaves import GAP, THICKNESS, UNDERCUT, LeafSize, hinged_leaf, rolling_leaf
from .joinery.sizes import Size

_CASING = 0.045  # how far a frame laps over the wall
_PROUD = 0.018  # and stands out from it
_LEAST_CASING = 0.06  # an open doorway with less wall around it has none
_HANDLE_HEIGHT = 1.0
_HANDLE_THICKNESS = 0.02
_NECK_DEPTH = 0.035
_NECK = (0.08, 0.06)  # from the leaf's free edge to the two ends of its handle's neck
_GRIP = (0.18, 0.055)  # and to those of its grip


class Doors(Element):
    looks = (FINISHED,)

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        is_ours = opening.in_wall and opening.kind not in self.house.from_kit and not opening.planned.secret
        if opening.kind == Kind.WINDOW or not is_ours:
            return
        if self.style.name != PLAIN:
            yield from self._styled(opening, parent)
        elif opening.kind == Kind.DOOR:
            yield parent.part("frame", _frame(opening))
            for leaf in self.house.leaves[opening]:
                yield self._hung(leaf, opening, parent, shape=_leaf(leaf, opening.height))

    def _styled(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        style, storey = self.style, self.house.storeys[parent.storey]
        size = Size.of(opening, faces_of(self.house, storey).places(opening))
        arched = is_arched(self.house, opening)
        for_vehicles = is_for_vehicles(storey, opening, style)
        has_lock = opening.planned.key or opening.planned.one_way
        rolls = for_vehicles and style.garage_doors != "leaves" and not (arched or has_lock)
        kind = INDOORS if opening.beyond in storey.rings else OUTER
        if is_shop_front(storey, opening, style):
            kind = SHOP
        if rolls and style.garage_doors == "roller":
            kind = ROLLER
        has_room = min(*size.near[1:], *size.far[1:]) >= _LEAST_CASING
        if opening.kind == Kind.DOOR or arched or (has_room and style.doors != "flush"):
            yield parent.part("frame", model=doorway_model(style, kind, size, arched))
        if opening.kind != Kind.DOOR:
            return
        if not rolls:
            surface = "garage_door" if for_vehicles else "leaf" if kind == INDOORS else "front_door"
            for leaf in self.house.leaves[opening]:
                numbers = round(leaf.setback, 3), round(leaf.width, 3), size.height, -leaf.turn, size.width * arched
                yield self._hung(leaf, opening, parent, model=hinged_leaf(style.doors, LeafSize(*numbers), surface))
        elif self.settings.leaf_angle <= RIGHT_ANGLE:  # or else it is rolled up out of sight
            model = rolling_leaf(style.garage_doors, size.width - 2 * LINING, size.height - LINING)
            location = 0.0, opening.wall_middle, size.height - LINING
            yield parent.part("leaf", model=model, location=location)

    def _hung(self, leaf: Leaf, door: BuiltOpening, parent: Parent, **mesh: Any) -> Part:
        """A part whose origin is the hinge."""
        axis = (leaf.axis - door.centre) / door.direction  # in the marker's frame
        shuts_along_x = (leaf.shut / door.direction).real > 0
        shut_angle = 0.0 if shuts_along_x else 180.0
        open_by = leaf.turn * min(self.settings.leaf_angle, leaf.swing)
        properties: Properties = {"opens_into": leaf.room, "shut_angle": shut_angle, "swing": leaf.turn * leaf.swing}
        return parent.part(
            "leaf",
            location=(axis.real, axis.imag, 0.0),
            turn=math.radians(shut_angle + open_by),
            properties=properties,
            **mesh,
        )


def _frame(door: BuiltOpening) -> Shape:
    def arch(half_width: float, top: float) -> Profile:
        return [(half_width, 0.0), (half_width, top), (-half_width, top), (-half_width, 0.0)]

    front, back = door.depths[0] + _PROUD, -door.depths[1] - _PROUD
    inner, outer = door.width / 2 - LINING, door.width / 2 + _CASING
    clear, top = door.height - LINING, door.height + _CASING
    shape = Shape()
    add_frame(shape, arch(inner, clear), arch(outer, top), back, front, "trim")
    jambs = [rectangle(complex(side * inner, back), complex(side * outer, front)) for side in (1, -1)]
    shape.solid(jambs, 0.0, clear)
    shape.solid([rectangle(complex(-outer, back), complex(outer, front))], clear, top)
    return shape


def _leaf(leaf: Leaf, height: float) -> Shape:
    """From its hinge along x, with its thickness on the side that it swings away from."""
    start, end = leaf.setback, leaf.setback + leaf.width
    side = -leaf.turn
    back = side * THICKNESS
    top = height - LINING - GAP
    shape = Shape()
    shape.box(rectangle(complex(start + GAP, 0.0), complex(end - GAP, back)), UNDERCUT, top, "leaf")
    for face, outwards in ((0.0, -side), (back, side)):
        neck_end = face + outwards * _NECK_DEPTH
        grip_end = face + outwards * HANDLE_DEPTH
        neck = rectangle(complex(end - _NECK[0], face), complex(end - _NECK[1], neck_end))
        grip = rectangle(complex(end - _GRIP[0], neck_end), complex(end - _GRIP[1], grip_end))
        for base in (neck, grip):
            shape.box(base, _HANDLE_HEIGHT, _HANDLE_HEIGHT + _HANDLE_THICKNESS, "metal")
    return shape
