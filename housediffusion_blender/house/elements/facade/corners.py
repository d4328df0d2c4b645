"""The trim of a facade's outer corners, and the piers between its bays."""

from ....plan.geometry.loops import Segment, cross, dot, unit
from ...geometry.elevation import Elevation
from ...geometry.shape import Shape
from ...geometry.sweeps import flat_section, sweep
from ..faces import WallFace

_BLUNTEST = 0.85  # the cosine of the least turn that makes a corner
_CLEAR_OF_OPENINGS = 0.06
_INSET = 0.003
_SHORTEST_LEG = 0.05
_UPRIGHTS = {"boards": (0.12, 0.033, "trim"), "piers": (0.26, 0.075, "dressing")}  # each leg's length, its depth
QUOIN_LEGS = (0.42, 0.24)
_QUOIN_HEIGHT, _QUOIN_DEPTH, _QUOIN_JOINT = 0.35, 0.0265, 0.014
_BAY = 4.0  # from pier to pier
_PIER = 0.24


def add_corners(shape: Shape, ring: list[WallFace], kind: str, low: float, high: float) -> None:
    if kind == "none":
        return
    for before, after in zip(ring, ring[1:] + ring[:1], strict=True):
        arriving, leaving = before.side.direction, after.side.direction
        if cross(arriving, leaving) > 0 or dot(arriving, leaving) > _BLUNTEST:
            continue
        if kind in _UPRIGHTS:
            leg, depth, surface = _UPRIGHTS[kind]
            sweep(shape, _legs(before, after, leg, leg), flat_section(depth, low, high), surface, grained=True)
            continue
        count = 2 * max(round((high - low) / _QUOIN_HEIGHT / 2), 1)
        ways = _legs(before, after, *QUOIN_LEGS), _legs(before, after, *QUOIN_LEGS[::-1])
        for number in range(count):
            bottom, top = (low + (high - low) * step / count for step in (number, number + 1))
            sweep(shape, ways[number % 2], flat_section(_QUOIN_DEPTH, bottom + _QUOIN_JOINT, top), "dressing")


def _legs(before: WallFace, after: WallFace, first: float, second: float) -> list[Segment]:
    """Up to the corner and on from it, no further than the walls are free, nor past their middles."""
    legs = []
    for face, wanted, end in ((before, first, 1), (after, second, 0)):
        corner = face.span[end]
        free = next((span for span in face.free(0.0, 1e3, _CLEAR_OF_OPENINGS) if span[end] == corner), (0.0, 0.0))
        length = min(wanted, free[1] - free[0], (face.span[1] - face.span[0]) / 2 - 0.001)
        if length > _SHORTEST_LEG:
            legs += face.runs([(corner - length, corner) if end else (corner, corner + length)])
    if len(legs) == 1:  # its end is seen, and must not lie in the plane of the next wall's trim
        (start, finish), inset = legs[0], _INSET * unit(legs[0][1] - legs[0][0])
        return [(start + inset, finish - inset)]
    return legs


def add_piers(shape: Shape, face: WallFace, low: float, high: float) -> None:
    """At even intervals along a long wall, where no opening is."""
    start, end = face.span
    bays = round((end - start) / _BAY)
    free = face.free(0.0, high, _CLEAR_OF_OPENINGS + _PIER / 2)
    wall: Elevation = face.elevation(shape)
    for place in (start + (end - start) * number / bays for number in range(1, bays)):
        if any(first < place < last for first, last in free):
            wall.board(place - _PIER / 2, place + _PIER / 2, low, high, _UPRIGHTS["piers"][1], "dressing")
