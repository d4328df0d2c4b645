"""Door frames and their leaves."""

import math
from collections.abc import Iterator

from ...catalog.settings import FINISHED
from ...plan.model import Kind
from ..geometry.frames import Profile, add_frame
from ..geometry.shape import Shape, rectangle
from ..model.leaves import HANDLE_DEPTH, LINING, Leaf
from ..model.storey import BuiltOpening
from ..parts import Parent, Part, Properties
from .element import Element

_CASING = 0.045  # how far a frame laps over the wall
_PROUD = 0.018  # and stands out from it
_LEAF_THICKNESS = 0.04
_GAP = 0.003  # between a leaf and its frame
_UNDERCUT = 0.008  # between a leaf and the floor
_HANDLE_HEIGHT = 1.0
_HANDLE_THICKNESS = 0.02
_NECK_DEPTH = 0.035
_NECK = (0.08, 0.06)  # from the leaf's free edge to the two ends of its handle's neck
_GRIP = (0.18, 0.055)  # and to those of its grip


class Doors(Element):
    looks = (FINISHED,)

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        if opening.kind != Kind.DOOR or not opening.in_wall or Kind.DOOR in self.house.from_kit:
            return
        yield parent.part("frame", _frame(opening))
        for leaf in self.house.leaves[opening]:
            yield self._hung(leaf, opening, parent)

    def _hung(self, leaf: Leaf, door: BuiltOpening, parent: Parent) -> Part:
        """A part whose origin is the hinge."""
        axis = (leaf.axis - door.centre) / door.direction  # in the marker's frame
        shuts_along_x = (leaf.shut / door.direction).real > 0
        shut_angle = 0.0 if shuts_along_x else 180.0
        open_by = leaf.turn * min(self.settings.leaf_angle, leaf.swing)
        properties: Properties = {"opens_into": leaf.room, "shut_angle": shut_angle, "swing": leaf.turn * leaf.swing}
        return parent.part(
            "leaf",
            _leaf(leaf, door.height),
            location=(axis.real, axis.imag, 0.0),
            turn=math.radians(shut_angle + open_by),
            properties=properties,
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
    back = side * _LEAF_THICKNESS
    top = height - LINING - _GAP
    shape = Shape()
    shape.box(rectangle(complex(start + _GAP, 0.0), complex(end - _GAP, back)), _UNDERCUT, top, "leaf")
    for face, outwards in ((0.0, -side), (back, side)):
        neck_end = face + outwards * _NECK_DEPTH
        grip_end = face + outwards * HANDLE_DEPTH
        neck = rectangle(complex(end - _NECK[0], face), complex(end - _NECK[1], neck_end))
        grip = rectangle(complex(end - _GRIP[0], neck_end), complex(end - _GRIP[1], grip_end))
        for base in (neck, grip):
            shape.box(base, _HANDLE_HEIGHT, _HANDLE_HEIGHT + _HANDLE_THICKNESS, "metal")
    return shape
