"""What lines an opening and frames it on a wall's face."""

from itertools import pairwise

from ....catalog.styles import Style, style_of
from ....plan.geometry.loops import Loop, unit
from ....plan.model import Kind
from ...geometry.arches import round_arch
from ...geometry.elevation import Elevation
from ...model.house import House
from ...model.leaves import LINING
from ...model.storey import BuiltOpening
from .sizes import Side, Size

_PROUD = 0.023  # more than the skirting
_TIMBER_PROUD = 0.036  # more than a wall's timbers
_LAP = 0.004  # the least that a casing covers of the wall
_CASINGS = {"flush": 0.03, "panelled": 0.09, "planked": 0.11, "steel": 0.05, "plain": 0.045}  # by the doors' kind
_STONE, _LONG_STONE = 0.14, 0.22
_STONE_DEPTHS = (0.024, 0.04)
_CLEAR = 0.03  # of the stones around a door in the next wall
_JAMB_STONE = 0.42  # its height


def is_arched(house: House, opening: BuiltOpening) -> bool:
    """Whether the style makes an arch of an opening."""
    is_ours = opening.kind not in house.from_kit and not opening.planned.secret
    return style_of(house.settings).arches and opening.in_wall and opening.kind != Kind.WINDOW and is_ours


def add_inner_casing(wall: Elevation, size: Size, side: Side, style: Style, back: float) -> None:
    """On a face indoors. Its lining goes `back` so far into the wall."""
    add_casing(wall, size, side, _CASINGS[style.doors], _TIMBER_PROUD if style.framing else _PROUD, back, "casing")


def add_casing(wall: Elevation, size: Size, side: Side, width: float, proud: float, back: float, surface: str) -> None:
    """Two jambs and a head, no wider than there is room for."""
    half, head = size.width / 2 - LINING, size.height - LINING
    start = -size.width / 2 - max(min(width, side.before), _LAP)
    end = size.width / 2 + max(min(width, side.after), _LAP)
    top = size.height + max(min(width, side.above), _LAP)
    inner = [complex(-half, 0), complex(-half, head), complex(half, head), complex(half, 0)]
    outer = [complex(start, 0), complex(start, top), complex(end, top), complex(end, 0)]
    for (first, second), (outer_first, outer_second) in zip(pairwise(inner), pairwise(outer), strict=True):
        wall.face([first, second, outer_second, outer_first], proud, surface)
    wall.flanks(inner, -back, proud, surface)
    wall.flanks(outer[::-1], 0.0, proud, surface)
    for jamb in ([outer[0], inner[0]], [inner[-1], outer[-1]]):
        wall.flanks(jamb, 0.0, proud, surface)


def add_stone_arch(wall: Elevation, size: Size, side: Side, surface: str) -> None:
    """Long and short jamb stones, and a ring of wedges."""
    arch = round_arch(size.width, size.height, LINING)
    limits = size.width / 2 + max(side.after - _CLEAR, _LAP), -size.width / 2 - max(side.before - _CLEAR, _LAP)
    add_stones(wall, arch, 0.0, limits, size.height + max(side.above, _LAP), _STONE, surface)
    wall.flanks([complex(arch[-1].real, 0), *arch[::-1], complex(arch[0].real, 0)], -side.depth, 0.0, surface)


def add_stones(
    wall: Elevation, arch: Loop, low: float, limits: tuple[float, float], top: float, width: float, surface: str
) -> None:
    """Around an arch and down its jambs to `low`. They reach no further than the limits at its end and its start."""

    def within(point: complex) -> complex:
        return complex(min(max(point.real, limits[1]), limits[0]), min(point.imag, top))

    springing = arch[0].imag
    centre = complex((arch[0] + arch[-1]).real / 2, springing)
    ring = [within(point + (width + 0.03) * unit(point - centre)) for point in arch]
    for index in range(len(arch) - 1):
        from_crown = int(abs(index - (len(arch) - 2) / 2))
        wedge = [arch[index], ring[index], ring[index + 1], arch[index + 1]]
        wall.slab(wedge, _STONE_DEPTHS[1 - from_crown % 2], surface)
    count = max(round((springing - low) / _JAMB_STONE), 1)
    for index in range(count):
        bottom, head = (low + (springing - low) * step / count for step in (index, index + 1))
        is_long = (count - index) % 2
        reach = width * (_LONG_STONE / _STONE if is_long else 1)
        depth = _STONE_DEPTHS[is_long] + 0.004
        wall.board(arch[0].real, within(arch[0] + reach).real, bottom, head, depth, surface)
        wall.board(within(arch[-1] - reach).real, arch[-1].real, bottom, head, depth, surface)


def add_surround(wall: Elevation, size: Size, style: Style, back: float) -> None:
    """On the facade, around a square door or window."""
    side, half, head = size.far, size.width / 2, size.height

    def reach(wanted: float) -> tuple[float, float]:
        return -half - min(wanted, side.before), half + min(wanted, side.after)

    if style.surrounds == "boards":
        add_casing(wall, size, side, 0.1, 0.028, back, "trim")
        if side.above >= 0.16:
            wall.board(*reach(0.13), head + 0.1, head + 0.145, 0.065, "trim")
    elif style.surrounds == "frames":
        add_casing(wall, size, side, 0.035, 0.07, back, "dressing")
    elif style.surrounds == "stones":
        add_casing(wall, size, side, 0.16, 0.035, back, "dressing")
    elif style.surrounds == "lintels" and side.above >= 0.2:
        (start, end), (wide_start, wide_end) = reach(0.04), reach(0.14)
        low, high = head - LINING, head + 0.2
        flat_arch = [complex(start, low), complex(end, low), complex(wide_end, high), complex(wide_start, high)]
        wall.slab(flat_arch, 0.02, "dressing", -back)
        keystone = [complex(-0.055, low - 0.02), complex(0.055, low - 0.02), 0.09 + 1j * (high + 0.02)]
        wall.slab([*keystone, -0.09 + 1j * (high + 0.02)], 0.05, "dressing", -back)
    else:
        add_casing(wall, size, side, 0.04, _TIMBER_PROUD + 0.006 if style.framing else 0.03, back, "trim")
