"""Columns under overhangs. They belong to the storey that they carry; `model/columns.py` places them."""

from collections.abc import Iterator

from ...catalog.settings import FINISHED, SLAB
from ...catalog.styles import ground_level
from ...plan.geometry.loops import all_sides, contains
from ..geometry.shape import Shape
from ..model.columns import Column, columns_under
from ..model.storey import Storey
from ..parts import Parent, Part
from .element import Element

_SHAFT = 0.8  # of the width of its base and capital
_BLOCK = 0.6  # their height, likewise


class Columns(Element):
    repeats = False  # they go down as far as they must

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        shape = Shape()
        for column in columns_under(self.house, storey):
            self._add_column(shape, column, self._foot(storey, column), -SLAB / 2)
        if shape.sheets:
            yield parent.part("columns", shape)

    def _foot(self, storey: Storey, column: Column) -> float:
        """Its height, from the floor that it carries."""
        level = -column.storeys * self.settings.storey_height
        if column.on_roof:
            return level - SLAB / 2
        if contains(all_sides(self.house.storeys[storey.number - column.storeys].rim), column.centre):
            return level
        return (
            min(ground_level(self.settings), -SLAB)
            - self.settings.foundation
            - storey.number * self.settings.storey_height
        )

    def _add_column(self, shape: Shape, column: Column, low: float, high: float) -> None:
        whole = column.square()
        shape.solid([whole], low, high)
        if self.settings.look != FINISHED:
            shape.box(whole, low, high, "dressing")
            return
        block = _BLOCK * column.width
        base_top = max(low, -column.storeys * self.settings.storey_height) + block
        shape.box(whole, low, base_top, "dressing")
        shape.walls([column.square(_SHAFT)[::-1]], base_top, high - block, "dressing")
        shape.box(whole, high - block, high, "dressing")
