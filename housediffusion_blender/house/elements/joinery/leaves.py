"""Door leaves: hinged ones of each kind, and those that roll or lift in front of a garage."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ....plan.geometry.loops import Loop
from ...geometry.arches import round_arch
from ...geometry.elevation import Elevation
from ...geometry.shape import Shape, rectangle
from ...model.leaves import HANDLE_DEPTH, LINING
from ...parts import Model

THICKNESS = 0.04
GAP = 0.003  # between a leaf and its frame
UNDERCUT = 0.008  # between a leaf and the floor

_HANDLE_HEIGHT = 1.0
_STILE = 0.11
_TWO_PANELS = 0.6  # a wider leaf has two side by side
_SECTION = (0.62, 0.52)  # the usual width and height of a garage door's panels


class LeafSize(NamedTuple):
    start: float  # from the hinge
    width: float
    height: float  # of the opening
    side: int  # of its hinge, on which its thickness lies
    arch: float  # the width of the opening if that is arched, else 0


class _Side(NamedTuple):
    """One of a leaf's two faces, with lengths measured from the hinge."""

    wall: Elevation
    sign: int

    def board(self, first: float, last: float, low: float, high: float, depth: float, surface: str) -> None:
        self.wall.board(*self.span(first, last), low, high, depth, surface)

    def span(self, first: float, last: float) -> tuple[float, float]:
        return (first, last) if self.sign > 0 else (-last, -first)


@lru_cache(maxsize=512)
def hinged_leaf(kind: str, size: LeafSize, surface: str) -> Model:
    """From its hinge along x."""
    shape = Shape()
    middle = Elevation(shape, 0.5j * size.side * THICKNESS, 1.0)
    outline = _outline(size)
    middle.flanks([*outline, outline[0]], -THICKNESS / 2, THICKNESS / 2, surface)
    first, last = size.start + GAP, size.start + size.width - GAP
    top = min(point.imag for point in outline if point.imag > UNDERCUT)
    for wall, sign in ((middle, 1), (middle.from_behind(), -1)):
        side = _Side(wall.moved(THICKNESS / 2), sign)
        if kind == "panelled" and not size.arch and size.width > 3 * _STILE:
            _add_panels(side.wall, *side.span(first, last), top, surface)
        else:
            _add_face(side, outline, surface)
        _FITTINGS.get(kind, _add_lever)(side, first, last, top, surface == "front_door")
    return Model(f"{kind}_{100 * size.width:.0f}x{100 * size.height:.0f}_leaf", shape)


