"""Mouldings that follow a wall, and bars and posts that stand free."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise

from ...plan.geometry.loops import Loop, Segment, cross, dot, unit
from ...plan.geometry.offset import mitre
from .shape import Face, Grained, Point3, Shape, lifted

Section = Sequence[tuple[float, float]]  # depth and height, from the bottom up
Mitres = list[tuple[complex | None, complex | None]]

_SHARPEST_MITRE = -0.8  # the cosine of a turn beyond which a moulding ends square
_SHORTEST = 2e-3
_LEAST_TURN = 0.05  # a sine


def flat_section(depth: float, low: float, high: float) -> Section:
    """That of a plain band."""
    return (0.0, low), (depth, low), (depth, high), (0.0, high)


def sweep(shape: Shape, runs: list[Segment], section: Section, surface: str, grained: bool = False) -> None:
    """A moulding on the left of each run. It is mitred where one run ends at another's start, and else closed."""
    deepest = max(depth for depth, _ in section)
    runs, mitres = _long_enough([run for run in runs if abs(run[1] - run[0]) > _SHORTEST], deepest)
    kind = Grained if grained else list
    for (start, end), (at_start, at_end) in zip(runs, mitres, strict=True):
        square = 1j * unit(end - start)
        starts = [_point(start + depth * (at_start or square), height) for depth, height in section]
        ends = [_point(end + depth * (at_end or square), height) for depth, height in section]
        for index in range(len(section) - 1):
            shape.sheets.append((surface, kind([[ends[index], starts[index], starts[index + 1], ends[index + 1]]])))
        if not at_start:
            shape.sheet([face[::-1] for face in _cap(start, square, section)], surface)
        if not at_end:
            shape.sheet(_cap(end, square, section), surface)


def _mitres(runs: list[Segment]) -> Mitres:
    """For each run, the way from its start and from its end to the mitre at depth 1, where it has one."""
    directions = [unit(end - start) for start, end in runs]
    leaving = {start: index for index, (start, _) in reversed(list(enumerate(runs)))}
    at_starts: list[complex | None] = [None] * len(runs)
    at_ends = at_starts.copy()
    for index, (_, end) in enumerate(runs):
        goes_on = index + 1 < len(runs) and runs[index + 1][0] == end  # a loop may pass a point twice
        following = index + 1 if goes_on else leaving.get(end)
        if following is not None and dot(directions[index], directions[following]) > _SHARPEST_MITRE:
            at_ends[index] = at_starts[following] = mitre(directions[index], directions[following])
    return list(zip(at_starts, at_ends, strict=True))


def _long_enough(runs: list[Segment], depth: float) -> tuple[list[Segment], Mitres]:
    """Without the runs whose mitres would cross. Those on either side go on until they meet, if they do."""
    mitres = _mitres(runs)
    for (start, end), (at_start, at_end) in zip(runs, mitres, strict=True):
        if dot(end + depth * (at_end or 0) - start - depth * (at_start or 0), unit(end - start)) <= _SHORTEST:
            return _long_enough(_without(runs, (start, end)), depth)
    return runs, mitres


def _without(runs: list[Segment], dropped: Segment) -> list[Segment]:
    runs = [run for run in runs if run != dropped]
    before = next((run for run in runs if run[1] == dropped[0]), None)
    after = next((run for run in runs if run[0] == dropped[1]), None)
    if not (before and after):
        return runs
    arriving, leaving = unit(before[1] - before[0]), unit(after[1] - after[0])
    turn = cross(arriving, leaving)
    if turn < _LEAST_TURN:
        return runs
    corner = before[1] + arriving * cross(after[0] - before[1], leaving) / turn
    if min(dot(corner - before[0], arriving), dot(after[1] - corner, leaving)) <= _SHORTEST:
        return runs
    return [{before: (before[0], corner), after: (corner, after[1])}.get(run, run) for run in runs]


def _cap(point: complex, outwards: complex, section: Section) -> list[Face]:
    """Between a section and its wall, looking the way that the run goes."""
    faces = []
    for (depth, low), (next_depth, high) in pairwise(section):
        if high > low and (depth or next_depth):
            corners = dict.fromkeys([(0.0, low), (depth, low), (next_depth, high), (0.0, high)])
            faces.append([_point(point + reach * outwards, height) for reach, height in corners])
    return faces


def _point(place: complex, height: float) -> Point3:
    return place.real, place.imag, height


def polygon(centre: complex, direction: complex, width: float, corners: int = 4) -> Loop:
    """A regular one, so wide from side to side, with a side that looks in that direction."""
    radius = width / 2 / math.cos(math.pi / corners)
    return [centre + direction * cmath.rect(radius, math.pi * (2 * k + 1) / corners) for k in range(corners)]


def lathe(
    shape: Shape,
    centre: complex,
    direction: complex,
    section: Section,
    surface: str,
    corners: int = 4,
    grained: bool = False,
) -> None:
    """A post whose section gives its width at each height. A width of 0 closes it."""
    kind = Grained if grained else list
    rings = [lifted(polygon(centre, direction, width, corners), height) for width, height in section]
    for ((width, low), below), ((next_width, high), above) in pairwise(zip(section, rings, strict=True)):
        if low == high and not (width and next_width):
            ring = below if width else above[::-1]
            shape.sheet([[ring[0], *ring[k : k + 3]] for k in range(1, corners - 1, 2)], surface)
            continue
        for k in range(corners):
            face = [below[k - 1], below[k], above[k], above[k - 1]]
            shape.sheets.append((surface, kind([face if width and next_width else list(dict.fromkeys(face))])))


def bar(shape: Shape, start: Point3, end: Point3, width: float, surface: str, on_edge: bool = False) -> None:
    """A closed square bar that is not upright. It lies flat, or `on_edge`, as a ridge's capping does."""
    run = complex(end[0] - start[0], end[1] - start[1])
    slope = unit(complex(abs(run), end[2] - start[2]))
    left, back = 1j * unit(run), -slope.imag * unit(run)
    section = polygon(0j, cmath.rect(1.0, math.pi / 4) if on_edge else 1.0, width)
    offsets = [(corner.real * left + corner.imag * back, corner.imag * slope.real) for corner in section]
    first, second = ([(x + by.real, y + by.imag, z + up) for by, up in offsets] for x, y, z in (start, end))
    for k in range(4):
        shape.board([first[k - 1], first[k], second[k], second[k - 1]], surface)
    shape.board(first[::-1], surface)
    shape.board(second, surface)
