"""What covers a storey: a flat, hipped or gabled roof, or a deck with such a roof where no storey stands on it."""

from dataclasses import dataclass

from ...catalog.settings import SLAB, Settings
from ...plan.geometry.loops import Loop, Segment, area, reversed_loops, sides
from ...plan.geometry.offset import offset, without_repeats
from ..geometry.fill import fill
from ..geometry.regions import difference
from ..geometry.shape import Shape
from ..model.storey import Storey, face_loop, line_loop
from .slopes import FLUSH, add_pitched_roof, slopes_over

_PARAPET = 0.4
_LEDGE = 0.2  # a strip narrower than this on average needs no roof
_CLEAR = 0.004  # keeps a soffit out of the plane of the slab beside it
_FLASHING = 0.06  # from a lower roof up to a sill
_BESIDE_RAILING = 0.6  # how high a lower roof may stand beside a terrace
_FLATTEST = 7.0  # degrees


@dataclass(frozen=True)
class Above:
    """The storey that stands on a roof."""

    storey: Storey
    wells: list[Loop]
    underground: bool  # whether the roof is a basement's, which people walk over

    def sills(self) -> list[tuple[Segment, float]]:
        """Stretches of its walls' lines, and how high above the deck a roof may reach there."""
        walls = [side for ring in self.storey.facade for side in ring]
        sills = [((cut.start, cut.end), cut.low - _FLASHING) for side in walls for cut in side.cuts]
        sills += [(line, _BESIDE_RAILING) for line in self.storey.railings]
        sills += [((side.start, side.end), self.storey.wall_height / 2) for side in walls]
        return [(line, height + SLAB / 2) for line, height in sills]


def roof(storey: Storey, style: Settings, above: Above | None) -> Shape:
    shape = Shape()
    walls = [face_loop(ring) for ring in storey.facade]
    base, deck = storey.wall_height, storey.wall_height + SLAB / 2
    if style.look == "massing":  # elsewhere the ceilings and the walls' tops close it from below
        shape.level(fill(walls), base, "facade", up=False)
    if not above and style.roof == "flat":
        _add_flat_roof(shape, storey, base, deck)
        return shape
    shape.walls(storey.seamed(walls), base, deck, "facade")
    if above:
        _add_deck(shape, [*walls, *above.wells], base, deck)
        _add_lower_roof(shape, storey, deck, style, above)
    else:
        add_pitched_roof(shape, slopes_over(walls, style.eaves), deck, style.roof_pitch, style.roof == "gabled")
    return shape


def _add_lower_roof(shape: Shape, storey: Storey, deck: float, style: Settings, above: Above) -> None:
    """Over what the storey above leaves open: pitched if that can stay under its windows, else behind a parapet."""
    walls, taken = [face_loop(ring) for ring in storey.facade], _inside(above.storey.rim)
    bare = difference(_inside(walls), taken, FLUSH)
    if above.underground or not any(2 * area(loop) > _LEDGE * sum(abs(b - a) for a, b in sides(loop)) for loop in bare):
        return
    if style.roof != "flat":
        slopes = slopes_over(walls, style.eaves).without(taken)
        pitch = min(style.roof_pitch, slopes.pitch_under(above.sills(), style.outer_depth))
        if pitch >= min(_FLATTEST, style.roof_pitch):
            add_pitched_roof(shape, slopes, deck + _CLEAR, pitch, style.roof == "gabled")
            return
    parapet = difference(bare, _inside(_parapet_face(storey)), FLUSH)
    faces = fill(parapet) if parapet else []
    shape.walls(reversed_loops(parapet), deck, deck + _PARAPET, "facade")
    shape.level(faces, deck + _PARAPET, "slab")
    shape.solid(faces, deck, deck + _PARAPET)


def _inside(clockwise: list[Loop]) -> list[Loop]:
    return reversed_loops([without_repeats(loop) for loop in clockwise])


def _parapet_face(storey: Storey) -> list[Loop]:
    return offset([line_loop(ring) for ring in storey.facade], 0.01)[0]


def _add_deck(shape: Shape, loops: list[Loop], base: float, deck: float) -> None:
    faces = fill(loops)
    shape.level(faces, deck, "deck")
    shape.solid(faces, base, deck)


def _add_flat_roof(shape: Shape, storey: Storey, base: float, deck: float) -> None:
    outer = [face_loop(ring) for ring in storey.facade]
    inner, top = _parapet_face(storey), deck + _PARAPET
    shape.walls(storey.seamed(outer), base, top, "facade")
    shape.solid(shape.band(inner, outer, top, "slab"), base, top)
    shape.walls(reversed_loops(inner), deck, top, "facade")
    _add_deck(shape, inner, base, deck)
