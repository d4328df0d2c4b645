"""Parts of a room that are taken, or kept free, between two heights."""

from collections.abc import Sequence
from typing import NamedTuple

from ...catalog.props import Prop
from ...plan.geometry.loops import Loop, overlap

# What a zone is for. They add up to say what may not be overlapped.
WALL = 1  # or a stair
BODY = 2  # a prop
DOOR = 4  # the floor before a door or a stair, and what its leaf sweeps over
FRONT = 8  # the floor that a prop needs before or beside it
WORKTOP = 16  # the same before a counter, into which another may turn the corner
VIEW = 32  # before a window, above the height that would hide it
PANE = 64  # the window itself
RUG = 128

SKY = 1e3
_TOUCHING = 2e-3  # zones may overlap by this much
_STRAIGHT = 1e-3


class Placed(NamedTuple):
    """A prop in a room."""

    prop: Prop
    centre: complex
    facing: complex  # the way that its front looks
    lift: float = 0.0

    @property
    def corners(self) -> Loop:
        return footprint(self.centre, self.facing, self.prop.width, self.prop.depth)

    def before(self, depth: float, narrower: float = 0.0) -> Loop:
        """The floor in front of it."""
        middle = self.centre + self.facing * (self.prop.depth + depth) / 2
        return footprint(middle, self.facing, self.prop.width - narrower, depth)


class Zone(NamedTuple):
    left: float
    right: float
    near: float
    far: float
    low: float
    high: float
    layer: int
    group: int  # the number of the group of props that it belongs to, or 0
    kind: str  # a prop's type, or a word such as `wall`
    corners: Loop  # convex and counter-clockwise; a wall is a rectangle without depth
    is_box: bool  # whether it fills its bounds


def footprint(centre: complex, facing: complex, width: float, depth: float) -> Loop:
    """Counter-clockwise, from one end of its front to the other."""
    aside, ahead = facing * 0.5j * width, facing * 0.5 * depth
    return [centre - aside + ahead, centre + aside + ahead, centre + aside - ahead, centre - aside - ahead]


def zone(corners: Loop, low: float, high: float, layer: int, kind: str = "", group: int = 0) -> Zone:
    """Over a rectangle, or over a convex loop of more corners."""
    first, second, third = corners[:3]
    run = second - first
    if len(corners) == 4 and (-_STRAIGHT < run.real < _STRAIGHT or -_STRAIGHT < run.imag < _STRAIGHT):
        left, right = (first.real, third.real) if first.real < third.real else (third.real, first.real)
        near, far = (first.imag, third.imag) if first.imag < third.imag else (third.imag, first.imag)
        return Zone(left, right, near, far, low, high, layer, group, kind, corners, True)
    xs, ys = [point.real for point in corners], [point.imag for point in corners]
    return Zone(min(xs), max(xs), min(ys), max(ys), low, high, layer, group, kind, corners, False)


def is_clear(new: Zone, zones: Sequence[Zone], layers: int, but: Zone | None = None) -> bool:
    """Whether it overlaps none of those in these layers, except for the floor that its own group keeps free."""
    left, right, near, far = new.left + _TOUCHING, new.right - _TOUCHING, new.near + _TOUCHING, new.far - _TOUCHING
    for other in zones:
        if other[0] < right and other[1] > left and other[2] < far and other[3] > near and other.layer & layers:
            if other.low >= new.high or other.high <= new.low or other is but:
                continue
            if other.layer & (FRONT | WORKTOP) and other.group == new.group:
                continue
            if (new.is_box and other.is_box) or overlap(_shrunk(new.corners), _distinct(other.corners)):
                return False
    return True


def _shrunk(corners: Loop) -> Loop:
    middle = (corners[0] + corners[2]) / 2
    return [corner + (middle - corner) * 2 * _TOUCHING / abs(middle - corner) for corner in corners]


def _distinct(corners: Loop) -> Loop:
    return corners[:2] if corners[1] == corners[2] else corners
