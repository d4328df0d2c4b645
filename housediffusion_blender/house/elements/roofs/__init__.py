"""What covers a storey: a flat, hipped or gabled roof, or a deck with such a roof where no storey stands on it."""

from collections.abc import Iterator

from ....catalog.settings import FLAT, GABLED, MASSING, SLAB
from ....plan.geometry.loops import Loop, reversed_loops
from ....plan.geometry.offset import offset
from ...geometry.fill import fill
from ...geometry.regions import difference
from ...geometry.shape import Shape
from ...model.storey import Storey
from ...model.walls import line_loop
from ...parts import Parent, Part
from ..element import Element
from .layout import Wing, main_slopes, outer_faces, region_inside, wings_of
from .pitched import add_pitched_roof
from .slopes import FLUSH

_PARAPET = 0.4  # its height
_PARAPET_INSET = 0.01  # from the wall's line to the parapet's inner face
_CLEAR = 0.004  # keeps a soffit out of the plane of the slab beside it


class Roofs(Element):
    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        if storey.facade:
            yield parent.part("roof", self._roof(storey), overhead=True)

    def _roof(self, storey: Storey) -> Shape:
        settings = self.settings
        above = self.house.storeys.get(storey.number + 1)
        walls = outer_faces(storey)
        shape = Shape()
        if settings.look == MASSING:  # elsewhere the ceilings and the walls' tops close it from below
            shape.level(fill(walls), storey.wall_height, "facade", up=False)
        if not above and settings.roof == FLAT:
            _add_flat_roof(shape, storey)
            return shape
        shape.walls(storey.split_at_facade_edges(walls), storey.wall_height, _deck_height(storey), "facade")
        if not above:
            slopes = main_slopes(self.house, storey)
            add_pitched_roof(shape, slopes, _deck_height(storey), settings.roof_pitch, settings.roof == GABLED)
            return shape
        _add_deck(shape, storey, [*walls, *self.house.slab_holes(above)])
        if storey.number >= 0:  # people walk over a basement
            for wing in wings_of(self.house, storey, above):
                self._add_wing_roof(shape, storey, wing)
        return shape

    def _add_wing_roof(self, shape: Shape, storey: Storey, wing: Wing) -> None:
        if wing.slopes:
            add_pitched_roof(
                shape, wing.slopes, _deck_height(storey) + _CLEAR, wing.pitch, self.settings.roof == GABLED
            )
        else:
            _add_lower_parapet(shape, storey, wing.with_gaps)


def _deck_height(storey: Storey) -> float:
    return storey.wall_height + SLAB / 2


def _parapet_inner_faces(storey: Storey) -> list[Loop]:
    loops, _ = offset([line_loop(ring) for ring in storey.facade], _PARAPET_INSET)
    return loops


def _add_deck(shape: Shape, storey: Storey, loops: list[Loop]) -> None:
    faces = fill(loops)
    shape.level(faces, _deck_height(storey), "deck")
    shape.solid(faces, storey.wall_height, _deck_height(storey))


def _add_flat_roof(shape: Shape, storey: Storey) -> None:
    outer, inner = outer_faces(storey), _parapet_inner_faces(storey)
    deck = _deck_height(storey)
    top = deck + _PARAPET
    shape.walls(storey.split_at_facade_edges(outer), storey.wall_height, top, "facade")
    coping = shape.band(inner, outer, top, "slab")
    shape.solid(coping, storey.wall_height, top)
    shape.walls(reversed_loops(inner), deck, top, "facade")
    _add_deck(shape, storey, inner)


def _add_lower_parapet(shape: Shape, storey: Storey, bare: list[Loop]) -> None:
    parapet = difference(bare, region_inside(_parapet_inner_faces(storey)), FLUSH)
    faces = fill(parapet)
    deck = _deck_height(storey)
    shape.walls(reversed_loops(parapet), deck, deck + _PARAPET, "facade")
    shape.level(faces, deck + _PARAPET, "slab")
    shape.solid(faces, deck, deck + _PARAPET)
