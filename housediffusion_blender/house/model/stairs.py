"""The stair of each stairwell: the easiest one that fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...catalog.settings import Settings
from ...plan.geometry.loops import Loop, Segment, all_sides, simplified
from ...plan.geometry.offset import without_repeats
from ...plan.model import Plan
from ...plan.stairs.fitting import Floor, doors_are_joined, fitting_stairs
from ...plan.stairs.forms import Stair, StairSize, run_at
from ...plan.stairs.rule import STEEPEST, WALL_DEPTH, least_stair_in
from ...plan.stairs.stairwells import chosen_form
from ..geometry.network import split_edges, trace, unpaired
from .walls import Ring, face_loop

_STEEPER = (35, 39, STEEPEST)  # degrees: what is tried when the settings' run is too long for the room
_LADDERS = (55, 70)  # the last resort, which shows the designer what is wrong; such a house is an error
_NARROWER = 0.75  # of the door width
_NARROWEST = 0.7
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Well:
    """A stair, and the hole that it needs in the floor above."""

    stair: Stair

    @cached_property
    def edges(self) -> list[Segment]:
        """Counter-clockwise around it, split wherever one stretch gives way to another."""
        return unpaired(split_edges(all_sides(stretch.base for stretch in self.stair.stretches), _ROUNDING))

    @cached_property
    def outline(self) -> Loop:
        """Counter-clockwise."""
        return simplified(trace(self.edges)[0], _ROUNDING)


def fit_stair(plan: Plan, stairwell: list[str], rings: list[Ring], settings: Settings) -> Stair | None:
    """The easiest stair for a stairwell of a plan that is not yet scaled, given the walls built around its rooms."""
    floors = [
        Floor(without_repeats(face_loop(ring)), [door for side in ring for door in side.doorways(walked=True)])
        for ring in rings
    ]
    return next(_easiest_first(plan, stairwell, floors, settings), None)


def is_ladder(stair: Stair, settings: Settings) -> bool:
    """Whether a stair is steeper than both the stair rule and the settings allow."""
    return stair.run < min(settings.step_run, run_at(STEEPEST, settings.rise)) - _ROUNDING


def is_narrow(stair: Stair, width: float) -> bool:
    """Whether a stair, or the way to it, is narrower than this."""
    return stair.clearance < width - _ROUNDING


def _easiest_first(plan: Plan, stairwell: list[str], floors: list[Floor], settings: Settings) -> Iterator[Stair]:
    """Steeper before another form than the chosen one, that before narrower, and a ladder last."""
    runs = [settings.step_run, *_shorter_runs(_STEEPER, settings)]
    form = chosen_form(plan, stairwell)
    yield from _fitting(floors, settings, settings.door_width, runs, form)
    yield from _from_the_rule(plan, stairwell, settings)
    if form:
        yield from _fitting(floors, settings, settings.door_width, runs)
    narrowest = min(_NARROWEST, settings.door_width)
    for clearance in dict.fromkeys((max(_NARROWER * settings.door_width, narrowest), narrowest)):
        if clearance < settings.door_width:
            yield from _fitting(floors, settings, clearance, runs)
    yield from _fitting(floors, settings, narrowest, _shorter_runs(_LADDERS, settings))


def _shorter_runs(slopes: tuple[int, ...], settings: Settings) -> list[float]:
    runs = (run_at(slope, settings.rise) for slope in slopes)
    return [run for run in runs if run < settings.step_run]


def _fitting(
    floors: list[Floor], settings: Settings, clearance: float, runs: list[float], form: str | None = None
) -> Iterator[Stair]:
    if doors_are_joined(floors, clearance):
        for run in runs:
            size = StairSize(settings.risers, run, clearance, settings.stair_width, form)
            yield from fitting_stairs(floors, size, settings.allowance, grows=True)


def _from_the_rule(plan: Plan, stairwell: list[str], settings: Settings) -> Iterator[Stair]:
    """The stair by which the plan passed the stair rule, unless the settings have moved or thickened its walls."""
    if settings.grid or settings.inner_depth > WALL_DEPTH * settings.scale + _ROUNDING:
        return
    if least := least_stair_in(plan, stairwell):
        stair = least.scaled(settings.scale, settings.risers)
        if not is_ladder(stair, settings) and not is_narrow(stair, settings.door_width):
            yield stair
