"""Whole buildings by rule: a few tries for each, every one sliced, sized and given its doors."""

from collections.abc import Callable
from random import Random

import numpy as np
import shapely

from model_server.floorplan.geometry import Tiling, centres, is_square
from model_server.floorplan.layout import OUTSIDE, Conditioning, Controls
from model_server.floorplan.likeness import ALIKE, likeness
from model_server.floorplan.validity import shape_fault
from model_server.pipeline.fallback.sizing import Sizer
from model_server.pipeline.fallback.storeys import plot_of, sliced_storeys
from model_server.pipeline.stacking import Stack
from model_server.repair.ranking import Building, Candidate
from model_server.repair.repairing import Reason, Repaired, RepairFailure, fit_doors

TRIES = 3  # for a good plan
MANY_ROOMS = 60  # a building of more gets one try less
FREE_TRY = 3  # every so many tries, daylight is only a wish, which leaves more ways to cut
MOST_TRIES = 12  # for a valid one
STAIR_GROWTH = 0.6  # metres that stairwells gain each way whenever no stair fitted between their doors
MOST_STAIR_GROWTH = 1.8
PLAIN_CORNERS = 4.4  # of a room on average; with more, another try may well do better
CORNER_COST = 0.01  # of merit, for each corner of a room


def fallback_buildings(
    stack: Stack, count: int, rng: np.random.Generator, on_try: Callable[[], None]
) -> list[Building]:
    """Up to so many buildings, the best first. There are none where controls are missed, unless lenient."""
    found: list[Building] = []
    while len(found) < count and (building := _best(stack, found, Random(int(rng.integers(2**63))), on_try)):
        found.append(building)
    return sorted(found, key=_merit, reverse=True)


def _best(stack: Stack, taken: list[Building], rng: Random, on_try: Callable[[], None]) -> Building | None:
    """The best of a few tries. One that is like a building that is taken comes last."""
    is_hopeful = all(_is_aimed_at(conditioning.controls) for conditioning in stack.conditionings.values())
    rooms = sum(len(conditioning.types) for conditioning in stack.conditionings.values())
    tries = TRIES if rooms <= MANY_ROOMS else TRIES - 1
    stair_growth = 0.0
    offers: list[tuple[bool, float, Building]] = []
    for tried in range(MOST_TRIES if is_hopeful else tries):
        if len(offers) >= tries or (offers and tried >= 2 * tries):
            break
        on_try()
        with_windows = (tried + 1) % FREE_TRY > 0
        building = _building(stack, rng, with_windows, stair_growth)
        if isinstance(building, RepairFailure):
            if building.reason == Reason.STAIRS:
                stair_growth = min(stair_growth + STAIR_GROWTH, MOST_STAIR_GROWTH)
            continue
        is_new = all(likeness(building[0].picture, other[0].picture) <= ALIKE for other in taken)
        if is_new and all(map(_is_good, building.values())):
            return building
        offers.append((is_new, _merit(building), building))
    return max(offers, key=lambda offer: offer[:2])[2] if offers else None


def _is_good(storey: Candidate) -> bool:
    is_plain = np.mean([len(loop) for loop in storey.tiling.loops]) <= PLAIN_CORNERS
    return bool(is_plain) and not (storey.remarks or storey.misses)


def _merit(building: Building) -> float:
    return sum(storey.merit - CORNER_COST * sum(map(len, storey.tiling.loops)) for storey in building.values())


def _is_aimed_at(controls: Controls) -> bool:
    """Whether it takes no luck to meet a storey's controls."""
    is_box = controls.footprint is None or (len(controls.footprint) == 4 and is_square(controls.footprint))
    return is_box and not (controls.locks or controls.pins or controls.angled) and set(controls.corners.values()) <= {4}


def _building(stack: Stack, rng: Random, with_windows: bool, stair_growth: float) -> Building | RepairFailure:
    if not (sliced := sliced_storeys(stack, rng, with_windows, stair_growth)):
        return RepairFailure(Reason.SHAPE)
    if not (tilings := Sizer(sliced, stack.columns, plot_of(stack)).tilings()):
        return RepairFailure(Reason.STOREY)
    building: Building = {}
    for level in stack.levels:
        storey = stack.repetition(level, building) or _with_doors(tilings[level], stack.conditioning(level, building))
        if isinstance(storey, RepairFailure):
            return storey
        building[level] = storey
    return building


def _with_doors(tiling: Tiling, conditioning: Conditioning) -> Candidate | RepairFailure:
    """Each door lies as near as it can to the middle of its smaller room."""
    if shape_fault(tiling):
        return RepairFailure(Reason.SHAPE)
    areas = shapely.area(tiling.shapes)
    smaller = [a if b == OUTSIDE or areas[a] < areas[b] else b for a, b, _ in conditioning.links]
    middles = centres(tiling.shapes)[smaller]
    doors = fit_doors(tiling, np.stack([middles, middles], 1), conditioning)
    return doors if isinstance(doors, RepairFailure) else Candidate([], Repaired(tiling, doors, 0.0), conditioning)
