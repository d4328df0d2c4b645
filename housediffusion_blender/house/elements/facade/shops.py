"""A shop front: pilasters and panels around its openings, a fascia over them, and an awning over each window."""

from itertools import groupby

from ....catalog.styles import Style
from ....plan.geometry.clearance import free_spans
from ...geometry.elevation import Elevation, mirrored
from ...geometry.shape import Shape
from ...model.storey import Storey
from ..faces import Hole, WallFace, is_shop_front

_PILASTER, _PILASTER_DEPTH = 0.24, 0.1
_WIDEST_PIER = 1.0  # more wall between two openings shows between their pilasters
_FASCIA, _FASCIA_DEPTH = 0.42, 0.125
_AWNING = (0.85, 0.22, 0.1)  # how far it reaches and falls, and its valance
_STRIPE = 0.22


def add_shop_fronts(shape: Shape, face: WallFace, storey: Storey, style: Style) -> None:
    """One for each shop that has openings in a wall."""

    def shop_of(index: int) -> str | None:
        opening = face.holes[index].opening
        return opening.room if is_shop_front(storey, opening, style) else None

    for shop, group in groupby(range(len(face.holes)), shop_of):
        indices = list(group)
        if shop:
            holes = [face.holes[index] for index in indices]
            start = holes[0].start - min(_PILASTER, face.margins(indices[0])[0] - 0.001)
            end = holes[-1].end + min(_PILASTER, face.margins(indices[-1])[1] - 0.001)
            _add_front(face.elevation(shape), holes, start, end, storey.wall_height)


def _add_front(wall: Elevation, holes: list[Hole], start: float, end: float, top: float) -> None:
    head = max(hole.high for hole in holes) + 0.03
    for first, last in free_spans((start, end), [(hole.start - 0.02, hole.end + 0.02) for hole in holes]):
        is_wide = last - first > _WIDEST_PIER
        for left, right in [(first, first + _PILASTER), (last - _PILASTER, last)] if is_wide else [(first, last)]:
            wall.board(left, right, -0.003, head, _PILASTER_DEPTH, "shop_front")
    fascia = min(head + _FASCIA, top - 0.03)
    wall.board(start, end, head, fascia - 0.06, _FASCIA_DEPTH, "shop_front")
    wall.board(start, end, fascia - 0.06, fascia, _FASCIA_DEPTH + 0.07, "shop_front")
    for z in (head + 0.13, fascia - 0.11):
        wall.board(start + 0.15, end - 0.15, z, z + 0.012, _FASCIA_DEPTH + 0.005, "sign", _FASCIA_DEPTH)
    for hole in (hole for hole in holes if hole.is_window):
        wall.board(hole.start - 0.02, hole.end + 0.02, -0.003, hole.low - 0.04, 0.072, "shop_front")
        _add_awning(wall, hole.start, hole.end, head + 0.1)


def _add_awning(wall: Elevation, start: float, end: float, top: float) -> None:
    """In stripes, an odd number of them."""
    reach, fall, valance = _AWNING
    count = 2 * round((end - start) / _STRIPE / 2) + 1
    side = wall.turned(start, to_start=True)
    section = [complex(0.0, top - fall), complex(reach, top - fall - valance), complex(reach, top - fall), top * 1j]
    for number in range(count):
        near, far = (-(end - start) * step / count for step in (number, number + 1))
        side.flanks([*section, section[0]], far, near, "linen" if number % 2 else "awning")
    side.face(section, 0.0, "awning")
    side.moved(start - end).from_behind().face(mirrored(section), 0.0, "awning")
