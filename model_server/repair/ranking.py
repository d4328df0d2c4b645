"""Choosing the best plans that differ from each other."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from model_server.floorplan.comfort import (
    Discomfort,
    compactness,
    discomforts,
    opening_discomforts,
    outline_discomforts,
    sketch_strays,
)
from model_server.floorplan.layout import Conditioning, Layout
from model_server.floorplan.likeness import ALIKE, Picture, likeness
from model_server.floorplan.misses import Miss, missed_controls, missed_widths
from model_server.floorplan.nooks import nook_ends
from model_server.repair.repairing import Repaired
from model_server.repair.windows import glazed_rooms

MOST_STRAYS = 0.15  # the share of doors that may stray from the sketch without a remark
# A plan's merit is what it kept of its sample, less one for each remark, and these:
COMPACTNESS_WORTH = 0.2
MISS_COST = 10.0  # for a control that it misses wholly
NOOK_COST = 0.15  # for each that leads nowhere
CORNER_COST = 0.03  # for each corner of its outline, per room


class Candidate:
    """A valid storey, with the model's drawings that led to it. One that no model drew has none."""

    def __init__(
        self, drawings: list[Layout], repaired: Repaired, conditioning: Conditioning, patches: int = 0
    ) -> None:
        self.drawings = drawings
        self.conditioning = conditioning
        self.patches = patches  # how many parts of its sample were drawn again
        self.tiling, self.doors, self.kept = repaired
        self.strays = sketch_strays(self.tiling, conditioning)

        glazed = glazed_rooms(self.tiling, self.doors, conditioning)
        self.remarks = list(discomforts(self.tiling, conditioning))
        self.remarks += opening_discomforts(self.tiling, conditioning, self.doors, glazed)
        if drawings and drawings[-1].envelope is not None:
            self.remarks += outline_discomforts(self.tiling, conditioning)
        if self.strays > MOST_STRAYS:
            self.remarks.append(Discomfort(None, "sketch", "follows the sketch only loosely"))

    @cached_property
    def misses(self) -> list[Miss]:
        """Only a lenient search keeps a storey that has any."""
        if not self.conditioning.controls.lenient:
            return []
        return [*missed_controls(self.tiling, self.conditioning), *missed_widths(self.doors, self.conditioning)]

    @cached_property
    def picture(self) -> Picture:
        return Picture.of(self.tiling.shapes, self.conditioning.types)

    @cached_property
    def merit(self) -> float:
        """Greater for a better plan."""
        corners_per_room = len(self.tiling.outline) / len(self.tiling.loops)
        outline = COMPACTNESS_WORTH * compactness(self.tiling) - CORNER_COST * corners_per_room
        missed = MISS_COST * sum(miss.share for miss in self.misses)
        nooks = NOOK_COST * len(nook_ends(self.tiling, self.doors, self.conditioning))
        return self.kept + outline - nooks - self.strays - len(self.remarks) - missed


Building = dict[int, Candidate]  # by storey


class Choice(NamedTuple):
    best: list[Candidate]  # in order
    different: int  # how many of them are unlike the others
    good: int  # and of those, how many have no remark and miss nothing


def choose(candidates: list[Candidate], count: int, alike: float = ALIKE, taken: Sequence[Candidate] = ()) -> Choice:
    """The best few. One that is like a better one, or like one that is taken, comes last."""
    different: list[Candidate] = []
    repeats: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.merit):
        if len(different) < count:
            seen = any(likeness(candidate.picture, other.picture) > alike for other in (*taken, *different))
            (repeats if seen else different).append(candidate)
    good = sum(not (candidate.remarks or candidate.misses) for candidate in different)
    return Choice((different + repeats)[:count], len(different), good)
