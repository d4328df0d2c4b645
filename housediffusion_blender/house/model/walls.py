"""Walls. Each is seen as two sides, which face a room or the open air."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from ...catalog.settings import LIMITS
from ...plan.geometry.loops import Loop, Segment, distance, dot, sides, unit
from ...plan.geometry.offset import offset
from ...plan.limits import TOLERANCE

_SHORTEST_RUN = 0.03
_ON_THE_LINE = TOLERANCE * LIMITS["scale"][1]  # the plan's tolerance at the largest scale


@dataclass(frozen=True)
class Cut:
    """A hole through a wall, between two points of its line in the plan and two heights."""

    start: complex
    end: complex
    low: float
    high: float
    railed: bool = False  # it reaches the floor, but nobody walks through


@dataclass(eq=False)
class WallSide:
    """One side of a straight wall: its line in the plan, and its face `depth` to the left of that."""

    start: complex
    end: complex
    face: Segment
    depth: float
    cuts: list[Cut] = field(default_factory=list)

    @cached_property
    def direction(self) -> complex:
        return unit(self.end - self.start)

    def along(self, point: complex) -> float:
        """How far from the line's start a point lies, measured along it."""
        return dot(point - self.start, self.direction)

    def at(self, length: float) -> complex:
        """The point of the line that lies so far along it."""
        return self.start + length * self.direction

    def on_face(self, point: complex) -> complex:
        """The point of the face that is opposite a point of the line."""
        found = self.start + self.direction * complex(self.along(point), self.depth)
        return next((end for end in self.face if abs(end - found) < TOLERANCE), found)

    def ordered_cuts(self) -> list[Cut]:
        """In order along this side, and each running its way."""
        cuts = [
            cut if self.along(cut.start) < self.along(cut.end) else replace(cut, start=cut.end, end=cut.start)
            for cut in self.cuts
        ]
        return sorted(cuts, key=lambda cut: self.along(cut.start))

    def doorways(self, walked: bool = False) -> list[Segment]:
        """The cuts that reach the floor, or only those that are `walked` through: on the face, in order."""
        cuts = [cut for cut in self.ordered_cuts() if not cut.low and not (walked and cut.railed)]
        return [(self.on_face(cut.start), self.on_face(cut.end)) for cut in cuts]

    def solid_runs(self, or_railed: bool = False) -> list[Segment]:
        """The stretches of the face that reach the floor, or also those that have a railing."""
        doorways = self.doorways(walked=or_railed)
        starts = [self.face[0], *(end for _, end in doorways)]
        ends = [*(start for start, _ in doorways), self.face[1]]
        return [(start, end) for start, end in zip(starts, ends, strict=True) if abs(end - start) > _SHORTEST_RUN]


Ring = list[WallSide]  # the sides around a room, or around the outside of a storey


def rings_along(loops: list[Loop], wanted_depth: float) -> list[Ring]:
    """Wall sides on the left of some loops. They are thinner than wanted where their faces would cross."""
    moved, depth = offset(loops, wanted_depth)
    return [
        [WallSide(*line, face, depth) for line, face in zip(sides(loop), sides(faces), strict=True)]
        for loop, faces in zip(loops, moved, strict=True)
    ]


def line_loop(ring: Ring) -> Loop:
    """The corners of a ring's lines in the plan."""
    return [side.start for side in ring]


def face_loop(ring: Ring) -> Loop:
    """The corners of a ring's faces."""
    return [side.face[0] for side in ring]


def solid_runs(walls: list[WallSide], or_railed: bool = False) -> list[Segment]:
    """The stretches of these walls' faces that reach the floor."""
    return [run for side in walls for run in side.solid_runs(or_railed)]


def side_under(point: complex, candidates: list[WallSide]) -> WallSide | None:
    """The side on whose line a point lies."""
    side = min(candidates, key=lambda side: distance(point, side.start, side.end))
    return side if distance(point, side.start, side.end) < _ON_THE_LINE else None
