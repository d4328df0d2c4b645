"""The stair of each stairwell: the easiest one that fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...catalog.settings import Settings
from ...plan.geometry.loops import Loop, Segment, all_sides, simplified
from ...plan.geometry.offset import without_repeats
from ...plan.model import Plan
from ...plan.stairs.choosing import STEEPEST, Site, shorter_runs
from ...plan.stairs.fitting import Floor, distinct_floors
from ...plan.stairs.forms import Stair, run_at
from ...plan.stairs.rule import WALL_DEPTH, least_stair_in
from ...plan.stairs.stairwells import chosen_form, is_grand
from ..geometry.network import split_edges, trace, unpaired
from .stair_windows import window_in
from .storey import Storey
from .walls import face_loop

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


def fit_stair(plan: Plan, stairwell: list[str], storeys: list[Storey], settings: Settings) -> Stair | None:
    """The easiest stair for a stairwell of a plan that is not yet scaled, given the storeys of its rooms."""
    rings = [storey.rings[room] for room, storey in zip(stairwell, storeys, strict=True)]
    floors = [
        Floor(without_repeats(face_loop(ring)), [door for side in ring for door in side.doorways(walked=True)])
        for ring in rings
    ]
    windows = dict.fromkeys(
        window_in(side, cut) for ring in rings[:-1] for side in ring for cut in side.cuts if cut.low
    )
    halls = (_opening_onto_hall(room, storey) for room, storey in zip(stairwell[:-1], storeys, strict=False))
    site = Site(distinct_floors(floors), list(windows), next(filter(None, halls), None), settings)
    return next(_easiest_first(plan, stairwell, site), None)


def is_ladder(stair: Stair, settings: Settings) -> bool:
    """Whether a stair is steeper than both the stair rule and the settings allow."""
    return stair.run < min(settings.step_run, run_at(STEEPEST, settings.rise)) - _ROUNDING


def is_narrow(stair: Stair, width: float) -> bool:
    """Whether a stair, or the way to it, is narrower than this."""
    return stair.clearance < width - _ROUNDING


def _opening_onto_hall(room: str, storey: Storey) -> Segment | None:
    for opening in storey.openings:
        if room in opening.planned.between and is_grand(opening.planned, storey.rooms):
            start, end = opening.cut.start, opening.cut.end
            return (start, end) if opening.room == room else (end, start)
    return None


def _easiest_first(plan: Plan, stairwell: list[str], site: Site) -> Iterator[Stair]:
    """Steeper before another form than the chosen one, that before narrower, and a ladder last."""
    settings = site.settings
    form = chosen_form(plan, stairwell)
    yield from site.proper_stairs(settings.door_width, form)
    yield from _from_the_rule(plan, stairwell, settings)
    if form:
        yield from site.proper_stairs(settings.door_width)
    narrowest = min(_NARROWEST, settings.door_width)
    for clearance in dict.fromkeys((max(_NARROWER * settings.door_width, narrowest), narrowest)):
        if clearance < settings.door_width:
            yield from site.proper_stairs(clearance)
    yield from site.stairs(narrowest, shorter_runs(_LADDERS, settings))


def _from_the_rule(plan: Plan, stairwell: list[str], settings: Settings) -> Iterator[Stair]:
    """The stair by which the plan passed the stair rule, unless the settings have moved or thickened its walls."""
    if settings.grid or settings.inner_depth > WALL_DEPTH * settings.scale + _ROUNDING:
        return
    if least := least_stair_in(plan, stairwell):
        stair = least.scaled(settings.scale, settings.risers)
        if not is_ladder(stair, settings) and not is_narrow(stair, settings.door_width):
            yield stair
