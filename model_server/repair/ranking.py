"""Choosing the best plans that differ from each other."""

from collections.abc import Container
from functools import cached_property

from model_server.floorplan.comfort import Discomfort, compactness, discomforts
from model_server.floorplan.layout import Brief, Layout
from model_server.floorplan.likeness import ALIKE, Picture, likeness
from model_server.floorplan.room_types import ROOM_TYPES
from model_server.repair.mending import Mended
from model_server.repair.windows import place_windows


class Candidate:
    """A valid plan, with the drawings that led to it. `blind` rooms are to have no windows."""

    def __init__(self, drawings: list[Layout], mended: Mended, brief: Brief, blind: Container[int]) -> None:
        self.drawings, self.brief = drawings, brief
        self.storey, self.doors, self.kept = mended
        self.windows = place_windows(self.storey, self.doors, brief, blind)
        found = list(discomforts(self.storey, brief))
        self.remarks = [remark for remark in found if remark.kind != "dark" or remark.room not in blind]
        settled = {room for room, _ in self.windows} | {remark.room for remark in found if remark.kind == "dark"}
        for a, b, _ in brief.links:
            if b >= 0 and (ROOM_TYPES[brief.types[a]].open_air or ROOM_TYPES[brief.types[b]].open_air):
                settled |= {a, b}  # a glazed door lights the room
        for room, name in enumerate(brief.types):
            if ROOM_TYPES[name].needs_daylight and room not in settled and room not in blind:
                self.remarks.append(Discomfort(room, "dark", "has no space for a window"))

    @cached_property
    def picture(self) -> Picture:
        return Picture.of(self.storey.shapes, self.brief.types)

    @cached_property
    def merit(self) -> float:
        fussiness = len(self.storey.outline) / len(self.storey.loops)
        return self.kept + 0.5 * compactness(self.storey) - 0.03 * fussiness - len(self.remarks)


def choose(candidates: list[Candidate], count: int) -> tuple[list[Candidate], int]:
    """The best, in order, and how many of them are both comfortable and unlike the others."""
    different: list[Candidate] = []
    repeats: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.merit):
        if len(different) < count:
            alike = any(likeness(candidate.picture, other.picture) > ALIKE for other in different)
            (repeats if alike else different).append(candidate)
    return (different + repeats)[:count], sum(not candidate.remarks for candidate in different)
