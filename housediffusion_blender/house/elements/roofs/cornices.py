"""What runs along the top of a wall: cornices, copings and battlements."""

from ....catalog.styles import Style
from ....plan.geometry.loops import Segment, cross, unit
from ....plan.geometry.offset import mitre
from ...geometry.elevation import Elevation
from ...geometry.shape import Shape
from ...geometry.sweeps import Section, flat_section, lathe, sweep
from ..facade.corners import QUOIN_LEGS
from ..facade.repeats import add_blocks

PARAPET = 0.4  # its height

_MOULDING = (
    (0, -0.3),
    (0.04, -0.3),
    (0.04, -0.19),
    (0.1, -0.12),
    (0.2, -0.11),
    (0.2, -0.06),
    (0.25, -0.004),
    (0, -0.004),
)
_DENTIL, _DENTIL_SPACING = (0.1, 0.11, 0.13), 0.3
_CORBEL, _CORBEL_SPACING = (0.187, 0.24, 0.15), 0.62
_OVERSAIL = 0.17  # of battlements
_MERLON = (0.62, 0.55, 0.36)  # its width, height and thickness
_CRENEL = 0.42
_TURRET = 1.05  # its width
_TURRETS_APART = 3.0


def add_cornice(shape: Shape, runs: list[Segment], deck: float, style: Style) -> None:
    """Under the height `deck`."""
    if style.cornice == "band":
        sweep(shape, runs, flat_section(0.04, deck - 0.24, deck - 0.004), "trim", grained=True)
    elif style.cornice == "corbels":
        add_blocks(shape, _between_quoins(runs), _CORBEL_SPACING, _CORBEL, deck - 0.1, "dressing")
        sweep(shape, runs, flat_section(_OVERSAIL + 0.02, deck - 0.1, deck - 0.004), "dressing")
    elif style.cornice != "none":
        sweep(shape, runs, [(depth, deck + height) for depth, height in _MOULDING], "trim")
        if style.cornice == "dentils":
            add_blocks(shape, runs, _DENTIL_SPACING, _DENTIL, deck - 0.115, "trim")


def _between_quoins(runs: list[Segment]) -> list[Segment]:
    """A corbel on a quoin could lie in the plane of its end."""
    leg = max(QUOIN_LEGS)
    long_runs = [(start, end, leg * unit(end - start)) for start, end in runs if abs(end - start) > 2 * leg]
    return [(start + inset, end - inset) for start, end, inset in long_runs]


def add_parapet_trim(shape: Shape, runs: list[Segment], deck: float, style: Style, reach: float) -> None:
    """On the outer face of a flat roof's parapet. A plain band becomes a roof's edge that has this `reach`."""
    top = deck + PARAPET
    if style.cornice == "band":
        low, depth = deck + 0.08, max(reach, 0.05)
        sweep(shape, runs, [(0.0, low - 0.004), (depth - 0.03, low - 0.004), (depth - 0.03, low)], "soffit")
        sweep(shape, runs, _over_the_top(depth, low, top, 0.02), "trim")
    else:
        add_cornice(shape, runs, deck, style)
    if style.parapet == "battlements":
        _add_battlements(shape, runs, deck)
    elif style.parapet == "coped" and style.cornice != "band":
        sweep(shape, runs, _over_the_top(0.06, top - 0.07, top, 0.01), "coping")


def _over_the_top(depth: float, low: float, top: float, extra: float) -> Section:
    """A band that rises a little above its wall's top, and so has a back there."""
    return [*flat_section(depth, low, top + extra), (0.0, top)]


def _add_battlements(shape: Shape, runs: list[Segment], deck: float) -> None:
    """A parapet that stands out from the wall, with merlons on it and a turret at each outer corner."""
    top = deck + PARAPET + 0.01
    sweep(shape, runs, _over_the_top(_OVERSAIL, deck - 0.004, deck + PARAPET, 0.01), "facade")
    width, height, thickness = _MERLON
    for start, end in runs:
        wall, length = Elevation(shape, start, unit(end - start), grained=False), abs(end - start)
        count = int((length - _CRENEL) / (width + _CRENEL))
        for number in range(count):
            middle = length / 2 + (number - (count - 1) / 2) * (length - _CRENEL) / count
            first, last, back = middle - width / 2, middle + width / 2, _OVERSAIL - thickness
            wall.box(first, last, top, top + height, back, _OVERSAIL, "facade")
            wall.box(
                first - 0.02, last + 0.02, top + height, top + height + 0.07, back - 0.02, _OVERSAIL + 0.025, "coping"
            )
    arriving = {end: unit(end - start) for start, end in runs}
    turrets: list[complex] = []
    for start, end in sorted(runs, key=lambda run: -round(abs(run[1] - run[0]), 3)):
        before, after = arriving.get(start), unit(end - start)
        if before and cross(before, after) < -0.5 and all(abs(start - other) > _TURRETS_APART for other in turrets):
            turrets.append(start)
            _add_turret(shape, start - 0.08 * mitre(before, after), after, deck)


def _add_turret(shape: Shape, centre: complex, direction: complex, deck: float) -> None:
    """Corbelled out from the corner, under a pointed cap."""
    eaves = deck + 1.5
    corbel = [
        (0.0, deck - 0.75),
        (0.6 * _TURRET, deck - 0.45),
        (_TURRET + 0.08, deck - 0.13),
        (_TURRET + 0.08, deck + 0.02),
    ]
    lathe(shape, centre, direction, [*corbel, (_TURRET, deck + 0.06)], "dressing", corners=8)
    lathe(shape, centre, direction, [(_TURRET, deck + 0.06), (_TURRET, eaves)], "facade", corners=8)
    cap = [(0.0, eaves), (_TURRET + 0.26, eaves), (0.62 * _TURRET, eaves + 0.55), (0.0, eaves + 1.6)]
    lathe(shape, centre, direction, cap, "roof", corners=8)
