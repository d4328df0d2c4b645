"""The trim of a pitched roof: ridge caps, barge boards, and what fills a gable."""

import math
from itertools import pairwise

from ....catalog.styles import Style
from ....plan.geometry.loops import Loop, Segment, dot, sides, unit
from ...geometry.elevation import Elevation, strut
from ...geometry.regions import clipped
from ...geometry.shape import Face, Shape, rectangle
from ...geometry.skeleton import SkeletonFace
from ...geometry.sweeps import bar
from ..framing import OUTDOORS
from .gables import Gable
from .pitched import PitchedRoof
from .slopes import FASCIA

_CAP = 0.12
_SHORTEST_RIDGE = 0.2
_INSET = 0.008  # each kind of timber ends a little short of the rafters, by its own share of this
_BARGE = 0.17  # its width
_TIER = 1.25  # from one rail in a gable to the next
_ATTIC_WINDOW = (0.62, 0.72)
_LOWEST_GABLE = 1.9  # that has one


def add_ridge_caps(shape: Shape, roof: PitchedRoof) -> None:
    """Along the ridges and hips, and along the knee of a roof that has one."""
    for ridge, slope in roof.ridges.items():
        for start, end in pairwise(roof.bent(slope, *ridge)):
            if abs(end - start) > _SHORTEST_RIDGE:
                _add_cap(shape, roof, slope, (start, end), _CAP, "roof")
    knee = roof.profile.knee
    for slope, loops in roof.regions.items() if knee else ():
        bends = [bent[1] for loop in loops for side in sides(loop) if len(bent := roof.bent(slope, *side)) > 2]
        bends.sort(key=lambda point: dot(point, slope.direction))
        for start, end in zip(bends[::2], bends[1::2], strict=True) if len(bends) % 2 == 0 else ():
            if abs(end - start) > _SHORTEST_RIDGE:
                _add_cap(shape, roof, slope, (start, end), 0.8 * _CAP, "trim")


def _add_cap(shape: Shape, roof: PitchedRoof, slope: SkeletonFace, line: Segment, width: float, surface: str) -> None:
    start, end = line
    inset = _INSET * unit(end - start)
    bar(shape, roof.on_slope(slope, start + inset), roof.on_slope(slope, end - inset), width, surface, on_edge=True)


def add_gable_trim(shape: Shape, roof: PitchedRoof, gable: Gable, style: Style) -> None:
    verge, edge = _elevation(shape, roof.section(gable, gable.verge, FASCIA))
    for first, second in pairwise(edge):
        drop = _BARGE * abs(second - first) / abs((second - first).real)
        foot, head = sorted((first, second), key=lambda point: point.imag)
        is_lowest = foot in (edge[0], edge[-1])
        foot += 0.02 * unit(foot - head) * is_lowest  # which covers the end of the fascia
        first, second = sorted((foot, head), key=lambda point: point.real)
        depth = 0.03 if is_lowest else 0.034
        verge.block([first - drop * 1j, second - drop * 1j, second + 0.04j, first + 0.04j], -0.05, depth, "trim")
    wall, outline = _elevation(shape, roof.section(gable, gable.wall))
    outline = outline if outline[0].real > outline[-1].real else outline[::-1]
    peak = max(outline, key=lambda point: point.imag)
    width, height = _ATTIC_WINDOW
    sill = roof.soffit + min(0.3 * (peak.imag - roof.soffit), 0.9)
    has_window = peak.imag - roof.soffit > _LOWEST_GABLE
    if style.framing:
        _add_timbers(wall, outline, peak, roof.soffit, has_window)
        sill = roof.soffit + _TIER - height - 0.07
    if has_window:
        add_blind_window(wall, peak.real - width / 2, peak.real + width / 2, sill, sill + height)


def add_blind_window(wall: Elevation, start: float, end: float, low: float, high: float) -> None:
    """A window with no room behind it, as in an attic."""
    pane, frame = rectangle(complex(start, low), complex(end, high)), 0.06 + 0.06j
    outer = rectangle(pane[0] - frame, pane[2] + frame)
    wall.face(pane, 0.012, "pane")
    wall.sunk(outer, pane, 0.05, 0.012, "sash")
    wall.flanks([*outer, outer[0]], 0.0, 0.05, "sash")
    middle = (pane[0] + pane[2]) / 2
    wall.board(middle.real - 0.015, middle.real + 0.015, low, high, 0.034, "sash")
    wall.board(start, end, middle.imag - 0.012, middle.imag + 0.012, 0.026, "sash")


def _elevation(shape: Shape, section: Face) -> tuple[Elevation, Loop]:
    """The plane of a gable's section, and the section in it."""
    points = [complex(x, y) for x, y, _ in section]
    plane = Elevation(shape, points[-1], unit(points[0] - points[-1]))
    lengths = [dot(point - plane.origin, plane.direction) for point in points]
    return plane, [complex(length, z) for length, (_, _, z) in zip(lengths, section, strict=True)]


def _add_timbers(wall: Elevation, outline: Loop, peak: complex, foot: float, has_window: bool) -> None:
    """Rails, studs and two struts, each cut off at the rafters."""

    def add(timber: Loop, share: float) -> None:
        for start, end in sides(outline):
            along = unit(end - start)
            timber = clipped(timber, start + 1j * share * _INSET * along, along)
        if timber:
            wall.slab(timber, share * OUTDOORS.depth, "beam")

    half, span = OUTDOORS.width / 2, outline[0].real
    for tier in range(math.ceil((peak.imag - foot) / _TIER)):
        z = foot + tier * _TIER
        add(rectangle(complex(0, z - half), complex(span, z + (half if tier else 2 * half))), 1.25)
    add(rectangle(complex(peak.real - half, foot + (_TIER if has_window else 0)), peak + half), 1.0)
    for side in (1, -1):
        for number in range(math.ceil(span)):
            x = peak.real + side * (0.45 + 0.95 * number)
            add(rectangle(complex(x - half, foot), complex(x + half, peak.imag)), 1.0 if number or has_window else 0.9)
        add(strut(complex(peak.real + side * 1.35, foot), complex(peak.real + side * 0.45, foot + _TIER), 0.12), 0.6)
