"""Dormers: small gabled windows on a steep roof, over the windows of the storey below where there are any."""

from ....plan.geometry.loops import Segment, all_sides, contains, distance, dot, unit
from ...geometry.elevation import BOTTOM, Elevation
from ...geometry.shape import Shape
from ...geometry.skeleton import SkeletonFace
from ...model.storey import Storey
from .pitched import PitchedRoof
from .verges import add_blind_window

_FLATTEST = 0.55  # the gradient of a roof that has any
_HALF, _WALL, _GABLE = 0.56, 0.98, 0.42  # half its width, and the heights of its wall and its gable
_ABOVE_THE_EAVES = 0.42
_APART = 2.3
_OVERHANG = 0.12
_MARGIN = 0.2
_MOST = 24


def add_dormers(shape: Shape, roof: PitchedRoof, storey: Storey, cheeks: str) -> None:
    profile = roof.profile
    if (profile.steep or profile.gradient) < _FLATTEST:
        return
    rise = _ABOVE_THE_EAVES if profile.knee else _ABOVE_THE_EAVES + profile.height(roof.slopes.overhang)
    front, back = profile.depth(rise), profile.depth(rise + _WALL + _GABLE + 0.1)
    cheek = profile.depth(rise + _WALL + 0.1)
    built: list[complex] = []
    for eave, slope in roof.eaves.items():
        boundary = all_sides(roof.regions[slope])
        for along in _places(eave, slope, storey, roof.slopes.overhang):
            foot = eave[0] + slope.direction * along
            reach = _HALF + _MARGIN
            corners = [complex(side * reach, depth) for side in (1, -1) for depth in (front, cheek)] + [back * 1j]
            fits = all(contains(boundary, foot + slope.direction * corner) for corner in corners)
            if fits and len(built) < _MOST and all(abs(foot - other) > _APART for other in built):
                built.append(foot)
                wall = Elevation(shape, foot + 1j * front * slope.direction, -slope.direction)
                _add_dormer(wall, roof.height(front), back - front, cheeks)


def _places(eave: Segment, slope: SkeletonFace, storey: Storey, overhang: float) -> list[float]:
    """How far along an eave."""
    start, end = eave
    middles = [one.centre for one in storey.openings if one.cut.low]
    reach = overhang + max(side.depth for side in storey.facade_sides) + 0.05
    over_windows = [dot(point - start, slope.direction) for point in middles if distance(point, start, end) < reach]
    count = int(abs(end - start) / (1.6 * _APART))
    evenly = [dot(unit(end - start), slope.direction) * abs(end - start) * (k + 0.5) / count for k in range(count)]
    return sorted(over_windows) or evenly


def _add_dormer(wall: Elevation, low: float, length: float, cheeks: str) -> None:
    top = low + _WALL
    peak = (top + _GABLE) * 1j
    front = [complex(-_HALF, low - 0.05), complex(_HALF, low - 0.05), complex(_HALF, top), peak, complex(-_HALF, top)]
    wall.coursed().slab(front, 0.0, cheeks, -length, hidden=(BOTTOM, 2, 3))
    add_blind_window(wall, -_HALF + 0.19, _HALF - 0.19, low + 0.16, top - 0.08)
    for side in (1, -1):
        start, end = sorted((side * (_HALF - 0.11), side * (_HALF + 0.012)))
        wall.box(start, end, low - 0.06, top, -0.08, 0.03, "trim")
        foot = peak + (complex(side * _HALF, top) - peak) * (1 + _OVERHANG / _HALF)
        first, second = sorted((foot, peak), key=lambda point: point.real)
        wall.block([first - 0.03j, second - 0.03j, second + 0.08j, first + 0.08j], -length, _OVERHANG, "trim")
        tiles = [first + 0.08j, second + 0.08j, second + 0.115j, first + 0.115j]
        wall.coursed().block(tiles, -length, _OVERHANG + 0.02, "roof")
