"""Windows: a frame with its mullions and sill, and the glass."""

import math
from collections.abc import Iterator

from ...catalog.settings import FINISHED, PLAIN
from ...plan.model import Kind
from ..geometry.frames import Profile, add_frame
from ..geometry.shape import Shape, rectangle
from ..model.storey import BuiltOpening
from ..parts import Parent, Part
from .element import Element
from .faces import faces_of, is_shop_front
from .joinery.glazing import SHOP, shutter_width, window_models
from .joinery.sizes import Size

_SASH = 0.05  # the width of a frame's bars
_SASH_DEPTH = 0.07
_SHARE_OF_WALL = 0.8  # the most of a thin wall's thickness that a frame takes
_WIDEST_PANE = 0.9
_GLASS = 0.008  # its thickness
_SILL = 0.03  # its thickness
_SILL_NOSE = 0.04  # how far it stands out from the facade


class Windows(Element):
    looks = (FINISHED,)

    def in_opening(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        if opening.kind != Kind.WINDOW or Kind.WINDOW in self.house.from_kit:
            return
        if self.style.name == PLAIN:
            yield from self._plain(opening, parent)
            return
        storey = self.house.storeys[parent.storey]
        places = faces_of(self.house, storey).places(opening)
        kind = SHOP if is_shop_front(storey, opening, self.style) else self.style.windows
        has_shutters = self.style.shutters and kind not in (SHOP, "slit", "strip")
        shutters = shutter_width(opening.width, min(places[1].margins)) if has_shutters else 0.0
        frame, glass = window_models(self.style, kind, Size.of(opening, places), shutters)
        yield parent.part("frame", model=frame)
        yield parent.part("glass", model=glass)

    def _plain(self, opening: BuiltOpening, parent: Parent) -> Iterator[Part]:
        width, height, middle = opening.width, opening.height, opening.wall_middle
        half_depth = min(_SASH_DEPTH, _SHARE_OF_WALL * sum(opening.depths)) / 2
        back, front = middle - half_depth, middle + half_depth
        sash = min(_SASH, height / 4)
        half_width, low, high = width / 2 - sash, _SILL / 2 + sash, height - sash  # of the glass
        pane = rectangle(complex(-half_width, middle - _GLASS / 2), complex(half_width, middle + _GLASS / 2))

        frame = Shape()
        add_frame(frame, _ring(half_width, low, high), _ring(width / 2, 0.0, height), back, front, "sash", rim=False)
        for x in _mullion_places(half_width):
            mullion = rectangle(complex(x - sash / 2, back), complex(x + sash / 2, front))
            frame.walls([mullion[::-1]], low, high, "sash")
        _add_sill(frame, opening)
        frame.solid([pane], 0.0, height)
        yield parent.part("frame", frame)

        glass = Shape()
        glass.wall(pane[1], pane[0], low, high, "glass")
        glass.wall(pane[3], pane[2], low, high, "glass")
        glass.solid([pane], 0.0, height)
        yield parent.part("glass", glass)


def _ring(half_width: float, low: float, high: float) -> Profile:
    return [(half_width, low), (half_width, high), (-half_width, high), (-half_width, low), (half_width, low)]


def _mullion_places(half_width: float) -> list[float]:
    panes = math.ceil(2 * half_width / _WIDEST_PANE)
    return [half_width * (2 * number / panes - 1) for number in range(1, panes)]


def _add_sill(shape: Shape, window: BuiltOpening) -> None:
    inside, outside = window.depths
    half_length = window.width / 2 + _SILL_NOSE / 2
    base = rectangle(complex(-half_length, -outside - _SILL_NOSE), complex(half_length, inside + _SILL_NOSE / 2))
    shape.box(base, -_SILL / 2, _SILL / 2, "trim")