def _outline(size: LeafSize) -> Loop:
    first, last = size.start + GAP, size.start + size.width - GAP
    if not size.arch:
        return rectangle(complex(first, UNDERCUT), complex(last, size.height - LINING - GAP))
    arch = round_arch(size.arch, size.height, LINING + GAP)
    is_half = size.width < 0.75 * size.arch
    head = [point + first - arch[-1].real for point in (arch[len(arch) // 2 :] if is_half else arch)]
    head[0] = complex(last, head[0].imag)
    return [complex(first, UNDERCUT), complex(last, UNDERCUT), *head]


def _add_face(side: _Side, outline: Loop, surface: str) -> None:
    """Begun at a jamb, so that the grain runs up it."""
    seen = outline if side.sign > 0 else [-point.conjugate() for point in (outline[1], outline[0], *outline[:1:-1])]
    side.wall.face([*seen[1:], seen[0]], 0.0, surface)


def _add_panels(wall: Elevation, first: float, last: float, top: float, surface: str) -> None:
    """Stiles and rails, with sunk panels between them. A front door's upper ones are glazed."""
    middle = (first + last) / 2
    inner = [middle - 0.045, middle + 0.045] if last - first > _TWO_PANELS else []
    xs = [first, first + _STILE, *inner, last - _STILE, last]
    zs = [UNDERCUT, 0.11 * top, 0.41 * top, 0.5 * top, top - _STILE, top]
    for column, (start, end) in enumerate(pairwise(xs)):
        if column % 2 == 0:
            wall.panel(start, end, UNDERCUT, top, 0.0, surface)
            continue
        for row, (low, high) in enumerate(pairwise(zs)):
            if row % 2 == 0:
                wall.panel(start, end, low, high, 0.0, surface)
            else:
                _add_sunk(
                    wall, start, end, low, high, surface, "pane" if row > 1 and surface == "front_door" else surface
                )


def _add_sunk(wall: Elevation, start: float, end: float, low: float, high: float, surface: str, floor: str) -> None:
    bevel = 0.018 + 0.018j
    inner = rectangle(complex(start, low) + bevel, complex(end, high) - bevel)
    wall.sunk(rectangle(complex(start, low), complex(end, high)), inner, 0.0, -0.013, surface)
    wall.face(inner, -0.013, floor)


def _add_lever(side: _Side, first: float, last: float, top: float, is_front: bool) -> None:
    height = min(_HANDLE_HEIGHT, top / 2)
    side.board(last - 0.085, last - 0.045, height - 0.02, height + 0.04, 0.035, "metal")
    side.wall.box(*side.span(last - 0.18, last - 0.05), height, height + 0.02, 0.033, HANDLE_DEPTH, "metal")


def _add_flush_fittings(side: _Side, first: float, last: float, top: float, is_front: bool) -> None:
    if not is_front:
        _add_lever(side, first, last, top, is_front)
        return
    side.board(last - 0.11, last - 0.08, 0.3 * top, 0.75 * top, HANDLE_DEPTH, "metal")
    side.board(first + 0.15 * (last - first), first + 0.3 * (last - first), 0.1 * top, 0.92 * top, 0.004, "pane")


def _add_straps(side: _Side, first: float, last: float, top: float, is_front: bool) -> None:
    for height in (0.2 * top, 0.86 * top):
        side.board(first + 0.005, first + 0.78 * (last - first), height - 0.025, height + 0.025, 0.007, "metal")
    height = min(_HANDLE_HEIGHT, 0.6 * top)
    side.board(last - 0.11, last - 0.08, height - 0.08, height + 0.08, 0.04, "metal")


def _add_steel_fittings(side: _Side, first: float, last: float, top: float, is_front: bool) -> None:
    _add_lever(side, first, last, top, is_front)
    side.board(first + 0.02, last - 0.02, 0.03, 0.12 * top, 0.004, "metal")
    side.board(first + 0.3 * (last - first), first + 0.7 * (last - first), 0.62 * top, 0.86 * top, 0.004, "pane")


_FITTINGS: dict[str, Callable[[_Side, float, float, float, bool], None]] = {
    "flush": _add_flush_fittings,
    "planked": _add_straps,
    "steel": _add_steel_fittings,
}


@lru_cache(maxsize=64)
def rolling_leaf(kind: str, width: float, height: float) -> Model:
    """It hangs from its origin, at the middle of the opening's head, and looks towards -y."""
    shape = Shape()
    outside = Elevation(shape, 0j, -1.0, grained=False)
    half, low = width / 2, UNDERCUT - height
    outline = rectangle(complex(-half, low), complex(half, 0.0))
    outside.flanks([*outline, outline[0]], -THICKNESS, 0.0, "garage_door")
    outside.from_behind().face(outline, THICKNESS, "garage_door")
    if kind == "roller":
        outside.face(outline, 0.0, "garage_door")
        outside.board(-half + 0.02, half - 0.02, low + 0.005, low + 0.08, 0.015, "metal")
    else:
        columns, rows = (max(round(length / usual), 1) for length, usual in zip((width, height), _SECTION, strict=True))
        step = complex(width / columns, -low / rows)
        for column in range(columns):
            for row in range(rows):
                corner = complex(-half + column * step.real, low + row * step.imag)
                near, far = corner + 0.06 + 0.07j, corner + step - 0.06 - 0.07j
                outside.sunk(rectangle(corner, corner + step), rectangle(near, far), 0.0, 0.0, "garage_door")
                floor = "pane" if row == rows - 1 else "garage_door"
                _add_sunk(outside, near.real, far.real, near.imag, far.imag, "garage_door", floor)
    return Model(f"{kind}_{100 * width:.0f}x{100 * height:.0f}_leaf", shape)
