"""Slit windows: an embrasure indoors, closed by a skin of the facade with one or more pointed slits in it."""

from ....catalog.styles import style_of
from ....plan.geometry.loops import Loop
from ....plan.model import Kind
from ...geometry.arches import add_spandrels, pointed_arch
from ...geometry.elevation import Elevation, mirrored
from ...geometry.shape import Shape
from ...model.house import House
from ...model.storey import BuiltOpening, Storey
from ..faces import is_shop_front
from .casings import add_stones
from .sizes import Size

_SLIT = 0.27  # its width
_SPACING = 0.56  # the least from one to the next
_SKIN = 0.16
_DRESSING = 0.085
_SILL = 0.006  # how far it rises into the opening


def has_slits(house: House, storey: Storey, opening: BuiltOpening) -> bool:
    style = style_of(house.settings)
    is_ours = opening.kind == Kind.WINDOW and Kind.WINDOW not in house.from_kit
    return style.windows == "slit" and is_ours and not is_shop_front(storey, opening, style)


def _slits(width: float, height: float) -> list[tuple[float, float]]:
    """The middle and the width of each."""
    count = max(int(round(width, 3) / _SPACING), 1)
    slit = min(_SLIT, 0.6 * width, height / 2)
    return [((number - (count - 1) / 2) * _SPACING, slit) for number in range(count)]


def _skin(outer_depth: float) -> float:
    return min(_SKIN, 0.8 * outer_depth)


def add_slit_wall(facade: Elevation, window: BuiltOpening, surface: str) -> None:
    """Both faces of the skin. The elevation's origin is at the window's middle."""
    slits, low, high = _slits(window.width, window.height), window.cut.low, window.cut.high
    edges = [edge for middle, width in slits for edge in (middle - width / 2, middle + width / 2)]
    edges = [-window.width / 2, *edges, window.width / 2]
    for wall in (facade, facade.moved(-_skin(window.depths[1])).from_behind()):
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            wall.panel(start, end, low, high, 0.0, surface)
        for middle, width in slits:
            add_spandrels(wall, pointed_arch(middle, width, high), 0.0, surface)


def add_slits(frame: Shape, glass: Shape, size: Size) -> None:
    """Their dressed stones and their panes."""
    _, facade = size.elevations(frame)
    skin, slits = _skin(size.far.depth), _slits(size.width, size.height)
    start, end = -size.width / 2 - size.far.before, size.width / 2 + size.far.after
    for middle, width in slits:
        arch = pointed_arch(middle, width, size.height)
        limits = min(middle + _SPACING / 2 - 0.001, end), max(middle - _SPACING / 2 + 0.001, start)
        add_stones(facade, arch, _SILL, limits, size.height + size.far.above, _DRESSING, "dressing")
        outline: Loop = [complex(arch[0].real, _SILL), *arch, complex(arch[-1].real, _SILL)]
        facade.flanks(outline[::-1], -skin, 0.0, "dressing")
        pane = Elevation(glass, facade.in_plan(0.0, -skin / 2), facade.direction, grained=False)
        pane.face(outline, 0.002, "glass")
        pane.from_behind().face(mirrored(outline), 0.002, "glass")
    reach = slits[-1][0] + slits[-1][1] / 2 + 2 * _DRESSING
    facade.box(max(-reach, start), min(reach, end), -0.1, _SILL, -skin - 0.02, 0.07, "dressing")
