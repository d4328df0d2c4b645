"""The windows of one façade: axes that run through all its storeys, at even steps where the rooms allow.

Places are metres along the façade. A tier is a storey, or a run of like storeys.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import NamedTuple

from model_server.floorplan.geometry import TOLERANCE

MODULE = 0.6  # metres; windows are whole numbers of it wide
USUAL_WIDTH = 2 * MODULE
BAY = 3.1  # the step that is aimed for
LEAST_BAY, TIGHT_BAY = 1.7, 2.2
MULLION = 0.45  # the least wall between two windows
BLANK_WALL = 2.4  # a stretch so long looks bare without a window
REACH = 9.0  # axes further apart have nothing to do with each other
# What a window is worth:
DAYLIGHT, FIRST = 3.0, 1.2  # as its room's first, if the room needs one and if not
WANTED, ORNAMENT, SURPLUS = 1.0, 0.1, -0.6  # as one that the room's area calls for, one on a bare wall, and any other
ON_THE_FRONT = 0.4  # more, on a bare wall there
NARROWED = 0.25  # the share that is left if it cannot have the usual width
CENTRED = 0.2  # more, in the middle of its stretch
STACKED, UNSTACKED = 0.7, -1.2  # more, over an opening and over a blank outer wall
IN_STEP, CROWDED = 0.6, -0.6  # more, for a regular step from the last axis and for a tight one


@dataclass(eq=False)
class Glazing:
    """What one room wants of windows, and has so far."""

    width: float
    count: int
    needs_daylight: bool
    is_exact: bool  # the designer chose its width
    may_widen: bool  # to match the windows above and below
    has: int = 0


@dataclass(eq=False)
class Stretch:
    """The part of one room's wall in which a window may lie."""

    low: float
    high: float
    glazing: Glazing
    windows: list[tuple[float, float]] = field(default_factory=list)  # the middle and width of each

    def space_at(self, axis: float) -> float:
        """The widest window that fits around an axis."""
        return 2 * min(axis - self.low, self.high - axis) + TOLERANCE

    def width_at(self, axis: float, most: float = inf) -> float:
        """That of its window around an axis, or 0."""
        space = min(self.space_at(axis), most + TOLERANCE)
        if space >= self.glazing.width:
            return self.glazing.width
        return max(space // MODULE, 0) * MODULE


class Tier(NamedTuple):
    stretches: list[Stretch]
    walls: list[tuple[float, float]]  # all of its outer wall here
    doors: list[float]  # their middles
    storeys: int
    is_raised: bool  # it stands on the tier before it

    def has_wall_at(self, axis: float) -> bool:
        return any(low <= axis <= high for low, high in self.walls)


class _Axis(NamedTuple):
    place: float
    stretches: list[Stretch | None]  # that it passes through, for each tier
    steps: set[tuple[int, int]]  # the regular divisions that it belongs to: their number of bays, and its bay


def compose(tiers: list[Tier], low: float, high: float, is_front: bool) -> None:
    """Give the stretches between two places their windows."""
    axes = _axes(tiers, low, high)
    worths: dict[tuple[int, tuple[bool, ...]], tuple[float, list[Stretch]]] = {}

    def column(number: int, before: int | None) -> tuple[float, list[Stretch]]:
        own = axes[number].stretches
        again = tuple(before is not None and one is axes[before].stretches[k] for k, one in enumerate(own))
        if (number, again) not in worths:
            worths[number, again] = _column(tiers, axes[number], again, is_front)
        return worths[number, again]

    best: list[tuple[float, int | None]] = []  # for each axis, the worth of a row that ends in it, and the one before
    for number, axis in enumerate(axes):
        is_first_bay = any(bay == 0 for _, bay in axis.steps)
        offers: list[tuple[float, int | None]] = [(column(number, None)[0] + IN_STEP / 2 * is_first_bay, None)]
        for before in range(number):
            gap = axis.place - axes[before].place
            if gap < LEAST_BAY:
                break
            worth = column(number, before if gap < REACH else None)[0]
            is_regular = any((bays, bay - 1) in axes[before].steps for bays, bay in axis.steps)
            offers.append((best[before][0] + worth + IN_STEP * is_regular + CROWDED * (gap < TIGHT_BAY), before))
        best.append(max(offers, key=lambda offer: offer[0]))
    totals = [
        worth + IN_STEP / 2 * any(bay == bays - 1 for bays, bay in axis.steps)
        for (worth, _), axis in zip(best, axes, strict=True)
    ]
    last = max(range(len(axes)), key=totals.__getitem__) if max(totals, default=0) > 0 else None
    row = []
    while last is not None:
        previous = best[last][1]
        row.append((axes[last].place, column(last, previous)[1]))
        last = previous
    _glaze(row[::-1])


def light_last(stretch: Stretch, axes: list[float]) -> None:
    """Give a window to a room that no façade's rhythm has served: on one of some axes, if it fits there."""
    middle = (stretch.low + stretch.high) / 2
    fitting = (axis for axis in axes if stretch.width_at(axis) >= min(stretch.width_at(middle), USUAL_WIDTH))
    axis = next(fitting, middle)
    stretch.windows.append((axis, stretch.width_at(axis)))
    stretch.glazing.has += 1


def _axes(tiers: list[Tier], low: float, high: float) -> list[_Axis]:
    """The places worth trying, in order."""
    places: dict[float, set[tuple[int, int]]] = {round(place, 3): set() for place in _suited_places(tiers)}
    usual = (high - low) / BAY
    for bays in {max(round(usual * factor), 1) for factor in (0.8, 1.0, 1.2)}:
        for bay in range(bays):
            places.setdefault(round(low + (bay + 0.5) * (high - low) / bays, 3), set()).add((bays, bay))
    axes = []
    for place in sorted(places):
        stretches = [next((one for one in tier.stretches if one.space_at(place) >= MODULE), None) for tier in tiers]
        if any(stretches):
            axes.append(_Axis(place, stretches, places[place]))
    return axes


def _suited_places(tiers: list[Tier]) -> Iterator[float]:
    """Those of doors, and even divisions of each stretch and of what it shares with those of other tiers."""
    shared: set[tuple[float, float]] = set()
    for tier in tiers:
        yield from tier.doors
        own = {(stretch.low, stretch.high) for stretch in tier.stretches}
        overlaps = {(max(a, low), min(b, high)) for a, b in shared for low, high in own}
        shared |= own | {(low, high) for low, high in overlaps if high - low >= MODULE - TOLERANCE}
    for low, high in shared:
        most = max(round((high - low + MODULE) / BAY), 1)
        for count in {1, most}:
            yield from (low - MODULE / 2 + (k + 0.5) * (high - low + MODULE) / count for k in range(count))


def _column(tiers: list[Tier], axis: _Axis, again: tuple[bool, ...], is_front: bool) -> tuple[float, list[Stretch]]:
    """The worth of an axis, and the stretches that get a window on it. `again`: the axis before is in them too."""
    blank: tuple[float, list[Stretch]] = (0.0, [])  # the best so far, without and with an opening in the last tier
    pierced: tuple[float, list[Stretch]] = (-inf, [])
    for number, (tier, stretch) in enumerate(zip(tiers, axis.stretches, strict=True)):
        either = max(blank, pierced, key=lambda state: state[0])
        if stretch is None:
            has_door = any(abs(door - axis.place) < 2 * TOLERANCE for door in tier.doors)
            blank, pierced = either, (either if has_door else (-inf, []))
            continue
        worth = _worth(stretch, axis.place, again[number], is_front) * tier.storeys**0.5
        over_wall = tier.is_raised and number > 0 and tiers[number - 1].has_wall_at(axis.place)
        if tier.is_raised and not over_wall:  # the roof of the storey below leans against it
            worth = min(worth, SURPLUS)
        over_blank, over_opening = blank[0] + UNSTACKED * over_wall, pierced[0] + STACKED
        total, below = (over_blank, blank[1]) if over_blank >= over_opening else (over_opening, pierced[1])
        blank, pierced = either, (total + worth, [*below, stretch])
    worth, stretches = max(blank, pierced, key=lambda state: state[0])
    return (worth, stretches) if stretches else (-inf, [])


def _worth(stretch: Stretch, axis: float, is_second: bool, is_front: bool) -> float:
    glazing = stretch.glazing
    has = glazing.has + is_second
    length = stretch.high - stretch.low + MODULE
    if not has:
        worth = DAYLIGHT if glazing.needs_daylight else FIRST
    elif has < glazing.count:
        worth = WANTED
    elif length >= BLANK_WALL * (1 + is_second):
        worth = ORNAMENT + ON_THE_FRONT * is_front
    else:
        worth = SURPLUS
    if stretch.width_at(axis) < min(glazing.width, USUAL_WIDTH):
        return NARROWED * worth + SURPLUS
    return worth + CENTRED * (abs(2 * axis - stretch.low - stretch.high) < 2 * TOLERANCE)


def _glaze(row: list[tuple[float, list[Stretch]]]) -> None:
    """The windows on one axis have one width, small ones aside."""
    gaps = [inf, *(right - left for (left, _), (right, _) in pairwise(row)), inf]
    for number, (axis, stretches) in enumerate(row):
        most = min(gaps[number : number + 2]) - MULLION
        widths = {stretch: stretch.width_at(axis, most) for stretch in stretches}
        usual = (width for stretch, width in widths.items() if width >= USUAL_WIDTH and not stretch.glazing.is_exact)
        common = min(usual, default=0.0)
        for stretch, width in widths.items():
            glazing = stretch.glazing
            follows = width > common or (glazing.may_widen and stretch.space_at(axis) >= common)
            stretch.windows.append((axis, common if common and follows and not glazing.is_exact else width))
            glazing.has += 1
