"""Choosing the best plans that differ from each other."""

from collections.abc import Sequence
from functools import cached_property

from model_server.floorplan.comfort import Discomfort, compactness, discomforts, sketch_strays
from model_server.floorplan.layout import Conditioning, Layout
from model_server.floorplan.likeness import ALIKE, Picture, likeness
from model_server.floorplan.room_types import ROOM_TYPES
from model_server.repair.repairing import Repaired
from model_server.repair.windows import place_windows

MOST_STRAYS = 0.15


class Candidate:
    """A valid plan, with the drawings that led to it. One that no model drew has none."""

    def __init__(self, drawings: list[Layout], repaired: Repaired, conditioning: Conditioning) -> None:
        blind = conditioning.controls.blind
        self.drawings, self.conditioning = drawings, conditioning
        self.storey, self.doors, self.kept = repaired
        self.windows = place_windows(self.storey, self.doors, conditioning)
        found = list(discomforts(self.storey, conditioning))
        self.remarks = [remark for remark in found if remark.kind != "dark" or remark.room not in blind]
        settled = {room for room, _ in self.windows} | {remark.room for remark in found if remark.kind == "dark"}
        for a, b, _ in conditioning.links:
            if b >= 0 and (ROOM_TYPES[conditioning.types[a]].open_air or ROOM_TYPES[conditioning.types[b]].open_air):
                settled |= {a, b}  # a glazed door lights the room
        for room, name in enumerate(conditioning.types):
            if ROOM_TYPES[name].needs_daylight and room not in settled and room not in blind:
                self.remarks.append(Discomfort(room, "dark", "has no space for a window"))
        self.strays = sketch_strays(self.storey, conditioning)
        if self.strays > MOST_STRAYS:
            self.remarks.append(Discomfort(None, "sketch", "follows the sketch only loosely"))

    @cached_property
    def picture(self) -> Picture:
        return Picture.of(self.storey.shapes, self.conditioning.types)

    @cached_property
    def merit(self) -> float:
        fussiness = len(self.storey.outline) / len(self.storey.loops)
        return self.kept + 0.2 * compactness(self.storey) - 0.03 * fussiness - self.strays - len(self.remarks)


Building = dict[int, Candidate]  # by storey


def choose(
    candidates: list[Candidate], count: int, alike: float = ALIKE, taken: Sequence[Candidate] = ()
) -> tuple[list[Candidate], int]:
    """The best, in order, and how many of them are both comfortable and unlike the others and those taken."""
    different: list[Candidate] = []
    repeats: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.merit):
        if len(different) < count:
            seen = any(likeness(candidate.picture, other.picture) > alike for other in (*taken, *different))
            (repeats if seen else different).append(candidate)
    return (different + repeats)[:count], sum(not candidate.remarks for candidate in different)
