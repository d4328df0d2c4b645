"""An opening as its joinery needs it, rounded so that like openings share their models."""

import math
from typing import NamedTuple

from ...geometry.elevation import Elevation
from ...geometry.shape import Shape
from ...model.storey import BuiltOpening
from ..faces import Place

_MOST_TRIM = 0.22  # more room than this beside or above an opening makes no difference
_STEP = 0.02


class Side(NamedTuple):
    """One face of the wall around an opening."""

    depth: float  # from the wall's line
    before: float  # the room for trim
    after: float
    above: float


class Size(NamedTuple):
    width: float
    height: float
    near: Side  # in the opening's room
    far: Side

    @classmethod
    def of(cls, opening: BuiltOpening, places: tuple[Place, Place]) -> "Size":
        near, far = (
            Side(round(depth, 4), *map(_trim_room, (*place.margins, place.headroom)))
            for depth, place in zip(opening.depths, places, strict=True)
        )
        return cls(round(opening.width, 3), round(opening.height, 3), near, far)

    @property
    def label(self) -> str:
        """In centimetres, for a model's name."""
        return f"{100 * self.width:.0f}x{100 * self.height:.0f}"

    def elevations(self, shape: Shape) -> tuple[Elevation, Elevation]:
        """The near and the far face, in the opening's frame."""
        return Elevation(shape, 1j * self.near.depth, 1.0), Elevation(shape, -1j * self.far.depth, -1.0)


def _trim_room(length: float) -> float:
    return round(math.floor(min(length, _MOST_TRIM) / _STEP + 1e-6) * _STEP, 2)
