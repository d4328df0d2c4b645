"""Which of the stairs that fit is built: the gentlest, clear of the windows, and facing a hall that it opens onto."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...catalog.settings import Settings
from ..geometry.clearance import Span
from ..geometry.loops import Segment, contains, dot, midpoint, sides, unit
from .fitting import Floor, doors_are_joined, fitting_stairs, placements, serves
from .forms import SPIRAL, WAIST, Stair, StairSize, run_at, widest_flight

STEEPEST = 43  # degrees; anything steeper is a ladder

_STEEPER = (35, 39, STEEPEST)  # what is tried when the settings' run is too long for the room
_FROM_THE_WALL = 0.15  # a stair that comes nearer passes the window
_PACE = 0.1  # between the points of a window that are looked at


class Window(NamedTuple):
    face: Segment  # on its wall, with the room on its left
    sill: float
    head: float

    def stair_heights(self, stair: Stair, rise: float) -> Span:
        """From the lowest underside to the highest step that lie before it. The span runs backwards if none do."""
        start, end = self.face
        paces = math.ceil(abs(end - start) / _PACE)
        inwards = 1j * unit(end - start) * _FROM_THE_WALL
        points = [start + (end - start) * pace / paces + inwards for pace in range(paces + 1)]
        tops = []
        for stretch, level in stair.levels(rise):
            boundary = sides(stretch.base)
            for point in (point for point in points if contains(boundary, point)):
                steps_up = stretch.treads * dot(point - stretch.start, stretch.direction) / stretch.length
                tops.append(level + rise * (steps_up + 1) if stretch.treads else level)
        return min(tops, default=math.inf) - rise - WAIST, max(tops, default=-math.inf)

    def is_crossed(self, stair: Stair, rise: float) -> bool:
        low, high = self.stair_heights(stair, rise)
        return low < self.head and self.sill < high


@dataclass(frozen=True)
class Site:
    """A stairwell, with all that the choice of its stair depends on."""

    floors: list[Floor]
    windows: list[Window]  # of the rooms that a flight leaves
    hall: Segment | None  # its opening onto a tall room, with the stairs room on the left
    settings: Settings

    def proper_stairs(self, clearance: float, form: str | None = None) -> Iterator[Stair]:
        """The best at each slope that has one, gentlest first."""
        return self.stairs(clearance, [self.settings.step_run, *shorter_runs(_STEEPER, self.settings)], form)

    def stairs(self, clearance: float, runs: list[float], form: str | None = None) -> Iterator[Stair]:
        """The best for each run that has one."""
        if not doors_are_joined(self.floors, clearance):
            return
        for run in runs:
            size = StairSize(self.settings.risers, run, clearance, self.settings.stair_width, form)
            if first := next(fitting_stairs(self.floors, size, self.settings.allowance, grows=True), None):
                yield self._grandest(first, size, self.hall) if self.hall else self._clearest(first, size)

    def _clearest(self, first: Stair, size: StairSize) -> Stair:
        """Of the stairs along the walls that are like the first, the one before the fewest windows."""
        if not self._windows_crossed(first):
            return first
        same_form = self._placements(replace(size, form=first.form))
        alike = [stair for stair in same_form if stair.foot.width >= first.foot.width]
        return self._first_that_serves(sorted([first, *alike], key=self._windows_crossed))

    def _grandest(self, first: Stair, size: StairSize, hall: Segment) -> Stair:
        """It rises away from the hall, is wide, and has its first flight in view."""
        inwards = 1j * unit(hall[1] - hall[0])
        wide = replace(size, width=widest_flight(size.width))

        def plainness(stair: Stair) -> tuple[float, ...]:
            facing = dot(stair.foot.direction, inwards)
            width = stair.foot.width if stair.form == SPIRAL else min(stair.foot.width, wide.width)
            return -round(facing), -round(width, 2), round(abs(stair.stretches[0].middle - midpoint(*hall)), 1)

        return self._first_that_serves(sorted([first, *self._placements(wide), *self._placements(size)], key=plainness))

    def _placements(self, size: StairSize) -> Iterator[Stair]:
        return placements(self.floors, size, self.settings.allowance, grows=True, free_standing=False)

    def _first_that_serves(self, stairs: list[Stair]) -> Stair:
        return next(stair for stair in stairs if serves(self.floors, stair))

    def _windows_crossed(self, stair: Stair) -> int:
        return sum(window.is_crossed(stair, self.settings.rise) for window in self.windows)


def shorter_runs(slopes: tuple[int, ...], settings: Settings) -> list[float]:
    """The depths of steps on those of some slopes, in degrees, that are steeper than the settings' own."""
    runs = (run_at(slope, settings.rise) for slope in slopes)
    return [run for run in runs if run < settings.step_run]
