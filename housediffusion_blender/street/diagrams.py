"""Which building a plot gets: its kind, its style and its diagram."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from ..catalog.kinds.inventing import Misfit, invent, weighted_choice
from ..catalog.kinds.reading import BuildingKind
from ..catalog.settings import FLAT, PLAIN, Settings
from ..catalog.styles import style_of
from ..plan.geometry.loops import Loop, Segment, area, distance, nearest, sides
from ..plan.geometry.offset import offset, without_repeats
from .brief import Brief

Json = dict[str, Any]

STYLE_SEEDS = 24  # few enough for buildings to share their materials
_DIGITS = 3


def kinds_for(brief: Brief, seed: int, first: str = "") -> Iterator[BuildingKind]:
    """Those of the mix, in the order in which they are tried on a plot."""
    rng = Random(f"kinds {seed}")
    left = {name: weight for name, weight in brief.kinds.items() if name != first}
    if first in brief.catalog:
        yield brief.catalog[first]
    while left:
        name = weighted_choice(rng, left)
        del left[name]
        yield brief.catalog[name]


def style_for(kind: BuildingKind, seed: int, known: Mapping[str, Json], mix: Mapping[str, float] | None = None) -> Json:
    """The settings for one of a mix's styles, or else of those that suit a kind. `known` has each style's own."""
    rng = Random(f"style {seed}")
    weights = {name: weight for name, weight in (mix or kind.styles).items() if name in known}
    values = known[weighted_choice(rng, weights)] if weights else {"style": PLAIN}
    variations = [values | {"style_seed": number} for number in rng.sample(range(STYLE_SEEDS), STYLE_SEEDS)]
    suited = (each for each in variations if not kind.pitched_roof or style_of(Settings(**each)).roof != FLAT)
    return next(suited, variations[0])


def diagram_for(
    kind: BuildingKind, seed: int, outline: Loop, party_walls: list[Segment], wall: float, storeys: int | None
) -> Json:
    """For an outline in the building's own frame. Its walls reach so far beyond their lines. Raises Misfit."""
    (lines,), _ = offset([outline], wall)
    footprint = _as_lists(without_repeats(lines))
    diagram = invent(kind, seed, storeys=storeys, footprint=footprint) | {"front": "south"}
    moved = (_on_its_line(stretch, outline, lines) for stretch in party_walls)
    if stretches := [_as_lists([start, end]) for start, end in moved if abs(end - start) > wall]:
        diagram["party_walls"] = stretches
    return diagram


def no_kind_suits(outline: Loop, misfits: list[Misfit]) -> str:
    """Why a plot gets no building."""
    if len(misfits) == 1:
        return str(misfits[0])
    return f"No kind of the mix suits a footprint of {area(outline):.0f} m². {misfits[0]}"


def _on_its_line(stretch: Segment, outline: Loop, lines: Loop) -> Segment:
    middle = sum(stretch) / 2
    _, line = min(zip(sides(outline), sides(lines), strict=True), key=lambda pair: distance(middle, *pair[0]))
    return nearest(stretch[0], *line), nearest(stretch[1], *line)


def _as_lists(points: Loop) -> list[list[float]]:
    return [[round(point.real, _DIGITS) + 0.0, round(point.imag, _DIGITS) + 0.0] for point in points]
