"""The railings of the styles, and the walls around their courtyards."""

import cmath
import math
from dataclasses import dataclass

from ...plan.geometry.loops import Loop, Segment, sides, unit
from ..geometry.network import trace
from ..geometry.shape import Shape, upright
from ..geometry.sweeps import Section, lathe, polygon, sweep

HEIGHT = 1.05

_YARD_WALL = (0.24, 1.3)  # its thickness and height
_PARAPET = 0.16  # its thickness
_OPEN_INDOORS = {"glass": "bars", "wall": "wrought"}  # a stair may pass a window, which a solid railing would cover
_ASKEW = cmath.rect(1.0, math.radians(1))  # or a baluster where a railing enters a wall might share the wall's plane
_PIER = 0.36
_WIDEST_INDOOR_POST = 0.075  # those of a flight and its landing stand 0.1 apart


@dataclass(frozen=True)
class Pattern:
    """Lengths are in metres."""

    handrail: tuple[float, float]  # its width and height
    post: float
    post_spacing: float
    rails: tuple[tuple[float, float, float], ...] = ()  # the width, underside and top of each
    baluster: float = 0.0
    spacing: float = 0.0
    has_finials: bool = False
    is_glazed: bool = False


_PATTERNS = {
    "bars": Pattern((0.04, 0.03), 0.046, 2.0, ((0.028, 0.06, 0.09),), 0.016, 0.12),
    "glass": Pattern((0.046, 0.03), 0.034, 1.4, is_glazed=True),
    "balusters": Pattern((0.062, 0.05), 0.09, 2.4, ((0.05, 0.13, 0.18),), 0.032, 0.135, has_finials=True),
    "wrought": Pattern((0.05, 0.045), 0.057, 2.0, ((0.028, 0.08, 0.1), (0.028, 0.86, 0.88)), 0.016, 0.12, True),
    "timber": Pattern((0.066, 0.08), 0.107, 1.8, ((0.06, 0.1, 0.18),), 0.048, 0.2, has_finials=True),
    "pipes": Pattern((0.044, 0.044), 0.033, 1.2, ((0.028, 0.55, 0.58), (0.012, 0.03, 0.13))),
}


def along_both_sides(lines: list[Segment]) -> list[Loop]:
    """The loops that run around some lines, with the outside on their left."""
    return trace([*lines, *((end, start) for start, end in lines)])


def styled_railing(lines: list[Segment], kind: str, low: float, indoors: bool) -> Shape:
    """Its posts go down to `low`."""
    shape = Shape()
    kind = _OPEN_INDOORS.get(kind, kind) if indoors else kind
    if kind == "wall":
        _add_wall(shape, lines, _PARAPET, low, HEIGHT, "yard_wall")
        return shape
    pattern = _PATTERNS[kind]
    width, height = pattern.handrail
    for loop in along_both_sides(lines):
        _add_rail(shape, loop, (width, HEIGHT - height, HEIGHT), "handrail" if indoors else "railing")
        for rail in pattern.rails:
            _add_rail(shape, loop, rail, "railing")
    _add_hulls(shape, lines, width, 0.0, HEIGHT)
    posts: dict[complex, complex] = {}
    for start, end in lines:
        direction, length = unit(end - start), abs(end - start)
        bays = math.ceil(length / pattern.post_spacing)
        posts |= {start + (end - start) * bay / bays: direction for bay in range(1, bays)}
        posts |= {start: direction, end: direction}
        if pattern.is_glazed and length > 0.2:
            for first, last in ((start, end), (end, start)):
                way = unit(last - first)
                shape.wall(
                    first + (0.05 + 0.004j) * way, last - (0.05 - 0.004j) * way, 0.06, HEIGHT - 0.1, "shop_glass"
                )
        gaps = bays * math.ceil(length / bays / pattern.spacing) if pattern.spacing else 0
        for number in (number for number in range(1, gaps) if number % (gaps // bays)):
            baluster = polygon(start + (end - start) * number / gaps, direction * _ASKEW, pattern.baluster)
            for first, last in sides(baluster[::-1]):
                shape.board(upright(first, last, pattern.rails[0][2], HEIGHT - height), "railing")
    section = _post_section(pattern, low, indoors)
    standing: list[complex] = []
    for point, direction in posts.items():
        if all(abs(point - other) > 1.5 * pattern.post for other in standing):
            standing.append(point)
            lathe(shape, point, direction, section, "railing", grained=True)
    return shape


def _post_section(pattern: Pattern, low: float, indoors: bool) -> Section:
    width = min(pattern.post, _WIDEST_INDOOR_POST) if indoors else pattern.post
    if low < 0:  # on a flight, whose posts may run into a landing's and must not share their planes
        width += 0.006
    shaft = [(0.0, low - 0.002), (width, low - 0.002)]
    if not pattern.has_finials:
        return [*shaft, (width, HEIGHT - 0.01), (0.0, HEIGHT - 0.01)]
    return [*shaft, (width, HEIGHT + 0.05), (1.25 * width, HEIGHT + 0.07), (0.0, HEIGHT + 0.07 + 0.7 * width)]


def _add_rail(shape: Shape, loop: Loop, rail: tuple[float, float, float], surface: str) -> None:
    width, low, high = rail
    sweep(shape, sides(loop), [(0.0, low), (width / 2, low), (width / 2, high), (0.0, high)], surface, grained=True)


def _add_hulls(shape: Shape, lines: list[Segment], width: float, low: float, high: float) -> None:
    for start, end in lines:
        side = 0.5j * width * unit(end - start)
        shape.solid([[start - side, end - side, end + side, start + side]], low, high)


def _add_wall(shape: Shape, lines: list[Segment], thickness: float, low: float, high: float, surface: str) -> None:
    """With a coping."""
    half, under = thickness / 2, high - 0.07
    reach = half + min(0.03, 0.12 * thickness)
    for loop in along_both_sides(lines):
        sweep(shape, sides(loop), [(0.0, low), (half, low), (half, under)], surface)
        sweep(shape, sides(loop), [(0.0, under), (reach, under), (reach, high - 0.02), (0.0, high)], "coping")
    _add_hulls(shape, lines, thickness, low, high)


def yard_walls(lines: list[Segment], gateposts: list[Segment]) -> Shape:
    """Around a courtyard. Each of `gateposts` is a point where a wall ends at a gate, and one further along it."""
    shape = Shape()
    thickness, height = _YARD_WALL
    _add_wall(shape, lines, thickness, -0.002, height, "yard_wall")
    for end, inwards in gateposts:
        if abs(inwards - end) > 2 * _PIER:
            direction = unit(inwards - end)
            centre, top = end + direction * (_PIER / 2 - 0.01), height + 0.3
            lathe(shape, centre, direction, [(0.0, -0.004), (_PIER, -0.004), (_PIER, top)], "yard_wall")
            cap = [(0.0, top), (_PIER + 0.08, top), (_PIER + 0.08, top + 0.06), (0.0, top + 0.16)]
            lathe(shape, centre, direction, cap, "coping")
            shape.solid([polygon(centre, direction, _PIER)], 0.0, top)
    return shape
